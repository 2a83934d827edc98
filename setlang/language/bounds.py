"""Refuses numbers and lists that have grown past use."""

from collections.abc import Sized
from typing import Any

import numpy as np

from setlang import limits
from setlang.errors import LimitError, SetlangError
from setlang.results.values import Table

LIST_DEPTH = 8
_WEIGHT_OF_A_SET = 100


def finite(value: Any) -> Any:
    """A number or an array that arithmetic can go on with."""
    if isinstance(value, int) and abs(value) < 2**63:
        return value
    if not np.all(abs(value) < 1e300):
        raise SetlangError("a number is too large, or is not a number at all")
    return value if isinstance(value, np.ndarray | float) else float(value)


def bounded_list(items: list[Any]) -> list[Any]:
    """Refuse a list that is too large or too deep, or that doubling has filled with copies."""
    level, count, leaves = [items], 0, []
    for _ in range(LIST_DEPTH):
        count += sum(map(len, level))
        _check_count(count)
        members = [item for inner in level for item in inner]
        leaves += [item for item in members if not isinstance(item, list)]
        if not (level := [item for item in members if isinstance(item, list)]):
            _check_count(count + sum(len(item) for item in leaves if isinstance(item, Table)))
            _check_copies(leaves)
            return items
    raise LimitError(f"lists nest deeper than the limit of {LIST_DEPTH}")


def joined_lists(lists: list[list[Any]]) -> list[Any]:
    _check_count(sum(map(len, lists)))
    return bounded_list([item for items in lists for item in items])


def _check_count(count: int) -> None:
    if count > limits.LIST_ITEMS:
        raise LimitError(f"this list has more than the limit of {limits.LIST_ITEMS:,} items")


def _check_copies(items: list[Any]) -> None:
    """Copying is the one way that a short source text can make much work out of little data."""
    if (weight := sum(map(_weight, items))) > limits.REPEAT_ALLOWANCE:
        distinct = {id(item): item for item in items}.values()
        if weight > limits.REPEAT_ALLOWANCE + limits.REPEAT_RATIO * sum(map(_weight, distinct)):
            raise LimitError(f"this list repeats its items past the limit of {limits.REPEAT_RATIO} times")


def _weight(item: Any) -> int:
    """About how many characters of text would take as long to work on."""
    if isinstance(item, str | Table):
        return 1 + len(item)
    return 1 if isinstance(item, int | float) else _WEIGHT_OF_A_SET


def check_rankings(rankings: int, k: int, candidates: Sized) -> None:
    """One ranking is bounded by the store."""
    if rankings > 1 and rankings * k > limits.RANKED_ROWS and min(k, len(candidates)) > limits.RANKED_ROWS // rankings:
        raise LimitError(
            f"{rankings:,} rankings of {k:,} rows are past the limit of {limits.RANKED_ROWS:,} rows in all",
            "lower k, or ask for fewer sets at a time",
        )
