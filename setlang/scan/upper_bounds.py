"""Upper bounds on scores: from one pass over the quantised rows, or tighter ones from some rows in float32.

A projection stretches a row's error by at most its own largest singular value, and the rounding of
its directions adds at most the length of what was rounded away. So the true reading lies within a
known slack of the quantised one.
"""

import math
from collections.abc import Sequence
from functools import partial
from itertools import accumulate

import numpy as np

from setlang import parallel
from setlang.algebra.arrays import Floats, Rows, row_lengths
from setlang.parallel import parallel_map, slices
from setlang.scan.quantised import QuantisedRows
from setlang.scan.readings import projections_for
from setlang.scan.scores import Fetch, Score, Side

# Covers the float32 arithmetic that turns integer products into readings.
_ROUNDING = 1e-4
_READINGS_IN_CACHE = 400_000
_MOST_ROWS_IN_BLOCK = 48_000
_VALUES_IN_CACHE = 250_000


def upper_bounds(scores: Sequence[Score], quantised: QuantisedRows, among: Rows | None) -> Floats:
    """One row of bounds for each score, over all the rows or those chosen."""
    projections = [projection for score in scores for projection in score.projections]
    firsts = [0, *accumulate(len(score.projections) for score in scores)]
    count, width = len(quantised.codes if among is None else among), quantised.codes.shape[1]
    rounded = projections_for(projections, count, width)
    gains = [_largest_singular_value(projection.directions) for projection in projections]
    # A quantised row is a little longer than 1 at worst, by half a step in every value.
    slacks = (rounded.errors * (1 + width**0.5 / 254) + _ROUNDING * np.array(gains)).tolist()
    bounds = np.empty((len(scores), count), np.float32)

    def fill(part: slice) -> None:
        rows = part if among is None else among[part]
        readings, errors = rounded.read(quantised, rows), quantised.errors[rows]

        def read(first: int, projection: int, side: Side) -> Floats:
            projection += first
            bound: Floats = errors * (side * gains[projection])
            bound += readings[projection]
            bound += side * slacks[projection]
            return bound

        for row, score, first in zip(bounds, scores, firsts):
            row[part] = score.upper_bound(partial(read, first))

    size = min(_MOST_ROWS_IN_BLOCK, max(_READINGS_IN_CACHE // len(projections), 1024))
    parallel_map(fill, _equal_parts(count, size))
    return bounds


def _equal_parts(count: int, most: int) -> list[slice]:
    """The same number for each thread keeps them all busy to the end."""
    threads = parallel.threads.get() if 8 * count > most else 1
    return slices(count, math.ceil(count / (threads * math.ceil(count / (threads * most)))))


def tight_upper_bounds(score: Score, rows: Rows, vectors_at: Fetch, dim: int) -> Floats:
    """A third of the work of scoring the rows exactly, for when the quantised rows leave many in doubt."""
    projections = [projection.in_float32() for projection in score.projections]
    slacks = [projection.float32_slack for projection in projections]

    @np.errstate(all="ignore")
    def bounds_of(part: slice) -> Floats:
        vectors = vectors_at(rows[part]).astype(np.float32, copy=False)
        lengths = row_lengths(vectors)

        def read(projection: int, side: Side) -> Floats:
            # In float32, all the cosines that are small would give the complement one bound.
            return projections[projection].of(vectors).astype(np.float64) / lengths + side * slacks[projection]

        # Outside these lengths, float32's sums overflow or vanish.
        return np.where((lengths > 1e-15) & (lengths < 1e15), score.upper_bound(read), np.inf)

    return np.concatenate(parallel_map(bounds_of, slices(len(rows), 1 + _VALUES_IN_CACHE // dim)))


def _largest_singular_value(rows: Floats) -> float:
    if len(rows) < 2:
        return float(np.linalg.norm(rows))
    return float(np.linalg.eigvalsh(rows @ rows.T)[-1] ** 0.5)
