"""The syntax tree. Every node knows the text that it came from."""

from collections.abc import Iterator
from dataclasses import dataclass

from setlang.errors import Place


@dataclass(frozen=True, eq=False)
class Node:
    place: Place


@dataclass(frozen=True, eq=False)
class Literal(Node):
    value: str | int | float | bool


@dataclass(frozen=True, eq=False)
class Name(Node):
    name: str


@dataclass(frozen=True, eq=False)
class Parameter(Node):
    name: str


@dataclass(frozen=True, eq=False)
class WordList(Node):
    members: tuple[Literal | Parameter, ...]


@dataclass(frozen=True, eq=False)
class List(Node):
    items: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Group(Node):
    inner: Node


@dataclass(frozen=True, eq=False)
class Prefix(Node):
    operator: str
    operand: Node


@dataclass(frozen=True, eq=False)
class Infix(Node):
    """Operands of one precedence level, kept flat so that long chains are not deep."""

    operators: tuple[str, ...]
    operands: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Keyword(Node):
    """`name=value` in a call, or a formal argument and its default in a `def`."""

    name: str
    value: Node | None


@dataclass(frozen=True, eq=False)
class Call(Node):
    function: Name
    arguments: tuple[Node, ...]
    keywords: tuple[Keyword, ...]


@dataclass(frozen=True, eq=False)
class Assignment(Node):
    name: str
    value: Node


@dataclass(frozen=True, eq=False)
class Definition(Node):
    name: str
    formals: tuple[Keyword, ...]
    body: Node


@dataclass(frozen=True, eq=False)
class Assertion(Node):
    condition: Node


@dataclass(frozen=True, eq=False)
class Use(Node):
    source: Node
    options: tuple[Keyword, ...]


@dataclass(frozen=True, eq=False)
class Include(Node):
    path: Node


@dataclass(frozen=True, eq=False)
class Show(Node):
    value: Node


Statement = Assignment | Definition | Assertion | Use | Include | Show


def walk(root: Node) -> Iterator[Node]:
    """Every node under the root, in source order, without recursion."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        for field in reversed(vars(node).values()):
            children = field if type(field) is tuple else (field,)
            pending.extend(child for child in reversed(children) if isinstance(child, Node))
