"""What each operator does with each kind of value, and its help."""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from setlang.errors import KindError, SetlangError
from setlang.language.bounds import finite, joined_lists
from setlang.language.filters import Filter
from setlang.language.sets import WordSet
from setlang.language.values import kind_of
from setlang.language.vectors import Vector
from setlang.plans import plan as plans
from setlang.results.values import Ranking


class Topic(NamedTuple):
    usage: str
    description: str
    example: str


TOPICS = {
    "{}": Topic('{a, b, "c d"}', "A set: the span of the words' vectors.", "nearest({violin, cello, flute}, k=5)"),
    "|": Topic("A | B", "Or: the sum of the two spaces. Also ∪.", "nearest({dog, cat} | {oak, pine}, k=5)"),
    "&": Topic(
        "A & B",
        "And: the directions that the sets share or, failing that, the nearest ones. Also ∩.",
        "nearest({red, blue, green, yellow, purple} & {apple, banana, grape, pear, strawberry}, k=5)",
    ),
    "~": Topic(
        "~A",
        "Not: the orthogonal complement, best used after &. Also ¬.",
        "nearest({apple} & ~{fruit, pear, peach}, k=5)",
    ),
    "-": Topic(
        "A - B",
        "On sets, A & ~B. Numbers and vectors have + - * /.",
        "nearest({bank} - {money, loan, credit}, k=5)",
    ),
    "in": Topic(
        '"w" in A',
        "Membership from 0 to 1: the cosine of the word's angle to the set. Also ∈.",
        '"nephew" in {son, uncle, brother}',
    ),
    "<=": Topic("A <= B", "Whether A lies inside B. Also ⊆; >=, < and > follow from it.", "{king} <= {king, queen}"),
    "==": Topic("A == B", "Whether two sets are the same subspace. Also !=.", "{king} | {queen} == {queen, king}"),
    "def": Topic(
        "def f(A, k=3) = expr", "Defines a function.", "def top(A, k=3) = nearest(A, k=k); top({tea, coffee})"
    ),
    "assert": Topic(
        "assert expr", "Stops a script unless the test is true.", 'assert ("cat" in {dog}) > ("car" in {dog})'
    ),
    "use": Topic(
        'use "vectors"',
        "Reads every set in other vectors: a file, a folder, a name, a URL or a store.",
        'use "starter"',
    ),
    "include": Topic('include "other.setq"', "Runs another script here.", ""),
}

_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def set_hint(value: object) -> str:
    """How to make a set out of a value that is not one."""
    if isinstance(value, str):
        return "a set of one word is written in braces: {word}"
    return "span(...) makes a set from it" if isinstance(value, list | Ranking) else ""


def need_set(symbol: str, value: object) -> WordSet:
    if not isinstance(value, WordSet):
        raise KindError(f"{symbol} works on sets, not on {kind_of(value)}", set_hint(value))
    return value


def combine(symbol: str, operands: Sequence[Any]) -> Any:
    """A whole chain of `|` or of `&`."""
    if isinstance(operands[0], Filter):
        return reduce(operator.or_ if symbol == "|" else operator.and_, operands)
    kind = plans.Union if symbol == "|" else plans.Intersection
    return operands[0].derived(plans.combined(kind, *(operand.plan for operand in operands)))


def prefix(symbol: str, value: Any) -> Any:
    if symbol == "~":
        return ~(value if isinstance(value, Filter) else need_set(symbol, value))
    if not is_number(value) and not isinstance(value, Vector):
        raise KindError(
            f"cannot negate {kind_of(value)}",
            "a set's complement is ~A" if isinstance(value, WordSet) else "",
        )
    return infix("*", -1, value)


def infix(symbol: str, left: Any, right: Any) -> Any:
    both = {"number" if is_number(value) else kind_of(value) for value in (left, right)}
    if symbol == "in":
        if isinstance(left, str) and isinstance(right, list | Ranking):
            return left in right
        return need_set(symbol, right).membership(left)
    if symbol in _COMPARISONS:
        ordered = both in ({"number"}, {"a set"})
        if ordered or (symbol in ("==", "!=") and len(both) == 1):
            return bool(_COMPARISONS[symbol](left, right))
    elif both == {"a set"} and symbol == "-":
        return left - right
    elif both == {"a list"} and symbol == "+":
        return joined_lists([left, right])
    elif both <= {"number", "a vector"}:
        return _arithmetic(symbol, left, right)
    hint = ""
    if both == {"a set"}:
        hint = "sets combine with |, & and -"
    elif "a set" in both:
        hint = set_hint(left) or set_hint(right)
    elif "a string" in both and symbol in _ARITHMETIC:
        hint = 'put parentheses around a membership, as in 2 * ("w" in A); for arithmetic on words, write vec("w")'
    raise KindError(f"{symbol} does not work on {kind_of(left)} and {kind_of(right)}", hint)


def _arithmetic(symbol: str, left: Any, right: Any) -> Any:
    vectors = [value for value in (left, right) if isinstance(value, Vector)]
    vectors_needed = 2 if symbol in "+-" else 1
    divides_by_vector = symbol == "/" and isinstance(right, Vector)
    if vectors and (len(vectors) != vectors_needed or divides_by_vector):
        raise KindError(
            f"{symbol} does not work on {kind_of(left)} and {kind_of(right)}",
            "vectors add to vectors, and scale by numbers",
        )
    if symbol == "/" and right == 0:
        raise SetlangError("division by zero")
    space = next((vector.space for vector in vectors if vector.space), None)
    left, right = (
        value.within(len(vectors[0].values), space) if isinstance(value, Vector) else value for value in (left, right)
    )
    with np.errstate(over="ignore"):
        result = finite(_ARITHMETIC[symbol](left, right))
    return Vector(result, tuple(vector.origin for vector in vectors), space) if vectors else result
