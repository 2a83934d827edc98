"""Scores texts on several categories and scales, in one pass over their words."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from setlang import deadline, progress
from setlang.algebra.arrays import Floats
from setlang.engine.executor import Executor
from setlang.plans.plan import Plan, soft, word_lists
from setlang.scoring import categories, scales
from setlang.scoring.entries import entries_of
from setlang.scoring.matching import matches
from setlang.scoring.negation import negators
from setlang.scoring.reading import Reading
from setlang.scoring.valence import valence_ruler
from setlang.stores.frequency import Frequencies, english
from setlang.texts.compounds import as_spaced, without_compounds
from setlang.texts.letter_case import with_plain_openings
from setlang.texts.splitting import Split, chunks, split_texts

Method = Literal["soft", "count"]

LEAST_KNOWN = 0.5
DECIMALS = 10
_CHARACTERS_AT_ONCE = 10_000_000
_TEXTS_WORTH_A_BAR = 20_000


class Category(NamedTuple):
    plan: Plan
    entries: Sequence[str]


# A scale is a direction.
Measure = Category | Floats


class Scored(NamedTuple):
    # For each measure and text; NaN where there is no score.
    scores: Floats
    known: Floats
    # The words behind each text's score, if there is only one measure.
    evidence: list[list[str]]


def score_words(executor: Executor, texts: Sequence[str], measures: Sequence[Measure], method: Method) -> Scored:
    scorer = _Scorer(executor, measures, method)
    whole = Scored(np.empty((len(measures), len(texts))), np.empty(len(texts)), [])
    with progress.bar("scoring", len(texts), "text", least=_TEXTS_WORTH_A_BAR) as advance:
        for part in chunks(map(len, texts), _CHARACTERS_AT_ONCE):
            deadline.check()
            whole.scores[:, part], whole.known[part], evidence = scorer.score(split_texts(texts[part]))
            whole.evidence.extend(evidence)
            advance(part.stop - part.start)
    return whole


class _Scorer:
    def __init__(self, executor: Executor, measures: Sequence[Measure], method: Method) -> None:
        self._store, self._width = executor.store, len(measures)
        self._categories = {column: one for column, one in enumerate(measures) if isinstance(one, Category)}
        self._rulers = {
            column: scales.Ruler(self._store, one)
            for column, one in enumerate(measures)
            if not isinstance(one, Category)
        }
        self._entries = entries_of([one.entries for one in self._categories.values()], self._store)
        self._likeness = self._likeness_in(executor) if method == "soft" and self._categories else None
        # Counting needs no vectors, and those of another language than the dictionary's cannot judge a text.
        self._counts_any_text = method == "count" and not self._knows_the_entries()

    def _likeness_in(self, executor: Executor) -> categories.Likeness:
        plans, vocabulary = [one.plan for one in self._categories.values()], executor.vocabulary
        wanted = [vocabulary.members(words for words, negated in word_lists(plan) if not negated) for plan in plans]
        scores = [executor.score(soft(plan)) for plan in plans]
        return categories.Likeness(scores, list(map(vocabulary.units, wanted)), self._store.derived(valence_ruler))

    def _knows_the_entries(self) -> bool:
        words = [entry.text for entry in self._entries if entry.text.isalpha()]
        words = words or [entry.text.strip("*") for entry in self._entries]
        if self._store.derived(Frequencies).is_english:
            # A large English table has rows for other languages' words too.
            return sum(word.lower() in english() for word in words) > LEAST_KNOWN * len(words)
        return int(np.count_nonzero(self._store.lookup(words) >= 0)) > LEAST_KNOWN * len(words)

    def score(self, split: Split) -> Scored:
        scores, is_alone = np.empty((self._width, split.texts)), self._width == 1
        evidence: list[list[str]] = []
        reading = None
        if self._rulers or self._likeness is not None:
            reading = Reading(without_compounds(split, self._store), self._store)

        if self._categories:
            tally = self._tally(split, reading)
            scores[list(self._categories)] = tally.shares()
            evidence = tally.evidence(0) if is_alone else []
            judged, is_listed = tally.reading, tally.matches.is_token_listed(tally.reading.split)
        else:
            assert reading is not None
            judged, is_listed = reading, np.zeros(len(reading.split.numbers), bool)

        if reading is not None and self._rulers:
            if (plain := with_plain_openings(reading.split, reading.is_cased, self._store)) is not reading.split:
                reading = Reading(plain, self._store)
            negating = negators(reading)
            for column, ruler in self._rulers.items():
                pulls = scales.pulls(reading, ruler, negating)
                scores[column] = pulls.scores()
                evidence = pulls.evidence() if is_alone else []

        known = judged.known_shares(is_listed)
        has_entry = np.bincount(judged.split.owners, is_listed, split.texts) > 0
        is_unread = (known < LEAST_KNOWN) & ~has_entry
        is_blank = ~has_entry & (judged.split.total(judged.is_word) == 0)
        for column in range(self._width):
            scores[column, is_blank if self._counts_any_text and column in self._categories else is_unread] = np.nan
        for text in np.flatnonzero(np.isnan(scores[0])).tolist() if is_alone else ():
            evidence[text] = []
        return Scored(scores.round(DECIMALS, out=scores), known, evidence)

    def _tally(self, split: Split, reading: Reading | None) -> categories.Tally:
        count = len(self._categories)
        if self._likeness is None or reading is None:
            reading = Reading(as_spaced(split, self._store), self._store)
            found = matches(reading.split, self._entries, count, ignoring_endings=False)
            return categories.counted(reading, found, self._entries)
        found = matches(reading.split, self._entries, count, ignoring_endings=True)
        return categories.graded(reading, found, self._entries, self._likeness)
