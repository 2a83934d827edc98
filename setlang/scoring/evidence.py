"""The words that did most for each text's score."""

from collections.abc import Sequence

import numpy as np

from setlang.algebra.arrays import Floats, Rows
from setlang.texts.splitting import numbered

MOST_WORDS = 5


def strongest(labels: Sequence[str], strengths: Floats, numbers: Rows, owners: Rows, texts: int) -> list[list[str]]:
    """For each text, its strongest labels. Each token has the number of a label, and that of a text."""
    order = sorted(np.flatnonzero(strengths > 0).tolist(), key=lambda place: (-strengths[place], labels[place]))
    ranked, places = numbered([labels[place] for place in order])
    ranks = np.full(len(labels), -1)
    ranks[order] = places
    counts = ranks[numbers] >= 0
    pairs = np.sort(owners[counts] * len(ranked) + ranks[numbers[counts]])
    texts_of_pairs, ranks_of_pairs = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], max(len(ranked), 1))
    return by_text(ranked, ranks_of_pairs, texts_of_pairs, texts)


def by_text(labels: Sequence[str], numbers: Rows, owners: Rows, texts: int) -> list[list[str]]:
    """The first labels of each text, from tokens that are in the order of their texts."""
    bounds = owners.searchsorted(np.arange(texts + 1))
    is_shown = np.arange(len(owners)) - bounds[owners] < MOST_WORDS
    shown = [labels[number] for number in numbers[is_shown].tolist()]
    ends = np.minimum(np.diff(bounds), MOST_WORDS).cumsum().tolist()
    return [shown[start:end] for start, end in zip([0, *ends], ends)]
