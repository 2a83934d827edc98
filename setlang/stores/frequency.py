"""How common a store's words are: by its own counts, by the order of its rows, or else as they are in English."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from setlang.algebra.arrays import Floats, unit_rows
from setlang.data import stop_words
from setlang.stores.protocol import Store
from setlang.stores.starter import frequent_words

COMMON_WORDS = 5000
# The column in which a store keeps how often each word was seen.
COUNT_COLUMN = "count"
# And the share of those uses that began with a capital.
CAPITALISED_COLUMN = "capitalised"
# The commonest words, up to this share of all text, stand in for a list of stop words.
STOP_WORD_SHARE = 0.4
_LEAST_ENGLISH = 0.8
_RANKED_WORDS = 40_000
# Frequent words are short in any language, so a large store that opens with short words is in order of frequency.
_FIRST_ROWS, _LEAST_ROWS, _SHORT_WORD = 300, 10_000, 5.5


def _by_share(words: Sequence[str], amounts: Floats) -> dict[str, float]:
    shares: dict[str, float] = {}
    for word, share in zip(words, (amounts / amounts.sum()).tolist()):
        shares[word] = shares.get(word, 0) + share
    return shares


def _by_zipf(words: Sequence[str]) -> dict[str, float]:
    return _by_share(words, 1 / np.arange(1, len(words) + 1))


@cache
def english() -> dict[str, float]:
    """Frequent words' probabilities, by Zipf's law from the order of the starter vectors."""
    return _by_zipf(frequent_words())


class CommonWords(NamedTuple):
    vectors: Floats
    # None if nothing is known of frequencies.
    probabilities: Floats | None


class Frequencies:
    """`of_keys` is empty if nothing is known, and otherwise runs from the most probable word down."""

    def __init__(self, store: Store) -> None:
        own = {} if store.traits.encoder else _counted(store) or _ranked_if_foreign(store)
        self.are_own = bool(own)
        is_english = not own and np.mean(store.lookup(frequent_words()[:COMMON_WORDS]) >= 0) >= _LEAST_ENGLISH
        self.of_keys = english() if is_english else own

    @cached_property
    def of_words(self) -> dict[str, float]:
        """In lower case."""
        if not self.are_own:
            return self.of_keys
        return _by_share([key.lower() for key in self.of_keys], np.array(list(self.of_keys.values())))

    @cached_property
    def stop_words(self) -> frozenset[str]:
        if not self.are_own:
            return stop_words()
        count = np.searchsorted(np.cumsum(list(self.of_words.values())), STOP_WORD_SHARE)
        return frozenset(islice(self.of_words, int(count)))

    @property
    def is_english(self) -> bool:
        return bool(self.of_keys) and _are_english(list(islice(self.of_words, _FIRST_ROWS)))


def _counted(store: Store) -> dict[str, float]:
    if COUNT_COLUMN not in store.traits.columns:
        return {}
    cells = [cell for rows in store.row_blocks() for cell in store.column_at(COUNT_COLUMN, rows)]
    if not all(cell.isdecimal() and cell.isascii() for cell in cells):
        return {}
    counts = np.array(cells, np.float64)
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return _by_share(store.keys_at(store.rows_at(order)), counts[order])


def _ranked_if_foreign(store: Store) -> dict[str, float]:
    """A large German table has most English words too, but they are not its frequent ones."""
    if len(store) < _LEAST_ROWS:
        return {}
    first = [key.lower() for key in store.keys_at(store.rows_at(np.arange(_FIRST_ROWS))) if key.isalpha()]
    if 2 * len(first) < _FIRST_ROWS or np.mean(list(map(len, first))) > _SHORT_WORD or _are_english(first):
        return {}
    keys = store.keys_at(store.rows_at(np.arange(min(len(store), _RANKED_WORDS))))
    return _by_zipf([key for key in keys if key.isalpha()])


def _are_english(commonest: Sequence[str]) -> bool:
    return np.mean([word in english() for word in commonest]).item() >= _LEAST_ENGLISH


def common_words(store: Store) -> CommonWords:
    """The store's most frequent words, wherever in it they are."""
    if common := dict(islice(store.derived(Frequencies).of_keys.items(), COMMON_WORDS)):
        rows = store.lookup(list(common))
        return CommonWords(store.vectors_at(rows[rows >= 0]), np.array(list(common.values()))[rows >= 0])
    # Most rows are rare words, so the frequent ones are those that point away from the mean.
    sample = store.sample()
    units = unit_rows(sample)
    order = np.argsort(units @ units.mean(axis=0), kind="stable")
    return CommonWords(sample[order[:COMMON_WORDS]], None)
