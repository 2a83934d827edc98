"""Refuses numbers and lists that have grown past use."""

from typing import Any

import numpy as np

from setlang import limits
from setlang.errors import LimitError, SetlangError

LIST_DEPTH = 8


def finite(value: Any) -> Any:
    """A number or an array that arithmetic can go on with."""
    if isinstance(value, int) and abs(value) < 2**63:
        return value
    if not np.all(abs(value) < 1e300):
        raise SetlangError("a number is too large, or is not a number at all")
    return value if isinstance(value, np.ndarray | float) else float(value)


def bounded_list(items: list[Any]) -> list[Any]:
    """Refuse a list that doubling has made too large or too deep to show."""
    level, count = [items], 0
    for _ in range(LIST_DEPTH):
        count += sum(map(len, level))
        if count > limits.LIST_ITEMS:
            raise LimitError(f"this list has more than the limit of {limits.LIST_ITEMS:,} items")
        if not (level := [item for inner in level for item in inner if isinstance(item, list)]):
            return items
    raise LimitError(f"lists nest deeper than the limit of {LIST_DEPTH}")
