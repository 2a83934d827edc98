"""Executes the forms that mean subspaces, and notes how each `&` was answered."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from setlang.algebra.arrays import unit_rows
from setlang.algebra.intersection import plain_intersection, strict_intersection
from setlang.algebra.subspace import Subspace, precision_of, principal_angles, span
from setlang.engine.memo import Memo
from setlang.engine.vocabulary import Vocabulary
from setlang.plans.normal_form import AllOf, AnyOf, Form, Listed, Not
from setlang.plans.plan import Words
from setlang.plans.traversal import Recipe, solve

_MOST_NOTES = 3
# Past this many degrees, the nearest directions are a poor guide to either side.
_WIDE_ANGLE = 60
_FOR_WORDS, _FOR_DOCUMENTS = "expand(...) may find better words", "search(...) may find better documents"


class Outcome(NamedTuple):
    subspace: Subspace
    # What stood in for shared directions, and what a complement took away.
    remarks: tuple[str, ...] = ()
    why_empty: str = ""

    def __invert__(self) -> "Outcome":
        return Outcome(~self.subspace, self.remarks)

    @property
    def notes(self) -> list[str]:
        if not self.subspace.rank:
            return [f"the set is empty: {self.why_empty or 'no direction is left in it'}"]
        return list(self.remarks)


def _degrees(angle: float) -> str:
    return f"{angle:.0f} degrees" if angle >= 2 else f"{angle:.2g} degrees"


class Subspaces:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._memo: Memo[Form, Outcome] = Memo(lambda outcome: outcome.subspace.directions.nbytes)

    def outcome(self, form: Form) -> Outcome:
        return solve(form, self._recipe, self._memo)

    def _recipe(self, form: Form) -> Recipe[Form, Outcome]:
        if isinstance(form, Listed):
            return [], lambda _: self._span([form.words], form.words.rank)
        if isinstance(form, Not):
            return [form.operand], lambda inputs: ~inputs[0]
        assert isinstance(form, AllOf | AnyOf)
        # A sum is the complement of what excludes all of its operands.
        wanted, excluded = (form.wanted, form.excluded) if isinstance(form, AllOf) else ((), form.operands)
        # One decomposition spans all the excluded lists, however many there are.
        lists = {
            operand: operand.words
            for operand in excluded
            if isinstance(operand, Listed) and operand.words.rank is None and form.mode.is_associative
        }

        def finish(inputs: list[Outcome]) -> Outcome:
            inputs += [self._span(list(lists.values()))] if lists else []
            operands = inputs[: len(wanted)] + [~outcome for outcome in inputs[len(wanted) :]]
            advice = _FOR_DOCUMENTS if self._vocabulary.has_encoder else _FOR_WORDS
            angle = form.mode.angle
            met = _meet_plainly(operands, advice) if angle is None else _meet_strictly(operands, angle)
            return met if wanted else ~met

        return [*wanted, *(operand for operand in excluded if operand not in lists)], finish

    def _span(self, lists: Sequence[Words], rank: int | None = None) -> Outcome:
        vectors = self._vocabulary.vectors(self._vocabulary.members(lists))
        units = np.concatenate([unit_rows(vectors), self._vocabulary.points(lists)])
        subspace = span(units, precision_of(vectors.dtype))
        return Outcome(
            subspace.spanning(subspace.directions[:rank]), why_empty="it has no words, or its rank was cut to 0"
        )


def _inherited(operands: Sequence[Outcome], subspace: Subspace, why_empty: str, *remarks: str) -> Outcome:
    every_remark = dict.fromkeys([*remarks, *(remark for operand in operands for remark in operand.remarks)])
    reasons = [operand.why_empty for operand in operands if not operand.subspace.rank]
    return Outcome(subspace, tuple(every_remark)[:_MOST_NOTES], reasons[0] if reasons else why_empty)


def _meet_plainly(operands: Sequence[Outcome], advice: str) -> Outcome:
    subspace, apart, removed = plain_intersection([operand.subspace for operand in operands])
    remarks = []
    if apart is not None:
        remark = f"the sides of & share no direction, so the nearest ones stand in, {_degrees(apart)} apart"
        remarks.append(f"{remark}; that is wide, so {advice}" if round(apart) > _WIDE_ANGLE else remark)
    if removed > 0.5:
        remarks.append(f"~ removes {removed:.0%} of what is wanted, so {advice}")
    if removed:
        why = "what it excludes covers all of it; try excluding fewer words, or expand(...)"
    else:
        why = "the sides of & are at right angles, 90 degrees apart; try | to have both"
    return _inherited(operands, subspace, why, *remarks)


def _meet_strictly(operands: Sequence[Outcome], angle: float) -> Outcome:
    subspace, why = operands[0].subspace, ""
    for operand in operands[1:]:
        before, subspace = subspace, strict_intersection(subspace, operand.subspace, angle)
        if before.rank and operand.subspace.rank and not subspace.rank:
            closest = _degrees(principal_angles(before, operand.subspace)[0])
            why = f"the sides of a strict & are {closest} apart at their closest; try plain &, or a wider angle="
    return _inherited(operands, subspace, why)
