"""Works out from its first lines how a text file of vectors is laid out."""

import re
from collections import Counter
from statistics import median_high
from typing import NamedTuple

from setlang import limits
from setlang.errors import StoreError
from setlang.stores.feed import Remarks
from setlang.stores.readers.columns import KEY_NAMES, Header, Kind
from setlang.stores.readers.entries import HEAD_BYTES, Entry
from setlang.stores.readers.fields import (
    Delimited,
    Line,
    Spaced,
    blank_fields,
    cell_fields,
    counts_rows,
    is_integer,
    is_number,
    records,
    trailing_numbers,
)
from setlang.stores.readers.word_lists import lists_beside

_COUNTS = re.compile(r" *(\d{1,12})[ \t]+(\d{1,6})\s*", re.ASCII)
_SAMPLE_CHARACTERS = 30_000
_SAMPLE_LINES = 12

Record = tuple[int, list[str]]


class Layout(NamedTuple):
    fields: Spaced | Delimited
    first_line: int
    declared_rows: int | None


def line_end(entry: Entry) -> bytes:
    return b"\r" if b"\n" not in entry.head and b"\r" in entry.head else b"\n"


def _sample(entry: Entry) -> list[Line]:
    head, end = entry.head, line_end(entry)
    if len(head) == HEAD_BYTES and head.count(end) < _SAMPLE_LINES:
        with entry.open() as stream:
            head = stream.read(limits.LINE_BYTES)
    pieces = head.decode("utf-8-sig", "replace").split(end.decode())
    if len(head) in (HEAD_BYTES, limits.LINE_BYTES):
        pieces.pop()
    lines: list[Line] = []
    size = quotes = 0
    for number, piece in enumerate(pieces, 1):
        if size > _SAMPLE_CHARACTERS and len(lines) >= _SAMPLE_LINES and not quotes % 2:
            break
        if piece.strip(" \t\r,;"):
            lines.append((number, piece.removesuffix("\r")))
            size, quotes = size + len(piece), quotes + piece.count('"')
    return lines


def layout_of(entry: Entry, remarks: Remarks) -> Layout | None:
    """None if the text does not look like vectors."""
    lines = _sample(entry)
    counts = None
    for place, (_, line) in enumerate(lines[:5]):
        if counts := _COUNTS.fullmatch(line):
            lines = lines[place + 1 :]
        if counts or _count_numbers(re.split(r"[\s,;|]+", line)) > 1:
            break
    if not lines or re.match(r'\s*\[?\s*\{\s*"', lines[0][1]):
        return None
    declared_rows, declared_dim = map(int, counts.groups()) if counts else (None, None)

    spaced = [(number, blank_fields(line)) for number, line in lines]
    spaced_rows, spaced_dim = _evidence([trailing_numbers(fields) for _, fields in spaced], declared_dim)
    tables = {delimiter: list(records(lines, delimiter)) for delimiter in "\t;,|" + " " * _is_spaced_table(spaced)}
    evidence = {
        delimiter: _evidence([_count_values(cells) if len(cells) > 1 else 0 for _, cells in table], None)
        for delimiter, table in tables.items()
    }
    delimiter = max(evidence, key=evidence.__getitem__)
    delimited_rows, delimited_dim = evidence[delimiter]
    fields: Spaced | Delimited
    # NumPy wraps a vector in one cell over many lines, each of which looks like a short row.
    is_wrapped = delimited_dim > spaced_dim and 2 * delimited_rows >= len(tables[delimiter])
    if is_wrapped or (delimited_rows >= max(1, spaced_rows) and delimited_dim >= spaced_dim / 2):
        header, rows = _split_header(tables[delimiter], delimited_dim, remarks)
        fields = _delimited(entry, delimiter, header, rows, remarks)
    elif spaced_rows:
        _, rows = _split_header(spaced, spaced_dim, remarks) if counts is None else (None, spaced)
        fields = _spaced(entry, rows, [line for number, line in lines if number >= rows[0][0]], declared_dim)
    else:
        return None
    if declared_dim not in (None, fields.dim):
        remarks.add(f"its header says {declared_dim} dimensions, but its rows have {fields.dim}")
    return Layout(fields, rows[0][0], declared_rows)


