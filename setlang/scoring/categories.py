"""The share of a text that belongs to each category: by its listed entries alone, or by their likes too."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from setlang.algebra.arrays import Floats
from setlang.scan.operators import fit_of
from setlang.scan.scores import Score, Scores
from setlang.scoring.entries import Entry
from setlang.scoring.evidence import strongest
from setlang.scoring.matching import Matches, Phrases
from setlang.scoring.reading import Reading
from setlang.scoring.scales import Ruler
from setlang.texts.words import Kind

# Fits up to this are what ordinary words get, and count for nothing.
BACKGROUND = 0.25
# A word that fits this well is as good as a listed one.
FULL_FIT = 0.9
# What a word's fit loses for each unit of its valence times the category's, where their signs differ.
OPPOSITION = 0.2


class Likeness:
    """What each word that is not listed is worth to each category, from its vector."""

    def __init__(self, scores: Sequence[Score], seeds: Sequence[Floats], valence: Ruler | None) -> None:
        self._scores, self._valence = Scores(scores), valence
        self._valences = np.array([valence(units).mean() if valence and len(units) else 0 for units in seeds])

    def __call__(self, units: Floats) -> Floats:
        fits = fit_of(self._scores.of_units(units))
        if self._valence is not None:
            fits -= OPPOSITION * np.maximum(0, -np.outer(self._valence(units), self._valences))
        worths: Floats = ((fits - BACKGROUND) / (FULL_FIT - BACKGROUND)).clip(0, 1)
        return worths


class Tally(NamedTuple):
    """A share is the sum of the worths of a text's words, over its length."""

    reading: Reading
    matches: Matches
    entries: Sequence[Entry]
    # For each distinct word and category.
    worths: Floats
    # Whether each distinct word adds to a text's length. One that a category lists always does, for that category.
    is_counted: NDArray[np.bool_]
    # Whether the words of a phrase count as one.
    merges_phrases: bool

    def shares(self) -> Floats:
        """For each category and text."""
        split, listed, phrases = self.reading.split, self.matches.weights != 0, self.matches.phrases
        worths = split.totals(self.worths)
        lengths = split.totals(listed & ~self.is_counted[:, None])
        lengths += split.total(self.is_counted)

        # A phrase is worth its weight, in place of whatever its words were worth.
        cells = phrases.categories, split.owners[phrases.starts]
        words, categories = split.numbers[phrases.tokens], phrases.categories.repeat(phrases.sizes)
        firsts = phrases.sizes.cumsum() - phrases.sizes
        pairs = zip(phrases.entries.tolist(), phrases.categories.tolist())
        weights = np.array([self.entries[entry].weights[category] for entry, category in pairs])
        np.add.at(worths, cells, weights - np.add.reduceat(self.worths[words, categories], firsts))
        counted_words = np.add.reduceat(self.is_counted[words] | listed[words, categories], firsts, dtype=int)
        is_merged = np.array([self.merges_phrases or entry.is_one_word for entry in self.entries], bool)
        np.add.at(lengths, cells, is_merged[phrases.entries] * (1 - counted_words))
        worths /= lengths.clip(1, out=lengths)
        return worths

    def evidence(self, category: int) -> list[list[str]]:
        split, phrases = self.reading.split, self.matches.phrases
        # The entries are labels too, after the words.
        ours = Phrases(*(values[phrases.categories == category] for values in phrases))
        numbers = split.numbers.copy()
        numbers[ours.tokens] = len(split.words) + ours.entries.repeat(ours.sizes)
        labels = [*self.reading.labels, *(entry.text for entry in self.entries)]
        strengths = np.abs(
            np.append(self.worths[:, category], [entry.weights.get(category, 0) for entry in self.entries])
        )
        return strongest(labels, strengths, numbers, split.owners, split.texts)


def counted(reading: Reading, matches: Matches, entries: Sequence[Entry]) -> Tally:
    """Listed entries, over all the words."""
    return Tally(reading, matches, entries, matches.weights, reading.kinds <= Kind.LINK, False)


def graded(reading: Reading, matches: Matches, entries: Sequence[Entry], likeness: Likeness) -> Tally:
    """Listed entries and their likes, over the words that are not stop words."""
    is_content = reading.is_word & ~reading.is_stop_word
    worths = reading.measured(likeness, matches.weights.shape[1])
    worths[~is_content] = 0
    worths[matches.weights != 0] = 1
    return Tally(reading, matches, entries, worths, is_content, True)
