"""Filters: which rows pass, judged by the text of their cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from setlang.algebra.arrays import Floats, Rows
from setlang.engine.cells import number_in
from setlang.engine.columns import Cells
from setlang.engine.dates import has_year_last, has_zone, moment_in, not_dates
from setlang.errors import SetlangError, quoted, warn
from setlang.plans.traversal import Recipe, solve
from setlang.stores.protocol import fold

Mask = NDArray[np.bool_]
Bound = str | int | float

_TRUTHS = {True: ("true", "t", "yes", "1"), False: ("false", "f", "no", "0")}


@dataclass(frozen=True)
class Condition:
    """A cell, or an item of a list, must meet every part that is not None."""

    column: str
    choices: tuple[Bound | bool, ...] | None = None
    low: Bound | None = None
    high: Bound | None = None
    part: str | None = None

    @property
    def _asks_for_dates(self) -> bool:
        values = (self.low, self.high, *(self.choices or ()))
        return any(moment_in(text) or _is_year(text) for text in map(str, values))

    def mask(self, cells: Cells) -> Mask:
        passes = np.ones(len(cells.items), bool)
        if self.part is not None:
            part = fold(self.part)
            passes &= np.array([part in fold(item) for item in cells.items], bool)
        if self._asks_for_dates and cells.ambiguous_dates:
            raise not_dates(self.column, cells.ambiguous_dates)
        if self.choices is not None:
            passes &= _are_chosen(cells, self.choices)
        unreadable = np.zeros(len(passes), bool)
        for bound, side in ((self.low, 1), (self.high, -1)):
            if bound is not None:
                sides = _sides(cells, str(bound))
                passes &= sides * side >= 0
                unreadable |= np.isnan(sides)
        if odd := sorted(item for item in compress(cells.items, unreadable) if item.strip()):
            kind = "dates" if moment_in(str(self.low or self.high)) else "numbers"
            if (kind == "dates" or has_year_last(odd[0])) and unreadable[cells.texts != ""].all():
                raise not_dates(self.column, odd)
            warn(f'"{self.column}" has cells that are not {kind}, and so in no range: {quoted(odd, 5)}')
        return cells.rows_with(passes)


def _are_chosen(cells: Cells, choices: Sequence[Bound | bool]) -> Mask:
    """A string such as "007" is an id, and equals a number only if one of the two has separators."""
    strings = [choice.strip() for choice in choices if isinstance(choice, str)]
    truths = [text for choice in choices if isinstance(choice, bool) for text in _TRUTHS[choice]]
    chosen = np.fromiter(map({*map(fold, strings), *truths}.__contains__, cells.texts), bool, len(cells.items))
    for moment in filter(moment_in, strings):
        chosen |= _sides(cells, moment) == 0
    if (years := list(filter(_is_year, map(str, choices)))) and np.isnan(cells.floats).any():
        chosen |= np.isin(cells.local_moments.astype("U4"), years)

    numbers = {number_in(str(one)) for one in choices if not isinstance(one, str | bool) or "," in str(one)}
    if any_numbers := numbers.union(map(number_in, strings)) - {None}:
        # Floats find the candidates, and the exact numbers then tell long ids apart.
        for place in np.flatnonzero(np.isin(cells.floats, np.array(list(any_numbers), float))).tolist():
            chosen[place] |= cells.exact_numbers[place] in (any_numbers if "," in cells.items[place] else numbers)
    return chosen


def _sides(cells: Cells, bound: str) -> Floats:
    """-1, 0 or 1 as each item is before, at or after the bound, by the bound's type. NaN for one of another type."""
    number, in_utc = number_in(bound), has_zone(bound)
    sides = np.full(len(cells.items), np.nan) if number is None else _order(cells.floats, float(number))
    if (period := moment_in(bound, in_utc=in_utc) or (_is_year(bound) and bound)) and np.isnan(sides).any():
        # Any moment within a year, a month or a day is at it.
        moments = (cells.utc_moments if in_utc else cells.local_moments).astype(f"U{len(period)}")
        return np.where(moments == "", sides, _order(moments, period))
    if number is not None:
        return sides
    if 2 * np.count_nonzero(cells.local_moments) > np.count_nonzero(cells.texts):
        hint = 'write the year first: "2024-01-31" or "2024-01"'
        raise SetlangError(f'"{bound}" is not a date, as the cells are', hint)
    return np.where(cells.texts == "", np.nan, _order(cells.texts, fold(bound)))


def _is_year(text: str) -> bool:
    return len(text) == 4 and text.isdecimal()


def _order(values: NDArray[Any], bound: str | float) -> Floats:
    return np.select([values > bound, values < bound, values == bound], [1.0, -1.0, 0.0], np.nan)


@dataclass(frozen=True, eq=False)
class Combined:
    operator: Literal["&", "|", "~"]
    operands: tuple["Condition | Combined", ...]


Test = Condition | Combined


def passing(test: Test, cells_of: Callable[[str], Cells], documents: Rows | None = None) -> Mask:
    """If the rows are passages of `documents`, a condition holds for all of a document's if it does for one."""

    def meeting(condition: Condition) -> Mask:
        mask = condition.mask(cells_of(condition.column))
        return mask if documents is None else np.isin(documents, documents[mask], kind="table")

    def recipe(part: Test) -> Recipe[Test, Mask]:
        if isinstance(part, Condition):
            return [], lambda _: meeting(part)
        return part.operands, lambda masks: _combined(part.operator, masks)

    return solve(test, recipe)


def _combined(operator: str, masks: Sequence[Mask]) -> Mask:
    mask: Mask = ~masks[0] if operator == "~" else (np.all if operator == "&" else np.any)(masks, axis=0)
    return mask


def columns_in(test: Test) -> list[str]:
    def recipe(part: Test) -> Recipe[Test, list[str]]:
        if isinstance(part, Condition):
            return [], lambda _: [part.column]
        return part.operands, lambda lists: list(dict.fromkeys(name for names in lists for name in names))

    return solve(test, recipe)
