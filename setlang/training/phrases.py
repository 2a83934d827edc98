"""Finds the pairs of words that act as one, such as "social security"."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from setlang.algebra.arrays import Rows
from setlang.data import stop_words
from setlang.stores.frequency import STOP_WORD_SHARE
from setlang.texts.words import is_unspaced
from setlang.training.corpus import Corpus

LEAST_USES = 10
# Normalised pointwise mutual information: 0 for independent words, and 1 for words that only occur together.
LEAST_ASSOCIATION = 0.55
_SHORT = 3


class Phrases(NamedTuple):
    # Sorted. The pair of words a and b is a * vocabulary + b.
    pairs: Rows
    vocabulary: int

    def keys(self, words: list[str]) -> list[str]:
        pairs = [(words[first], words[second]) for first, second in zip(*np.divmod(self.pairs, self.vocabulary))]
        return [
            ("" if is_unspaced(first) and is_unspaced(second) else "_").join((first, second)) for first, second in pairs
        ]

    def found_in(self, tokens: Rows) -> tuple[Rows, Rows]:
        """Where each phrase starts, and its number. Of phrases that overlap, the first is taken."""
        starts = np.flatnonzero((tokens[:-1] >= 0) & (tokens[1:] >= 0))
        pairs = tokens[starts] * self.vocabulary + tokens[starts + 1]
        numbers = self.pairs.searchsorted(pairs)
        is_phrase = np.append(self.pairs, -1)[numbers] == pairs
        starts, numbers = starts[is_phrase], numbers[is_phrase]
        run_starts = np.maximum.accumulate(np.where(np.diff(starts, prepend=-2) > 1, starts, 0))
        is_taken = (starts - run_starts) % 2 == 0
        return starts[is_taken], numbers[is_taken]


def find_phrases(corpus: Corpus) -> Phrases:
    counts, vocabulary = corpus.counts, len(corpus.counts)
    # The two places at the end are those of the marks, whose numbers are negative.
    can_join = np.append(_can_join(corpus), [False, False])
    pairs, uses = np.empty(0, np.int64), np.empty(0)
    for tokens in corpus.blocks():
        starts = np.flatnonzero(can_join[tokens[:-1]] & can_join[tokens[1:]] & (tokens[:-1] != tokens[1:]))
        found = tokens[starts] * vocabulary + tokens[starts + 1]
        pairs, places = np.unique(np.concatenate([pairs, found]), return_inverse=True)
        uses = np.bincount(places, np.concatenate([uses, np.ones(len(found))]), len(pairs)).astype(np.float64)
    pairs, together = pairs[uses >= LEAST_USES], uses[uses >= LEAST_USES] / counts.sum()
    first, second = (counts[words] / counts.sum() for words in np.divmod(pairs, vocabulary))
    association = np.log(together / (first * second)) / -np.log(together)
    return Phrases(pairs[association >= LEAST_ASSOCIATION], vocabulary)


def _can_join(corpus: Corpus) -> NDArray[np.bool_]:
    """Not numbers or emoji, and not stop words: English ones, or the short ones among the corpus's commonest."""
    words = corpus.words
    is_content = np.array([word[0].isalpha() and word not in stop_words() for word in words], bool)
    order = np.argsort(-corpus.counts, kind="stable")
    commonest = order[corpus.counts[order].cumsum() <= STOP_WORD_SHARE * corpus.counts.sum()]
    is_content[[word for word in commonest.tolist() if len(words[word]) <= _SHORT and not is_unspaced(words[word])]] = (
        False
    )
    is_content[corpus.counts < LEAST_USES] = False
    return is_content
