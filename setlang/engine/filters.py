"""Selects a store's rows by the cells of its other columns."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from setlang.algebra.arrays import Rows
from setlang.errors import quoted, warn
from setlang.stores.protocol import Store


class Condition(NamedTuple):
    """A cell must be one of the `choices`, whose texts are case-folded, and within the range. None allows anything."""

    column: str
    choices: frozenset[str | float] | None
    low: float | None
    high: float | None

    def allows(self, text: str, number: float) -> bool:
        is_chosen = self.choices is None or not self.choices.isdisjoint((text.strip().casefold(), number))
        is_high_enough = self.low is None or number >= self.low
        is_low_enough = self.high is None or number <= self.high
        return is_chosen and is_high_enough and is_low_enough


def _number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


def matching_rows(store: Store, conditions: Sequence[Condition]) -> Rows:
    kept = [np.empty(0, np.int64)]
    unreadable: set[str] = set()
    for rows in store.row_blocks():
        for condition in conditions:
            cells = store.column_at(condition.column, rows)
            numbers = {cell: _number(cell) for cell in set(cells)}
            if (condition.low, condition.high) != (None, None):
                unreadable.update(cell for cell, number in numbers.items() if cell.strip() and math.isnan(number))
            allowed = {cell for cell, number in numbers.items() if condition.allows(cell, number)}
            rows = rows[np.array([cell in allowed for cell in cells], bool)]
        kept.append(rows)
    if unreadable:
        warn(f"left out rows whose cells are not plain numbers: {quoted(sorted(unreadable), most=5)}")
    return np.concatenate(kept)
