"""How delimited text is cut into cells: finding the delimiter, and splitting records by it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from setlang import limits
from setlang.formats.tables.cells import blank_fields, is_number
from setlang.formats.tables.headers import Record, folded, is_known_name

# A delimiter that text never holds.
ONE_COLUMN = "\x1f"
_DELIMITERS = "\t;,|"
_SAMPLE_CHARACTERS = 100_000
_SAMPLE_LINES = 12
_SAMPLE_RECORDS = 200
_TOP_RECORDS = 10
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


class BadQuote(Exception):
    def __init__(self, line: int, cause: csv.Error) -> None:
        self.line = line
        # Whether the text ended inside the cell, so that more text could finish it.
        self.may_close = _ran_out(cause)
        self.is_too_long = "field limit" in str(cause)


class Dialect(NamedTuple):
    delimiter: str
    # Whether the writer quoted text that had no need of it, as R does.
    always_quoted: bool = False
    # How many cells most lines have, if that is known.
    width: int | None = None

    def records(self, lines: Sequence[str], first_line: int = 1, *, is_last: bool = True) -> Iterator[Record]:
        """The records that are not blank. The lines keep their endings, and more follow unless `is_last`."""
        csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
        place = 0
        while place < len(lines):
            line, size = lines[place].rstrip("\r\n"), 1
            cells = blank_fields(line) if self.delimiter == " " else line.split(self.delimiter)
            if '"' in line:
                try:
                    cells, size = self._with_quotes(lines, place, cells, is_last)
                except csv.Error as error:
                    raise BadQuote(first_line + place, error) from None
            # A table of one column writes an empty text as "".
            if line == '""' or any(map(str.strip, cells)):
                yield Record(first_line + place, cells)
            place += size

    def _with_quotes(self, lines: Sequence[str], start: int, plain: list[str], is_last: bool) -> tuple[list[str], int]:
        """A record's cells, and how many lines it has. `plain` is its first line, split with no heed of quotes."""
        # Between tabs, in one column, and in a key before its vector, a quote is often an ordinary character.
        may_be_literal = self.delimiter in ("\t", " ", ONE_COLUMN) or _is_key_and_vector(plain)
        following = (lines[place] for place in range(start, len(lines)))
        is_padded = f'{self.delimiter} "' in lines[start]
        reader = csv.reader(following, delimiter=self.delimiter, strict=True, skipinitialspace=is_padded)
        try:
            cells = [cell.replace("\r\n", "\n") for cell in next(reader)]
        except csv.Error as error:
            is_open = _ran_out(error) and not is_last and len(lines) - start < _SAMPLE_RECORDS
            if is_open or not may_be_literal:
                raise
            return plain, 1
        if self.delimiter != "\t":
            return cells, reader.line_num
        swallows_rows = any("\t" in cell and "\n" in cell for cell in cells)
        swallows_cells = len(cells) != len(plain) == self.width
        if swallows_rows or swallows_cells:
            return plain, 1
        if reader.line_num == 1 and len(cells) == len(plain):
            return [unquoted(cell, self.always_quoted or _is_quoted_number(cell), '",') for cell in plain], 1
        return cells, reader.line_num

    def sample(self, lines: Sequence[str], first_line: int = 1) -> list[Record]:
        """The first records, up to any fault."""
        found: list[Record] = []
        with suppress(BadQuote):
            found.extend(islice(self.records(lines, first_line), _SAMPLE_RECORDS))
        return found


def _ran_out(error: csv.Error) -> bool:
    return "end of data" in str(error)


def _is_key_and_vector(cells: list[str]) -> bool:
    return len(cells) > 2 and all(is_number(cell) and "." in cell for cell in cells[1:])


def _is_quoted_number(cell: str) -> bool:
    return bool(is_number(cell.strip('"')))


def unquoted(cell: str, always: bool, signs: str) -> str:
    """Without CSV's rules, quotes count as quoting only where a writer would have needed them for one of the signs."""
    match = _QUOTED.fullmatch(cell)
    if match and (always or any(sign in match[1] for sign in signs)):
        return match[1].replace('""', '"')
    return cell


def split_lines(text: str) -> list[str]:
    """With their endings. Unlike `str.splitlines`, it leaves a form feed or U+2028 inside its word."""
    return io.StringIO(text, newline="").readlines()


def sample_lines(text: str) -> list[str]:
    """The first whole lines: enough to judge a table by, however wide it is."""
    size = _SAMPLE_CHARACTERS
    while size < len(text):
        if len(lines := split_lines(text[:size])[:-1]) >= _SAMPLE_LINES:
            return lines
        size *= 4
    return split_lines(text)


def dialect_for(delimiter: str, lines: Sequence[str]) -> Dialect:
    rows = [line.rstrip("\r\n").split(delimiter) for line in lines[1:_TOP_RECORDS] if line.strip()]
    is_quoted = [all(map(_QUOTED.fullmatch, column)) for column in zip(*rows)]
    widths = Counter(line.count(delimiter) + 1 for line in lines[:_SAMPLE_RECORDS] if delimiter in line)
    return Dialect(delimiter, any(is_quoted), max(widths, key=widths.__getitem__, default=None))


def find_dialect(lines: Sequence[str], wanted: Sequence[str] = ()) -> Dialect:
    """From a file's first lines. The names of `wanted` columns help to tell."""
    samples = {delimiter: Dialect(delimiter).sample(lines) for delimiter in _DELIMITERS}
    shares = {delimiter: regularity(records) for delimiter, records in samples.items()}
    likeliest = sorted(_DELIMITERS, key=lambda delimiter: -shares[delimiter])
    names = set(map(folded, wanted))
    for delimiter in likeliest if names else ():
        if any(len(cells) > 1 and names <= set(map(folded, cells)) for _, cells in samples[delimiter][:_TOP_RECORDS]):
            return dialect_for(delimiter, lines)
    # Under a header of one name, any commas belong to the texts.
    first = next((folded(line) for line in lines if line.strip()), "")
    if is_known_name(first) or first in names or shares[likeliest[0]] <= 0.5:
        return Dialect(ONE_COLUMN)
    return dialect_for(likeliest[0], lines)


def regularity(records: Sequence[Record]) -> float:
    """The share of the records that split into the same number of cells, two or more."""
    widths = Counter(len(cells) for _, cells in records if len(cells) > 1)
    return max(widths.values()) / len(records) if widths else 0
