"""The words of a bare matrix, from a text file of lines or a table of labels."""

import re
from dataclasses import replace

from setlang.errors import SetlangError, quoted
from setlang.formats.decoding import open_as_text
from setlang.formats.entries import Entry
from setlang.formats.remarks import Remarks
from setlang.formats.tables.cells import is_integer
from setlang.formats.tables.columns import Columns
from setlang.formats.tables.dialects import split_lines
from setlang.formats.tables.headers import is_known_name
from setlang.formats.tables.kinds import is_columnar, is_workbook
from setlang.formats.tables.reading import open_table
from setlang.formats.vectors.roles import SURE_KEY_NAMES

_ROW_NAMES = ("id", "index", "idx", "row")
_WORD_AND_NUMBER = (r"\S+ \d+", r"\d+ \S+")


def read_labels(entry: Entry, count: int) -> list[str]:
    """`count` is the matrix's number of rows, which settles what the list alone leaves open."""
    if is_columnar(entry):
        return _key_column(entry, _table(entry))
    if entry.suffix == ".csv" or is_workbook(entry):
        return _key_column(entry, _counted_table(entry, count, None))
    with open_as_text(entry) as stream:
        # A tokenizer's words may be blanks, so nothing is stripped.
        lines = [line.rstrip("\r\n") for line in split_lines(stream.read())]
    filled = [line for line in lines if line]
    if filled and all("\t" in line for line in filled):
        return _key_column(entry, _counted_table(entry, count, "\t"))
    if len(filled) > 1 and any(all(re.fullmatch(form, line) for line in filled) for form in _WORD_AND_NUMBER):
        remark = f"took the number on each line of {entry.path.name} for a count or a row, not for part of the word"
        entry.context.remarks.add(remark)
        return _key_column(entry, _counted_table(entry, count, " "))
    # A blank line can be a key, if the count says so.
    has_blank_keys = len(filled) < count <= len(lines) and not any(lines[count:])
    return lines[:count] if has_blank_keys else filled


def _table(entry: Entry, header: bool | None = None, delimiter: str | None = None) -> Columns:
    options = replace(entry.context.options, header=header, delimiter=delimiter)
    # The count of rows checks any guess, so there is no need to remark on it.
    with open_table(replace(entry, context=replace(entry.context, options=options, remarks=Remarks()))) as table:
        return Columns(table)


def _counted_table(entry: Entry, count: int, delimiter: str | None) -> Columns:
    table = _table(entry, None, delimiter)
    rows = len(table.texts(table.names[0]))
    if not table.has_header and rows == count + 1:
        return _table(entry, True, delimiter)
    if table.has_header and rows == count - 1 and not any(map(is_known_name, table.names)):
        return _table(entry, False, delimiter)
    return table


def _key_column(entry: Entry, table: Columns) -> list[str]:
    """The words, in the order of the table's column of row numbers if it has one."""
    columns = {name.casefold(): table.texts(name) for name in table.names}
    numeric = [name for name, cells in columns.items() if all(map(is_integer, cells))]
    candidates = [name for name in columns if name not in numeric] or numeric[-1:]
    if (wanted := entry.context.options.key_column) is not None:
        if wanted.casefold() not in columns:
            raise SetlangError(f'{entry.label} has no column "{wanted}"', f"its columns are {quoted(table.names)}")
        candidates = [wanted.casefold()]
    # A column of classes repeats itself, and one of keys does not.
    key = max(candidates, key=lambda name: (name in SURE_KEY_NAMES, len(set(columns[name]))))
    words = columns[key]

    in_order = list(range(len(words)))
    for name in numeric:
        places = [int(cell) for cell in columns[name] if len(cell) < 20]
        may_number_rows = name != key and (name in _ROW_NAMES or not table.has_header)
        if may_number_rows and places != in_order and sorted(places) == in_order:
            entry.context.remarks.add(f"ordered the words of {entry.path.name} by their row numbers")
            return [word for _, word in sorted(zip(places, words))]
    return words
