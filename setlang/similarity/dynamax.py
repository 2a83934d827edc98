"""DynaMax, as a baseline."""

import numpy as np

from setlang.algebra.arrays import Floats
from setlang.similarity.batches import best_products, sides


def dynamax(batch: Floats, split: int) -> Floats:
    """The fuzzy Jaccard index of Zhelezniak and others, over the tokens of both texts."""
    first, second = (best_products(batch.astype(np.float64), side, 0) for side in sides(split))
    ratios: Floats = np.minimum(first, second).sum(axis=1) / np.maximum(first, second).sum(axis=1)
    return ratios
