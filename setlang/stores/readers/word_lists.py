"""Finds and reads the list of words that goes with a bare matrix."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from setlang.algebra.arrays import Floats
from setlang.errors import StoreError, counted, quoted
from setlang.files import explained
from setlang.stores.feed import Batch, Remarks
from setlang.stores.readers import npy
from setlang.stores.readers.columns import KEY_NAMES, SURE_KEY_NAMES
from setlang.stores.readers.entries import Entry, on_disk
from setlang.stores.readers.fields import is_integer, records, unquoted

_LIST_NAMES = r"(?:meta(?:data)?|words?|vocab(?:ulary)?|keys|labels|tokens|terms|names|ids)"
_MATRIX_NAMES = r"vec(?:tor)?s?|tensors?|emb(?:edding)?s?|matrix"
is_list_name = re.compile(rf"(?:^|[._-]){_LIST_NAMES}(?:\.\w+)*$", re.IGNORECASE).search


def decode_key(raw: bytes, remarks: Remarks) -> str:
    key = raw.decode(errors="replace")
    if "\ufffd" in key and key.encode() != raw:
        remarks.add("put \ufffd for bytes in keys that are not UTF-8", key)
    return key


def parse_json(entry: Entry) -> Any:
    try:
        return json.loads(entry.text())
    except (ValueError, RecursionError) as error:
        raise StoreError(f"{entry.label} is not valid JSON: {error}") from None


def with_words(words: list[str], blocks: Iterable[Floats]) -> Iterator[Batch]:
    start = 0
    for block in blocks:
        yield Batch(words[start : start + len(block)], block)
        start += len(block)


def labelled(matrix: Entry, count: int, blocks: Iterable[Floats]) -> Iterator[Batch]:
    """Pair the `count` rows of a matrix with the words of its list."""
    source = _find_list(matrix)
    words = _read_list(source, count)
    if len(words) != count:
        raise StoreError(
            f"{source.label} has {counted(len(words), 'label')}, but {matrix.label} has {counted(count, 'vector')}",
            f"a one-column list has no header; if {quoted(words[:1])} is one, delete it"
            if len(words) == count + 1
            else "",
        )
    return with_words(words, blocks)


def lists_beside(matrix: Entry) -> list[Entry]:
    """The files beside a matrix that fit best as its word list."""
    others = [one for one in matrix.neighbours() if one.path.parent == matrix.path.parent and one.path != matrix.path]
    stem = re.escape(matrix.path.name.partition(".")[0])
    renamed = re.sub(_MATRIX_NAMES, _LIST_NAMES, stem, count=1, flags=re.IGNORECASE)

    def named(pattern: str) -> list[Entry]:
        return [entry for entry in others if re.fullmatch(pattern, entry.path.name, re.IGNORECASE)]

    strings = [one for one in named(r".*\.npy") if npy.is_npy(one) and npy.header(one).dtype.kind in "SUO"]
    return (
        named(rf"{re.escape(matrix.reading.options.key_column or '/')}\.\w+")
        or (strings if len(strings) == 1 and (matrix.packed or named(r"ids\.npy")) else [])
        or named(rf"({renamed}|{stem}[._-]{_LIST_NAMES})\.(txt|tsv|csv|json|npy|vocab|words)(\.gz)?")
        or named(rf"{_LIST_NAMES}(\.\w+)*|{stem}\.(txt|tsv|csv|json|vocab|words)")
        or (strings if matrix.packed else [])
    )


def _find_list(matrix: Entry) -> Entry:
    if (named := matrix.reading.options.words) is not None:
        with explained("read", named, StoreError):
            return on_disk(Path(named), matrix.reading)
    if len(found := lists_beside(matrix)) == 1:
        return found[0]
    names = quoted([entry.path.name for entry in found])
    fault = f"several lists lie beside it: {names}" if found else "no metadata.tsv or words.txt lies beside it"
    raise StoreError(
        f"{matrix.label} holds numbers but no words, and {fault}",
        'name the word list with words="PATH", or --words PATH',
    )


def _read_list(entry: Entry, count: int) -> list[str]:
    if npy.is_npy(entry):
        values = np.concatenate([np.empty(0, npy.header(entry).dtype), *npy.blocks(entry)]).ravel().tolist()
        return [decode_key(one, entry.reading.remarks) if isinstance(one, bytes) else str(one) for one in values]
    if ".json" in entry.path.suffixes:
        return words_in_json(entry, parse_json(entry))

    lines = re.split(r"\r?\n", entry.text()) if b"\n" in entry.head else entry.text().split("\r")
    filled = [line for line in lines if line]
    if ".csv" in entry.path.suffixes:
        return _key_column(entry, [cells for _, cells in records(enumerate(filled), ",")], count)
    if filled and all("\t" in line for line in filled):
        return _key_column(entry, [[unquoted(cell, False, '"') for cell in line.split("\t")] for line in filled], count)
    if len(filled) > 1 and any(all(re.fullmatch(form, line) for line in filled) for form in (r"\S+ \d+", r"\d+ \S+")):
        entry.reading.remarks.add(
            f"took the number on each line of {entry.path.name} for a count or a row, not for part of the word"
        )
        return _key_column(entry, [line.split(" ") for line in filled], count)
    # A blank line can be a key, if the count says so.
    return lines[:count] if len(filled) != count and not any(lines[count:]) and len(lines) > count else filled


def _key_column(entry: Entry, rows: list[list[str]], count: int) -> list[str]:
    """The words of a table of labels, in the order of its column of row numbers if it has one."""
    header, wanted = [name.strip().lower() for name in rows[0]] if rows else [], entry.reading.options.key_column
    is_named = not set(header).isdisjoint(KEY_NAMES) and not any(map(is_integer, header))
    has_header = len(rows) == count + 1 or is_named
    columns = [list(column) for column in zip_longest(*rows[has_header:], fillvalue="")] or [[]]
    names = dict(enumerate(header[: len(columns)])) if has_header else {}
    numeric = [at for at, column in enumerate(columns) if all(map(is_integer, column))]

    candidates = [at for at in range(len(columns)) if at not in numeric] or numeric[-1:]
    if wanted is not None and not (candidates := [at for at, name in names.items() if name == wanted.lower()]):
        raise StoreError(f'{entry.label} has no column "{wanted}"', f"its columns are {quoted(header)}")
    # A column of classes repeats itself, and one of keys does not.
    key = max(candidates, key=lambda at: (names.get(at) in SURE_KEY_NAMES, len(set(columns[at]))))
    for at in numeric:
        places = [int(cell) for cell in columns[at] if len(cell) < 20]
        is_row_number = names.get(at, "id") in ("id", "index", "idx", "row") and at != key
        if is_row_number and places != sorted(places) == list(range(count)) == list(range(len(columns[key]))):
            entry.reading.remarks.add(f"ordered the words of {entry.path.name} by their row numbers")
            return [word for _, word in sorted(zip(places, columns[key]))]
    return columns[key]


def words_in_json(entry: Entry, data: Any) -> list[str]:
    """From a list of words, or a mapping of each word to its row."""
    if isinstance(data, list) and all(isinstance(word, str | int) for word in data):
        return [str(word) for word in data]
    if isinstance(data, dict) and all(type(row) is int for row in data.values()):
        if sorted(data.values()) == list(range(len(data))):
            return sorted(data, key=data.__getitem__)
        raise StoreError(f"{entry.label} does not number its words 0, 1, 2 and so on")
    raise StoreError(f"{entry.label} is neither a list of words nor a mapping of words to rows")
