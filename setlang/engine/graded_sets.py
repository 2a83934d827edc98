"""Writes a graded set out as the steps of a score.

Graded lists combine as fits, and the result is turned into a membership once. Where a graded
set meets a plain one, their memberships combine.
"""

from collections.abc import Callable, Sequence

from setlang.algebra.subspace import Subspace
from setlang.plans import plan as plans
from setlang.plans.normal_form import (
    PLAIN,
    AllOf,
    AnyOf,
    Form,
    Listed,
    Not,
    conjunction,
    disjunction,
    negation,
)
from setlang.plans.traversal import Recipe, solve
from setlang.scan.operators import Operator
from setlang.scan.scores import Combination, Fit, Membership, Score, Term

_NOTHING = Listed(plans.words(()), PLAIN)

# The number of the step that gives a form's value, or None if the form is empty.
_Step = int | None
# A form, and whether it is its fit that is needed and not its membership.
_Need = tuple[Form, bool]


class ScoreWriter:
    """`fit_of` gives None for a list with nothing in it."""

    def __init__(self, fit_of: Callable[[Listed], Fit | None], subspace_of: Callable[[Form], Subspace]) -> None:
        self._fit_of, self._subspace_of = fit_of, subspace_of
        self._steps: list[Term | Combination] = []

    def score(self, form: Form) -> Score:
        goal: _Need = (form, False)
        last = solve(goal, self._recipe)
        return Score(Membership(self._subspace_of(_NOTHING))) if last is None else Score(*self._steps[: last + 1])

    def _recipe(self, need: _Need) -> Recipe[_Need, _Step]:
        form, as_fit = need
        if as_fit:
            return self._fit_recipe(form)
        if not form.graded:
            return [], lambda _: self._membership_in(form)
        if isinstance(form, Not):
            return [(form.operand, False)], self._complement
        if form.wholly_graded:
            return [(form, True)], lambda steps: self._of_all("membership", steps)
        if isinstance(form, AnyOf):
            return [(group, False) for group in _grouped(form, form.operands, disjunction)], self._of_any
        assert isinstance(form, AllOf)
        groups = _grouped(form, [*form.wanted, *map(negation, form.excluded)], conjunction)
        return [(group, False) for group in groups], lambda steps: self._of_all("&", steps)

    def _fit_recipe(self, form: Form) -> Recipe[_Need, _Step]:
        if isinstance(form, Listed):
            return [], lambda _: None if (fit := self._fit_of(form)) is None else self._add(fit)
        if isinstance(form, AnyOf):
            return [(operand, True) for operand in form.operands], self._of_any
        assert isinstance(form, AllOf)
        if not set(form.wanted).isdisjoint(form.excluded):
            return [], lambda _: None

        def finish(steps: list[_Step]) -> _Step:
            count = len(form.wanted)
            wanted = steps[0] if count == 1 else self._of_all("both", steps[:count])
            excluded = self._of_any(steps[count:])
            return wanted if excluded is None else self._of_all("unless", [wanted, excluded])

        return [(operand, True) for operand in (*form.wanted, *form.excluded)], finish

    def _add(self, step: Term | Combination) -> int:
        self._steps.append(step)
        return len(self._steps) - 1

    def _membership_in(self, form: Form) -> _Step:
        subspace = self._subspace_of(form)
        return self._add(Membership(subspace)) if subspace.rank else None

    def _complement(self, steps: list[_Step]) -> _Step:
        return self._membership_in(Not(_NOTHING)) if steps[0] is None else self._of_all("~", steps)

    def _of_all(self, operator: Operator, steps: Sequence[_Step]) -> _Step:
        inputs = tuple(step for step in steps if step is not None)
        return self._add(Combination(operator, inputs)) if len(inputs) == len(steps) else None

    def _of_any(self, steps: Sequence[_Step]) -> _Step:
        inputs = [step for step in steps if step is not None]
        return self._of_all("|", inputs) if len(inputs) > 1 else next(iter(inputs), None)


def _grouped(chain: Form, operands: Sequence[Form], join: Callable[..., Form]) -> list[Form]:
    """A chain's operands, with its graded lists joined into one and, outside soft(), its subspaces into another."""
    graded = [operand for operand in operands if operand.wholly_graded]
    subspaces = [operand for operand in operands if not operand.graded and not chain.mode.soft]
    joined = {*graded, *subspaces}
    groups = [join(group, chain.mode) for group in (graded, subspaces) if group]
    return groups + [operand for operand in operands if operand not in joined]
