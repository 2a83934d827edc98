"""Plans: sets as they were written, without their words' vectors.

Plans are interned, so equal ones are the same object. Hashing and comparing then take constant
time, even for a name redefined from itself thousands of times. The functions that build plans
apply only rewrites that hold under every reading: plain, strict at any angle, and soft.
"""

import os
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakValueDictionary


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    operands: tuple["Plan", ...]
    # Whether there is a soft() anywhere inside.
    graded: bool
    # Its normal forms, as they are asked for.
    forms: dict[Hashable, Any] = field(default_factory=dict, init=False)


@dataclass(frozen=True, eq=False)
class Points:
    """Vectors that are members of a list as they are, and so belong to one space."""

    units: Any
    # Fails unless the vectors mean the same in a store.
    check: Callable[[Any], object]
    identity: bytes = field(default_factory=lambda: os.urandom(16))


@dataclass(frozen=True, eq=False, repr=False)
class Words(Plan):
    words: tuple[str, ...]
    # Words from a file or a parameter, which may be unknown.
    skippable: frozenset[str]
    # If set, only this many main directions are kept.
    rank: int | None
    points: Points | None
    # If the words are the keys of chosen rows, this finds those rows in a store. `search` reads them as examples.
    examples: Callable[[Any], Any] | None


class Union(Plan):
    pass


class Intersection(Plan):
    pass


class Complement(Plan):
    pass


class Soft(Plan):
    pass


@dataclass(frozen=True, eq=False, repr=False)
class Strict(Plan):
    angle: float


Kind = TypeVar("Kind", bound=Plan)
_interned: WeakValueDictionary[tuple[object, ...], Any] = WeakValueDictionary()
_interning = threading.Lock()


def _make(kind: type[Kind], operands: tuple[Plan, ...], *details: Any) -> Kind:
    plan = kind(operands, kind is Soft or any(operand.graded for operand in operands), *details)
    with _interning:
        interned: Kind = _interned.setdefault((kind, operands, *details), plan)
    return interned


def words(
    members: Iterable[str],
    skippable: Iterable[str] = (),
    rank: int | None = None,
    points: Points | None = None,
    *,
    examples: Callable[[Any], Any] | None = None,
) -> Words:
    return _make(Words, (), tuple(dict.fromkeys(members)), frozenset(skippable), rank, points, examples)


def combined(kind: type[Plan], *operands: Plan) -> Plan:
    """A `Union` or an `Intersection`."""
    return operands[0] if len(set(operands)) == 1 else _make(kind, operands)


def complement(operand: Plan) -> Plan:
    return operand.operands[0] if isinstance(operand, Complement) else _make(Complement, (operand,))


def soft(operand: Plan) -> Plan:
    return operand if isinstance(operand, Soft | Strict) else _make(Soft, (operand,))


def strict(operand: Plan, angle: float = 0) -> Plan:
    return operand if isinstance(operand, Soft | Strict) else _make(Strict, (operand,), float(angle))


def under(marker: Plan | None, operand: Plan) -> Plan:
    """The operand as it is read inside a `Soft` or a `Strict`, or plainly."""
    if isinstance(marker, Strict):
        return strict(operand, marker.angle)
    return operand if marker is None else soft(operand)


def word_lists(root: Plan) -> Iterator[tuple[Words, bool]]:
    """The distinct lists that a plan is built from, in written order, each with whether it is complemented."""
    seen, pending = set(), [(root, False)]
    while pending:
        plan, negated = part = pending.pop()
        if part in seen:
            continue
        seen.add(part)
        if isinstance(plan, Words):
            yield plan, negated
        pending += [(operand, negated != isinstance(plan, Complement)) for operand in reversed(plan.operands)]
