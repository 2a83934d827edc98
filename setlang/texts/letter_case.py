"""When capitals make another word, as in "US" and "us", and when they only start a sentence or shout."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from setlang.algebra.arrays import Rows, unit_rows
from setlang.data import stop_words
from setlang.stores.protocol import Store
from setlang.texts.splitting import Split

# Two spellings whose vectors have a higher cosine than this are one word.
SAME_WORD = 0.6
_SENTENCE_ENDS = frozenset(".!?…")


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


def with_plain_openings(split: Split, is_cased: NDArray[np.bool_], store: Store) -> Split:
    """A capital that opens a sentence tells nothing, so there a word such as "Hope" is its commoner spelling."""
    titles = [place for place in np.flatnonzero(is_cased).tolist() if split.words[place].istitle()]
    if not titles:
        return split
    lowered = [split.words[place].lower() for place in titles]
    # Stores have their commoner words first.
    is_commoner = store.find(lowered) < store.find([split.words[place] for place in titles])
    plain = np.arange(len(split.words))
    plain[np.array(titles)[is_commoner]] = len(split.words) + np.flatnonzero(is_commoner)
    is_opening = np.roll(split.each(_SENTENCE_ENDS.__contains__)[split.numbers], 1) | split.are_first
    return split._replace(
        words=split.words + lowered, numbers=np.where(is_opening, plain[split.numbers], split.numbers)
    )


def _may_differ(word: str) -> bool:
    lower = word.lower()
    return word != lower and not (word.istitle() and lower in stop_words())
