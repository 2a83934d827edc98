"""The treatment behind the default similarity: whitening, and weights that favour rare words."""

import numpy as np

from setlang.algebra.arrays import Floats, row_lengths

# A token this probable has half the weight of a very rare one.
RARE = 3e-4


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
