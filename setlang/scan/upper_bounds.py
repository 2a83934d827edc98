"""Upper bounds on scores, from one int8 pass over the quantised rows.

A projection stretches a row's error by at most its own largest singular value, and the error of
its quantised directions adds at most their largest singular value. So the true reading lies
within a known slack of the int8 one.
"""

import math
from collections.abc import Sequence
from functools import partial
from itertools import accumulate

import numkong
import numpy as np

from setlang.algebra.arrays import Floats, Rows
from setlang.parallel import parallel_map, slices
from setlang.scan.quantised import QuantisedRows, blank_codes
from setlang.scan.scores import Projection, Score, Side

# Covers the float32 arithmetic that turns integer products into readings.
_ROUNDING = 1e-4
# The kernel works on four directions at a time, and is slower on fewer.
_TILE = 4
_PRODUCTS_IN_CACHE = 600_000
_MOST_BLOCK_BYTES = 6 << 20


def upper_bounds(scores: Sequence[Score], quantised: QuantisedRows, among: Rows | None) -> Floats:
    """One row of bounds for each score, over all the rows or those chosen."""
    projections: list[Projection] = []
    first_projections: list[dict[int, int]] = []
    for score in scores:
        first_projections.append({})
        for index, term in score.terms.items():
            first_projections[-1][index] = len(projections)
            projections.extend(term.projections)
    projected = _QuantisedProjections(projections)
    count = len(quantised.codes if among is None else among)
    bounds = np.empty((len(scores), count), np.float32)

    def fill(part: slice) -> None:
        block = quantised.select(part if among is None else among[part])
        readings = projected.read(block)

        def read(first: int, projection: int, side: Side) -> Floats:
            projection += first
            bound: Floats = block.errors * (side * projected.gains[projection])
            bound += readings[projection]
            bound += side * projected.slacks[projection]
            return bound

        for row, score, firsts in zip(bounds, scores, first_projections):
            row[part] = score.upper_bound({index: partial(read, first) for index, first in firsts.items()})

    width = projected.width + max(len(score.steps) for score in scores)
    size = min(_MOST_BLOCK_BYTES // quantised.codes.shape[1], max(_PRODUCTS_IN_CACHE // width, 1024))
    # An even number of equal blocks keeps two cores busy to the end.
    blocks = 2 * math.ceil(count / (2 * size))
    parallel_map(fill, slices(count, math.ceil(count / blocks)))
    return bounds


def _largest_singular_value(rows: Floats) -> float:
    if len(rows) < 2:
        return float(np.linalg.norm(rows))
    return float(np.linalg.eigvalsh(rows @ rows.T)[-1] ** 0.5)


class _QuantisedProjections:
    """Projections quantised side by side, so that one integer product reads them all."""

    def __init__(self, projections: Sequence[Projection]) -> None:
        directions = np.concatenate([projection.directions for projection in projections])
        count, dim = directions.shape
        steps = np.abs(directions).max(axis=1, keepdims=True, initial=1e-12) / 127
        codes = np.rint(directions / steps)
        errors = directions - codes * steps

        # A direction that would have a tile to itself goes through the one-vector kernel, whose steady
        # reading also brings the block into cache for the tiles.
        self._untiled = 1 if count % _TILE == 1 else 0
        tiles = math.ceil((count - self._untiled) / _TILE)
        self.width = self._untiled + tiles * _TILE
        self._codes = blank_codes(self.width, dim)
        self._codes[:count, :dim] = codes
        self._packed = numkong.dots_pack(self._codes[self._untiled :], dtype="int8") if count > 1 else None

        ends = list(accumulate(len(projection.directions) for projection in projections))
        columns = [slice(end - len(projection.directions), end) for projection, end in zip(projections, ends)]
        self.gains = [_largest_singular_value(directions[part]) for part in columns]
        # A quantised row is a little longer than 1 at worst, by half a step in every value.
        self.slacks = [
            _largest_singular_value(errors[part]) * (1 + dim**0.5 / 254) + _ROUNDING * gain
            for part, gain in zip(columns, self.gains)
        ]
        self._single = {
            index: (part.start, float(steps[part.start, 0]), projection.signed)
            for index, (projection, part) in enumerate(zip(projections, columns))
            if len(projection.directions) == 1
        }
        self._summed = [index for index in range(len(projections)) if index not in self._single]
        self._weights = np.zeros((self.width, len(self._summed)), np.float32)
        for place, index in enumerate(self._summed):
            self._weights[columns[index], place] = steps[columns[index], 0] ** 2

    def read(self, block: QuantisedRows) -> dict[int, Floats]:
        untiled = tiled = np.empty((len(block.codes), 0), np.float32)
        if self._untiled:
            untiled = np.asarray(numkong.cdist(block.codes, self._codes[:1], metric="dot", out_dtype="float32"))
        if self._packed is not None:
            products = np.asarray(numkong.dots_packed(block.codes, self._packed))
            # Converted in place: with two such arrays, malloc gives the memory back and faults it in for every block.
            tiled = products.view(np.float32)
            tiled.ravel()[:] = products.ravel()
        readings = {}
        for index, (column, step, signed) in self._single.items():
            reading = (untiled[:, 0] if column < self._untiled else tiled[:, column - self._untiled]) * block.scales
            reading *= step
            readings[index] = reading if signed else np.abs(reading, out=reading)
        if self._summed:
            squares = np.ascontiguousarray((np.square(tiled, out=tiled) @ self._weights[self._untiled :]).T)
            if self._untiled:
                # The untiled direction is the first, so only the first projection can have it.
                squares[0] += np.square(untiled[:, 0]) * self._weights[0, 0]
            lengths = np.sqrt(squares, out=squares)
            lengths *= block.scales
            readings.update(zip(self._summed, lengths))
        return readings
