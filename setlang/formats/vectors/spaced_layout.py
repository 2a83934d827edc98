"""Tells from its first lines whether text is in GloVe's or word2vec's layout: a key and numbers between spaces."""

import re
from collections import Counter
from itertools import takewhile
from statistics import median_high
from typing import NamedTuple

from setlang import limits
from setlang.formats.entries import HEAD_BYTES, Entry
from setlang.formats.tables.cells import (
    blank_fields,
    count_numbers,
    counts_rows,
    has_decimals,
    is_number,
    vector_fields,
    vector_length,
    vector_size,
)
from setlang.formats.tables.dialects import find_dialect, sample_lines
from setlang.formats.tables.headers import Record, find_start
from setlang.formats.vectors.word_lists import has_list

_COUNTS = re.compile(r" *(\d{1,12})[ \t]+(\d{1,6})\s*", re.ASCII)
_LEAST_LINES = 12


class Layout(NamedTuple):
    """The last `dim` fields of a line are the vector, and what comes before is the key."""

    dim: int
    keyed: bool
    quoted: bool
    indented: bool
    first_line: int
    declared_rows: int | None


class Evidence(NamedTuple):
    """How many rows hold a vector when they are split one way, and its usual size. Zeros if few do."""

    rows: int
    dim: int


def trailing_numbers(fields: list[str]) -> int:
    return len(list(takewhile(is_number, reversed(fields))))


def _evidence(sizes: list[int], least: int = 2) -> Evidence:
    vectors = [size for size in sizes if size >= least]
    return (
        Evidence(len(vectors), median_high(vectors)) if vectors and 4 * len(vectors) >= len(sizes) else Evidence(0, 0)
    )


class TextSample:
    """A file's first lines, split both at spaces and as a table."""

    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        head = entry.head
        if len(head) == HEAD_BYTES and max(head.count(b"\n"), head.count(b"\r")) < _LEAST_LINES:
            with entry.open() as stream:
                head = stream.read(limits.LINE_BYTES)
        self._lines = sample_lines(head.decode("utf-8-sig", "replace"))
        if len(head) in (HEAD_BYTES, limits.LINE_BYTES) and not self._lines[-1].endswith(("\r", "\n")):
            self._lines.pop()
        numbered = enumerate((line.rstrip("\r\n") for line in self._lines), 1)
        self._rows = [Record(number, blank_fields(line)) for number, line in numbered if line.strip(" \t,;")]
        self._declared_rows, self._declared_dim = self._take_counts()

        sizes = [trailing_numbers(fields) for _, fields in self._rows]
        self._as_spaced = _evidence(sizes, 1 if self._declared_dim == 1 else 2)
        self._records = find_dialect(self._lines).sample(self._lines)
        self._as_table = _evidence([vector_length(cells) if len(cells) > 1 else 0 for _, cells in self._records])

    def _take_counts(self) -> tuple[int | None, int | None]:
        """word2vec's first line gives the numbers of rows and of dimensions."""
        for place, (number, _) in enumerate(self._rows[:5]):
            line = self._lines[number - 1]
            if counts := _COUNTS.fullmatch(line):
                self._rows = self._rows[place + 1 :]
                return int(counts[1]), int(counts[2])
            if count_numbers(re.split(r"[\s,;|]+", line)) > 1:
                break
        return None, None

    @property
    def has_vectors(self) -> bool:
        return bool(self._as_spaced.rows or self._as_table.rows) or self.is_spaced_table

    @property
    def is_spaced_table(self) -> bool:
        """Whether spaces part columns and not only numbers: before a vector in one cell, or after a row's number."""
        data = [row for _, row in self._rows if len(row) > 1 and (is_number(row[-1]) or vector_size(row[-1]))]
        if 2 * len(data) <= len(self._rows) or any("\t" in line for line in self._lines):
            return False
        is_indexed = counts_rows([row[0] for row in data]) and not any(is_number(row[1]) for row in data)
        # In CSV, the second word of a key stands before the numbers.
        starts_vector = [not is_number(row[1]) and is_number(vector_fields(row[-1])[0]) for row in data]
        return is_indexed or (all(starts_vector) and all(len(row) == 2 and "," not in row[0] for row in data))

    @property
    def is_spaced(self) -> bool:
        spaced, table = self._as_spaced, self._as_table
        if not spaced.rows or self._declared_dim is not None:
            return bool(spaced.rows)
        # NumPy wraps a vector in one cell over many lines, each of which looks like a short row.
        is_wrapped = table.dim > spaced.dim and 2 * table.rows >= len(self._records)
        is_table = table.rows >= spaced.rows and table.dim >= spaced.dim / 2
        return not (is_wrapped or is_table or self.is_spaced_table)

    def layout(self) -> Layout:
        remarks, rows = self._entry.context.remarks, self._rows
        if self._declared_dim is None:
            rows = rows[find_start(rows, remarks, self._entry.context.options.header).first :] or rows
        firsts = [fields[0] for _, fields in rows]
        are_whole = not any(has_decimals(fields) for _, fields in rows)
        is_bare = all(map(is_number, firsts)) and (has_decimals(firsts) or has_list(self._entry, are_whole))
        keyed = self._declared_dim is not None or not is_bare
        dim = self._dim([fields[1:] if keyed else fields for _, fields in rows])
        if self._declared_dim not in (None, dim):
            remarks.add(f"its header says {self._declared_dim} dimensions, but its rows have {dim}")
        quoted = len(firsts) > 1 and all(first[0] == '"' for first in firsts)
        indented = all(self._lines[number - 1][0] in " \t" for number, _ in rows)
        return Layout(dim, keyed, quoted, indented, rows[0].line, self._declared_rows)

    def _dim(self, rows: list[list[str]]) -> int:
        runs = [fields[len(fields) - trailing_numbers(fields) :] for fields in rows]

        def fits(run: list[str], dim: int) -> bool:
            # Keys such as "route 66" lengthen the run of numbers, but only by whole numbers.
            is_lengthened = len(run) > dim and not has_decimals(run[:-dim]) and has_decimals(run)
            return len(run) == dim or is_lengthened

        if self._declared_dim and any(fits(run, self._declared_dim) for run in runs):
            return self._declared_dim
        sizes = Counter(len(run) for run in runs if run)
        fitting = {size: sum(fits(run, size) for run in runs) for size in sizes}
        return max(sizes, key=lambda size: (fitting[size], sizes[size], size == len(runs[0])), default=1)
