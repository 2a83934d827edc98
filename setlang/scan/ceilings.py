"""Upper bounds on scores, from one int8 pass over a sketch.

A gauge stretches a row's error by at most its own largest singular value, and the error of
its quantised directions adds at most their largest singular value. So the true reading lies
within a known slack of the int8 one.
"""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate

import numkong
import numpy as np

from setlang.algebra.arrays import Floats, Rows
from setlang.parallel import parallel_map, slices
from setlang.scan.scores import Gauge, Score, Side
from setlang.scan.sketch import Sketch, blank_codes

# Covers the float32 arithmetic that turns integer products into readings.
_ROUNDING = 1e-4
# The kernel works on four directions at a time, and is slower on fewer.
_TILE = 4
_PRODUCTS_IN_CACHE = 600_000
_MOST_BLOCK_BYTES = 6 << 20


def ceilings(scores: Sequence[Score], sketch: Sketch, among: Rows | None) -> Floats:
    """One row of bounds for each score, over all the sketch's rows or those chosen."""
    gauges: list[Gauge] = []
    first_gauges: list[dict[int, int]] = []
    for score in scores:
        first_gauges.append({})
        for index, term in score.terms.items():
            first_gauges[-1][index] = len(gauges)
            gauges.extend(term.gauges)
    panel = _Panel(gauges)
    count = len(sketch.codes if among is None else among)
    bounds = np.empty((len(scores), count), np.float32)

    def fill(part: slice) -> None:
        block = sketch.select(part if among is None else among[part])
        readings = panel.read(block)

        def read(first: int, gauge: int, side: Side) -> Floats:
            gauge += first
            bound: Floats = block.errors * (side * panel.gains[gauge])
            bound += readings[gauge]
            bound += side * panel.slacks[gauge]
            return bound

        for row, score, firsts in zip(bounds, scores, first_gauges):
            row[part] = score.ceiling({index: partial(read, first) for index, first in firsts.items()})

    width = panel.width + max(len(score.steps) for score in scores)
    size = min(_MOST_BLOCK_BYTES // sketch.codes.shape[1], max(_PRODUCTS_IN_CACHE // width, 1024))
    blocks = 2 * -(-count // (2 * size))
    parallel_map(fill, slices(count, -(-count // blocks)))
    return bounds


def _largest_singular_value(rows: Floats) -> float:
    if len(rows) < 2:
        return float(np.linalg.norm(rows))
    return float(np.linalg.eigvalsh(rows @ rows.T)[-1] ** 0.5)


class _Panel:
    """Gauges quantised side by side, so that one integer product reads them all."""

    def __init__(self, gauges: Sequence[Gauge]) -> None:
        directions = np.concatenate([gauge.directions for gauge in gauges])
        count, dim = directions.shape
        steps = np.abs(directions).max(axis=1, keepdims=True, initial=1e-12) / 127
        codes = np.rint(directions / steps)
        errors = directions - codes * steps

        # A direction that would have a tile to itself goes through the one-vector kernel, whose steady
        # reading also brings the block into cache for the tiles.
        self._lone = int(count % _TILE == 1)
        self.width = count + -(count - self._lone) % _TILE
        self._codes = blank_codes(self.width, dim)
        self._codes[:count, :dim] = codes
        self._packed = numkong.dots_pack(self._codes[self._lone :], dtype="int8") if count > 1 else None

        ends = list(accumulate(len(gauge.directions) for gauge in gauges))
        columns = [slice(end - len(gauge.directions), end) for gauge, end in zip(gauges, ends)]
        self.gains = [_largest_singular_value(directions[part]) for part in columns]
        # A sketched row is a little longer than 1 at worst, by half a step in every value.
        self.slacks = [
            _largest_singular_value(errors[part]) * (1 + dim**0.5 / 254) + _ROUNDING * gain
            for part, gain in zip(columns, self.gains)
        ]
        self._single = {
            index: (part.start, float(steps[part.start, 0]), gauge.signed)
            for index, (gauge, part) in enumerate(zip(gauges, columns))
            if len(gauge.directions) == 1
        }
        self._summed = [index for index in range(len(gauges)) if index not in self._single]
        self._weights = np.zeros((self.width, len(self._summed)), np.float32)
        for place, index in enumerate(self._summed):
            self._weights[columns[index], place] = steps[columns[index], 0] ** 2

    def read(self, block: Sketch) -> dict[int, Floats]:
        lone = tiled = np.empty((len(block.codes), 0), np.float32)
        if self._lone:
            lone = np.asarray(numkong.cdist(block.codes, self._codes[:1], metric="dot", out_dtype="float32"))
        if self._packed is not None:
            products = np.asarray(numkong.dots_packed(block.codes, self._packed))
            # Converted in place: with two such arrays, malloc gives the memory back and faults it in for every block.
            tiled = products.view(np.float32)
            tiled.ravel()[:] = products.ravel()
        readings = {}
        for index, (column, step, signed) in self._single.items():
            reading = (lone[:, 0] if column < self._lone else tiled[:, column - self._lone]) * block.scales
            reading *= step
            readings[index] = reading if signed else np.abs(reading, out=reading)
        if self._summed:
            squares = np.ascontiguousarray((np.square(tiled, out=tiled) @ self._weights[self._lone :]).T)
            if self._lone:
                # The lone direction is the first, so only the first gauge can have it.
                squares[0] += np.square(lone[:, 0]) * self._weights[0, 0]
            lengths = np.sqrt(squares, out=squares)
            lengths *= block.scales
            readings.update(zip(self._summed, lengths))
        return readings
