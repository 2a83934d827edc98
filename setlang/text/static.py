"""Tokens whose vectors are a store's words."""

from collections.abc import Sequence
from itertools import chain, islice

import numpy as np

from setlang.algebra.arrays import Floats, row_lengths, unit_rows
from setlang.stores.protocol import Store
from setlang.text import whitening
from setlang.text.tokens import Tokens, is_unspaced, split_words

COMMON_WORDS = 5000
SHRINKAGE = 0.03
_LONGEST_UNSPACED_WORD = 8


class _Treatment:
    """Whitening fitted to the store's frequent words, wherever in it they are."""

    def __init__(self, store: Store) -> None:
        common = dict(islice(whitening.english().items(), COMMON_WORDS))
        rows = store.lookup(list(common))
        self.is_english = np.mean(rows >= 0) >= 0.8
        if self.is_english:
            vectors, weights = store.vectors_at(rows[rows >= 0]), np.array(list(common.values()))[rows >= 0]
        else:
            # Most rows are rare words, so the frequent ones are those that point away from the mean.
            units = unit_rows(sample := store.sample())
            vectors = sample[np.argsort(units @ units.mean(axis=0), kind="stable")[:COMMON_WORDS]]
            weights = np.ones(len(vectors))
        # So few rows say little about the other directions.
        shrinkage = SHRINKAGE if len(vectors) > 2 * store.dim else store.dim / len(vectors)
        self.scale = float(np.median(np.abs(vectors).max(axis=1)))
        self.matrix = whitening.whitener(vectors.astype(np.float64) / self.scale, weights, shrinkage)

    def __call__(self, words: Sequence[str], vectors: Floats) -> Floats:
        if self.is_english:
            english = whitening.english()
            weights = whitening.rarity(np.array([english.get(word.lower(), 0) for word in words]))
        else:
            # Short words are frequent in every language that has spaces.
            weights = np.array(
                [1 if word[:1].isdigit() or is_unspaced(word) else min(1, len(word) / 6) ** 2 for word in words]
            )
        whitened = vectors.astype(np.float64) / self.scale @ self.matrix
        return whitening.weighed(whitened, weights * row_lengths(whitened))


class StoreTokens:
    def __init__(self, store: Store) -> None:
        self._store = store

    def tokens(self, texts: Sequence[str]) -> Tokens:
        pieces = [text.split() for text in texts]
        words = {piece: split_words(piece) for piece in set(chain.from_iterable(pieces))}
        rows = self._rows(set(chain.from_iterable(words.values())))
        if runs := [word for word, row in rows.items() if row < 0 and is_unspaced(word)]:
            rows |= self._rows(
                {
                    run[at : at + size]
                    for run in runs
                    for at in range(len(run))
                    for size in range(1, 1 + _LONGEST_UNSPACED_WORD)
                }
            )
            parts = {run: _longest_words(run, rows) for run in runs}
            words = {
                piece: [part for word in split for part in parts.get(word, [word])] for piece, split in words.items()
            }

        # Numbering by row makes even the rounding independent of what else is in the batch.
        used = set(chain.from_iterable(words.values()))
        known = np.unique([-1, *(rows[word] for word in used)])[1:]
        numbers = {row: number for number, row in enumerate(known.tolist(), 1)}
        numbered = {piece: [numbers[rows[word]] for word in split if rows[word] >= 0] for piece, split in words.items()}
        labels, vectors = self._store.keys_at(known), self._store.vectors_at(known)
        return Tokens(
            [[number for piece in split for number in numbered[piece]] for split in pieces],
            ["", *labels],
            np.concatenate([np.zeros((1, self._store.dim), np.float32), vectors]),
            sorted(word for word in used if rows[word] < 0),
        )

    def whitened(self, tokens: Tokens) -> Tokens:
        return tokens._replace(vectors=self._store.derived(_Treatment)(tokens.labels, tokens.vectors))

    def _rows(self, words: set[str]) -> dict[str, int]:
        """Lower case first, so that a word at the start of a sentence is the same word."""
        listed = list(words)
        rows = self._store.find([word.lower() for word in listed]).copy()
        missing = np.flatnonzero(rows < 0)
        rows[missing] = self._store.lookup([listed[place] for place in missing])
        return dict(zip(listed, rows.tolist()))


def _longest_words(run: str, rows: dict[str, int]) -> list[str]:
    """Split text that has no spaces, taking the longest known word each time."""
    words, start = [], 0
    while start < len(run):
        candidates = (run[start : start + size] for size in range(_LONGEST_UNSPACED_WORD, 0, -1))
        words.append(next((word for word in candidates if rows[word] >= 0), run[start]))
        start += len(words[-1])
    return words
