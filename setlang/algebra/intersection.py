"""The two readings of `&`: the directions that subspaces share, and the nearest thing to those."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from setlang.algebra.arrays import Floats, row_lengths, unit_rows
from setlang.algebra.subspace import Subspace, main_directions, sum_space

SPREAD_MARGIN = 1.1
LEAST_MEMBERSHIP = 0.8
LEAST_REMAINDER = 0.3


def strict_intersection(first: Subspace, second: Subspace, angle: float = 0) -> Subspace:
    """The bisectors of the principal pairs that are within `angle` degrees."""
    limit = max(math.radians(angle), first.tolerance)
    if first.complemented and not second.complemented:
        first, second = second, first
    if second.complemented and not first.complemented:
        return _nearly_orthogonal(first, second, limit)

    # Stacked bases have the singular value sqrt(2) * sin(angle / 2) for each principal pair,
    # which stays accurate at angles that an arccos would round to zero.
    stacked = np.concatenate([first.directions, second.directions])
    floor = math.sqrt(2) * math.sin(limit / 2)
    if first.complemented:
        return ~first.spanning(main_directions(stacked, floor))
    mixes, strengths, _ = np.linalg.svd(stacked, full_matrices=len(stacked) > first.dim)
    # Each mix that nearly cancels names a direction in one subspace and minus its partner in the other.
    cancelling = mixes.T[np.count_nonzero(strengths > floor) :]
    cancelling[:, first.rank :] *= -1
    return first.spanning(main_directions(cancelling @ stacked, 0.5))


def _nearly_orthogonal(kept: Subspace, complement: Subspace, limit: float) -> Subspace:
    mixes, sines, _ = np.linalg.svd(kept.directions @ complement.directions.T)
    near = mixes.T[np.count_nonzero(sines > math.sin(limit)) :] @ kept.directions
    return kept.spanning(unit_rows(near + unit_rows(complement.project(near))))


class Meeting(NamedTuple):
    """A plain intersection, and how it came about."""

    subspace: Subspace
    # In degrees, if the uncomplemented operands share no direction: twice the smallest
    # spread, which for two operands is their smallest principal angle.
    apart: float | None = None
    # Whether the complemented operands removed all that there was.
    erased: bool = False


def plain_intersection(operands: Sequence[Subspace]) -> Meeting:
    """What the uncomplemented operands share or nearly share, less the complemented ones."""
    included = [operand for operand in operands if not operand.complemented]
    excluded = [~operand for operand in operands if operand.complemented]
    if not included:
        return Meeting(~sum_space(excluded))
    result, apart = reduce(strict_intersection, included), None
    if not result.rank and all(operand.rank for operand in included):
        directions, apart = _nearest_directions(included)
        result = result.spanning(directions)
    if not excluded or not result.rank:
        return Meeting(result, apart)
    barred = sum_space(excluded)
    # Along the principal vectors, the remainders are already orthogonal.
    mixes = np.linalg.svd(result.directions @ barred.directions.T)[0]
    remainders = (~barred).project(mixes.T @ result.directions)
    result = result.spanning(unit_rows(remainders[row_lengths(remainders) >= LEAST_REMAINDER]))
    return Meeting(result, apart, erased=not result.rank)


def _nearest_directions(operands: Sequence[Subspace]) -> tuple[Floats, float]:
    # The right singular vectors of the stacked bases are the eigenvectors of the mean projector.
    candidates = main_directions(np.concatenate([operand.directions for operand in operands]), 0.5)
    sines = np.array([(~operand).membership(candidates) for operand in operands])
    spreads = np.arcsin(np.sqrt(np.mean(sines**2, axis=0)))
    members = (1 - sines**2 >= LEAST_MEMBERSHIP**2).all(axis=0)
    return candidates[members & (spreads <= SPREAD_MARGIN * spreads.min())], 2 * math.degrees(spreads.min())
