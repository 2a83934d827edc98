"""Unit rows in one byte a value, with the error of each, so that a scan reads a quarter of the memory."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from setlang.algebra.arrays import Floats, row_lengths
from setlang.parallel import parallel_map, slices

# Rows that fill whole cache lines scan a third faster.
ALIGNMENT = 64
_VALUES_IN_CACHE = 100_000
_ROUNDING = 1e-5


class QuantisedRows(NamedTuple):
    """`codes[i] * scales[i]` is within `errors[i]` of unit row i."""

    codes: NDArray[np.int8]
    scales: Floats
    errors: Floats

    def are_of(self, vectors: Floats) -> NDArray[np.bool_]:
        """Whether each row was made from its vector. A change to a vector shows in its codes, scale or error."""
        fresh = quantise(vectors)
        same: NDArray[np.bool_] = (fresh.codes == self.codes).all(axis=1)
        # Sums of squares round differently from one processor to another.
        same &= np.abs(fresh.scales - self.scales) <= _ROUNDING * self.scales
        same &= np.abs(fresh.errors - self.errors) <= _ROUNDING * self.errors
        return same


def code_width(dim: int) -> int:
    return math.ceil(dim / ALIGNMENT) * ALIGNMENT


def aligned_zeros(count: int, width: int, dtype: type) -> NDArray[Any]:
    size = count * width * np.dtype(dtype).itemsize
    memory = np.zeros(size + ALIGNMENT, np.int8)
    start = -memory.ctypes.data % ALIGNMENT
    return memory[start : start + size].view(dtype).reshape(count, width)


def blank_codes(count: int, dim: int) -> NDArray[np.int8]:
    return aligned_zeros(count, code_width(dim), np.int8)


def blank_rows(count: int, dim: int) -> QuantisedRows:
    return QuantisedRows(blank_codes(count, dim), np.empty(count, np.float32), np.empty(count, np.float32))


def quantise(vectors: Floats) -> QuantisedRows:
    """A vector that is zero or not finite gets a scale of NaN."""
    count, dim = vectors.shape
    quantised = blank_rows(count, dim)

    @np.errstate(all="ignore")
    def fill(part: slice) -> None:
        rows = vectors[part].astype(np.promote_types(vectors.dtype, np.float32))
        rows /= np.abs(rows).max(axis=1, keepdims=True)
        rows *= 127
        codes, lengths = np.rint(rows), row_lengths(rows)
        quantised.codes[part, :dim] = codes
        quantised.scales[part] = 1 / lengths
        rows -= codes
        quantised.errors[part] = row_lengths(rows) / lengths

    parallel_map(fill, slices(count, 1 + _VALUES_IN_CACHE // dim))
    return quantised
