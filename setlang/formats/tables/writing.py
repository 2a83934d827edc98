"""Rows as CSV that is safe to open in a spreadsheet."""

import csv
import json
from collections.abc import Collection, Iterable
from types import SimpleNamespace
from typing import Any

from setlang.escaping import guard_cell

DELIMITERS = {"csv": ",", "tsv": "\t"}


def _cell(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = ", ".join(value)
    if isinstance(value, bool | list | dict):
        value = json.dumps(value, ensure_ascii=False)
    return guard_cell(value) if isinstance(value, str) else value


def csv_text(rows: Iterable[Iterable[Any]], delimiter: str) -> str:
    """Cells that a spreadsheet would take for formulas begin with a quote."""
    # The writer quotes a carriage return only if its own lines end with one, so they do, until here.
    lines: list[str] = []
    csv.writer(SimpleNamespace(write=lines.append), delimiter=delimiter).writerows(map(_cell, row) for row in rows)
    return "".join(f"{line[:-2]}\n" for line in lines)


def marked_for_excel(text: str) -> str:
    """Excel needs a byte-order mark to read a file as UTF-8."""
    return text if text.isascii() else "\ufeff" + text


def free_name(name: str, taken: Collection[str]) -> str:
    """The name, with a number after it if it is taken."""
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name}_{number}"
    return free
