"""Splits lines of text into keys and numbers, once the layout is known."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from setlang import limits
from setlang.stores.feed import Remarks
from setlang.stores.readers.columns import Choice

is_number = re.compile(
    r"\s*[-+−]?((\d++[.,]?+\d*+|[.,]\d++)(e[-+]?\d++)?|nan(\(ind\))?|inf(inity)?)\s*",
    re.ASCII | re.IGNORECASE,
).fullmatch
is_integer = re.compile(r"\s*[-+]?\d+\s*", re.ASCII).fullmatch
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')

Line = tuple[int, str]


class BadLine(Exception):
    """A line that does not fit the layout. The reader adds the file and the line's number."""


def blank_fields(line: str) -> list[str]:
    """Split at ASCII blanks only: a no-break space belongs to its key."""
    return list(filter(None, line.replace("\t", " ").split(" ")))


def trailing_numbers(fields: list[str]) -> int:
    return len(list(takewhile(is_number, reversed(fields))))


def cell_fields(cell: str) -> list[str]:
    """The fields of a whole vector in one cell, as Python, NumPy or pgvector print it."""
    inner = (re.sub(r"np\.float\d+\((.*?)\)", r"\1", cell) if "np." in cell else cell).strip()
    # A bracket that never closes stays, and is reported as a bad number.
    inner = inner[1:-1] if inner[:1] + inner[-1:] in ("[]", "{}", "()") else inner
    return inner.split(",") if "," in inner else inner.split()


def records(lines: Iterable[Line], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The cells of each record that is not blank, with the number of its first line."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    lines = iter(lines)
    for number, line in lines:
        if line.count('"') % 2 and _goes_on(line, delimiter):
            pieces, size = [line], 0
            for _, more in lines:
                pieces.append(more)
                size += len(more)
                if more.count('"') % 2 or size > limits.LINE_BYTES:
                    break
            line = "\n".join(pieces)
        cells = line.split(delimiter)
        # Between tabs, quotes are often ordinary characters. There they count only around numbers or across cells.
        if '"' in line and (
            delimiter != "\t" or line[-1] == '"' or "\n" in line or any(c.count('"') % 2 for c in cells)
        ):
            with suppress(csv.Error):
                padded = f'{delimiter} "' in line
                cells = next(csv.reader([line], delimiter=delimiter, strict=True, skipinitialspace=padded))
        if any(cell.strip() for cell in cells):
            yield number, cells


def _goes_on(line: str, delimiter: str) -> bool:
    """Whether an open quote continues on the next line. If a vector follows it, it is only part of a key."""
    last = blank_fields(line[-80:].replace(delimiter, " "))[-2:]
    return '"[' in line or trailing_numbers(last) < 2 or (delimiter != "\t" and all(map(is_integer, last)))


def unquoted(key: str, always: bool, signs: str) -> str:
    """Without CSV's rules, quotes count as quoting only where a writer would have needed them."""
    match = _QUOTED.fullmatch(key)
    return match[1].replace('""', '"') if match and (always or any(sign in match[1] for sign in signs)) else key


def counts_rows(cells: list[str]) -> bool:
    """Whether a column is just 0, 1, 2... or 1, 2, 3..."""
    stripped = [cell.strip() for cell in cells]
    return len(cells) > 1 and any(stripped == [str(first + at) for at in range(len(cells))] for first in (0, 1))


class Spaced(NamedTuple):
    """GloVe's layout: the last `dim` fields are the vector, and what comes before is the key."""

    dim: int
    keyed: bool
    quoted: bool = False
    indented: bool = False

    def rows(self, lines: Iterable[Line]) -> Iterator[tuple[int, str]]:
        return ((number, line) for number, line in lines if line.strip(" \t\r"))

    def split(self, line: str, remarks: Remarks) -> tuple[str, list[str]]:
        fields = blank_fields(line)
        surplus, values = fields[: -self.dim], fields[-self.dim :]
        if len(values) < self.dim or (self.keyed and not surplus and line[0] not in " \t"):
            raise BadLine(f"has {len(fields) - self.keyed} values, not {self.dim}")
        if len(surplus) > self.keyed and (not self.keyed or _is_decimal(surplus[-1])):
            raise BadLine(f"has {min(trailing_numbers(fields), len(fields) - self.keyed)} values, not {self.dim}")
        end = 0
        for field in surplus:
            end = line.index(field, end) + len(field)
        key = line[:end] if surplus else line[: line.index(values[0]) - 1]
        if len(surplus) > 1 and is_integer(surplus[-1]):
            remarks.add("took a surplus whole number for part of the key, though it could be a value", key)
        return unquoted(key.lstrip(" \t") if self.indented else key, self.quoted, " "), values


def _is_decimal(field: str) -> bool:
    return bool(is_number(field)) and not is_integer(field) and not field.isalpha()


class Delimited(NamedTuple):
    """CSV and TSV."""

    dim: int
    delimiter: str
    width: int
    columns: Choice
    # Columns that were blank in the first rows, such as the one after a closing delimiter.
    blank: list[int]
    quoted: bool = False
    padded: bool = False

    @property
    def keyed(self) -> bool:
        return self.columns.key is not None

    def rows(self, lines: Iterable[Line]) -> Iterator[tuple[int, list[str]]]:
        return records(lines, self.delimiter)

    def split(self, cells: list[str], remarks: Remarks) -> tuple[str, list[str]]:
        used = max(self.columns.key or 0, *self.columns.values) + 1
        if len(cells) < used or any(cell.strip() for cell in cells[self.width :]):
            raise BadLine(f"has {len(cells)} cells, not {self.width}")
        if any(cells[column].strip() for column in self.blank if column < len(cells)):
            raise BadLine("has a value in a column that is blank in the first rows")
        values = [cells[column] for column in self.columns.values]
        if len(values) == 1 and len(values := cell_fields(values[0].strip('"'))) != self.dim:
            raise BadLine(f"has {len(values)} values, not {self.dim}")
        key = "" if self.columns.key is None else cells[self.columns.key]
        # A space in front alone can be part of a key, as it is in a tokenizer's.
        if self.padded or (key.endswith(" ") and key.strip(" ")):
            if not self.padded:
                remarks.add("removed the spaces around keys", key)
            key = key.strip(" ")
        return unquoted(key, self.quoted, '",') if self.delimiter == "\t" else key, values
