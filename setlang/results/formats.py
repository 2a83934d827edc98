"""Results as JSON and CSV, for other programs."""

import json
from typing import Any

from setlang.escaping import printable
from setlang.formats.tables.writing import DELIMITERS, csv_text
from setlang.results.values import Summary, Table, Tree, displayed

FORMATS = ("json", *DELIMITERS)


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
    if text.isprintable():
        return text
    return "".join(c if printable(c) == c else f"\\u{ord(c):04x}" for c in text)


def as_csv(value: Any, delimiter: str = ",") -> str:
    rows: list[Any]
    if isinstance(value, Table):
        rows = [value.columns, *zip(*value.columns.values())]
    elif isinstance(value, list) and value and all(isinstance(item, Table) for item in value):
        numbered = [(number, *row) for number, table in enumerate(value, 1) for row in zip(*table.columns.values())]
        rows = [["query", *value[0].columns], *numbered]
    elif isinstance(data := as_data(value), dict):
        rows = [data, data.values()]
    else:
        items = data if isinstance(data, list) else [data]
        rows = [item if isinstance(item, list) else [item] for item in items]
    return csv_text(rows, delimiter)


def formatted(value: Any, format: str) -> str:
    """In one of `FORMATS`, with a final line break."""
    return as_json(value) + "\n" if format == "json" else as_csv(value, DELIMITERS[format])
