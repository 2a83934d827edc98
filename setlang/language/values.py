"""What the values that are particular to setlang have in common, and what every kind of value is called."""

from typing import ClassVar

from setlang.language.session import Session
from setlang.results.values import Displayed, GroupMeans, Ranking, Table, Tree
from setlang.stores import Store

WORDS_SHOWN = 40


class Value(Displayed):
    # What messages call it.
    kind: ClassVar[str]

    def adopted_by(self, session: Session) -> "Value":
        """The value as another evaluator holds it."""
        return self

    def named(self, name: str) -> "Value":
        """The value as a name holds it. Sets and scales give their names to columns and categories."""
        return self

    def as_words(self) -> list[str] | None:
        """What it stands for where a list of words is wanted, if anything."""
        return None


_KINDS: dict[type, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "a string",
    list: "a list",
    Store: "a store",
    Ranking: "a ranking",
    GroupMeans: "a summary",
    Table: "a table",
    Tree: "an explanation",
    type(None): "nothing",
}


def kind_named(type_: type) -> str:
    if issubclass(type_, Value):
        return type_.kind
    return next((name for kind, name in _KINDS.items() if issubclass(type_, kind)), f"a {type_.__name__}")


def kind_of(value: object) -> str:
    return kind_named(type(value))


def named(value: object, name: str) -> object:
    return value.named(name) if isinstance(value, Value) and name != "_" else value
