"""The two readings of `&`: the directions that subspaces share, and the nearest thing to those."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from setlang.algebra.arrays import Floats, row_lengths, unit_rows
from setlang.algebra.subspace import Subspace, main_directions, sum_space

SPREAD_MARGIN = 1.1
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
    # The share of the wanted directions' squared length that the complemented operands took away.
    removed: float = 0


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
    lengths = row_lengths(remainders)
    result = result.spanning(unit_rows(remainders[lengths >= LEAST_REMAINDER]))
    return Meeting(result, apart, removed=1 - float(np.mean(lengths**2)))


def _nearest_directions(operands: Sequence[Subspace]) -> tuple[Floats, float]:
    # The right singular vectors of the stacked bases are the eigenvectors of the mean projector, nearest first.
    candidates = main_directions(np.concatenate([operand.directions for operand in operands]), 0.5)
    sines = np.array([(~operand).membership(candidates) for operand in operands])
    spreads = np.arcsin(np.sqrt(np.mean(sines**2, axis=0)))
    near = candidates[spreads <= SPREAD_MARGIN * spreads.min()]
    return near[_agreed(near, operands)], 2 * math.degrees(spreads.min())


def _agreed(directions: Floats, operands: Sequence[Subspace]) -> NDArray[np.bool_]:
    """Which directions the operands' projections all pull the same way.

    Near 90 degrees, a difference of two operands is almost as near to both as their bisector is.
    """
    agreed = np.empty(len(directions), bool)
    for place, direction in enumerate(directions):
        projections = np.array([operand.project(direction) for operand in operands])
        products = projections @ projections.T
        np.fill_diagonal(products, 0)
        # The nearest direction is the best there is, so each operand need only agree with the rest taken together.
        agreements = products.sum(axis=1) if place == 0 else products[np.triu_indices(len(operands), 1)]
        agreed[place] = agreements.min() > operands[0].tolerance
    return agreed
