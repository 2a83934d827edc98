"""Weights that favour rare words."""

from collections.abc import Sequence

import numpy as np

from setlang.algebra.arrays import Floats
from setlang.stores.frequency import Frequencies
from setlang.stores.protocol import Store
from setlang.texts.words import is_unspaced

_LONG_WORD = 6


def rarity(probabilities: Floats, halfway: float) -> Floats:
    """A word as probable as `halfway` has half the weight of a very rare one."""
    return halfway / (halfway + probabilities)


def word_weights(store: Store, words: Sequence[str], halfway: float) -> Floats:
    if probabilities := store.derived(Frequencies).of_words:
        return rarity(np.array([probabilities.get(word.lower(), 0.0) for word in words]), halfway)
    # Short words are frequent in every language that has spaces.
    return np.array([min(1, len(word) / _LONG_WORD) ** 2 if _is_spelt(word) else 1.0 for word in words])


def _is_spelt(word: str) -> bool:
    return word[:1].isalpha() and not is_unspaced(word)
