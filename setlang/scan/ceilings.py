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
_PRODUCTS_IN_CACHE = 300_000
_MOST_BLOCK_BYTES = 7 << 20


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
    size = min(_MOST_BLOCK_BYTES // sketch.codes.shape[1], max(_PRODUCTS_IN_CACHE // width, 4096))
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

        self.width = 1 if count <= 1 else count + -count % _TILE
        self._codes = blank_codes(self.width, dim)
        self._codes[:count, :dim] = codes
        self._packed = numkong.dots_pack(self._codes, dtype="int8")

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
        self._weights = np.zeros((len(self._summed), self.width), np.float32)
        for weights, index in zip(self._weights, self._summed):
            weights[columns[index]] = steps[columns[index], 0] ** 2

    def read(self, block: Sketch) -> dict[int, Floats]:
        if self.width == 1:
            products = np.asarray(numkong.cdist(block.codes, self._codes, metric="dot", out_dtype="float32"))
        else:
            products = np.asarray(numkong.dots_packed(block.codes, self._packed)).astype(np.float32)
        readings = {}
        for index, (column, step, signed) in self._single.items():
            reading = products[:, column] * block.scales
            reading *= step
            readings[index] = reading if signed else np.abs(reading, out=reading)
        if self._summed:
            products *= products
            lengths = np.sqrt(self._weights @ products.T)
            lengths *= block.scales
            readings.update(zip(self._summed, lengths))
        return readings
