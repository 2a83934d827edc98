"""The weights behind the default similarity, which favour rare words."""

import numpy as np

from setlang.algebra.arrays import Floats, row_lengths

# A token this probable has half the weight of a very rare one.
RARE = 3e-4


def rarity(probabilities: Floats) -> Floats:
    return RARE / (RARE + probabilities)


def weighed(whitened: Floats, weights: Floats) -> Floats:
    """Rescale rows, in place, so that their squared lengths are the weights."""
    whitened *= (np.sqrt(weights) / row_lengths(whitened).clip(1e-30))[:, None]
    return whitened
