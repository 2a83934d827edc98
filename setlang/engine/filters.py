"""Filters: which rows pass, judged by the text of their cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from setlang.engine.cells import has_zone, items_in, moment_in, number_in
from setlang.engine.columns import Cells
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

    def mask(self, cells: Cells) -> Mask:
        unreadable: set[str] = set()
        passes = [any(self._allows(item, unreadable) for item in items_in(cell)) for cell in cells.distinct]
        if unreadable:
            kind = "dates with the year first" if moment_in(str(self.low or self.high)) else "numbers"
            warn(f'"{self.column}" has cells that are not {kind}, and so in no range: {quoted(sorted(unreadable), 5)}')
        return np.array(passes, bool)[cells.numbers]

    def _allows(self, item: str, unreadable: set[str]) -> bool:
        if self.part is not None and fold(self.part) not in fold(item):
            return False
        if self.choices is not None and not self._is_chosen(item):
            return False
        for bound, wrong_side in ((self.low, -1), (self.high, 1)):
            if bound is None:
                continue
            if (side := _compared(item, bound)) is None and item.strip():
                unreadable.add(item)
            if side in (None, wrong_side):
                return False
        return True

    @cached_property
    def _chosen(self) -> tuple[set[str], set[Decimal | None], list[str]]:
        """The choices as texts, numbers and moments. A string such as "007" is an id, unless it has separators."""
        choices = self.choices or ()
        strings = [choice.strip() for choice in choices if isinstance(choice, str)]
        truths = [text for choice in choices if isinstance(choice, bool) for text in _TRUTHS[choice]]
        numbers = [str(choice) for choice in choices if not isinstance(choice, str | bool) or "," in str(choice)]
        moments = list(filter(moment_in, strings))
        return {*map(fold, strings), *truths}, set(map(number_in, numbers)) - {None}, moments

    def _is_chosen(self, item: str) -> bool:
        texts, numbers, moments = self._chosen
        if fold(item.strip()) in texts or (numbers and number_in(item) in numbers):
            return True
        if "," in item and str(number_in(item) or item) in texts:
            return True
        return any(_compared(item, moment) == 0 for moment in moments)


def _compared(item: str, bound: Bound) -> int | None:
    """-1, 0 or 1 as the item is before, at or after the bound, by the bound's type. None if it is of another."""
    text = str(bound)
    number = number_in(text)
    if number is not None and (own := number_in(item)) is not None:
        return (own > number) - (own < number)
    is_year = len(text) == 4 and text.isdecimal()
    in_utc = has_zone(text)
    if period := moment_in(text, in_utc=in_utc) or (is_year and text):
        # Any moment within a year, a month or a day is at it.
        moment = moment_in(item, in_utc=in_utc)
        return (
            None if moment is None else _order((moment + "0000-01-01T00:00:00"[len(moment) :])[: len(period)], period)
        )
    if number is None and moment_in(item):
        raise SetlangError(
            f'"{text}" is not a date, as the cells are', 'write the year first: "2024-01-31" or "2024-01"'
        )
    return _order(fold(item.strip()), fold(text)) if number is None and item.strip() else None


def _order(first: str, second: str) -> int:
    return (first > second) - (first < second)


@dataclass(frozen=True, eq=False)
class Combined:
    operator: Literal["&", "|", "~"]
    operands: tuple["Condition | Combined", ...]


Test = Condition | Combined


def passing(test: Test, cells_of: Callable[[str], Cells]) -> Mask:
    def recipe(part: Test) -> Recipe[Test, Mask]:
        if isinstance(part, Condition):
            return [], lambda _: part.mask(cells_of(part.column))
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
