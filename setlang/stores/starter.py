"""The starter vectors: frequent English words, shipped at one byte a value."""

from functools import cache

import numpy as np

from setlang.data import STARTER
from setlang.scan.quantised import QuantisedRows, blank_codes
from setlang.stores.arrays import ArrayStore
from setlang.stores.keys import KeyIndex, index_arrays
from setlang.stores.protocol import Traits


class StarterStore(ArrayStore):
    _way_out = "setlang fetch lists larger vectors, and setlang train can add the words of your own texts"


@cache
def frequent_words() -> list[str]:
    """The starter vectors' words, most frequent first."""
    with np.load(STARTER) as archive:
        words: list[str] = archive["words"].tobytes().decode().split("\n")
    return words


@cache
def starter() -> ArrayStore:
    with np.load(STARTER) as archive:
        levels, steps = archive["levels"], archive["steps"]
    vectors = levels.astype(np.float32)
    # The shipped levels are the vectors, so they serve as quantised rows with no error.
    quantised = QuantisedRows(blank_codes(*levels.shape), np.vecdot(vectors, vectors) ** -0.5, np.zeros_like(steps))
    quantised.codes[:, : levels.shape[1]] = levels
    vectors *= steps[:, None]
    return StarterStore("the starter vectors", KeyIndex(index_arrays(frequent_words())), vectors, quantised, Traits())
