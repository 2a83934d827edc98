"""Reads a file of words or texts as named columns of strings."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from setlang import limits
from setlang.errors import SetlangError, did_you_mean, quoted, warn
from setlang.escaping import unguard_cell
from setlang.files import open_text

Columns = dict[str, list[str]]

USUAL_NAMES = ("text", "word", "words", "texts", "term", "terms", "token", "sentence", "title")
_DELIMITERS = ",;\t|"
# A delimiter that text never holds, for a table of one column.
_NO_DELIMITER = "\x1f"
_TITLE_ROWS = 10
_SAMPLE_ROWS = 200


def read_table(
    path: Path,
    wanted: Sequence[str] = (),
    *,
    header: bool | None = None,
    delimited: bool = False,
    quoting: bool = True,
) -> Columns:
    """CSV, TSV, JSON, JSON Lines or plain lines. Naming `wanted` columns helps to find the header.

    `delimited` expects columns whatever the file is called. Unless `quoting`, quotes in a TSV are ordinary characters.
    """
    with open_text(path, newline="") as stream:
        text = stream.read()
    if "\0" in text[:4096]:
        raise SetlangError(f"cannot read {path}: it is not UTF-8 text", "save it again as CSV UTF-8")
    suffix = path.suffix.lower()
    if suffix in (".json", ".jsonl", ".ndjson"):
        return _from_json(path, text)
    if suffix in (".csv", ".tsv", ".tab") or wanted or delimited:
        return _from_delimited(path, text, wanted, header, quoting)
    lines = (line.strip() for line in re.split(r"\r\n?|\n", text))
    return {"text": [line for line in lines if line and not line.startswith("# ")]}


def column_named(table: Columns, wanted: str | int | None, path: Path) -> str:
    """The table's own name for a column, given in any letter case or by its number from 1."""
    names = list(table)
    folded = [name.casefold() for name in names]
    if isinstance(wanted, int) and 1 <= wanted <= len(names):
        return names[wanted - 1]
    if wanted in table:
        return str(wanted)
    if wanted is None:
        usual = [name for name in names if name.casefold() in USUAL_NAMES]
        if len(names) == 1 or len(usual) == 1:
            return (usual or names)[0]
        raise SetlangError(
            f"{path} has several columns: {quoted(names)}", 'choose one with column="NAME", or --column NAME'
        )
    if (key := str(wanted).strip().casefold()) in folded:
        return names[folded.index(key)]
    hint = did_you_mean(str(wanted), names) or f"its columns are {quoted(names)}"
    raise SetlangError(f'{path} has no column "{wanted}"', hint, argument="column")