def _is_spaced_table(rows: list[Record]) -> bool:
    """Whether spaces part columns and not only numbers: around a vector in one cell, or after a row's number."""
    data = [
        fields for _, fields in rows if len(fields) > 1 and (is_number(fields[-1]) or _vector_size(fields[-1], True))
    ]
    is_indexed = counts_rows([fields[0] for fields in data]) and not any(is_number(fields[1]) for fields in data)
    return is_indexed or all(len(fields) == 2 and not is_number(fields[1]) for fields in data)


def _evidence(counts: list[int], declared_dim: int | None) -> tuple[int, int]:
    """How many rows hold a vector when they are split one way, and its usual size. Zeros if few do."""
    rows = [count for count in counts if count >= (1 if declared_dim == 1 else 2)]
    return (len(rows), median_high(rows)) if rows and 4 * len(rows) >= len(counts) else (0, 0)


def _count_numbers(cells: list[str]) -> int:
    return sum(map(bool, map(is_number, cells)))


def _vector_size(cell: str, last: bool) -> int:
    """How many numbers the cell lists, if it holds a whole vector."""
    cell = cell.strip('" ')
    if is_number(cell) or not (last or cell.startswith(("[", "{", "("))):
        return 0
    fields = cell_fields(cell)
    return len(fields) if 2 * _count_numbers(fields) > len(fields) > 1 else 0


def _count_values(cells: list[str]) -> int:
    numbers = _count_numbers(cells)
    if numbers > 8:
        return numbers
    return max(numbers, *(_vector_size(cell, at == len(cells) - 1) for at, cell in enumerate(cells)))


def _has_decimals(cells: list[str]) -> bool:
    return any(not is_integer(cell) and (is_number(cell) or _vector_size(cell, True)) for cell in cells)


def _split_header(table: list[Record], dim: int, remarks: Remarks) -> tuple[list[str] | None, list[Record]]:
    """The row of column names, if there is one, and the data under it. Titles above them are skipped."""
    # A damaged first row must count as data, so that it is reported and not skipped.
    start = next(
        place
        for place, (_, cells) in enumerate(table)
        if _count_values(cells) >= (dim / 2 if _has_decimals(cells) else dim - 1 if dim > 2 else dim)
    )
    (number, first), rest = table[start], table[start + 1 :]
    numbering = [cell.strip() for cell in first if is_number(cell)]
    if rest and counts_rows(numbering):
        names = {cell.strip().lower() for cell in first if not is_number(cell)}
        usual = names <= {"", *KEY_NAMES}
        if (usual and names) or any(_has_decimals(cells) for _, cells in rest):
            if not usual:
                remarks.add(f"took line {number} for a header that numbers the columns")
            return first, rest
        remarks.add(f"took line {number} for a vector, though it could be a header that numbers the columns")
    if start == 0:
        return None, table
    number, above = table[start - 1]
    names_given = [cell for cell in above if cell.strip()]
    is_aligned = len(above) == len(first) or (abs(len(above) - len(first)) == 1 and not _count_numbers(above))
    if is_aligned and len(set(names_given)) >= max(2, len(names_given) - 1):
        return above, table[start:]
    remarks.add(f'skipped line {number} as a title: "{" ".join(names_given)[:60]}"')
    return None, table[start:]


