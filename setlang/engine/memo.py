"""Bounded memoisation, and evaluation of deep plans without recursion."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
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


# How to do a task: the tasks that it needs, and a function of their values.
Recipe = tuple[Sequence[Task], Callable[[list[Value]], Value]]


def solve(
    goal: Task, recipe_for: Callable[[Task], Recipe[Task, Value]], memo: Memo[Task, Value] | None = None
) -> Value:
    """Do each task that the goal needs once, inputs first."""
    values: dict[Task, Value] = {}
    recipes: dict[Task, Recipe[Task, Value]] = {}
    order: list[Task] = []
    uses: dict[Task, int] = {goal: 1}
    pending = [(goal, False)]
    while pending:
        task, ready = pending.pop()
        if ready:
            order.append(task)
        elif task in recipes or task in values:
            continue
        elif memo is not None and (known := memo.get(task)) is not None:
            values[task] = known
        else:
            recipes[task] = recipe_for(task)
            pending.append((task, True))
            for needed in reversed(recipes[task][0]):
                uses[needed] = uses.get(needed, 0) + 1
                pending.append((needed, False))
    for task in order:
        inputs, finish = recipes.pop(task)
        values[task] = finish([values[needed] for needed in inputs])
        if memo is not None:
            memo.put(task, values[task])
        # Dropping what is no longer needed keeps a long chain's memory flat.
        for needed in inputs:
            uses[needed] -= 1
            if not uses[needed]:
                del values[needed]
    return values[goal]
