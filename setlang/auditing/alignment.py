"""Brings one store into another's space, by orthogonal Procrustes on the frequent words that they share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from setlang.algebra.arrays import Floats, Rows, unit_rows
from setlang.errors import SetlangError, counted, warn
from setlang.stores.derived import rotated
from setlang.stores.frequency import Frequencies
from setlang.stores.protocol import Store

ANCHORS = 5000
# Each store offers this many times as many of its frequent words, since the other will lack some.
_SPARE = 4


class Shared(NamedTuple):
    """Words with their rows in each store."""

    words: list[str]
    old: Rows
    new: Rows

    def select(self, places: Rows) -> "Shared":
        return Shared([self.words[place] for place in places.tolist()], self.old[places], self.new[places])


def shared_words(old: Store, new: Store, words: Sequence[str]) -> Shared:
    """Those that both stores have, each row once."""
    every = Shared(list(words), old.lookup(words), new.lookup(words))
    known = every.select(np.flatnonzero((every.old >= 0) & (every.new >= 0)))
    return known.select(np.sort(np.unique(known.old, return_index=True)[1]))


def frequent_keys(store: Store, count: int) -> list[str]:
    """Commonest first. Where nothing is known of that, the order of the rows stands in."""
    if ranked := list(store.derived(Frequencies).of_keys)[:count]:
        return ranked
    return store.keys_at(store.rows_at(np.arange(min(len(store), count))))


def anchors(old: Store, new: Store) -> Shared:
    """The shared words whose worse rank in the two stores is best."""
    most = _SPARE * ANCHORS
    old_ranks, new_ranks = ({key: rank for rank, key in enumerate(frequent_keys(one, most))} for one in (old, new))

    def ranks(word: str) -> list[int]:
        return sorted([old_ranks.get(word, most), new_ranks.get(word, most)], reverse=True)

    shared = shared_words(old, new, sorted(old_ranks | new_ranks, key=ranks))
    if len(shared.words) < old.dim:
        shared = shared_words(old, new, min(old, new, key=len).words)
    if len(shared.words) < 2:
        raise SetlangError(f"{old.name} and {new.name} share {counted(len(shared.words), 'word')}, too few to compare")
    if len(shared.words) < min(old.dim, new.dim):
        warn(f"the stores share only {len(shared.words)} words, which is fewer than it takes to settle a rotation")
    return shared.select(np.arange(min(len(shared.words), ANCHORS)))


def rotation(new: Floats, old: Floats) -> Floats:
    """The matrix that takes the new rows closest to the old. The narrower of the two is padded with zeros."""
    from scipy.linalg import orthogonal_procrustes

    width = max(new.shape[1], old.shape[1])
    padded = [np.pad(rows, ((0, 0), (0, width - rows.shape[1]))) for rows in (new, old)]
    return np.asarray(orthogonal_procrustes(padded[0], padded[1])[0])[: new.shape[1], : old.shape[1]]


def aligned(new: Store, old: Store) -> Store:
    with old.snapshot(), new.snapshot():
        shared = anchors(old, new)
        matrix = rotation(unit_rows(new.vectors_at(shared.new)), unit_rows(old.vectors_at(shared.old)))
        return rotated(new, matrix, old)
