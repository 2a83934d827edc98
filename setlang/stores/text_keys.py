"""Tells a store of texts that another program made, which names no encoder, from one of words."""

from setlang.stores.protocol import Store, spread_rows

ROWS_CONSIDERED = 64
_WORDS_IN_TEXT = 3


def is_text(key: str) -> bool:
    return len(key.split()) >= _WORDS_IN_TEXT


def holds_texts(store: Store) -> bool:
    with store.snapshot():
        keys = store.keys_at(spread_rows(store, ROWS_CONSIDERED))
    return 2 * sum(map(is_text, keys)) > len(keys)
