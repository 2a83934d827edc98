"""Evaluates a tree from its leaves up, without recursion, since a name may be redefined thousands of times."""

from collections.abc import Callable, Hashable, Sequence
from typing import Protocol, TypeVar

from setlang import deadline

Node = TypeVar("Node", bound=Hashable)
Value = TypeVar("Value")
Key = TypeVar("Key", contravariant=True)


class Memory(Protocol[Key, Value]):
    def get(self, key: Key, /) -> Value | None: ...

    def put(self, key: Key, value: Value, /) -> None: ...


# How to do a node: the nodes that it needs, and a function of their values.
Recipe = tuple[Sequence[Node], Callable[[list[Value]], Value]]


def solve(
    goal: Node, recipe_for: Callable[[Node], Recipe[Node, Value]], memo: Memory[Node, Value] | None = None
) -> Value:
    """Do each node that the goal needs once, inputs first."""
    values: dict[Node, Value] = {}
    recipes: dict[Node, Recipe[Node, Value]] = {}
    order: list[Node] = []
    uses: dict[Node, int] = {goal: 1}
    pending = [(goal, False)]
    while pending:
        node, ready = pending.pop()
        if ready:
            order.append(node)
        elif node in recipes or node in values:
            continue
        elif memo is not None and (known := memo.get(node)) is not None:
            values[node] = known
        else:
            recipes[node] = recipe_for(node)
            pending.append((node, True))
            for needed in reversed(recipes[node][0]):
                uses[needed] = uses.get(needed, 0) + 1
                pending.append((needed, False))
    for node in order:
        deadline.check()
        inputs, finish = recipes.pop(node)
        values[node] = finish([values[needed] for needed in inputs])
        if memo is not None:
            memo.put(node, values[node])
        # Dropping what is no longer needed keeps a long chain's memory flat.
        for needed in inputs:
            uses[needed] -= 1
            if not uses[needed]:
                del values[needed]
    return values[goal]
