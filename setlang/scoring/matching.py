"""Finds a dictionary's entries in texts.

An entry is tried on each distinct word once, and not on each token, so the size of the dictionary hardly matters.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from setlang import deadline
from setlang.algebra.arrays import Floats, Rows, ranges
from setlang.scoring.entries import Entry, Step
from setlang.texts.splitting import Split
from setlang.texts.wildcards import WordIndex
from setlang.texts.words import atoms, stem_and_ending


class Phrases(NamedTuple):
    """Matches of several atoms. Within a category they do not overlap."""

    # Each one's first token, number of tokens, category and entry.
    starts: Rows
    sizes: Rows
    categories: Rows
    entries: Rows

    @property
    def tokens(self) -> Rows:
        """Those of every phrase, end to end."""
        return ranges(self.starts, self.sizes)


class Matches(NamedTuple):
    # For each distinct word, its weight in each category, which is 0 if that does not list it.
    weights: Floats
    phrases: Phrases

    def is_token_listed(self, split: Split) -> NDArray[np.bool_]:
        """In any category."""
        is_listed: NDArray[np.bool_] = np.take(self.weights.any(axis=1), split.numbers)
        is_listed[self.phrases.tokens] = True
        return is_listed


def matches(split: Split, entries: Sequence[Entry], categories: int, *, ignoring_endings: bool) -> Matches:
    """If it is `ignoring_endings`, the entry "rent" is found in "rent's" too."""
    finder = _Finder(split, ignoring_endings)
    of_atoms = np.zeros((len(finder.atoms), categories))
    found = [np.empty((4, 0), np.int64)]
    for number, entry in enumerate(entries):
        if len(entry.steps) == 1:
            for atom in finder.places(entry.steps[0], entry.keeps_case):
                for category, weight in entry.weights.items():
                    of_atoms[atom, category] = weight
        elif len((spans := finder.spans(entry))[0]):
            found += [np.stack(np.broadcast_arrays(*spans, category, number)) for category in entry.weights]
    return Matches(finder.of_words(of_atoms), _without_overlaps(Phrases(*np.hstack(found)), len(split.numbers)))


class _Finder:
    def __init__(self, split: Split, ignoring_endings: bool) -> None:
        self._split, self._parts = split, list(map(atoms, split.words))
        count = len(split.words)
        # Each word once, as if it were a text of its own.
        self._of_words = Split(split.words, np.arange(count), np.arange(count), np.zeros(count, bool), count)
        self._of_words = self._of_words.cut(self._parts)
        self.atoms = self._of_words.words
        self._index = WordIndex(self.atoms)
        for place, atom in enumerate(self.atoms) if ignoring_endings else ():
            if "'" in atom and not atom.lower().endswith("n't"):
                self._index.add(stem_and_ending(atom)[0], place)

    def places(self, step: Step, keeps_case: bool) -> list[int]:
        """The atoms that a step matches."""
        places = self._index.places(step.pattern)
        return [place for place in places if step.pattern in self.atoms[place]] if keeps_case else places

    def of_words(self, of_atoms: Floats) -> Floats:
        """A word is listed wherever one of its atoms is."""
        places, categories = np.nonzero((of_atoms != 0)[self._of_words.numbers])
        weights = np.zeros((len(self._split.words), of_atoms.shape[1]))
        weights[self._of_words.owners[places], categories] = of_atoms[self._of_words.numbers[places], categories]
        return weights

    @cached_property
    def _in_order(self) -> tuple[Split, Rows]:
        return self._split.cut_and_traced(self._parts)

    @cached_property
    def _positions(self) -> tuple[Rows, Rows]:
        """The positions of all the atoms, sorted by atom, and how many each atom has."""
        numbers = self._in_order[0].numbers
        # NumPy sorts 16-bit keys by radix, so two such passes are far quicker than one comparison sort.
        order = np.lexsort((numbers.astype(np.uint16), (numbers >> 16).astype(np.uint16)))
        return order, np.bincount(numbers, minlength=len(self.atoms))

    @cached_property
    def _first_positions(self) -> Rows:
        counts = self._positions[1]
        firsts: Rows = counts.cumsum() - counts
        return firsts

    def spans(self, entry: Entry) -> tuple[Rows, Rows]:
        """The first token, and the number of tokens, of each place where a phrase is."""
        deadline.check()
        options = [self.places(step, entry.keeps_case) for step in entry.steps]
        if not all(options):
            return np.empty(0, np.int64), np.empty(0, np.int64)
        (text, tokens), (positions, counts), last = self._in_order, self._positions, len(options) - 1
        rarest = int(np.argmin([counts[places].sum() for places in options]))
        starts = positions[ranges(self._first_positions[options[rarest]], counts[options[rarest]])] - rarest
        starts = starts[(starts >= 0) & (starts + last < len(tokens))]
        starts = starts[text.owners[starts] == text.owners[starts + last]]
        for offset, (step, places) in enumerate(zip(entry.steps, options)):
            here = starts + offset
            starts = starts[np.isin(text.numbers[here], places) & (text.attached[here] | (not step.is_attached))]
        return tokens[starts], tokens[starts + last] - tokens[starts] + 1


def _without_overlaps(phrases: Phrases, tokens: int) -> Phrases:
    """The leftmost wins, then the longest, and then the most particular entry."""
    ordered = Phrases(
        *np.array(phrases)[:, np.lexsort((-phrases.entries, -phrases.sizes, phrases.starts, phrases.categories))]
    )
    # Laying the categories end to end lets one pass serve them all.
    starts = ordered.starts + ordered.categories * tokens
    kept, free_from = [], 0
    for place, (start, size) in enumerate(zip(starts.tolist(), ordered.sizes.tolist())):
        if start >= free_from:
            kept.append(place)
            free_from = start + size
    return Phrases(*(values[kept] for values in ordered))