def _rows(text: str, delimiter: str, quoting: bool) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not blank, each with the line that it starts on."""
    style: Any = csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, quoting=style, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            # A lone "" is how a one-column table writes an empty text.
            if (cells == [""] and delimiter == _NO_DELIMITER) or any(cell.strip() for cell in cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(f"line {line}") from error


def _find_header(text: str, wanted: Sequence[str], suffix: str) -> tuple[str, int]:
    """The delimiter, and how many title rows stand above the table."""
    names = {name.strip().casefold() for name in wanted}
    choices = []
    for delimiter in ("\t" if suffix == ".tsv" else "") + _DELIMITERS + _NO_DELIMITER:
        lines = io.StringIO(text[:200_000], newline="")
        sample = [
            cells
            for cells in islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), _SAMPLE_ROWS)
            if "".join(cells).strip()
        ]
        for start, cells in enumerate(sample[:_TITLE_ROWS]):
            filled = {cell.strip().casefold() for cell in cells} - {""}
            named = bool(names) and names <= filled
            usual = not filled.isdisjoint(USUAL_NAMES)
            is_title = len(filled) == 1 and bool(cells[0].strip())
            if delimiter == _NO_DELIMITER:
                choices.append(((named, usual, False, -start), delimiter, start))
            elif len(cells) > 1 and (named or usual or not is_title):
                width, count = Counter(len(row) for row in sample[start:]).most_common(1)[0]
                regular = width == len(cells) and 2 * count > len(sample) - start
                choices.append(
                    (
                        (
                            named,
                            usual and (regular or not start),
                            regular,
                            len(cells) * regular - 1000 * (not regular),
                        ),
                        delimiter,
                        start,
                    )
                )
    return max(choices, key=lambda choice: choice[0], default=(None, _NO_DELIMITER, 0))[1:]


def _looks_like_header(cells: list[str], wanted: Sequence[str]) -> bool:
    folded = {cell.strip().casefold() for cell in cells}
    if not folded.isdisjoint([*USUAL_NAMES, *(name.strip().casefold() for name in wanted)]):
        return True
    is_data = any(re.fullmatch(r"[-+]?\d*[.,]?\d+", cell) or len(cell.split()) > 3 for cell in folded)
    return bool(wanted) or (len(cells) > 1 and not is_data)


def _from_delimited(path: Path, text: str, wanted: Sequence[str], header: bool | None, quoting: bool) -> Columns:
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    delimiter, titles = _find_header(text, wanted, path.suffix.lower())
    try:
        rows = list(_rows(text, delimiter, quoting or delimiter != "\t"))
        if delimiter == "\t" and any("\t" in cell and "\n" in cell for _, cells in rows for cell in cells):
            raise csv.Error
    except csv.Error as error:
        # Many TSV files treat a quote as an ordinary character.
        if delimiter not in ("\t", _NO_DELIMITER):
            raise SetlangError(
                f"{error} of {path} has a quote that does not close its cell",
                'inside a quoted cell, write " as ""',
            ) from None
        rows = list(_rows(text, delimiter, quoting=False))
    if not rows[titles:]:
        return {name: [] for name in wanted or ["text"]}

    first = rows[titles][1]
    header = _looks_like_header(first, wanted) if header is None else header
    if titles and not header:
        warn(f"skipped {path} above line {rows[titles][0]}, as a title")
    table: Columns = {}
    for number, cell in enumerate(first, 1):
        name = (
            unguard_cell(cell.strip()) if header and cell.strip() else "text" if len(first) == 1 else f"column {number}"
        )
        table[f"{name} {number}" if name in table else name] = []
    for line, cells in rows[titles + header :]:
        if any(cell.strip() for cell in cells[len(table) :]):
            raise SetlangError(
                f"line {line} of {path} has {len(cells)} cells, not {len(table)}",
                f"text with {delimiter!r} in it needs quotes",
            )
        for column, cell in zip(table.values(), cells + [""] * (len(table) - len(cells))):
            column.append(unguard_cell(cell))
    unnamed = {f"column {number}" for number, cell in enumerate(first, 1) if not cell.strip()}
    return {name: cells for name, cells in table.items() if any(cells) or name not in unnamed}


def _from_json(path: Path, text: str) -> Columns:
    """One array, or one value after another, as in JSON Lines."""
    decoder, blanks = json.JSONDecoder(), re.compile(r"\s*")
    records, place = [], len(text) - len(text.lstrip())
    try:
        while place < len(text):
            record, place = decoder.raw_decode(text, place)
            records.append(record)
            place += len(blanks.match(text, place)[0])  # type: ignore[index]
    except (ValueError, RecursionError) as error:
        raise SetlangError(f"{path} is not valid JSON: {error}") from None
    if len(records) == 1 and isinstance(records[0], list):
        records = records[0]
    elif (
        len(records) == 1
        and isinstance(records[0], dict)
        and (lists := {name: items for name, items in records[0].items() if isinstance(items, list)})
        and path.suffix.lower() == ".json"
    ):
        return {name: [_json_cell(item) for item in items] for name, items in lists.items()}
    rows = [record if isinstance(record, dict) else {"text": record} for record in records]
    names = dict.fromkeys(name for row in rows for name in row) or ["text"]
    return {name: [_json_cell(row.get(name)) for row in rows] for name in names}


def _json_cell(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
