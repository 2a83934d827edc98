"""Tables in JSON: a list of records or of words, an object of columns, or one record a line."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, TextIO

from setlang.errors import SetlangError
from setlang.formats.entries import Entry
from setlang.formats.tables.streams import Origin, Part, TableStream
from setlang.formats.tables.values import array_of

_NOT_BLANK = re.compile(r"\S")
_STRETCH_CHARACTERS = 4 << 20


def read(entry: Entry, stream: TextIO, rows_at_once: int | None) -> TableStream:
    values = _values(entry, stream)
    top = list(islice(values, 2))
    if len(top) == 1 and (isinstance(top[0], list) or entry.suffix not in (".jsonl", ".ndjson")):
        top = [_unwrapped(top[0])]
        if columns := _columns_in(top[0]):
            arrays = list(map(array_of, columns.values()))
            part = Part(arrays, range(1, 1 + max(map(len, arrays))))
            return TableStream(entry.label, Origin.VALUES, list(columns), iter([part]))
        top = top[0] if isinstance(top[0], list) else top
    records = (value if isinstance(value, dict) else {"text": value} for value in chain(top, values))
    first = list(islice(records, rows_at_once))
    names = list(dict.fromkeys(name for record in first for name in record)) or ["text"]

    def parts() -> Iterator[Part]:
        rows, number = first, 1
        while rows:
            for name in set().union(*rows).difference(names):
                entry.context.remarks.add(f'left out "{name}", which none of the first {len(first):,} records has')
            yield Part([array_of([row.get(name) for row in rows]) for name in names], range(number, number + len(rows)))
            number += len(rows)
            rows = list(islice(records, rows_at_once))

    return TableStream(entry.label, Origin.VALUES, names, parts())


def _values(entry: Entry, stream: TextIO) -> Iterator[Any]:
    """One value after another. JSON Lines is read a stretch at a time, and a value over many lines all at once."""
    decoder, lines_before = json.JSONDecoder(), 0
    while text := stream.read(_STRETCH_CHARACTERS) + stream.readline():
        place = 0
        while start := _NOT_BLANK.search(text, place):
            try:
                value, place = decoder.raw_decode(text, start.start())
            except (ValueError, RecursionError) as error:
                if rest := stream.read():
                    text += rest
                    continue
                line = lines_before + getattr(error, "lineno", 1)
                fault = getattr(error, "msg", "it nests too deep, or a number is too long")
                raise SetlangError(f"{entry.label} is not valid JSON at line {line}: {fault}") from None
            yield value
        lines_before += text.count("\n")


def _has(kind: type, items: Any) -> bool:
    return isinstance(items, list) and any(isinstance(item, kind) for item in items)


def _unwrapped(whole: Any) -> Any:
    """The records of an object that has one list of them, as an API's answer does."""
    if not isinstance(whole, dict):
        return whole
    if _has(str, whole.get("columns")) and _has(list, whole.get("data")):
        # What pandas calls the split orientation.
        return [dict(zip(map(str, whole["columns"]), row)) for row in whole["data"] if isinstance(row, list)]
    tables = [part for part in whole.values() if _has(dict, part)]
    is_beside_columns = any(_has(list, part) for part in whole.values())
    return tables[0] if len(tables) == 1 and not is_beside_columns else whole


def _columns_in(whole: Any) -> dict[str, list[Any]]:
    if not isinstance(whole, dict):
        return {}
    parts = {name: part for name, part in whole.items() if part is not None}
    if not parts or not all(isinstance(part, list | dict) for part in parts.values()):
        return {}
    # pandas writes each column as an object, keyed by row.
    lists = {name: list(part.values()) if isinstance(part, dict) else part for name, part in parts.items()}
    if all(_has(float, cells) or _has(int, cells) for cells in lists.values()):
        first = next(iter(parts.values()))
        if isinstance(first, dict) and all(map(str.isdecimal, parts)):
            return {"word": list(first), **lists}
        return {"word": list(lists), "vector": list(lists.values())}
    # Beside a list of vectors, a list of another length is no column.
    sizes = [len(cells) for cells in lists.values() if _has(list, cells) and _has(float, cells[0])]
    return {name: cells for name, cells in lists.items() if not sizes or len(cells) in sizes}
