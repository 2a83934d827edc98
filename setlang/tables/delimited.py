"""CSV and TSV as people save them: any common delimiter, titles above the header, blank rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from setlang import limits
from setlang.errors import SetlangError, counted, warn
from setlang.escaping import unguard_cell

Columns = dict[str, list[str]]

USUAL_NAMES = ("text", "word", "words", "texts", "term", "terms", "token", "sentence", "title")
# A delimiter that text never holds, for a table of one column.
_ONE_COLUMN = "\x1f"
_MOST_TITLES = 10
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 200, 200_000


class _Start(NamedTuple):
    delimiter: str
    # How many rows that are not blank stand above the table.
    titles: int


def read_delimited(path: Path, text: str, wanted: Sequence[str], header: bool | None, quoting: bool) -> Columns:
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    names = {_folded(name) for name in wanted}
    delimiter, titles = _find_start(text, names)
    rows = _rows(path, text, delimiter, quoting)
    if not rows[titles:]:
        return {name: [] for name in wanted or ["text"]}
    header = bool(names) or _is_header(rows[titles][1]) if header is None else header
    # Without a header under them, rows that look like titles may as well be data.
    rows = rows[titles if header else 0 :]
    first = rows[0][1]

    table: Columns = {}
    unnamed = set()
    for number, cell in enumerate(first, 1):
        name = unguard_cell(cell.strip()) if header else "text" * (len(first) == 1)
        if not name or name in table:
            unnamed.add(name := f"{name or 'column'} {number}")
        table[name] = []
    if short := [line for line, cells in rows[header:] if len(cells) < len(table)]:
        warn(f"{path}: {counted(len(short), 'row')}, from line {short[0]}, ended early; the missing cells are empty")
    for line, cells in rows[header:]:
        if any(cell.strip() for cell in cells[len(table) :]):
            raise SetlangError(
                f"line {line} of {path} has {len(cells)} cells, not {len(table)}",
                f"text with {delimiter!r} in it needs quotes",
            )
        for column, cell in zip(table.values(), cells + [""] * (len(table) - len(cells))):
            column.append(unguard_cell(cell.rstrip(" ")))
    return {name: cells for name, cells in table.items() if any(cells) or name not in unnamed or not header} or {
        "text": []
    }


def _folded(cell: str) -> str:
    return cell.strip().strip('"').casefold()


def _reader(text: str, delimiter: str, quoting: bool, *, strict: bool) -> Any:
    style: Any = csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=delimiter, quoting=style, skipinitialspace=True, strict=strict)


def _is_blank(cells: list[str], delimiter: str) -> bool:
    # A lone "" is how a table of one column writes an empty text.
    return not "".join(cells).strip() and not (cells == [""] and delimiter == _ONE_COLUMN)


def _rows(path: Path, text: str, delimiter: str, quoting: bool) -> list[tuple[int, list[str]]]:
    """The rows that are not blank, each with the line that it starts on."""
    # Many files of tabs or of plain lines treat a quote as an ordinary character.
    lenient = delimiter in ("\t", _ONE_COLUMN)
    reader, rows, line = _reader(text, delimiter, quoting or not lenient, strict=True), [], 1
    try:
        for cells in reader:
            if delimiter == "\t" and any("\t" in cell and "\n" in cell for cell in cells):
                raise csv.Error("a quote has swallowed whole rows")
            if not _is_blank(cells, delimiter):
                rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error:
        if lenient and quoting:
            return _rows(path, text, delimiter, quoting=False)
        raise SetlangError(
            f"line {line} of {path} has a quote that does not close its cell", 'inside a quoted cell, write " as ""'
        ) from None
    return rows


def _find_start(text: str, wanted: set[str]) -> _Start:
    samples, widths = {}, {}
    for delimiter in ("\t", ";", ",", "|", _ONE_COLUMN):
        rows = islice(_reader(text[:_SAMPLE_CHARACTERS], delimiter, delimiter != "\t", strict=False), _SAMPLE_ROWS)
        samples[delimiter] = [list(map(_folded, cells)) for cells in rows if not _is_blank(cells, delimiter)]
        counts = Counter(len(cells) for cells in samples[delimiter] if len(cells) > 1)
        widths[delimiter] = max(((count, width) for width, count in counts.items()), default=(0, 1))
    # The delimiter that splits the most rows alike comes first.
    delimiters = sorted(samples, key=lambda delimiter: -widths[delimiter][0])

    for delimiter in delimiters if wanted else ():
        for titles, cells in enumerate(samples[delimiter][:_MOST_TITLES]):
            is_fullest = all(sum(map(bool, above)) < sum(map(bool, cells)) for above in samples[delimiter][:titles])
            if wanted <= set(cells) and (delimiter == _ONE_COLUMN or (len(cells) > 1 and is_fullest)):
                return _Start(delimiter, titles)
    # In one column, only a blank line tells a title from a phrase of the list.
    top = [_folded(line) for line in text[:2000].strip().splitlines()[:_MOST_TITLES]]
    for place, line in enumerate(top):
        if line in USUAL_NAMES and (
            place == 0 or (not top[place - 1] and all(" " in one for one in top[:place] if one))
        ):
            return _Start(_ONE_COLUMN, sum(map(bool, top[:place])))
    best = delimiters[0]
    count, width = widths[best]
    if 2 * count > len(samples[best]):
        for titles, cells in enumerate(samples[best][:_MOST_TITLES]):
            # A spreadsheet pads a title with empty cells.
            if len(cells) >= width and (any(cells[1:]) or cells[0] in USUAL_NAMES):
                return _Start(best, titles)
        return _Start(best, 0)
    return _Start(_ONE_COLUMN, 0)


def _is_header(cells: list[str]) -> bool:
    names = {_folded(cell) for cell in cells}
    is_data = any(re.fullmatch(r"[-+]?\d*[.,]?\d+", name) or len(name.split()) > 2 for name in names)
    return not names.isdisjoint(USUAL_NAMES) or (len(cells) > 1 and not is_data)
