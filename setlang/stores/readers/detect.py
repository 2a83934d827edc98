"""Chooses a reader by what a file holds, never by its name, and a file from a folder or an archive."""

import re
from collections.abc import Generator, Iterator
from pathlib import Path

from setlang.errors import LimitError, StoreError, quoted
from setlang.files import explained
from setlang.stores.feed import Batch, Remarks
from setlang.stores.readers import npy, safetensors, word2vec_binary
from setlang.stores.readers.entries import (
    Entry,
    Reading,
    in_archive,
    in_folder,
    is_archive,
    on_disk,
    refuse_pickle,
    unreadable,
)
from setlang.stores.readers.fields import trailing_numbers
from setlang.stores.readers.layout import layout_of
from setlang.stores.readers.word_lists import is_list_name, labelled

_FASTTEXT_MAGIC = b"\xba\x16\x4f\x2f"
_PICKLE = re.compile(rb"\x80[\x02-\x05]")
_PARQUET_MAGIC = b"PAR1\x15"
_DOCUMENT = re.compile(r"(readme|licen[cs]e|notice|copying|changelog)\b|.*\.(md|pdf|html?)$", re.IGNORECASE)
_MOST_NESTED_ARCHIVES = 3


def read_path(path: Path, reading: Reading) -> Generator[Batch, None, None]:
    with explained("read", path, StoreError):
        if path.is_dir():
            yield from _read_bundle(str(path), in_folder(path, reading), 0)
        elif path.is_file():
            yield from _read_entry(on_disk(path, reading), 0)
        else:
            raise StoreError(f"{path} is not a regular file", "save the vectors to a file first")


def _read_entry(entry: Entry, depth: int) -> Iterator[Batch]:
    # Readers that need Arrow are imported late, to keep it out of the other readers' start-up.
    if is_archive(entry):
        if depth > _MOST_NESTED_ARCHIVES:
            raise LimitError(f"{entry.label}: archives nest deeper than the limit of {_MOST_NESTED_ARCHIVES}")
        with in_archive(entry) as members:
            yield from _read_bundle(entry.label, members, depth + 1)
    elif npy.is_npy(entry):
        if npy.header(entry).dtype.hasobject:
            raise refuse_pickle(entry)
        yield from labelled(entry, (*npy.header(entry).shape, 0)[0], npy.blocks(entry))
    elif entry.head.startswith(_PARQUET_MAGIC):
        from setlang.stores.readers import parquet

        yield from parquet.read([entry])
    elif safetensors.is_safetensors(entry):
        yield from safetensors.read([entry])
    elif _PICKLE.match(entry.head):
        raise refuse_pickle(entry)
    elif entry.head.startswith(_FASTTEXT_MAGIC):
        raise StoreError(f"{entry.label} is a fastText model, not a table of vectors", "use its .vec file")
    elif (header := word2vec_binary.HEADER.match(entry.head)) and _is_binary(entry, int(header[2])):
        yield from word2vec_binary.read(entry, header)
    elif layout := layout_of(entry, entry.reading.remarks):
        from setlang.stores.readers import text

        yield from text.read(entry, layout)
    else:
        raise unreadable(entry)


def _is_binary(entry: Entry, dim: int) -> bool:
    """After word2vec's header, text has lines that end in numbers. Floats can imitate a few, but not most."""
    lines = [
        re.split(r"[ \t]+", line[-80:].decode("latin-1").strip()) for line in entry.head.splitlines()[1:50] if line
    ]
    return 2 * sum(trailing_numbers(fields) >= min(dim, 2) for fields in lines) < len(lines)


def _holds_vectors(entry: Entry) -> bool:
    if npy.is_npy(entry):
        return len(npy.header(entry).shape) == 2
    if _DOCUMENT.match(entry.path.name):
        return False
    try:
        return bool(
            entry.head.startswith(_PARQUET_MAGIC)
            or word2vec_binary.HEADER.match(entry.head)
            or (entry.path.suffix != ".json" and layout_of(entry, Remarks()))
        )
    except StoreError:
        return True


def _read_bundle(label: str, entries: list[Entry], depth: int) -> Iterator[Batch]:
    if not entries:
        raise StoreError(f"{label} is empty")
    options = entries[0].reading.options
    if options.member is not None:
        named = [entry for entry in entries if f"/{options.member.strip('/')}/" in f"/{entry.path}/"]
        if not named and not any(map(is_archive, entries)):
            raise StoreError(
                f'{label} has no member "{options.member}"',
                f"it holds {_listing(entries)}",
                argument="member",
            )
        entries = named or entries
    if len(entries) == 1:
        return _read_entry(entries[0], depth)
    if len(vocabularies := [entry for entry in entries if entry.path.name == "key2row"]) == 1:
        from setlang.stores.readers import spacy

        return spacy.read(vocabularies[0])
    if weights := [entry for entry in entries if entry.path.suffix == ".safetensors"]:
        return safetensors.read(weights)

    found = [entry for entry in entries if _holds_vectors(entry)]
    found = [entry for entry in found if not is_list_name(entry.path.name)] or found
    found = [entry for entry in found if entry.path.stem == options.vector_column] or found
    if found and all(entry.head.startswith(_PARQUET_MAGIC) for entry in found):
        from setlang.stores.readers import parquet

        parts = [entry for entry in entries if entry in found or entry.path.suffix == ".parquet"]
        return parquet.read(sorted(parts, key=lambda part: re.sub(r"\d+", lambda n: n[0].zfill(20), str(part.path))))
    if len(found) == 1:
        return _read_entry(found[0], depth)
    if found:
        raise StoreError(
            f"{label} holds several sets of vectors: {_listing(found)}",
            f'choose one with member="{found[0].path.name}", or --member {found[0].path.name}',
        )
    if pickles := [entry for entry in entries if _PICKLE.match(entry.head)]:
        raise refuse_pickle(pickles[0])
    if any(entry.path.name == "workbook.xml" for entry in entries):
        raise StoreError(f"{label} is a spreadsheet", "save it as CSV UTF-8")
    raise StoreError(f"found no vectors in {label}", f"it holds {_listing(entries)}")


def _listing(entries: list[Entry]) -> str:
    return quoted([str(entry.path) if entry.packed else entry.path.name for entry in entries])
