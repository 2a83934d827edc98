"""Evaluates a tree from its leaves up, without recursion, since a name may be redefined thousands of times."""

from collections.abc import Callable, Hashable, Sequence
from typing import Protocol, TypeVar

Task = TypeVar("Task", bound=Hashable)
Value = TypeVar("Value")
Key = TypeVar("Key", contravariant=True)


class Memory(Protocol[Key, Value]):
    def get(self, key: Key, /) -> Value | None: ...

    def put(self, key: Key, value: Value, /) -> None: ...


# How to do a task: the tasks that it needs, and a function of their values.
Recipe = tuple[Sequence[Task], Callable[[list[Value]], Value]]


def solve(
    goal: Task, recipe_for: Callable[[Task], Recipe[Task, Value]], memo: Memory[Task, Value] | None = None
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
