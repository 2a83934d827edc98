"""Tokens whose vectors are a store's words."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from setlang.algebra.arrays import row_lengths
from setlang.algebra.whitening import PrincipalAxes
from setlang.parallel import parallel_map, slices
from setlang.similarity.tokens import RARE, Tokens, weighed
from setlang.stores import frequency
from setlang.stores.protocol import Store, fold
from setlang.texts.compounds import plain_words
from setlang.texts.inflections import with_bases_added
from setlang.texts.letter_case import lower_case_first, rows_of
from setlang.texts.splitting import numbered, split_texts
from setlang.texts.weights import word_weights
from setlang.texts.words import Kind, kind_of_word

SHRINKAGE = 0.03


class _Whitener:
    """Fitted to the store's frequent words, wherever in it they are."""

    def __init__(self, store: Store) -> None:
        vectors, probabilities = frequency.common_words(store)
        weights = np.ones(len(vectors)) if probabilities is None else probabilities
        # So few rows say little about the other directions.
        shrinkage = SHRINKAGE if len(vectors) > 2 * store.dim else store.dim / len(vectors)
        scale = float(np.median(np.abs(vectors).max(axis=1)))
        axes = PrincipalAxes(vectors.astype(np.float64) / scale, weights)
        self.matrix = axes.whitening(0.5, shrinkage).matrix() / scale
        self.usual_length = float(np.median(row_lengths(vectors[::10] @ self.matrix)))


class StoreTokens:
    characters_at_once = 3_000_000

    def __init__(self, store: Store) -> None:
        self._store = store

    def tokens(self, texts: Sequence[str], *, as_in_paper: bool = True) -> Tokens:
        store = self._store
        split = plain_words(split_texts(texts), store, with_emoji=not as_in_paper)
        rows = lower_case_first(store, split.words) if as_in_paper else rows_of(store, split.words).rows
        is_number = (split.each(kind_of_word, int) == Kind.NUMBER) & (not as_in_paper)
        unknown = sorted(compress(split.words, (rows < 0) & ~is_number))
        # The vectors of any two numbers are close, though the numbers are often all that tells two texts apart.
        rows[is_number] = -1

        # Numbering by row, and then by spelling, makes even the rounding independent of what else is in the batch.
        known, numbers = np.unique(np.append(rows, -1), return_inverse=True)
        labels = ["", *store.keys_at(known[1:])]
        if not as_in_paper:
            spellings = [fold(word) for word in compress(split.words, rows < 0)]
            strangers, places = numbered(spellings, first=sorted(spellings))
            numbers[:-1][rows < 0] = len(labels) + places
            labels += strangers
        vectors = np.zeros((len(labels), store.dim), np.promote_types(store.vectors_at(known[:0]).dtype, np.float32))
        vectors[1 : len(known)] = store.vectors_at(known[1:])
        if not as_in_paper:
            vectors[1 : len(known)] = with_bases_added(store, labels[1 : len(known)], vectors[1 : len(known)])
        own_weights = None if len(labels) == len(known) else (np.arange(len(labels)) >= len(known)).astype(np.float32)

        kept = numbers[split.numbers] > 0
        lengths = np.bincount(split.owners[kept], minlength=len(texts))
        return Tokens(numbers[split.numbers][kept], lengths, labels, vectors, unknown, own_weights=own_weights)

    def whitened(self, tokens: Tokens) -> Tokens:
        whitener = self._store.derived(_Whitener)
        weights = word_weights(self._store, tokens.labels, RARE)
        treated = np.empty(tokens.vectors.shape, np.float32)

        def fill(part: slice) -> None:
            whitened = tokens.vectors[part] @ whitener.matrix
            treated[part] = weighed(whitened, weights[part] * row_lengths(whitened))

        parallel_map(fill, slices(len(treated), 512))
        if tokens.own_weights is None:
            return tokens._replace(vectors=treated)
        own_weights = tokens.own_weights * weights * whitener.usual_length
        return tokens._replace(vectors=treated, own_weights=own_weights.astype(np.float32))
