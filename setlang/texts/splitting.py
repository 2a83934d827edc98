"""Cuts many texts into words at once. Each distinct piece between spaces is worked on only once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from setlang.algebra.arrays import Floats, Rows, ranges
from setlang.texts.words import written_words

_END_OF_TEXT = "\0"


class Split(NamedTuple):
    """The distinct words of some texts, and their tokens in order."""

    words: list[str]
    # For each token: its word, its text, and whether it touches the token before it.
    numbers: Rows
    owners: Rows
    attached: NDArray[np.bool_]
    texts: int

    @property
    def are_first(self) -> NDArray[np.bool_]:
        """Whether each token opens its text."""
        is_first: NDArray[np.bool_] = np.diff(self.owners, prepend=-1) != 0
        return is_first

    def cut(self, parts: Sequence[Sequence[str]]) -> "Split":
        """With each word replaced by its parts, of which there may be none."""
        return self.cut_and_traced(parts)[0]

    def cut_and_traced(self, parts: Sequence[Sequence[str]]) -> tuple["Split", Rows]:
        """The same, and the token that each new one came from."""
        words, numbers = numbered(list(chain.from_iterable(parts)))
        sizes = np.fromiter(map(len, parts), np.int64, len(parts))
        starts, counts = (sizes.cumsum() - sizes)[self.numbers], sizes[self.numbers]
        origins = np.arange(len(counts)).repeat(counts)
        attached = self.attached[origins] | (np.diff(origins, prepend=-1) == 0)
        return Split(words, numbers[ranges(starts, counts)], self.owners[origins], attached, self.texts), origins

    def as_lists(self) -> list[list[str]]:
        tokens = [self.words[number] for number in self.numbers.tolist()]
        return [tokens[start:end] for start, end in pairwise(self.owners.searchsorted(range(self.texts + 1)).tolist())]

    def each(self, test: Callable[[str], object], dtype: type = bool) -> NDArray[Any]:
        """A function of each distinct word."""
        return np.fromiter(map(test, self.words), dtype, len(self.words))

    def total(self, of_words: NDArray[Any]) -> Floats:
        """Each text's sum, over its tokens, of a number for each word."""
        return np.bincount(self.owners, of_words[self.numbers], self.texts).astype(np.float64, copy=False)

    def totals(self, of_words: NDArray[Any]) -> Floats:
        """The same for a row of numbers for each word, most of them 0. The result has a row for each column."""
        words, columns = np.nonzero(of_words)
        sizes = np.bincount(words, minlength=len(self.words))
        tokens = np.flatnonzero(sizes[self.numbers])
        numbers = self.numbers[tokens]
        places = ranges((sizes.cumsum() - sizes)[numbers], sizes[numbers])
        cells = (columns * self.texts)[places] + self.owners[tokens].repeat(sizes[numbers])
        totals = np.bincount(cells, of_words[words, columns][places], of_words.shape[1] * self.texts)
        return totals.astype(np.float64, copy=False).reshape(-1, self.texts)


def numbered(items: Sequence[str], first: Iterable[str] = ()) -> tuple[list[str], Rows]:
    """The distinct items, and each item's place among them."""
    known = {item: place for place, item in enumerate(dict.fromkeys(first))}
    places: defaultdict[str, int] = defaultdict(count(len(known)).__next__, known)
    numbers = np.fromiter(map(places.__getitem__, items), np.int64, len(items))
    return list(places), numbers


def split_texts(texts: Sequence[str]) -> Split:
    """Into written words, punctuation included."""
    joined = f" {_END_OF_TEXT} ".join([text.replace(_END_OF_TEXT, " ") for text in texts])
    pieces, numbers = numbered(joined.split(), first=[_END_OF_TEXT])
    by_spaces = Split(pieces, numbers, (numbers == 0).cumsum(), np.zeros(len(numbers), bool), len(texts))
    return by_spaces.cut([[], *map(written_words, pieces[1:])])


def chunks(sizes: Iterable[int], most: int) -> list[slice]:
    """Runs of texts of about `most` characters, so that the work on each fits easily in memory."""
    ends = np.cumsum(np.fromiter(sizes, np.int64) + 1)
    starts = np.flatnonzero(np.diff(ends // most, prepend=-1)).tolist()
    return [slice(start, stop) for start, stop in zip(starts, [*starts[1:], len(ends)])]
