"""When capitals make another word, as in "US" and "us", and when they only start a sentence or shout."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from setlang.algebra.arrays import Rows, unit_rows
from setlang.data import stop_words
from setlang.stores.protocol import Store

# Two spellings whose vectors have a higher cosine than this are one word.
SAME_WORD = 0.6


class Found(NamedTuple):
    # -1 for a word that the store lacks.
    rows: Rows
    # Whether the capitals were taken to matter.
    is_cased: NDArray[np.bool_]


def lower_case_first(store: Store, words: Sequence[str]) -> Rows:
    rows = store.find([word.lower() for word in words]).copy()
    missing = np.flatnonzero(rows < 0)
    rows[missing] = store.lookup([words[place] for place in missing.tolist()])
    return rows


def rows_of(store: Store, words: Sequence[str]) -> Found:
    """A word is read in lower case, unless the store has it as it is written with another meaning."""
    rows = lower_case_first(store, words)
    places = np.array([place for place, word in enumerate(words) if _may_differ(word)], np.int64)
    exact = store.find([words[place] for place in places.tolist()])
    differs = (exact >= 0) & (exact != rows[places])
    places, exact = places[differs], exact[differs]
    is_apart = np.vecdot(unit_rows(store.vectors_at(exact)), unit_rows(store.vectors_at(rows[places]))) < SAME_WORD
    rows[places[is_apart]] = exact[is_apart]
    is_cased = np.zeros(len(words), bool)
    is_cased[places[is_apart]] = True
    return Found(rows, is_cased)


def _may_differ(word: str) -> bool:
    lower = word.lower()
    return word != lower and not (word.istitle() and lower in stop_words())
