"""The treatment behind the default similarity: whitening, and weights that favour rare words."""

from functools import cache

import numpy as np

from setlang.algebra.arrays import Floats, row_lengths
from setlang.stores.starter import frequent_words

# A token this probable has half the weight of a very rare one.
RARE = 3e-4


@cache
def english() -> dict[str, float]:
    """Frequent words' probabilities, by Zipf's law from the order of the starter vectors."""
    words = frequent_words()
    shares = 1 / np.arange(1, len(words) + 1)
    return dict(zip(words, (shares / shares.sum()).tolist()))


def rarity(probabilities: Floats) -> Floats:
    return RARE / (RARE + probabilities)


def whitener(vectors: Floats, weights: Floats, shrinkage: float) -> Floats:
    """The inverse square root of the weighted second moment, after adding a share of its mean eigenvalue."""
    weighted = vectors * np.sqrt(weights / weights.sum())[:, None]
    energies, axes = np.linalg.eigh(weighted.T @ weighted)
    matrix: Floats = axes / np.sqrt(energies.clip(0) + shrinkage * energies.mean())
    return matrix


def weighed(whitened: Floats, weights: Floats) -> Floats:
    """Rescale rows, in place, so that their squared lengths are the weights."""
    whitened *= (np.sqrt(weights) / row_lengths(whitened).clip(1e-30))[:, None]
    return whitened
