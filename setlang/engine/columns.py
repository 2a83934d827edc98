"""The columns of a store or a table by name, reaching into those that hold JSON objects."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from setlang.algebra.arrays import Floats, Rows
from setlang.engine.cells import fields_in, items_in, numbers_in
from setlang.engine.dates import ambiguous_in, moments_in
from setlang.errors import SetlangError, did_you_mean, quoted
from setlang.formats.tables.cell_text import text_of
from setlang.stores.protocol import Store, fold
from setlang.texts.splitting import numbered

_START_OF_TIME = "0000-01-01T00:00:00"


class Cells:
    """A column's distinct texts, and each row's place among them. What the texts mean is worked out once."""

    def __init__(self, distinct: list[str], numbers: Rows) -> None:
        self.distinct, self.numbers = distinct, numbers

    def at(self, places: Rows) -> list[str]:
        return [self.distinct[number] for number in self.numbers[places].tolist()]

    @cached_property
    def _lists(self) -> tuple[list[str], Rows]:
        lists = {place: items_in(cell) for place, cell in enumerate(self.distinct) if cell.startswith("[")}
        owners = np.delete(np.arange(len(self.distinct)), list(lists)).tolist()
        items = [self.distinct[place] for place in owners] + [item for some in lists.values() for item in some]
        owners += [place for place, some in lists.items() for _ in some]
        return items, np.array(owners, np.int64)

    @property
    def items(self) -> list[str]:
        """The distinct cells, with each list replaced by its items."""
        return self._lists[0]

    def rows_with(self, passes: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Whether each row has an item that passes."""
        of_cells = np.zeros(len(self.distinct), bool)
        of_cells[self._lists[1][passes]] = True
        return of_cells[self.numbers]

    @cached_property
    def texts(self) -> NDArray[np.object_]:
        return np.array([fold(item.strip()) for item in self.items], object)

    @cached_property
    def exact_numbers(self) -> list[Decimal | None]:
        return numbers_in(self.items)

    @cached_property
    def floats(self) -> Floats:
        """NaN for an item that is no number."""
        return np.array([np.nan if number is None else float(number) for number in self.exact_numbers])

    @cached_property
    def ambiguous_dates(self) -> list[str]:
        return ambiguous_in(self.items)

    @cached_property
    def local_moments(self) -> NDArray[np.str_]:
        return self._moments(in_utc=False)

    @cached_property
    def utc_moments(self) -> NDArray[np.str_]:
        return self._moments(in_utc=True)

    def _moments(self, *, in_utc: bool) -> NDArray[np.str_]:
        """Each to the second at least, or "" for an item that is no date."""
        moments = moments_in(self.items, in_utc=in_utc)
        return np.array([moment + _START_OF_TIME[len(moment) :] if moment else "" for moment in moments], str)


class NamedColumns:
    def __init__(self, label: str, names: Sequence[str], texts_of: Callable[[str], Sequence[str]]) -> None:
        self._label, self._names, self._texts_of = label, names, texts_of
        self._cells: dict[str, Cells] = {}

    def own_name(self, name: str) -> str | None:
        """A column's name, given in any letter case."""
        matches = [own for own in self._names if own.casefold() == name.casefold()]
        return name if name in matches else next(iter(matches), None)

    def cells(self, name: str) -> Cells:
        """Of a column, or of a field within one: "metadata.source", or just "source"."""
        own = self.own_name(name)
        if (own or name) not in self._cells:
            self._cells[own or name] = self._field(name) if own is None else Cells(*numbered(self._texts_of(own)))
        return self._cells[own or name]

    def _field(self, name: str) -> Cells:
        choices = list(self._names)
        for column in self._names:
            cells = self.cells(column)
            objects = [fields_in(cell) for cell in cells.distinct]
            path = name[len(column) + 1 :] if name.casefold().startswith(f"{column.casefold()}.") else name
            values = [_value_at(fields, path) for fields in objects]
            if any(value is not None for value in values):
                distinct, numbers = numbered(list(map(text_of, values)))
                return Cells(distinct, numbers[cells.numbers])
            choices += dict.fromkeys(field for fields in objects for field in fields)
        hint = f"its columns are {quoted(choices)}" if choices else "setlang embed makes a store with columns"
        raise SetlangError(f'{self._label} has no column "{name}"', did_you_mean(name, choices) or hint)


def _value_at(value: Any, path: str) -> Any:
    while isinstance(value, dict) and path not in value and "." in path:
        field, _, path = path.partition(".")
        value = value.get(field)
    return value.get(path) if isinstance(value, dict) else None


class StoreColumns(NamedColumns):
    """Cells are in the order of the store's `rows`."""

    def __init__(self, store: Store) -> None:
        def texts_of(name: str) -> list[str]:
            return [cell for rows in store.row_blocks() for cell in store.column_at(name, rows)]

        super().__init__(store.name, store.traits.columns, texts_of)
        self._store = store

    def _field(self, name: str) -> Cells:
        is_key = name.casefold() in ("text", "word", (self._store.traits.key_column or "word").casefold())
        return Cells(*numbered(self._store.words)) if is_key else super()._field(name)

    @property
    def rows(self) -> Rows:
        return self._store.rows_at(np.arange(len(self._store)))

    @cached_property
    def documents(self) -> Rows | None:
        """The number of each row's document, unless every row is one."""
        if (column := self._store.traits.id_column) is None:
            return None
        cells = self.cells(column)
        return cells.numbers if len(cells.distinct) < len(cells.numbers) else None

    def at(self, name: str, rows: Rows) -> list[str]:
        """A few rows' cells. A column of the store's own is not read whole for them."""
        if (own := self.own_name(name)) is not None:
            return self._store.column_at(own, rows)
        return self.cells(name).at(self.rows.searchsorted(rows))
