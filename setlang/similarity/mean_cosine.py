"""The cosine of two texts' mean vectors, as a baseline."""

import numpy as np

from setlang.algebra.arrays import Floats, row_lengths
from setlang.similarity.batches import sides


def mean_cosine(batch: Floats, split: int) -> Floats:
    first, second = (batch[:, side].sum(axis=1, dtype=np.float64) for side in sides(split))
    cosines: Floats = np.vecdot(first, second) / (row_lengths(first) * row_lengths(second)).clip(1e-300)
    return cosines
