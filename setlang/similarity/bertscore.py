"""BERTScore (Zhang and others, 2020), as a baseline."""

import numpy as np

from setlang.algebra.arrays import Floats
from setlang.similarity.batches import Match, averaged, best_products, sides, units_and_lengths


def nearest_tokens(batch: Floats, split: int, weighted: bool) -> Match:
    """BERTScore's measure: each token's cosine with the closest token of the other text."""
    units, lengths = units_and_lengths(batch)
    in_first, in_second = (best_products(units, side, -1) for side in sides(split))
    best = np.where(np.arange(batch.shape[1]) < split, in_second, in_first)
    return averaged(best, lengths if weighted else np.sign(lengths), split)
