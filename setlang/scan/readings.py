"""Reads projections off quantised rows, in one pass for all of them."""

import itertools
from collections.abc import Sequence

import numpy as np

from setlang.algebra.arrays import Floats, Rows, row_lengths
from setlang.parallel import slices
from setlang.scan.quantised import QuantisedRows, aligned_zeros
from setlang.scan.scores import Projection

_LARGEST_CODE, _LARGEST_SHORT, _LARGEST_SUM = 127, 2**15 - 1, 2**31 - 1
_FIRST_ROWS = np.arange(2**16)
# NumPy does this many products in about the time that the kernel takes to compile.
_WORTH_COMPILING = 2_000_000_000
_VALUES_IN_CACHE = 300_000
_passes = itertools.count()


def projections_for(
    projections: Sequence[Projection], rows: int, width: int
) -> "QuantisedProjections | PlainProjections":
    """A command that asks one question is answered sooner, and in less memory, if nothing is compiled."""
    # Converting a code costs about as much as three products.
    work = rows * width * (3 + sum(len(projection.directions) for projection in projections))
    if next(_passes) == 0 and work < _WORTH_COMPILING:
        return PlainProjections(projections)
    return QuantisedProjections(projections, width)


class PlainProjections:
    """Projections in float32, read by NumPy. `errors` has how far off its sums can be."""

    def __init__(self, projections: Sequence[Projection]) -> None:
        self._projections = [projection.in_float32() for projection in projections]
        self.errors: Floats = np.array([projection.float32_slack for projection in projections])

    def read(self, quantised: QuantisedRows, rows: Rows | slice) -> Floats:
        codes, dim = quantised.codes[rows], self._projections[0].directions.shape[1]
        readings = np.empty((len(self._projections), len(codes)), np.float32)
        for part in slices(len(codes), 1 + _VALUES_IN_CACHE // dim):
            values = codes[part, :dim].astype(np.float32)
            readings[:, part] = [projection.of(values) for projection in self._projections]
        readings *= quantised.scales[rows]
        return readings


class QuantisedProjections:
    """Projections whose directions are rounded to 16 bits. `errors` has what the rounding took from each direction."""

    def __init__(self, projections: Sequence[Projection], width: int) -> None:
        from setlang.scan import kernel

        self._kernel, self._count = kernel.kernel(), len(projections)
        # A projection onto nothing reads 0, as one onto a zero direction does.
        blocks = [block if len(block) else np.zeros((1, block.shape[1])) for block, _ in projections]
        directions, ends = np.concatenate(blocks), np.cumsum([len(block) for block in blocks])
        self._dim = directions.shape[1]
        # By Cauchy and Schwarz, no sum of products with a row's codes can then overflow, even after the rounding.
        longest = _LARGEST_SUM / (_LARGEST_CODE * self._dim**0.5) - self._dim**0.5
        steps = np.maximum(np.abs(directions).max(axis=1) / _LARGEST_SHORT, row_lengths(directions) / longest)
        self._steps = np.maximum(steps * 1.001, 1e-30).astype(np.float32)
        self._directions = aligned_zeros(len(directions), width, np.int16)
        self._directions[:, : self._dim] = codes = np.rint(directions / self._steps[:, None])
        squared_errors = row_lengths(directions - codes * self._steps[:, None]) ** 2
        self.errors: Floats = np.sqrt(np.add.reduceat(squared_errors, np.append(0, ends[:-1])))
        self._roles = np.full(len(directions), kernel.SQUARED, np.int8)
        self._roles[ends - 1] = [kernel.SIGNED if signed else kernel.LAST_SQUARED for _, signed in projections]

    def __len__(self) -> int:
        return len(self._directions)

    def read(self, quantised: QuantisedRows, rows: Rows | slice) -> Floats:
        """For each projection, its reading of each of the rows, of which there is at least one."""
        codes, scales, _ = quantised
        if isinstance(rows, slice):
            codes, scales = codes[rows], scales[rows]
            rows = _FIRST_ROWS[: len(codes)] if len(codes) <= len(_FIRST_ROWS) else np.arange(len(codes))
        elif rows.min() < 0 or rows.max() >= len(codes):
            raise IndexError("these are not rows of the quantised rows")
        count, lanes, stride = len(rows), self._kernel.lanes, self._directions.shape[1]
        # The kernel checks nothing itself.
        if not count or codes.shape != (len(scales), stride):
            raise IndexError("these are not the quantised rows of the projections")
        readings = np.empty((self._count, count + -count % lanes), np.float32)
        given = map(np.ascontiguousarray, (codes, scales, rows), (np.int8, np.float32, np.int64))
        arrays = *given, self._directions, self._steps, self._roles, aligned_zeros(lanes, stride, np.int16), readings
        self._kernel.run(
            *(array.ctypes.data for array in arrays), count, stride, self._dim, len(self), readings.shape[1]
        )
        return readings[:, :count]
