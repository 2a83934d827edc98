"""How far each word's meaning differs between two stores."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from setlang.algebra.arrays import Floats, Rows, directions_of, unit_rows
from setlang.auditing.alignment import Shared, anchors, rotation, shared_words
from setlang.parallel import slices
from setlang.stores.frequency import CAPITALISED_COLUMN, COUNT_COLUMN, Frequencies
from setlang.stores.objects import GENSIM_COUNT_COLUMN
from setlang.stores.protocol import Store

# The change of a word with this many uses, in the store that has fewer, counts half.
HALF_TRUST = 30
# A word that is capitalised this often is a name, and its change counts this much: names change whom they name.
NAME_SHARE, NAME_WEIGHT = 0.8, 0.5
# A store with no counts is taken to come from this many words, so that the 10,000th commonest has `HALF_TRUST` uses.
_ASSUMED_CORPUS = 3_400_000
_WORDS_IN_BAND = 300
_WORDS_AT_ONCE = 5000


def changes(old: Store, new: Store, among: Sequence[str] | None) -> tuple[Shared, Floats]:
    """How much lower each word's cosine is, once the stores are aligned, than is usual for a word as frequent."""
    shared = shared_words(old, new, min(old, new, key=len).words)
    cosines, uses = (
        _cosines(old, new, shared),
        np.minimum(_uses(old, shared.old, shared.words), _uses(new, shared.new, shared.words)),
    )
    rarest_last = np.argsort(-uses, kind="stable")
    usual = np.empty(len(cosines))
    for band in np.array_split(rarest_last, 1 + len(cosines) // _WORDS_IN_BAND):
        usual[band] = np.median(cosines[band])
    change = (usual - cosines) / (1 + HALF_TRUST / uses)
    change[_are_names(old, shared.old, shared.words) | _are_names(new, shared.new, shared.words)] *= NAME_WEIGHT

    if among is None:
        chosen = np.flatnonzero([any(map(str.isalpha, word)) for word in shared.words])
    else:
        chosen = np.flatnonzero(np.isin(shared.old, old.lookup(among)))
    return shared.select(chosen), change[chosen]


def _cosines(old: Store, new: Store, shared: Shared) -> Floats:
    # Rare words lie along the mean in every store, so without centring they would all seem stable.
    fixed = anchors(old, new)
    anchor_units = [unit_rows(old.vectors_at(fixed.old)), unit_rows(new.vectors_at(fixed.new))]
    old_mean, new_mean = (units.mean(axis=0) for units in anchor_units)
    matrix = rotation(directions_of(anchor_units[1] - new_mean), directions_of(anchor_units[0] - old_mean))
    cosines = np.empty(len(shared.words))
    for part in slices(len(cosines), _WORDS_AT_ONCE):
        before = directions_of(unit_rows(old.vectors_at(shared.old[part])) - old_mean)
        after = directions_of((unit_rows(new.vectors_at(shared.new[part])) - new_mean) @ matrix)
        cosines[part] = np.vecdot(before, after)
    return cosines


def _numbers(store: Store, column: str, rows: Rows, otherwise: float) -> Floats:
    with suppress(ValueError):
        if column in store.traits.columns:
            return np.array([cell or otherwise for cell in store.column_at(column, rows)], np.float64)
    return np.full(len(rows), otherwise)


def _uses(store: Store, rows: Rows, words: Sequence[str]) -> Floats:
    probabilities = store.derived(Frequencies).of_keys
    column = GENSIM_COUNT_COLUMN if GENSIM_COUNT_COLUMN in store.traits.columns else COUNT_COLUMN
    if column in store.traits.columns or not probabilities:
        return _numbers(store, column, rows, np.inf).clip(1)
    least = min(probabilities.values())
    return np.array([_ASSUMED_CORPUS * probabilities.get(word, least) for word in words])


def _are_names(store: Store, rows: Rows, words: Sequence[str]) -> NDArray[np.bool_]:
    return (_numbers(store, CAPITALISED_COLUMN, rows, 0) >= NAME_SHARE) | [word[:1].isupper() for word in words]
