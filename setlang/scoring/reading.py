"""Some texts as a store reads them: what every measure starts from."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from setlang.algebra.arrays import Floats, unit_rows
from setlang.parallel import parallel_map, slices
from setlang.scoring.languages import are_foreign
from setlang.stores.frequency import Frequencies
from setlang.stores.protocol import Store
from setlang.texts.letter_case import rows_of
from setlang.texts.splitting import Split
from setlang.texts.words import Kind, kind_of_word, stem_and_ending

_VALUES_IN_BLOCK = 400_000


class Reading:
    """Each array has one item for each distinct word."""

    def __init__(self, split: Split, store: Store) -> None:
        self.split, self.store = split, store
        self.kinds = split.each(kind_of_word, int)
        # "don't" is one word, with the meaning of "do".
        self._stems = [stem_and_ending(word)[0] for word in split.words]
        self.rows, self.is_cased = rows_of(store, self._stems)
        self.rows[(self.kinds == Kind.LINK) | (self.kinds == Kind.PUNCTUATION)] = -1

    @cached_property
    def labels(self) -> list[str]:
        """The words as results show them."""
        return [word if is_cased else word.lower() for word, is_cased in zip(self.split.words, self.is_cased.tolist())]

    @cached_property
    def is_word(self) -> NDArray[np.bool_]:
        """An emoji is a word if it has a vector."""
        is_word: NDArray[np.bool_] = (self.kinds <= Kind.NUMBER) | (self.rows >= 0)
        return is_word

    @cached_property
    def is_stop_word(self) -> NDArray[np.bool_]:
        stop_words = self.store.derived(Frequencies).stop_words
        is_listed = np.array([stem.lower() in stop_words for stem in self._stems], bool)
        is_listed[self.is_cased] = False
        return is_listed

    def measured(self, measure: Callable[[Floats], Floats], width: int) -> Floats:
        """`width` numbers for each word, from its unit row. Those of a word with no vector are 0."""
        values = np.zeros((len(self.rows), width))
        known = np.flatnonzero(self.rows >= 0)
        # The rows are fetched here, since a database's snapshot belongs to this thread.
        vectors = self.store.vectors_at(self.rows[known])

        def fill(part: slice) -> None:
            values[known[part]] = measure(unit_rows(vectors[part]))

        parallel_map(fill, slices(len(known), 1 + _VALUES_IN_BLOCK // self.store.dim))
        return values

    def known_shares(self, is_listed: NDArray[np.bool_]) -> Floats:
        """The share of each text's words that have a vector or are listed, which is given for each token.

        Numbers and links are in no language, so they are left out.
        English vectors do not know another language's words.
        """
        split = self.split
        has_meaning = ((self.rows >= 0) & (self.kinds != Kind.NUMBER))[split.numbers]
        if self.store.derived(Frequencies).is_english:
            has_meaning &= ~are_foreign(split, self.rows)[split.owners]
        is_understood = is_listed | has_meaning
        is_judged = is_understood | (self.kinds == Kind.WORD)[split.numbers]
        understood, judged = (np.bincount(split.owners, mask, split.texts) for mask in (is_understood, is_judged))
        shares: Floats = understood / np.maximum(judged, 1)
        return shares
