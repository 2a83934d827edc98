"""Tokens whose vectors are a store's words."""

from collections.abc import Sequence
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from setlang.algebra.arrays import Floats, Rows, ranges, row_lengths
from setlang.algebra.whitening import PrincipalAxes
from setlang.parallel import parallel_map, slices
from setlang.similarity.tokens import Tokens, is_unspaced, split_words
from setlang.similarity.weights import rarity, weighed
from setlang.stores import frequency
from setlang.stores.protocol import Store

SHRINKAGE = 0.03
_LONGEST_UNSPACED_WORD = 8


class _Treatment:
    """Whitening fitted to the store's frequent words, wherever in it they are."""

    def __init__(self, store: Store) -> None:
        vectors, probabilities = frequency.common_words(store)
        self.is_english = probabilities is not None
        weights = np.ones(len(vectors)) if probabilities is None else probabilities
        # So few rows say little about the other directions.
        shrinkage = SHRINKAGE if len(vectors) > 2 * store.dim else store.dim / len(vectors)
        scale = float(np.median(np.abs(vectors).max(axis=1)))
        self.matrix = (
            PrincipalAxes(vectors.astype(np.float64) / scale, weights).whitening(0.5, shrinkage).matrix() / scale
        )

    def __call__(self, words: Sequence[str], vectors: Floats) -> Floats:
        if self.is_english:
            english = frequency.english()
            weights = rarity(np.array([english.get(word.lower(), 0) for word in words]))
        else:
            # Short words are frequent in every language that has spaces.
            weights = np.array(
                [1 if word[:1].isdigit() or is_unspaced(word) else min(1, len(word) / 6) ** 2 for word in words]
            )
        treated = np.empty(vectors.shape, np.float32)

        def fill(part: slice) -> None:
            whitened = vectors[part] @ self.matrix
            treated[part] = weighed(whitened, weights[part] * row_lengths(whitened))

        parallel_map(fill, slices(len(vectors), 512))
        return treated


class Split(NamedTuple):
    """Words with their rows, or -1; and for each token in turn, its place among those and its text's number."""

    words: list[str]
    rows: Rows
    places: Rows
    owners: Rows


class StoreTokens:
    characters_at_once = 3_000_000

    def __init__(self, store: Store) -> None:
        self._store = store

    def split(self, texts: Sequence[str]) -> Split:
        # Each distinct piece between spaces is split and looked up once. A NUL marks where a text ends.
        joined = " \0 ".join([text.replace("\0", " ") for text in texts]).split()
        pieces = {piece: number for number, piece in enumerate(dict.fromkeys(["\0", *joined]))}
        codes = np.fromiter(map(pieces.__getitem__, joined), np.int64, len(joined))
        words, sizes, rows = self._words(list(pieces))

        places = ranges((sizes.cumsum() - sizes)[codes], sizes[codes])
        return Split(words, rows, places, (codes == 0).cumsum().repeat(sizes[codes]))

    def tokens(self, texts: Sequence[str]) -> Tokens:
        words, rows, places, owners = self.split(texts)
        found = rows[places] >= 0
        # Numbering by row makes even the rounding independent of what else is in the batch.
        known, numbers = np.unique(np.append(rows, -1), return_inverse=True)
        return Tokens(
            numbers[places[found]],
            np.bincount(owners[found], minlength=len(texts)),
            ["", *self._store.keys_at(known[1:])],
            np.concatenate([np.zeros((1, self._store.dim), np.float32), self._store.vectors_at(known[1:])]),
            sorted({words[place] for place in np.flatnonzero(rows < 0).tolist()}),
        )

    def _words(self, pieces: list[str]) -> tuple[list[str], Rows, Rows]:
        """The words of all the pieces, how many each piece has, and each word's row."""
        split = list(map(split_words, pieces))
        if not "".join(pieces).isascii() and (runs := {word for words in split for word in words if is_unspaced(word)}):
            sizes = range(1, 1 + _LONGEST_UNSPACED_WORD)
            parts = [*runs, *{run[at : at + size] for run in runs for at in range(len(run)) for size in sizes}]
            known = set(compress(parts, self._rows(parts) >= 0))
            split = [
                [part for word in words for part in (_longest_words(word, known) if word in runs else [word])]
                for words in split
            ]
        words = list(chain.from_iterable(split))
        return words, np.fromiter(map(len, split), np.int64, len(split)), self._rows(words)

    def whitened(self, tokens: Tokens) -> Tokens:
        return tokens._replace(vectors=self._store.derived(_Treatment)(tokens.labels, tokens.vectors))

    def _rows(self, words: list[str]) -> Rows:
        """Lower case first, so that a word at the start of a sentence is the same word."""
        rows = self._store.find(list(map(str.lower, words))).copy()
        missing = np.flatnonzero(rows < 0)
        rows[missing] = self._store.lookup([words[place] for place in missing.tolist()])
        return rows


def _longest_words(run: str, known: set[str]) -> list[str]:
    """Split text that has no spaces, taking the longest known word each time."""
    words, start = [], 0
    while start < len(run) and run not in known:
        candidates = (run[start : start + size] for size in range(_LONGEST_UNSPACED_WORD, 0, -1))
        words.append(next((word for word in candidates if word in known), run[start]))
        start += len(words[-1])
    return words or [run]
