"""Rewrites a plan into its normal form. This is the only place that flattens chains or applies De Morgan's laws."""

from collections.abc import Iterator
from functools import partial, reduce

from setlang.plans.normal_form import PLAIN, SOFT, Form, Listed, Mode, conjunction, negation
from setlang.plans.plan import Complement, Intersection, Plan, Soft, Strict, Union, Words
from setlang.plans.traversal import Recipe, solve

# A part of a plan, with the mode that the nearest soft() or strict() around it gives it.
_Part = tuple[Plan, Mode]
_EXACT = Mode(angle=0.0)


class _KeptForms:
    """Each plan keeps its own forms, so they last as long as it does, and plans that share parts share the work."""

    def __init__(self, all_soft: bool) -> None:
        self._all_soft = all_soft

    def get(self, part: _Part) -> Form | None:
        plan, mode = part
        form: Form | None = plan.forms.get((mode, self._all_soft))
        return form

    def put(self, part: _Part, form: Form) -> None:
        plan, mode = part
        plan.forms[mode, self._all_soft] = form


def normal_form(plan: Plan, all_soft: bool = False) -> Form:
    """With `all_soft`, every list is graded, even one inside a strict()."""
    goal: _Part = (plan, SOFT if all_soft else PLAIN)
    return solve(goal, partial(_recipe, all_soft=all_soft), _KeptForms(all_soft))


def _recipe(part: _Part, all_soft: bool) -> Recipe[_Part, Form]:
    plan, mode = part
    if isinstance(plan, Words):
        return [], lambda _: Listed(plan, mode)
    if isinstance(plan, Soft | Strict):
        return [(plan.operands[0], _mode_inside(plan, all_soft))], lambda forms: forms[0]
    if isinstance(plan, Complement):
        return [(plan.operands[0], mode)], lambda forms: negation(forms[0])
    if isinstance(plan, Intersection) and not mode.is_associative:
        # With a tolerance, & is taken from left to right as it was written.
        return [(operand, mode) for operand in plan.operands], partial(reduce, lambda a, b: conjunction([a, b], mode))

    # A union is the complement of an intersection of complements. It has no tolerance.
    is_union = isinstance(plan, Union)
    links = list(_chain(plan, is_union, mode, all_soft))

    def finish(forms: list[Form]) -> Form:
        signed = [negation(form) if negated else form for form, (_, negated) in zip(forms, links)]
        met = conjunction(signed, mode if mode.is_associative else _EXACT)
        return negation(met) if is_union else met

    return [(link, mode) for link, _ in links], finish


def _mode_inside(marker: Soft | Strict, all_soft: bool) -> Mode:
    return Mode(angle=marker.angle) if isinstance(marker, Strict) and not all_soft else SOFT


def _chain(root: Plan, negated: bool, mode: Mode, all_soft: bool) -> Iterator[tuple[Plan, bool]]:
    """The operands of a whole chain of &, each with whether it is complemented.

    `conjunction` would flatten the chain too, but a link at a time, which is quadratic in its length.
    """
    seen, pending = set(), [(root, negated)]
    while pending:
        plan, negated = link = pending.pop()
        if link in seen:
            continue
        seen.add(link)
        if isinstance(plan, Soft | Strict):
            goes_on = _mode_inside(plan, all_soft) == mode
        elif isinstance(plan, Intersection):
            goes_on = not negated and mode.is_associative
        else:
            goes_on = isinstance(plan, Complement) or (isinstance(plan, Union) and negated)
        if goes_on:
            pending += [(operand, negated != isinstance(plan, Complement)) for operand in plan.operands]
        else:
            yield link
