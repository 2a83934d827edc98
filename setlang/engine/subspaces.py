"""Executes plans that mean subspaces, and notes how each `&` was answered."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from setlang.algebra.arrays import unit_rows
from setlang.algebra.intersection import plain_intersection, strict_intersection
from setlang.algebra.subspace import Subspace, precision_of, principal_angles, span
from setlang.engine import plan as plans
from setlang.engine.memo import Memo, Recipe, solve
from setlang.engine.plan import Complement, Intersection, Plan, Strict, Union, Words
from setlang.engine.vocabulary import Vocabulary

_MOST_NOTES = 3

# A plan, and the angle of the strict() around it, if there is one.
Task = tuple[Plan, float | None]


class Outcome(NamedTuple):
    subspace: Subspace
    # The angles, in degrees, at which nearest directions stood in for shared ones.
    stand_ins: tuple[float, ...] = ()
    why_empty: str = ""

    def __invert__(self) -> "Outcome":
        return Outcome(~self.subspace, self.stand_ins)

    @property
    def notes(self) -> list[str]:
        if not self.subspace.rank:
            return [f"the set is empty: {self.why_empty or 'no direction is left in it'}"]
        return [
            f"the sides of & share no direction, so the nearest ones stand in, {_degrees(angle)} apart"
            for angle in self.stand_ins
        ]


def _degrees(angle: float) -> str:
    return f"{angle:.0f} degrees" if angle >= 2 else f"{angle:.2g} degrees"


class Subspaces:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._memo: Memo[Task, Outcome] = Memo(lambda outcome: outcome.subspace.directions.nbytes)

    def outcome(self, plan: Plan) -> Outcome:
        return solve((plan, None), self._recipe, self._memo)

    def _recipe(self, task: Task) -> Recipe[Task, Outcome]:
        plan, angle = task
        if isinstance(plan, Words):
            return [], lambda _: self._span([plan], plan.rank)
        if isinstance(plan, Strict):
            return [(plan.operands[0], plan.angle)], lambda inputs: inputs[0]
        if isinstance(plan, Complement):
            return [(plan.operands[0], angle)], lambda inputs: ~inputs[0]
        if isinstance(plan, Intersection) and angle is not None:
            # With a tolerance, & is not associative, so it is taken as it was grouped.
            return [(operand, angle) for operand in plan.operands], partial(_meet_strictly, angle=angle)

        # By De Morgan's law, a union is the complement of an intersection of complements.
        is_union = isinstance(plan, Union)
        through = (Complement, Intersection) if angle is None else (Complement,)
        leaves = plans.signed_leaves(plans.complement(plan) if is_union else plan, through, (Complement, Union))
        # One decomposition spans all the complemented lists, however many there are.
        lists = [leaf for leaf, negated in leaves if negated and isinstance(leaf, Words) and leaf.rank is None]
        merged = set(lists)
        others = [(leaf, negated) for leaf, negated in leaves if not (negated and leaf in merged)]

        def finish(inputs: list[Outcome]) -> Outcome:
            operands = [~value if negated else value for value, (_, negated) in zip(inputs, others)]
            operands += [~self._span(lists)] if lists else []
            met = _meet_plainly(operands) if angle is None else _meet_strictly(operands, 0)
            return ~met if is_union else met

        return [(leaf, angle) for leaf, _ in others], finish

    def _span(self, lists: Sequence[Words], rank: int | None = None) -> Outcome:
        vectors = self._vocabulary.vectors(self._vocabulary.members(lists))
        subspace = span(unit_rows(vectors), precision_of(vectors.dtype))
        return Outcome(
            subspace.spanning(subspace.directions[:rank]), why_empty="it has no words, or its rank was cut to 0"
        )


def _inherited(operands: Sequence[Outcome], subspace: Subspace, why_empty: str, *stand_in: float) -> Outcome:
    angles = dict.fromkeys([*stand_in, *(angle for operand in operands for angle in operand.stand_ins)])
    reasons = [operand.why_empty for operand in operands if not operand.subspace.rank]
    return Outcome(subspace, tuple(angles)[:_MOST_NOTES], reasons[0] if reasons else why_empty)


def _meet_plainly(operands: Sequence[Outcome]) -> Outcome:
    subspace, apart, erased = plain_intersection([operand.subspace for operand in operands])
    if erased or apart is None:
        why = "what it excludes covers all of it; try excluding fewer words, or soft(...)"
    else:
        why = f"the sides of & are {_degrees(apart)} apart; try closer lists, | to have both, or soft(...)"
    return _inherited(operands, subspace, why, *([] if apart is None else [apart]))


def _meet_strictly(operands: Sequence[Outcome], angle: float) -> Outcome:
    subspace, why = operands[0].subspace, ""
    for operand in operands[1:]:
        before, subspace = subspace, strict_intersection(subspace, operand.subspace, angle)
        if before.rank and operand.subspace.rank and not subspace.rank:
            closest = _degrees(principal_angles(before, operand.subspace)[0])
            why = f"the sides of a strict & are {closest} apart at their closest; try plain &, or a wider angle="
    return _inherited(operands, subspace, why)
