"""The vectors in a table of any format, with its other columns."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from statistics import median_high
from typing import Any

import numpy as np
import pyarrow.compute as pc

from setlang.algebra.arrays import Floats
from setlang.errors import SetlangError, quoted
from setlang.formats.batch import Batch
from setlang.formats.entries import Context, Entry
from setlang.formats.tables.cells import (
    count_numbers,
    counts_rows,
    has_decimals,
    is_number,
    vector_fields,
)
from setlang.formats.tables.reading import open_table
from setlang.formats.tables.streams import Origin, Part, TableStream
from setlang.formats.tables.values import cells_of, is_string, texts_of
from setlang.formats.vectors.column_kinds import Kind, kind_of_text, kind_of_type
from setlang.formats.vectors.numbers import parse_at_once, parse_printed, parse_rows
from setlang.formats.vectors.roles import Header, Roles
from setlang.formats.vectors.word_lists import has_list, labelled, lists_beside
from setlang.parallel import parallel_map

_ROWS_AT_ONCE = 2048
_SAMPLE_ROWS = 200
_SAMPLE_CELLS = 5000


def read(entry: Entry) -> Iterator[Batch]:
    with _opened(entry) as table:
        reader = _Reader(table, entry.context, entry)
        if reader.roles.key is not None:
            yield from reader.batches()
            return
        count = sum(len(batch.keys) for batch in reader.batches())
    with _opened(entry) as table:
        blocks = (batch.vectors for batch in _Reader(table, entry.context, entry).batches())
        yield from labelled(entry, count, blocks)


def batches(table: TableStream, context: Context) -> Iterator[Batch]:
    """For a table that has to hold its own keys."""
    yield from _Reader(table, context, None).batches()


@contextmanager
def _opened(entry: Entry) -> Iterator[TableStream]:
    with open_table(entry, needs_columns=True, rows_at_once=_ROWS_AT_ONCE) as table:
        if table.origin is not Origin.DELIMITED or len(table.names) > 1 or entry.context.options.delimiter:
            yield table
            return
        cells = texts_of(next(table.parts).columns[0][:_SAMPLE_ROWS])
    if not any(count_numbers(cell.split()) > 1 for cell in cells):
        raise _no_vectors(entry.label, [*table.names, *cells])
    # Spaces part the cells, in an encoding that GloVe's own reader does not take.
    entry.context.options = replace(entry.context.options, delimiter=" ")
    with _opened(entry) as table:
        yield table


def _no_vectors(label: str, cells: list[str]) -> SetlangError:
    if not any(cells):
        return SetlangError(f"{label} is empty")
    return SetlangError(
        f"{label} holds no vectors; it begins {quoted([cell for cell in cells if cell][:2])}",
        "each row needs a key and two or more numbers",
        "setlang embed turns texts into vectors",
    )


class _Reader:
    """Chooses the columns' roles from the first rows. A bare matrix must be a file, with a word list beside it."""

    def __init__(self, table: TableStream, context: Context, entry: Entry | None) -> None:
        self._table, self._remarks = table, context.remarks
        parts = (part for part in table.parts if len(part.numbers))
        if (first := next(parts, None)) is None:
            raise SetlangError(f"{table.label} is empty")
        self._parts = chain([first], parts)
        if len(set(map(len, first.columns))) > 1:
            raise SetlangError(f"the lists in {table.label} are not of one length, so they are not a table's columns")
        size = min(_SAMPLE_ROWS, 12 + _SAMPLE_CELLS // len(first.columns))
        self._sample = [texts_of(column[:size]) if is_string(column.type) else [] for column in first.columns]
        self._kinds = self._kinds_of(first)
        self.roles = self._roles(context, entry)
        # The size of a vector that is printed into one cell.
        self._dim = 0
        self._is_padded = table.is_text and self._has_padding()

    def _has_padding(self) -> bool:
        """Whether the writer put spaces beside the delimiters."""
        key, values, _ = self.roles
        are_keys_indented = bool(key) and all(cell.startswith(" ") for cell in self._sample[key or 0])
        return are_keys_indented or any(cell != cell.strip() for cell in self._sample[values[0]])

    def _kinds_of(self, part: Part) -> list[Kind]:
        last = len(part.columns) - 1
        by_content = [kind_of_text(cells, place == last) for place, cells in enumerate(self._sample)]
        if not self._table.is_text:
            by_type = [kind_of_type(column.type) for column in part.columns]
            return [seen if seen is Kind.VECTOR else kind for seen, kind in zip(by_content, by_type)]
        if Kind.TEXT not in by_content and by_content[0] is Kind.DECIMAL and not all(map(is_number, self._sample[0])):
            by_content[0] = Kind.TEXT
        return by_content

    def _roles(self, context: Context, entry: Entry | None) -> Roles:
        table, kinds = self._table, self._kinds
        names = list(table.names)
        if not any(names):
            names = [str(number) for number in range(1, len(names) + 1)]
            if kinds[0] is Kind.INTEGER and (kinds[1:2] == [Kind.TEXT] or counts_rows(self._sample[0])):
                names[0] = "index"
        is_bare = False
        if entry is not None and Kind.TEXT not in kinds:
            are_whole = not any(map(has_decimals, self._sample))
            is_bare = has_list(entry, are_whole) or (not names[0] and bool(lists_beside(entry)))
        roles = Header(table.label, names, kinds).choose(context.options, context.remarks, has_list=is_bare)
        if roles.key is None and entry is None:
            raise SetlangError(f"{table.label} has no column of keys", f"its columns are {quoted(names)}")
        if roles.key is not None:
            context.options.refuse(f"{table.label}, which has its own keys", "words")
        between = [kinds[at] for at in range(roles.values[0], roles.values[-1]) if at != roles.key]
        if table.is_text and (Kind.TEXT in between or Kind.BLANK in between):
            raise SetlangError(f"{table.label} has a column of text or of blanks among its columns of numbers")
        return roles

    def batches(self) -> Iterator[Batch]:
        names = self._table.distinct_names()
        for whole in self._parts:
            part = self._complete_rows(whole)
            if len(part.numbers):
                keys = self._keys(part)
                cells = [cells_of(part.columns[at], self._table.origin) for at in self.roles.others]
                rows = [list(row) for row in zip(*cells)] or None
                yield Batch(
                    keys, self._vectors(part, keys), cells=rows, columns=[names[at] for at in self.roles.others]
                )

    def _complete_rows(self, part: Part) -> Part:
        key, values, others = self.roles
        for at, kind in enumerate(self._kinds):
            if kind is Kind.BLANK and at not in others:
                for row, cell in enumerate(texts_of(part.columns[at])):
                    if cell.strip():
                        raise self._error(part, row, "has a value in a column that is blank in the first rows")
        if key is None:
            return part
        if self._table.is_text:
            present, fault = np.array(list(map(bool, texts_of(part.columns[key])))), "no key"
        else:
            needed = [key, *values] if self._kinds[values[0]] is Kind.VECTOR else [key]
            present = np.all([part.columns[at].is_valid().to_numpy(zero_copy_only=False) for at in needed], axis=0)
            fault = "a null key or vector"
        if present.all():
            return part
        places = [self._table.place_of(part, row) for row in np.flatnonzero(~present).tolist()]
        self._remarks.add(f"dropped rows with {fault}", *places)
        return Part([column.filter(present) for column in part.columns], np.array(part.numbers)[present].tolist())

    def _keys(self, part: Part) -> list[str]:
        if self.roles.key is None:
            return [""] * len(part.numbers)
        keys = texts_of(part.columns[self.roles.key])
        if self._is_padded:
            return [key.strip(" ") for key in keys]
        # A space in front alone can be part of a key, as it is in a tokenizer's.
        for place, key in enumerate(keys if self._table.is_text else ()):
            if key.endswith(" ") and key.strip(" "):
                self._remarks.add("removed the spaces around keys", key)
                keys[place] = key.strip(" ")
        return keys

    def _vectors(self, part: Part, keys: list[str]) -> Floats:
        columns = [part.columns[at] for at in self.roles.values]
        if self._kinds[self.roles.values[0]] is Kind.VECTOR:
            is_printed = kind_of_type(columns[0].type) is not Kind.VECTOR
            vectors = self._printed(part, columns[0]) if is_printed else self._listed(columns[0], keys)
        elif any(is_string(column.type) for column in columns):
            vectors = self._parsed(part, columns)
        else:
            vectors = np.stack([column.to_numpy(zero_copy_only=False) for column in columns], axis=1)
        if self._table.origin is Origin.VALUES:
            with np.errstate(over="ignore"):
                return vectors.astype(np.float32)
        return vectors

    def _parsed(self, part: Part, columns: list[Any]) -> Floats:
        parsed = [values for values in parallel_map(parse_at_once, columns) if values is not None]
        if len(parsed) == len(columns):
            return np.array(parsed).T.copy()
        rows = [list(row) for row in zip(*map(texts_of, columns))]
        return parse_rows(rows, len(columns), lambda row, fault: self._error(part, row, fault))

    def _printed(self, part: Part, column: Any) -> Floats:
        cells = texts_of(column)
        self._dim = self._dim or median_high(len(vector_fields(cell)) for cell in cells[:_SAMPLE_ROWS]) or 1
        if (vectors := parse_printed(cells, self._dim)) is not None:
            return vectors
        rows = list(map(vector_fields, cells))
        for place, (cell, row) in enumerate(zip(cells, rows)):
            if "..." in cell:
                raise self._error(part, place, 'has "..." in its vector, which was shortened when it was written')
            if len(row) != self._dim:
                raise self._error(part, place, f"has {len(row)} values, not {self._dim}")
        return parse_rows(rows, self._dim, lambda row, fault: self._error(part, row, fault))

    def _listed(self, lists: Any, keys: list[str]) -> Floats:
        sizes = pc.list_value_length(lists).to_pylist()
        for key, size in zip(keys, sizes):
            if size != sizes[0] or size is None:
                raise SetlangError(f'{self._table.label}: the vector of "{key[:60]}" has {size} values, not {sizes[0]}')
        # Unlike .values, flatten() respects a slice. The null rows that it would skip are gone by now.
        matrix: Floats = lists.flatten().to_numpy(zero_copy_only=False).reshape(len(keys), sizes[0])
        return matrix

    def _error(self, part: Part, row: int, fault: str) -> SetlangError:
        return SetlangError(f"{self._table.place_of(part, row)} of {self._table.label} {fault}")
