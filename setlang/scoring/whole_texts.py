"""Scores texts by an encoder's reading of each as a whole."""

from collections.abc import Callable, Sequence

import numpy as np

from setlang import progress
from setlang.algebra.arrays import Floats, unit_rows
from setlang.data import stop_words
from setlang.engine.executor import Executor
from setlang.plans.plan import soft
from setlang.scoring.evidence import by_text
from setlang.scoring.measures import DECIMALS, Category, Measure, Scored
from setlang.scoring.scales import Ruler
from setlang.texts.splitting import chunks, numbered, split_texts
from setlang.texts.words import Kind, kind_of_word

# A text this many standard deviations along a scale scores tanh(1).
STRONG = 4
_CHARACTERS_AT_ONCE = 100_000

Embed = Callable[[Sequence[str]], Floats]


def score_whole_texts(executor: Executor, embed: Embed, texts: Sequence[str], measures: Sequence[Measure]) -> Scored:
    """A category gives the text's membership in it, and a scale its place."""
    readers = [_reader(executor, measure) for measure in measures]

    def read(items: Sequence[str]) -> Floats:
        values = np.full((len(items), len(readers)), np.nan)
        with progress.bar("scoring", len(items), "text", least=2) as advance:
            for part in chunks(map(len, items), _CHARACTERS_AT_ONCE):
                if places := [place for place in range(part.start, part.stop) if items[place].strip()]:
                    units = unit_rows(embed([items[place] for place in places]))
                    values[places] = np.column_stack([reader(units) for reader in readers])
                advance(part.stop - part.start)
        return values.round(DECIMALS)

    scores = read(texts)
    evidence = _evidence(texts, scores[:, 0], lambda words: read(words)[:, 0]) if len(measures) == 1 else []
    return Scored(scores.T, np.isfinite(scores[:, 0]).astype(np.float64), evidence)


def _reader(executor: Executor, measure: Measure) -> Callable[[Floats], Floats]:
    if isinstance(measure, Category):
        return executor.score(soft(measure.plan)).exact
    ruler = Ruler(executor.store, measure)
    return lambda units: np.tanh(ruler(units) / STRONG)


def _evidence(texts: Sequence[str], scores: Floats, read: Embed) -> list[list[str]]:
    """The words that, each by itself, lean the way that their text does, and at least half as far."""
    split = split_texts(texts)
    split = split.cut(
        [[word] * (kind_of_word(word) == Kind.WORD and word.lower() not in stop_words()) for word in split.words]
    )
    labels, numbers = numbered([word.lower() for word in split.words])
    owners, numbers = np.divmod(np.unique(split.owners * len(labels) + numbers[split.numbers]), max(len(labels), 1))
    leanings = read(labels)[numbers] * np.sign(scores[owners])
    shown = np.flatnonzero(2 * leanings > np.abs(scores[owners]))
    shown = shown[np.lexsort((-leanings[shown], owners[shown]))]
    return by_text(labels, numbers[shown], owners[shown], len(texts))
