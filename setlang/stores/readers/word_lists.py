"""Finds and reads the list of words that goes with a bare matrix."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from setlang.algebra.arrays import Floats
from setlang.errors import StoreError, counted, quoted
from setlang.files import explained
from setlang.stores.feed import Batch, Remarks
from setlang.stores.readers import npy
from setlang.stores.readers.columns import KEY_NAMES
from setlang.stores.readers.entries import Entry, on_disk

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


def _find_list(matrix: Entry) -> Entry:
    options = matrix.reading.options
    if options.words is not None:
        with explained("read", options.words, StoreError):
            return on_disk(Path(options.words), matrix.reading)
    others = [
        entry for entry in matrix.neighbours() if entry.path.parent == matrix.path.parent and entry.path != matrix.path
    ]
    stem = matrix.path.name.partition(".")[0]
    renamed = re.sub(_MATRIX_NAMES, _LIST_NAMES, re.escape(stem), count=1, flags=re.IGNORECASE)
    patterns = [
        rf"{re.escape(options.key_column or '/')}\.\w+",
        rf"({renamed}|{re.escape(stem)}[._-]{_LIST_NAMES})\.(txt|tsv|csv|json|npy|vocab|words)(\.gz)?",
        rf"{_LIST_NAMES}(\.\w+)*|{re.escape(stem)}\.(txt|tsv|csv|json|vocab|words)",
    ]
    tiers = [
        [entry for entry in others if re.fullmatch(pattern, entry.path.name, re.IGNORECASE)] for pattern in patterns
    ]
    if matrix.packed and npy.is_npy(matrix):
        tiers.append([entry for entry in others if npy.is_npy(entry) and len(npy.header(entry).shape) == 1])
    found = next(filter(None, tiers), [])
    if len(found) == 1:
        return found[0]
    raise StoreError(
        f"{matrix.label} holds numbers but no words, and "
        + (
            f"several lists lie beside it: {quoted([entry.path.name for entry in found])}"
            if found
            else "no metadata.tsv or words.txt lies beside it"
        ),
        'name the word list with words="PATH", or --words PATH',
    )


def _read_list(entry: Entry, count: int) -> list[str]:
    if npy.is_npy(entry):
        values = np.concatenate([np.empty(0, npy.header(entry).dtype), *npy.blocks(entry)]).ravel().tolist()
        return [
            decode_key(value, entry.reading.remarks) if isinstance(value, bytes) else str(value) for value in values
        ]
    if ".json" in entry.path.suffixes:
        return words_in_json(entry, parse_json(entry))

    lines = re.split(r"\r?\n", entry.text()) if b"\n" in entry.head else entry.text().split("\r")
    filled = [line for line in lines if line]
    if ".csv" in entry.path.suffixes or (filled and all("\t" in line for line in filled)):
        return _key_column(entry, filled, count)
    # A blank line can be a key, if the count says so.
    words = lines[:count] if len(filled) != count and not any(lines[count:]) and len(lines) > count else filled
    if len(words) > 1 and all(re.fullmatch(r"\S+ \d+", word) for word in words):
        entry.reading.remarks.add(f"took the number after each word in {entry.path.name} for its count")
        return [word.partition(" ")[0] for word in words]
    return words


def _key_column(entry: Entry, lines: list[str], count: int) -> list[str]:
    try:
        rows = (
            list(csv.reader(io.StringIO("\n".join(lines))))
            if ".csv" in entry.path.suffixes
            else [line.split("\t") for line in lines]
        )
    except csv.Error as error:
        raise StoreError(f"{entry.label} is not valid CSV: {error}") from None
    header = [name.strip().lower() for name in rows[0]] if rows else []
    wanted = entry.reading.options.key_column
    named = [header.index(name) for name in ([wanted.lower()] if wanted else KEY_NAMES) if name in header]
    if wanted and not named:
        raise StoreError(f'{entry.label} has no column "{wanted}"', f"its columns are {quoted(header)}")
    counts = all(row[-1].isdigit() for row in rows)
    has_header = (
        (len(header) > 1 or ".csv" in entry.path.suffixes) and not counts and (bool(named) or len(rows) == count + 1)
    )
    column = named[0] if named and has_header else 0
    return [row[column] if column < len(row) else "" for row in rows[has_header:]]


def words_in_json(entry: Entry, data: Any) -> list[str]:
    """From a list of words, or a mapping of each word to its row."""
    if isinstance(data, list) and all(isinstance(word, str | int) for word in data):
        return [str(word) for word in data]
    if isinstance(data, dict) and all(type(row) is int for row in data.values()):
        if sorted(data.values()) == list(range(len(data))):
            return sorted(data, key=data.__getitem__)
        raise StoreError(f"{entry.label} does not number its words 0, 1, 2 and so on")
    raise StoreError(f"{entry.label} is neither a list of words nor a mapping of words to rows")
