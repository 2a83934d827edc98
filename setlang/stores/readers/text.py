"""Vectors as text: GloVe, word2vec, fastText, CSV, TSV and the embedding projector's files.

Arrow parses each regular stretch of the file at once. A stretch with anything unusual in it
is split line by line, which is also what finds the line to blame.
"""

import re
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from setlang import limits
from setlang.algebra.arrays import Floats
from setlang.errors import LimitError, StoreError, counted
from setlang.stores.feed import Batch
from setlang.stores.readers.entries import DOWNLOAD_AGAIN, Entry
from setlang.stores.readers.fields import BadLine, Delimited, Line, Spaced, is_number
from setlang.stores.readers.layout import Layout, line_end
from setlang.stores.readers.word_lists import decode_key, labelled

_STRETCH_BYTES = 8 << 20
_ARROW_BLOCK_BYTES = 1 << 20


def read(entry: Entry, layout: Layout) -> Iterator[Batch]:
    if layout.fields.keyed:
        return _TextReader(entry, layout).batches()
    count = sum(len(batch.keys) for batch in _TextReader(entry, layout).batches())
    return labelled(entry, count, (batch.vectors for batch in _TextReader(entry, layout).batches()))


class _TextReader:
    def __init__(self, entry: Entry, layout: Layout) -> None:
        self._entry, self._layout, self._fields = entry, layout, layout.fields
        self._remarks = entry.reading.remarks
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
                raise StoreError(
                    f"{self._entry.label} is truncated at line {self._line - 1}: {mismatch}", DOWNLOAD_AGAIN
                )
            self._remarks.add(mismatch)

    def _stretches(self, stream: IO[bytes]) -> Iterator[bytes]:
        """The data in pieces that end where a record does."""
        returns_only = line_end(self._entry) == b"\r"
        multiline = isinstance(self._fields, Delimited)
        carried = stream.read(3).removeprefix(b"\xef\xbb\xbf")
        while (piece := stream.read(_STRETCH_BYTES)) or carried:
            self._ends_whole = bool(piece)
            text = carried + (piece or b"\n")
            text = text.replace(b"\r", b"\n") if returns_only else text
            while self._line < self._layout.first_line:
                text = text.partition(b"\n")[2]
                self._line += 1
            end = text.rfind(b"\n") + 1
            if multiline and piece and b'"' in text:
                end = _record_end(text, end)
            if len(carried := text[end:]) > limits.LINE_BYTES:
                raise LimitError(
                    f"line {self._line} of {self._entry.label} is longer than the limit of {limits.LINE_BYTES:,} bytes"
                )
            if end:
                yield text[:end]

    def _parse_at_once(self, stretch: bytes) -> Batch | None:
        fields = self._fields
        if isinstance(fields, Spaced):
            width = fields.keyed + fields.dim
            trailing = stretch[: stretch.find(b"\n")].rstrip(b"\r").endswith(b" ")
            key, values = 0 if fields.keyed else None, list(range(fields.keyed, width))
            delimiter, blank, width = " ", [width] * trailing, width + trailing
            if fields.quoted:
                return None
        else:
            (key, values), delimiter, blank, width = (
                fields.columns,
                fields.delimiter,
                fields.blank,
                fields.width,
            )
            if len(values) == 1 or fields.padded or b'"' in stretch:
                return None
        table = _arrow_table(stretch, delimiter, width, values)
        if table is None or any(any(table[column].to_pylist()) for column in blank):
            return None
        raw_keys = [b""] * len(table) if key is None else table[key].to_pylist()
        if key is not None and not all(raw and not raw.endswith(b" ") for raw in raw_keys):
            return None
        self._line += len(table)
        return Batch([decode_key(raw, self._remarks) for raw in raw_keys], _matrix(table.select(values)))

    def _parse_by_line(self, stretch: bytes) -> Batch:
        lines = stretch.decode(errors="surrogateescape").replace("\r\n", "\n").split("\n")[:-1]
        numbered = enumerate(lines, self._line)
        self._line += len(lines)
        keys: list[str] = []
        rows: list[Line] = []
        fields: Any = self._fields
        for number, row in fields.rows(numbered):
            try:
                key, values = fields.split(row, self._remarks)
            except BadLine as fault:
                self._numbers(rows)
                raise self._error(number, str(fault)) from None
            if fields.keyed and not key:
                self._remarks.add("dropped rows that have no key", f"line {number}")
                continue
            keys.append(decode_key(key.encode(errors="surrogateescape"), self._remarks))
            rows.append((number, "\0".join(values)))
        return Batch(keys, self._numbers(rows))

    def _numbers(self, rows: list[Line]) -> Floats:
        dim = self._fields.dim
        text = "\n".join(row for _, row in rows).replace("\0", "\t").encode(errors="surrogateescape")
        table = _arrow_table(text, "\t", dim, list(range(dim)))
        if table is not None and len(table) == len(rows):
            return _matrix(table)
        if b"," in text and isinstance(self._fields, Spaced):
            self._remarks.add("read commas as decimal points")
        matrix = np.empty((len(rows), dim), np.float32)
        for vector, (number, row) in zip(matrix, rows):
            values = row.split("\0")
            for value in values:
                if not is_number(value) or len(values) != dim:
                    fault = f'has "{value[:40]}", which is not a number' if value.strip() else "has an empty cell"
                    raise self._error(number, fault)
            with np.errstate(over="ignore"):
                vector[:] = row.replace(",", ".").replace("−", "-").lower().replace("(ind)", "").split("\0")
        return matrix

    def _error(self, number: int, fault: str) -> StoreError:
        cut = number == self._line - 1 and not self._ends_whole
        hint = f"the file ends inside that line, so it looks truncated; {DOWNLOAD_AGAIN}" if cut else ""
        return StoreError(f"line {number} of {self._entry.label} {fault}", hint)


def _ends_early(line: bytes) -> bool:
    """Whether the last number has fewer digits than all of the long ones before it."""
    sizes = [len(number) for number in re.findall(rb"(?<=[\s,;-])\d[-+.\de]*", line[-400:])]
    return len(sizes) > 2 and min(sizes[:-1]) > max(sizes[-1], 4)


def _record_end(text: bytes, end: int) -> int:
    """The last line break before `end` that is outside quotes, or `end` if a stray quote hides them all."""
    place, inside = end, text.count(b'"', 0, end) % 2
    while inside and place > len(text) // 2:
        previous = text.rfind(b"\n", 0, place - 1) + 1
        place, inside = previous, (inside + text.count(b'"', previous, place)) % 2
    return end if inside else place


def _arrow_table(text: bytes, delimiter: str, width: int, values: list[int]) -> Any:
    """None unless every line has `width` cells, with numbers in the columns `values`."""
    names = [str(column) for column in range(width)]
    types = dict.fromkeys(names, pa.binary()) | {names[column]: pa.float32() for column in values}
    try:
        return csv.read_csv(
            pa.BufferReader(text),
            csv.ReadOptions(column_names=names, block_size=_ARROW_BLOCK_BYTES),
            csv.ParseOptions(delimiter=delimiter, quote_char=False, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=types, null_values=[]),
        )
    except pa.ArrowInvalid:
        return None


def _matrix(table: Any) -> Floats:
    return np.concatenate([batch.to_tensor().to_numpy() for batch in table.to_batches()])
