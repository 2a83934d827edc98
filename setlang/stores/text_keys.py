"""Tells a store of texts that another program made, which names no encoder, from one of words."""

import numpy as np

from setlang.algebra.arrays import Rows
from setlang.stores.protocol import Store

_ROWS_CONSIDERED = 64
_WORDS_IN_TEXT = 3


def spread_rows(store: Store) -> Rows:
    return store.rows_at(np.linspace(0, len(store) - 1, min(len(store), _ROWS_CONSIDERED)).astype(np.int64))


def is_text(key: str) -> bool:
    return len(key.split()) >= _WORDS_IN_TEXT


def holds_texts(store: Store) -> bool:
    with store.snapshot():
        keys = store.keys_at(spread_rows(store))
    return 2 * sum(map(is_text, keys)) > len(keys)
