"""A corpus as the numbers of its words, spooled to disk so that it can be read several times in little memory."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import IO

import numpy as np

from setlang import progress
from setlang.algebra.arrays import Rows
from setlang.errors import SetlangError
from setlang.files.paths import explained
from setlang.stores.protocol import Store
from setlang.texts.compounds import as_spaced
from setlang.texts.splitting import split_texts
from setlang.texts.words import Kind, kind_of_word, stem_and_ending

# In place of a word's number. No phrase crosses either, and no context crosses the end of a text.
PUNCTUATION, END_OF_TEXT = -1, -2
_CHARACTERS_AT_ONCE = 3_000_000


class Corpus:
    """Words are in lower case. `counts` has their uses, and `capitalised` those that began with a capital."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._sizes: list[int] = []
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self.counts = self.capitalised = np.zeros(0, np.int64)

    @property
    def words(self) -> list[str]:
        return list(self._numbers)

    def add(self, texts: list[str], base: Store | None) -> None:
        split = as_spaced(split_texts(texts), base)
        split = split.cut(list(map(stem_and_ending, split.words)))
        is_mark = np.isin(split.each(kind_of_word, int), [Kind.LINK, Kind.PUNCTUATION])
        own = [PUNCTUATION if mark else self._numbers[word.lower()] for word, mark in zip(split.words, is_mark)]
        tokens = np.array(own, np.int32)[split.numbers]

        def added(totals: Rows, chosen: Rows) -> Rows:
            found = np.bincount(chosen[chosen >= 0], minlength=len(self._numbers))
            found[: len(totals)] += totals
            return found

        self.counts = added(self.counts, tokens.astype(np.int64))
        is_capitalised = split.each(lambda word: word[0].isupper())[split.numbers]
        self.capitalised = added(self.capitalised, tokens[is_capitalised].astype(np.int64))
        ends = split.owners.searchsorted(np.arange(split.texts), side="right")
        self._sizes.append(self._spool.write(np.insert(tokens, ends, END_OF_TEXT).tobytes()))

    def blocks(self) -> Iterator[Rows]:
        """Whole texts, some at a time."""
        self._spool.seek(0)
        for size in self._sizes:
            yield np.frombuffer(self._spool.read(size), np.int32).astype(np.int64)


@contextmanager
def spooled(texts: Iterable[str], base: Store | None) -> Iterator[Corpus]:
    with explained("write to", tempfile.gettempdir()), tempfile.TemporaryFile() as spool:
        corpus = Corpus(spool)
        with progress.bar("reading", None, "B") as advance:
            for batch in _batches(texts):
                corpus.add(batch, base)
                advance(sum(map(len, batch)))
        if not corpus.words:
            raise SetlangError("the corpus has no words")
        yield corpus


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        for piece in _pieces(text):
            batch.append(piece)
            if (size := size + len(piece)) >= _CHARACTERS_AT_ONCE:
                yield batch
                batch, size = [], 0
    yield batch


def _pieces(text: str) -> Iterator[str]:
    """A text that is a whole corpus is cut at a space every so often."""
    start = 0
    while (end := text.find(" ", start + _CHARACTERS_AT_ONCE)) > 0:
        yield text[start:end]
        start = end
    yield text[start:]
