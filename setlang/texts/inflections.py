"""Brings the inflections of an English word closer together."""

import re
from collections.abc import Sequence

import numpy as np

from setlang.algebra.arrays import Floats, unit_rows
from setlang.stores.protocol import Store

# Words with one stem are one word's forms only if their vectors agree: "new" is not the base of "news".
LEAST_LIKENESS = 0.5
_INFLECTED = re.compile(r"([a-z]{2,}?)(?:ies|ied|ing|ed|es|s)")


def _bases(word: str) -> list[str]:
    """As in walked, baked, stopped and tried."""
    match = _INFLECTED.fullmatch(word)
    return [match[1], match[1] + "e", match[1][:-1], match[1] + "y"] if match else []


def with_bases_added(store: Store, keys: Sequence[str], vectors: Floats) -> Floats:
    """Each inflected word's vector, averaged with that of its plain form."""
    guesses = [(place, base) for place, key in enumerate(keys) for base in _bases(key)]
    rows = store.find([base for _, base in guesses])
    places = np.array([place for place, _ in guesses], np.int64)[rows >= 0]
    bases = store.vectors_at(rows[rows >= 0])
    likeness = np.vecdot(unit_rows(vectors[places]), unit_rows(bases))
    likeliest_first = np.argsort(-likeness, kind="stable")[: np.count_nonzero(likeness > LEAST_LIKENESS)]
    inflected, firsts = np.unique(places[likeliest_first], return_index=True)
    blended = vectors.copy()
    blended[inflected] = vectors[inflected] / 2 + bases[likeliest_first[firsts]] / 2
    return blended
