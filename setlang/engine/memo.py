"""Results that threads share, within a budget of bytes."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Generic, TypeVar

from cachetools import LRUCache

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

# What an entry costs besides its arrays, so that empty results are bounded too.
_ENTRY_BYTES = 4096


class Memo(Generic[Key, Value]):
    """An LRU cache behind a lock, which cachetools leaves to its caller."""

    def __init__(self, size_of: Callable[[Value], int], budget: int = 64 << 20) -> None:
        self._cache: LRUCache[Key, Value] = LRUCache(budget, lambda value: size_of(value) + _ENTRY_BYTES)
        self._lock = threading.Lock()

    def get(self, key: Key) -> Value | None:
        with self._lock:
            return self._cache.get(key)

    def put(self, key: Key, value: Value) -> None:
        # A value larger than the whole budget is refused.
        with self._lock, suppress(ValueError):
            self._cache[key] = value
