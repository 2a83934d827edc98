"""The columns of a store or a table by name, reaching into those that hold JSON objects."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from setlang.algebra.arrays import Rows
from setlang.engine.cells import fields_in
from setlang.errors import SetlangError, did_you_mean, quoted
from setlang.formats.tables.cell_text import text_of
from setlang.stores.protocol import Store
from setlang.texts.splitting import numbered


class Cells(NamedTuple):
    """A column's distinct texts, and each row's place among them."""

    distinct: list[str]
    numbers: Rows

    def at(self, places: Rows) -> list[str]:
        return [self.distinct[number] for number in self.numbers[places].tolist()]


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
        is_key = name.casefold() in ("text", "word")
        return Cells(*numbered(self._store.words)) if is_key else super()._field(name)

    @property
    def rows(self) -> Rows:
        return self._store.rows_at(np.arange(len(self._store)))

    def at(self, name: str, rows: Rows) -> list[str]:
        """A few rows' cells. A column of the store's own is not read whole for them."""
        if (own := self.own_name(name)) is not None:
            return self._store.column_at(own, rows)
        return self.cells(name).at(self.rows.searchsorted(rows))
