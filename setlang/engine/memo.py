"""Bounded memoisation."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Task = TypeVar("Task", bound=Hashable)
Value = TypeVar("Value")

# What an entry costs besides its arrays, so that empty results are bounded too.
_ENTRY_BYTES = 4096


class Memo(Generic[Task, Value]):
    """Forgets the least recently used values once they take up more than a budget of bytes."""

    def __init__(self, size_of: Callable[[Value], int], budget: int = 64 << 20) -> None:
        self._size_of, self._room = size_of, budget
        self._values: OrderedDict[Task, Value] = OrderedDict()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._values)

    def get(self, task: Task) -> Value | None:
        with self._lock:
            if task in self._values:
                self._values.move_to_end(task)
            return self._values.get(task)

    def put(self, task: Task, value: Value) -> None:
        with self._lock:
            if self._values.setdefault(task, value) is value:
                self._room -= self._size_of(value) + _ENTRY_BYTES
            while self._room < 0 and self._values:
                self._room += self._size_of(self._values.popitem(last=False)[1]) + _ENTRY_BYTES
