"""Vectors as text with spaces: GloVe's, word2vec's and fastText's.

Arrow parses each regular stretch of the file at once. A stretch with anything unusual in it
is split line by line, which is also what finds the line to blame.
"""

import re
from collections.abc import Iterator
from typing import IO

import numpy as np
import pyarrow as pa
from pyarrow import csv

from setlang import limits
from setlang.algebra.arrays import Floats
from setlang.errors import LimitError, SetlangError, counted
from setlang.formats.batch import Batch
from setlang.formats.entries import DOWNLOAD_AGAIN, Entry
from setlang.formats.tables.cells import blank_fields, is_integer, is_number
from setlang.formats.tables.dialects import unquoted
from setlang.formats.vectors.numbers import parse_rows
from setlang.formats.vectors.spaced_layout import Layout, trailing_numbers
from setlang.formats.vectors.word_lists import decode_key, labelled

_STRETCH_BYTES = 8 << 20
_ARROW_BLOCK_BYTES = 1 << 20


def read(entry: Entry, layout: Layout) -> Iterator[Batch]:
    options, label = entry.context.options, f"{entry.label}, which has a vector on each line"
    options.allow(label, "header", *(() if layout.keyed else ("words", "key_column")))
    if layout.keyed:
        return _TextReader(entry, layout).batches()
    count = sum(len(batch.keys) for batch in _TextReader(entry, layout).batches())
    return labelled(entry, count, (batch.vectors for batch in _TextReader(entry, layout).batches()))


