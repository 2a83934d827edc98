"""CSV, TSV and plain lines, as people and spreadsheets save them.

Arrow parses each regular stretch of a file at once. A stretch with anything unusual in it is
split record by record, which is also what finds the line to blame.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from setlang import limits
from setlang.errors import LimitError, SetlangError
from setlang.escaping import unguard_cell
from setlang.formats.entries import Entry
from setlang.formats.tables.dialects import (
    BadQuote,
    Dialect,
    dialect_for,
    find_dialect,
    regularity,
    sample_lines,
    split_lines,
)
from setlang.formats.tables.headers import Record, find_start, folded, usual_width
from setlang.formats.tables.streams import Origin, Part, TableStream
from setlang.formats.tables.values import strings

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".dicx")
_ARROW_DELIMITERS = ("\t", ",", ";", "|")
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(\r\n?|\n)', re.IGNORECASE)
_STRETCH_CHARACTERS = 8 << 20


def read(entry: Entry, stream: TextIO, wanted: Sequence[str | int], needs_columns: bool) -> TableStream:
    options = entry.context.options
    stretches = _stretches(entry, stream)
    text, first_line, delimiter = next(stretches, ""), 1, options.delimiter
    if declared := _SEP_LINE.match(text):
        text, first_line, delimiter = text[declared.end() :], 2, delimiter or declared[1]
    lines = sample_lines(text)
    names = [name for name in wanted if isinstance(name, str)]
    dialect = dialect_for(delimiter, lines) if delimiter else find_dialect(lines, names)
    records = dialect.sample(lines, first_line)

    is_table = needs_columns or delimiter or options.header is not None or entry.suffix in _TABLE_SUFFIXES
    if not is_table and not _has_columns(dialect, records, wanted):
        if wanted:
            raise SetlangError(
                f'{entry.label} is plain lines, so it has no column "{wanted[0]}"',
                'leave the column out, or say what parts the cells, as in delimiter=" "',
                argument="column",
            )
        return TableStream(entry.label, Origin.LINES, [""], _lines(chain([text], stretches)))

    header, first = find_start(records, entry.context.remarks, options.header, wanted)
    data = records[first:]
    columns = _aligned(header, data) if header else [""] * usual_width(data)
    if first:
        # The sample can end at a fault, which must still be reached and reported.
        skipped = (data[0].line if data else _line_after(records[-1])) - first_line
        text, first_line = text[sum(map(len, lines[:skipped])) :], first_line + skipped
    parser = _Parser(entry, dialect, len(columns), first_line)
    return TableStream(
        entry.label, Origin.DELIMITED, columns, parser.parts(chain([text], stretches)), dialect.delimiter
    )


def _stretches(entry: Entry, stream: TextIO) -> Iterator[str]:
    """The text in pieces that end where a line does."""
    while text := stream.read(_STRETCH_CHARACTERS):
        rest = stream.readline(limits.LINE_BYTES)
        if len(rest) == limits.LINE_BYTES:
            raise LimitError(f"a line of {entry.label} is longer than the limit of {limits.LINE_BYTES:,} bytes")
        yield text + rest


def _has_columns(dialect: Dialect, records: Sequence[Record], wanted: Sequence[str | int]) -> bool:
    """For a file whose name does not say that it is a table. Sentences have commas too, but seldom tabs."""
    top = {folded(cell) for _, cells in records[:10] for cell in cells}
    if any(isinstance(name, str) and folded(name) in top for name in wanted):
        return True
    if dialect.delimiter == "\t":
        return bool(wanted) or regularity(records) > 0.8
    return bool(wanted) and regularity(records) == 1


def _line_after(record: Record) -> int:
    return record.line + len(split_lines("".join(record.cells) + "."))


def _aligned(header: list[str], data: Sequence[Record]) -> list[str]:
    names = [unguard_cell(name.strip()) for name in header]
    # R names every column but the first.
    lacks_first = data and all(len(cells) == len(names) + 1 and cells[-1].strip() for _, cells in data)
    return ["", *names] if lacks_first and len(names) > 1 else names


def _lines(stretches: Iterator[str]) -> Iterator[Part]:
    first = 1
    for text in stretches:
        lines = [line.strip() for line in split_lines(text)]
        yield Part([strings(lines)], range(first, first + len(lines)))
        first += len(lines)


def _has_regular_quotes(text: str, delimiter: str) -> bool:
    """Arrow would let a stray quote swallow the rows after it. Between tabs, even a pair may be plain characters."""
    cell = rf'("([^"]|"")*"|[^"{delimiter}\r\n]*)'
    pattern = rf"\A({cell}[{delimiter}\r\n])*{cell}\z"
    return delimiter != "\t" and bool(pc.match_substring_regex(strings([text]), pattern)[0].as_py())


class _Parser:
    def __init__(self, entry: Entry, dialect: Dialect, width: int, first_line: int) -> None:
        self._entry, self._dialect, self._width, self._line = entry, dialect, width, first_line

    def parts(self, stretches: Iterator[str]) -> Iterator[Part]:
        # The lines of a quoted cell that is still open at the end of a stretch.
        carried: list[str] = []
        for text in stretches:
            part = None if carried else self._at_once(text)
            if part is None:
                part, carried = self._by_record(carried + split_lines(text), is_last=False)
            yield part
        if carried:
            yield self._by_record(carried, is_last=True)[0]

    def _at_once(self, text: str) -> Part | None:
        """None unless every record has the table's width, is not blank, and uses quotes by the book."""
        delimiter, has_quotes = self._dialect.delimiter, '"' in text
        if delimiter not in _ARROW_DELIMITERS or (has_quotes and not _has_regular_quotes(text, delimiter)):
            return None
        names = [str(column) for column in range(self._width)]
        try:
            table = csv.read_csv(
                pa.BufferReader((text.replace("\r\n", "\n") if has_quotes else text).encode()),
                csv.ReadOptions(column_names=names),
                csv.ParseOptions(delimiter=delimiter, newlines_in_values=has_quotes, ignore_empty_lines=False),
                csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
            )
        except (pa.ArrowInvalid, UnicodeError):
            return None
        if not all(map(str.strip, table[0].to_pylist())):
            return None
        heights = np.ones(len(table), np.int64)
        if has_quotes and text.count("\n", 0, -1) >= len(table):
            for column in table.columns:
                heights += pc.count_substring(column, "\n").to_pylist()
        starts = self._line + heights.cumsum() - heights
        self._line += int(heights.sum())
        return Part(table.columns, starts.tolist())

    def _by_record(self, lines: list[str], is_last: bool) -> tuple[Part, list[str]]:
        records: list[Record] = []
        used = len(lines)
        try:
            records.extend(self._dialect.records(lines, self._line, is_last=is_last))
        except BadQuote as fault:
            used = fault.line - self._line
            if is_last or not fault.may_close:
                raise self._quote_error(fault) from None
        self._line += used
        rows = [cells if len(cells) == self._width else self._fitted(line, cells) for line, cells in records]
        columns = zip(*rows) if rows else [()] * self._width
        return Part(list(map(strings, columns)), [line for line, _ in records]), lines[used:]

    def _quote_error(self, fault: BadQuote) -> SetlangError:
        place = f"line {fault.line} of {self._entry.label}"
        if fault.is_too_long:
            return LimitError(f"a cell at {place} is longer than the limit of {limits.LINE_BYTES:,} bytes")
        return SetlangError(f"{place} has a quote that does not close its cell", 'inside a quoted cell, write " as ""')

    def _fitted(self, line: int, cells: list[str]) -> list[str]:
        if any(map(str.strip, cells[self._width :])):
            raise SetlangError(
                f"line {line} of {self._entry.label} has {len(cells)} cells, not {self._width}",
                f"text with {self._dialect.delimiter!r} in it needs quotes",
            )
        if len(cells) < self._width:
            self._entry.context.remarks.add("took the missing cells of rows that end early for empty", f"line {line}")
        return (cells + [""] * self._width)[: self._width]
