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


def ranges(starts: Rows, sizes: Rows) -> Rows:
    """Many ranges of integers, end to end."""
    places: Rows = (starts - sizes.cumsum() + sizes).repeat(sizes)
    places += np.arange(len(places))
    return places