def _spaced(entry: Entry, rows: list[Record], lines: list[str], declared_dim: int | None) -> Spaced:
    firsts = [fields[0] for _, fields in rows]
    is_bare = all(map(is_number, firsts)) and (_has_decimals(firsts) or _has_list(entry, rows))
    keyed = declared_dim is not None or not is_bare
    indented = [line[0] in " \t" for line in lines]
    runs = [fields[len(fields) - min(trailing_numbers(fields), len(fields) - keyed) :] for _, fields in rows]

    def fits(dim: int) -> int:
        # Keys such as "route 66" lengthen the run of numbers, but only by whole numbers.
        return sum(
            len(run) == dim or (len(run) > dim and not _has_decimals(run[:-dim]) and _has_decimals(run)) for run in runs
        )

    sizes = Counter(len(run) for run in runs if run)
    dim = max(sizes, key=lambda size: (fits(size), sizes[size], size == len(runs[0])))
    if declared_dim and fits(declared_dim):
        dim = declared_dim
    return Spaced(dim, keyed, all(first[0] == '"' for first in firsts) and len(firsts) > 1, all(indented))


def _has_list(entry: Entry, rows: list[Record]) -> bool:
    """Whether the words are elsewhere. Whole numbers in front of decimals are keys, whatever lies beside the file."""
    is_uniform = not any(_has_decimals(cells) for _, cells in rows)
    return entry.reading.options.words is not None or (is_uniform and bool(lists_beside(entry)))


def _kind(cells: list[str], last: bool) -> Kind:
    filled = [cell for cell in cells if cell.strip()]
    if not filled:
        return Kind.BLANK
    if 2 * sum(_vector_size(cell, last) > 0 for cell in filled) > len(filled):
        return Kind.VECTOR
    numbers = [cell for cell in filled if is_number(cell) and not cell.strip().isalpha()]
    if all(map(is_integer, filled)):
        return Kind.INTEGER
    return (
        Kind.DECIMAL if 2 * _count_numbers(filled) >= len(filled) and (numbers or len(set(filled)) < 3) else Kind.TEXT
    )


def _delimited(
    entry: Entry, delimiter: str, header: list[str] | None, rows: list[Record], remarks: Remarks
) -> Delimited:
    width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
    whole = [cells for _, cells in rows if len(cells) == width]
    by_column = [list(column) for column in zip(*whole)]
    kinds = [_kind(column, at == width - 1) for at, column in enumerate(by_column)]
    if Kind.TEXT not in kinds and kinds[0] is Kind.DECIMAL and not all(map(is_number, by_column[0])):
        kinds[0] = Kind.TEXT
    names = [str(column + 1) for column in range(width)]
    if header:
        # R names every column but the first.
        lacking = [""] * (width - len(header))
        names = (header + lacking if kinds[-1] is Kind.BLANK else lacking + header)[:width]
        names = [name.strip('"') for name in names]
    elif kinds[0] is Kind.INTEGER and (kinds[1:2] == [Kind.TEXT] or counts_rows(by_column[0])):
        names[0] = "index"

    has_list = Kind.TEXT not in kinds and (_has_list(entry, rows) or (not names[0] and bool(lists_beside(entry))))
    choice = Header(entry.label, names, kinds).choose(entry.reading.options, remarks, has_list=has_list)
    dim = len(choice.values)
    if kinds[choice.values[0]] is Kind.VECTOR:
        if any("..." in cell for cell in by_column[choice.values[0]]):
            raise StoreError(f'{entry.label} has "..." in its vectors: they were shortened when it was written')
        dim = median_high(_vector_size(cell, True) for cell in by_column[choice.values[0]])
    elif any(
        kinds[at] in (Kind.TEXT, Kind.BLANK) for at in range(choice.values[0], choice.values[-1]) if at != choice.key
    ):
        raise StoreError(f"{entry.label} has a column of text or of blanks among its columns of numbers")
    keys = by_column[choice.key or 0]
    return Delimited(
        dim,
        delimiter,
        width,
        choice,
        blank=[at for at, kind in enumerate(kinds) if kind is Kind.BLANK and (not header or not names[at].strip())],
        quoted=len(keys) > 1 and all(key.startswith('"') for key in keys),
        padded=any(cell != cell.strip() for cell in by_column[choice.values[0]]),
    )