class _TextReader:
    def __init__(self, entry: Entry, layout: Layout) -> None:
        self._entry, self._layout = entry, layout
        self._remarks = entry.context.remarks
        self._line = 1
        self._ends_whole = True

    def batches(self) -> Iterator[Batch]:
        count = 0
        with self._entry.open() as stream:
            for stretch in self._stretches(stream):
                batch = self._parse_at_once(stretch) or self._parse_by_line(stretch)
                count += len(batch.keys)
                yield batch
                if not self._ends_whole and _ends_early(stretch):
                    self._remarks.add(
                        f"its last number, on line {self._line - 1}, is short and ends the file, so it may be truncated"
                    )
        declared = self._layout.declared_rows
        if declared is not None and declared != count:
            mismatch = f"its header says {counted(declared, 'row')}, but it has {count:,}"
            if count < declared and not self._ends_whole:
                raise SetlangError(
                    f"{self._entry.label} is truncated at line {self._line - 1}: {mismatch}", DOWNLOAD_AGAIN
                )
            self._remarks.add(mismatch)

    def _stretches(self, stream: IO[bytes]) -> Iterator[bytes]:
        """The data in pieces that end where a line does."""
        returns_only = b"\n" not in self._entry.head and b"\r" in self._entry.head
        carried = stream.read(3).removeprefix(b"\xef\xbb\xbf")
        while (piece := stream.read(_STRETCH_BYTES)) or carried:
            self._ends_whole = bool(piece)
            text = carried + (piece or b"\n")
            text = text.replace(b"\r", b"\n") if returns_only else text
            while self._line < self._layout.first_line:
                text = text.partition(b"\n")[2]
                self._line += 1
            end = text.rfind(b"\n") + 1
            if len(carried := text[end:]) > limits.LINE_BYTES:
                raise LimitError(
                    f"line {self._line} of {self._entry.label} is longer than the limit of {limits.LINE_BYTES:,} bytes"
                )
            if end:
                yield text[:end]

    def _parse_at_once(self, stretch: bytes) -> Batch | None:
        """None unless every line has the same single blanks between its fields, and only numbers after its key."""
        keyed, dim, first_line = self._layout.keyed, self._layout.dim, stretch[: stretch.find(b"\n")].rstrip(b"\r")
        if self._layout.quoted:
            return None
        keys, values = ["key"] if keyed else [], [str(column) for column in range(dim)]
        # fastText ends each line with a space.
        closing = ["closing"] if first_line.endswith(b" ") else []
        types = dict.fromkeys(keys + closing, pa.binary()) | dict.fromkeys(values, pa.float32())
        try:
            table = csv.read_csv(
                pa.BufferReader(stretch),
                csv.ReadOptions(column_names=keys + values + closing, block_size=_ARROW_BLOCK_BYTES),
                csv.ParseOptions(
                    delimiter=" " if b" " in first_line else "\t", quote_char=False, ignore_empty_lines=False
                ),
                csv.ConvertOptions(column_types=types, null_values=[]),
            )
        except pa.ArrowInvalid:
            return None
        raw_keys = table["key"].to_pylist() if keyed else [b"-"] * len(table)
        if not all(raw_keys) or (closing and any(table["closing"].to_pylist())):
            return None
        self._line += len(table)
        blocks = [batch.to_tensor().to_numpy() for batch in table.select(values).to_batches()]
        return Batch([decode_key(raw, self._remarks) for raw in raw_keys], np.concatenate(blocks))

    def _parse_by_line(self, stretch: bytes) -> Batch:
        lines = stretch.decode(errors="surrogateescape").replace("\r\n", "\n").split("\n")[:-1]
        numbered = [(number, line) for number, line in enumerate(lines, self._line) if line.strip(" \t\r")]
        self._line += len(lines)
        keys: list[str] = []
        rows: list[list[str]] = []
        numbers: list[int] = []

        def parsed() -> Floats:
            return parse_rows(rows, self._layout.dim, lambda row, fault: self._error(numbers[row], fault))

        for number, line in numbered:
            fields = blank_fields(line)
            if (count := self._wrong_count(line, fields)) is not None:
                # A fault on an earlier line comes first.
                parsed()
                raise self._error(number, f"has {count} values, not {self._layout.dim}")
            key = self._key(line, fields)
            if self._layout.keyed and not key:
                self._remarks.add("dropped rows with no key", f"line {number}")
                continue
            keys.append(decode_key(key.encode(errors="surrogateescape"), self._remarks))
            rows.append(fields[-self._layout.dim :])
            numbers.append(number)
        if any("," in "".join(row) for row in rows):
            self._remarks.add("read commas as decimal points")
        return Batch(keys, parsed())

    def _wrong_count(self, line: str, fields: list[str]) -> int | None:
        """How many values the line has, if that is too few or too many."""
        key_fields = 1 if self._layout.keyed else 0
        surplus = fields[: -self._layout.dim]
        lacks_key = key_fields and not surplus and line[0] not in " \t"
        if len(fields) < self._layout.dim or lacks_key:
            return len(fields) - key_fields
        if len(surplus) > key_fields and (not key_fields or _is_decimal(surplus[-1])):
            return min(trailing_numbers(fields), len(fields) - key_fields)
        return None

    def _key(self, line: str, fields: list[str]) -> str:
        """All that stands before the vector, with its own spaces."""
        surplus, end = fields[: -self._layout.dim], 0
        for field in surplus:
            end = line.index(field, end) + len(field)
        key = line[:end] if surplus else line[: line.index(fields[0]) - 1]
        if len(surplus) > 1 and is_integer(surplus[-1]):
            self._remarks.add("took a surplus whole number for part of the key, though it could be a value", key)
        return unquoted(key.lstrip(" \t") if self._layout.indented else key, self._layout.quoted, " ")

    def _error(self, number: int, fault: str) -> SetlangError:
        cut = number == self._line - 1 and not self._ends_whole
        hint = f"the file ends inside that line, so it looks truncated; {DOWNLOAD_AGAIN}" if cut else ""
        return SetlangError(f"line {number} of {self._entry.label} {fault}", hint)


def _ends_early(line: bytes) -> bool:
    """Whether the last number has fewer digits than all of the long ones before it."""
    sizes = [len(number) for number in re.findall(rb"(?<=[\s,;-])\d[-+.\de]*", line[-400:])]
    return len(sizes) > 2 and min(sizes[:-1]) > max(sizes[-1], 4)


def _is_decimal(field: str) -> bool:
    return bool(is_number(field)) and not is_integer(field) and not field.isalpha()
