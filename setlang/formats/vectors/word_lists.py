"""Finds and reads the list of words that goes with a bare matrix."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from setlang.algebra.arrays import Floats
from setlang.errors import SetlangError, counted, quoted
from setlang.files.paths import explained
from setlang.formats.batch import Batch
from setlang.formats.entries import Context, Entry, on_disk
from setlang.formats.options import Options
from setlang.formats.remarks import Remarks
from setlang.formats.vectors import npy

TOKENIZER = "tokenizer.json"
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
        return json.loads(entry.read())
    except (ValueError, RecursionError) as error:
        raise SetlangError(f"{entry.label} is not valid JSON: {error}") from None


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
        raise SetlangError(
            f"{source.label} has {counted(len(words), 'label')}, but {matrix.label} has {counted(count, 'vector')}",
            f"a one-column list has no header; if {quoted(words[:1])} is one, delete it"
            if len(words) == count + 1
            else "",
        )
    return with_words(words, blocks)


def lists_beside(matrix: Entry) -> list[Entry]:
    """The files beside a matrix that fit best as its word list."""
    found = _best_lists(matrix)
    if not matrix.packed:
        matrix.context.word_lists[str(Path(matrix.path).absolute())] = _names_of(found, matrix)
    return found


def names_of_lists(matrix: Path, options: Options) -> list[str]:
    """What a `Context` would note now of the files beside a matrix."""
    entry = on_disk(matrix, Context(options))
    return _names_of(_best_lists(entry), entry)


def _names_of(lists: list[Entry], matrix: Entry) -> list[str]:
    # A model's tokenizer is preferred to any list.
    return [entry.path.name for entry in (*lists, matrix.beside(TOKENIZER)) if entry]


def _best_lists(matrix: Entry) -> list[Entry]:
    others = [one for one in matrix.neighbours() if one.path.parent == matrix.path.parent and one.path != matrix.path]
    stem = re.escape(matrix.path.name.partition(".")[0])
    renamed = re.sub(_MATRIX_NAMES, _LIST_NAMES, stem, count=1, flags=re.IGNORECASE)

    def named(pattern: str) -> list[Entry]:
        return [entry for entry in others if re.fullmatch(pattern, entry.path.name, re.IGNORECASE)]

    strings = [one for one in named(r".*\.npy") if npy.is_npy(one) and npy.header(one).dtype.kind in "SUO"]
    return (
        named(rf"{re.escape(matrix.context.options.key_column or '/')}\.\w+")
        or (strings if len(strings) == 1 and (matrix.packed or named(r"ids\.npy")) else [])
        or named(rf"({renamed}|{stem}[._-]{_LIST_NAMES})\.(txt|tsv|csv|json|npy|vocab|words)(\.gz)?")
        or named(rf"{_LIST_NAMES}(\.\w+)*|{stem}\.(txt|tsv|csv|json|vocab|words)")
        or (strings if matrix.packed else [])
    )


def has_list(matrix: Entry, are_whole_numbers: bool) -> bool:
    """Whether the words are elsewhere. Whole numbers in front of decimals are keys, whatever lies beside the file."""
    return matrix.context.options.words is not None or (are_whole_numbers and bool(lists_beside(matrix)))


def _find_list(matrix: Entry) -> Entry:
    if (named := matrix.context.options.words) is not None:
        with explained("read", named):
            return on_disk(Path(named), matrix.context)
    if len(found := lists_beside(matrix)) == 1:
        return found[0]
    names = quoted([entry.path.name for entry in found])
    fault = f"several lists lie beside it: {names}" if found else "no metadata.tsv or words.txt lies beside it"
    raise SetlangError(
        f"{matrix.label} holds numbers but no words, and {fault}",
        'name the word list with words="PATH", or --words PATH',
    )


def _read_list(entry: Entry, count: int) -> list[str]:
    if npy.is_npy(entry):
        values = np.concatenate([np.empty(0, npy.header(entry).dtype), *npy.blocks(entry)]).ravel().tolist()
        return [decode_key(one, entry.context.remarks) if isinstance(one, bytes) else str(one) for one in values]
    if ".json" in entry.path.suffixes:
        return words_in_json(entry, parse_json(entry))

    from setlang.formats.vectors.labels import read_labels

    # The matrix's options say nothing of how its list is written.
    options = entry.context.options
    context = replace(entry.context, options=Options(key_column=options.key_column, encoding=options.encoding))
    return read_labels(replace(entry, context=context), count)


def words_in_json(entry: Entry, data: Any) -> list[str]:
    """From a list of words, or a mapping of each word to its row."""
    if isinstance(data, list) and all(isinstance(word, str | int) for word in data):
        return [str(word) for word in data]
    if isinstance(data, dict) and all(type(row) is int for row in data.values()):
        if sorted(data.values()) == list(range(len(data))):
            return sorted(data, key=data.__getitem__)
        raise SetlangError(f"{entry.label} does not number its words 0, 1, 2 and so on")
    raise SetlangError(f"{entry.label} is neither a list of words nor a mapping of words to rows")
