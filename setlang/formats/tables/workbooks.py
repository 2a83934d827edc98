"""A sheet of an Excel or OpenDocument workbook."""

import io
import re
from collections.abc import Sequence
from typing import Any

from setlang import limits
from setlang.errors import LimitError, SetlangError, did_you_mean, quoted
from setlang.formats.archives import in_archive
from setlang.formats.entries import Entry
from setlang.formats.tables.cell_text import text_of
from setlang.formats.tables.headers import Record, find_start
from setlang.formats.tables.streams import Origin, Part, TableStream
from setlang.formats.tables.values import array_of

_SAMPLE_ROWS = 200
_LAST_CELL = re.compile(rb'<dimension ref="[A-Z\d]+:([A-Z]{1,3})(\d{1,9})"')


def read(entry: Entry, wanted: Sequence[str | int]) -> TableStream:
    numbers, rows = [], []
    for number, row in enumerate(_sheet(entry), 1):
        if any(cell != "" for cell in row):
            numbers.append(number)
            rows.append(list(map(_value, row)))
    records = [Record(number, list(map(text_of, row))) for number, row in zip(numbers, rows[:_SAMPLE_ROWS])]
    header, first = find_start(records, entry.context.remarks, entry.context.options.header, wanted)
    width = len(rows[0]) if rows else 1
    columns = [array_of([row[place] for row in rows[first:]]) for place in range(width)]
    stripped = [name.strip() for name in header or [""] * width]
    return TableStream(entry.label, Origin.VALUES, stripped, iter([Part(columns, numbers[first:])]))


def _value(cell: Any) -> Any:
    """A spreadsheet has only one kind of number."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return None if cell == "" else cell


def _sheet(entry: Entry) -> list[list[Any]]:
    from python_calamine import CalamineError, CalamineWorkbook

    _check_size(entry)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(entry.read()))
        name = _chosen(entry, workbook)
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        # The empty rows above a table count for its rows' numbers, but the empty columns beside it do not.
        above = sheet.start[0] if sheet.start else 0
        return [*[[]] * above, *sheet.to_python()]
    except CalamineError as error:
        raise SetlangError(f"{entry.label} is not a workbook that setlang can read: {error}") from error


def _chosen(entry: Entry, workbook: Any) -> str:
    names: list[str] = workbook.sheet_names
    wanted = entry.context.options.sheet
    if wanted is None:
        filled = [name for name in names if workbook.get_sheet_by_name(name, load_merged_cells=False).height] or names[
            :1
        ]
        if len(filled) > 1:
            entry.context.remarks.add(f'read the sheet "{filled[0]}"; for {quoted(filled[1:])}, pass sheet=')
        return filled[0] if filled else ""
    choices = {str(number): name for number, name in enumerate(names, 1)} | {name.casefold(): name for name in names}
    if wanted.casefold() not in choices:
        hint = did_you_mean(wanted, names) or f"its sheets are {quoted(names)}"
        raise SetlangError(f'{entry.label} has no sheet "{wanted}"', hint, argument="sheet")
    return choices[wanted.casefold()]


def _check_size(entry: Entry) -> None:
    """A sheet is held as a full grid, so one stray cell in its far corner would use up all memory."""
    if not entry.head.startswith(b"PK"):
        return
    with in_archive(entry) as members:
        corners = [corner for member in members if (corner := _LAST_CELL.search(member.head))]
    for corner in corners:
        columns = sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(corner[1])))
        if columns * int(corner[2]) > limits.SHEET_CELLS:
            raise LimitError(
                f"a sheet of {entry.label} reaches the cell {(corner[1] + corner[2]).decode()}, "
                f"past the limit of {limits.SHEET_CELLS:,} cells"
            )
