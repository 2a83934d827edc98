"""Reads projections off quantised rows, in one pass for all of them."""

from collections.abc import Sequence

import numpy as np

from setlang.algebra.arrays import Floats, Rows, row_lengths
from setlang.scan.quantised import QuantisedRows, aligned_zeros
from setlang.scan.scores import Projection

_LARGEST_CODE, _LARGEST_SHORT, _LARGEST_SUM = 127, 2**15 - 1, 2**31 - 1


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

    def read(self, quantised: QuantisedRows, rows: Rows) -> Floats:
        """For each projection, its reading of each of the rows, of which there is at least one."""
        lanes, (total, stride) = self._kernel.lanes, quantised.codes.shape
        # The kernel checks nothing itself.
        if (
            rows.min() < 0
            or rows.max() >= total
            or stride != self._directions.shape[1]
            or len(quantised.scales) != total
        ):
            raise IndexError("these are not rows of the quantised rows")
        padded = np.concatenate([rows, np.zeros(-len(rows) % lanes, np.int64)], dtype=np.int64)
        readings = np.empty((self._count, len(padded)), np.float32)
        codes, scales = (
            np.ascontiguousarray(quantised.codes, np.int8),
            np.ascontiguousarray(quantised.scales, np.float32),
        )
        widened = aligned_zeros(lanes, stride, np.int16)
        arrays = codes, scales, padded, self._directions, self._steps, self._roles, widened, readings
        self._kernel.run(
            *(array.ctypes.data for array in arrays), len(padded), stride, self._dim, len(self), len(padded)
        )
        return readings[:, : len(rows)]
