"""Array types, and small operations on rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Rows = NDArray[np.int64]


def row_lengths(rows: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.vecdot(rows, rows))
    return lengths


def unit_rows(vectors: Floats) -> Floats:
    """The rows in float64 at length 1. None may be zero."""
    rows = vectors.astype(np.float64)
    if vectors.dtype.itemsize >= 8:
        # Only float64 has values whose squares leave float64's range.
        rows /= np.abs(rows).max(axis=-1, keepdims=True)
    rows *= (1 / row_lengths(rows))[..., None]
    return rows


def directions_of(rows: Floats) -> Floats:
    """Sums of unit rows at length 1. Rows can cancel, and then there is no direction to keep, so they stay near 0."""
    return rows / np.maximum(row_lengths(rows), 1e-6)[..., None]


def ranges(starts: Rows, sizes: Rows) -> Rows:
    """Many ranges of integers, end to end."""
    places: Rows = (starts - sizes.cumsum() + sizes).repeat(sizes)
    places += np.arange(len(places))
    return places
