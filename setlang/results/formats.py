"""Results as JSON and CSV, for other programs."""

import csv
import json
from types import SimpleNamespace
from typing import Any

from setlang.escaping import guard_cell, printable
from setlang.results.values import Summary, Table, Tree, displayed


def as_data(value: Any) -> Any:
    """The value in lists, dicts and scalars alone."""
    value = displayed(value)
    if isinstance(value, Table):
        return value.to_records()
    if isinstance(value, Tree):
        return {"clause": value.label, **value.facts, "parts": as_data(value.children)}
    if isinstance(value, Summary):
        return value.data
    if isinstance(value, dict):
        return {name: as_data(item) for name, item in value.items()}
    return [as_data(item) for item in value] if isinstance(value, list) else value


def as_json(value: Any) -> str:
    """One line. The few control characters that JSON would let through are escaped too."""
    text = json.dumps(as_data(value), ensure_ascii=False, default=str)
    return text if text.isprintable() else "".join(c if printable(c) == c else f"\\u{ord(c):04x}" for c in text)


def _cell(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = ", ".join(value)
    if isinstance(value, bool | list | dict):
        value = json.dumps(value, ensure_ascii=False)
    return guard_cell(value) if isinstance(value, str) else value


def as_csv(value: Any, delimiter: str = ",", *, marked: bool = False) -> str:
    """Cells that a spreadsheet would take for formulas begin with a quote.

    `marked` puts a byte-order mark before text beyond ASCII, which Excel needs to read a file as UTF-8.
    """
    rows: list[Any]
    if isinstance(value, Table):
        rows = [value.columns, *zip(*value.columns.values())]
    elif isinstance(value, list) and value and all(isinstance(item, Table) for item in value):
        numbered = [(number, *row) for number, table in enumerate(value, 1) for row in zip(*table.columns.values())]
        rows = [["query", *value[0].columns], *numbered]
    elif isinstance(data := as_data(value), dict):
        rows = [data, data.values()]
    else:
        rows = [item if isinstance(item, list) else [item] for item in (data if isinstance(data, list) else [data])]
    # The writer quotes a carriage return only if its own lines end with one, so they do, until here.
    lines: list[str] = []
    csv.writer(SimpleNamespace(write=lines.append), delimiter=delimiter).writerows(map(_cell, row) for row in rows)
    text = "".join(f"{line[:-2]}\n" for line in lines)
    return "\ufeff" + text if marked and not text.isascii() else text
