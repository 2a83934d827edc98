"""How common words are. Vector files do not say, so English frequencies stand in wherever they fit."""

from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from setlang.algebra.arrays import Floats, unit_rows
from setlang.stores.protocol import Store
from setlang.stores.starter import frequent_words

COMMON_WORDS = 5000
_LEAST_ENGLISH = 0.8


@cache
def english() -> dict[str, float]:
    """Frequent words' probabilities, by Zipf's law from the order of the starter vectors."""
    words = frequent_words()
    shares = 1 / np.arange(1, len(words) + 1)
    return dict(zip(words, (shares / shares.sum()).tolist()))


class CommonWords(NamedTuple):
    vectors: Floats
    # None unless the store is English.
    probabilities: Floats | None


def common_words(store: Store) -> CommonWords:
    """The store's most frequent words, wherever in it they are."""
    common = dict(islice(english().items(), COMMON_WORDS))
    rows = store.lookup(list(common))
    if np.mean(rows >= 0) >= _LEAST_ENGLISH:
        return CommonWords(store.vectors_at(rows[rows >= 0]), np.array(list(common.values()))[rows >= 0])
    # Most rows are rare words, so the frequent ones are those that point away from the mean.
    sample = store.sample()
    units = unit_rows(sample)
    order = np.argsort(units @ units.mean(axis=0), kind="stable")
    return CommonWords(sample[order[:COMMON_WORDS]], None)
