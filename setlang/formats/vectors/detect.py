"""Chooses a reader by what a file holds, never by its name, and a file from a folder or an archive."""

import re
from collections.abc import Generator, Iterator
from dataclasses import replace
from pathlib import Path

from setlang.errors import LimitError, SetlangError, quoted
from setlang.files.paths import explained
from setlang.formats.archives import in_archive, is_archive
from setlang.formats.batch import Batch
from setlang.formats.entries import Context, Entry, in_folder, on_disk
from setlang.formats.options import TABLE_OPTIONS
from setlang.formats.signatures import pickle_error, refuse_foreign
from setlang.formats.tables.kinds import is_columnar, is_json, is_workbook
from setlang.formats.vectors import fasttext, npy, safetensors, word2vec_binary
from setlang.formats.vectors.spaced_layout import TextSample, trailing_numbers
from setlang.formats.vectors.word_lists import is_list_name, labelled

_DOCUMENT = re.compile(r"(readme|licen[cs]e|notice|copying|changelog)\b|.*\.(md|pdf|html?)$", re.IGNORECASE)
_JSON_VECTOR = re.compile(rb"\[\s*(-?\d[-+.\deE]*\s*,\s*){2}")
_MOST_NESTED_ARCHIVES = 3


def read_path(path: Path, context: Context) -> Generator[Batch, None, None]:
    with explained("read", path):
        if path.is_dir():
            yield from _read_bundle(str(path), in_folder(path, context), 0)
        elif path.is_file():
            yield from _read_entry(on_disk(path, context), 0)
        else:
            raise SetlangError(f"{path} is not a regular file", "save the vectors to a file first")


def _read_entry(entry: Entry, depth: int) -> Iterator[Batch]:
    context = entry.context
    if is_archive(entry) and not is_workbook(entry):
        if depth > _MOST_NESTED_ARCHIVES:
            raise LimitError(f"{entry.label}: archives nest deeper than the limit of {_MOST_NESTED_ARCHIVES}")
        with in_archive(entry) as members:
            yield from _read_bundle(entry.label, members, depth + 1)
        return
    context.options.refuse(f"{entry.label}, which is not an archive or a folder", "member")
    if entry.head.startswith(fasttext.MAGIC):
        yield from fasttext.read(entry)
        return
    refuse_foreign(entry)
    if npy.is_npy(entry):
        context.options.allow(f"the matrix {entry.label}", "words", "key_column", "encoding")
        array = npy.header(entry)
        if array.dtype.hasobject:
            raise pickle_error(entry)
        yield from labelled(entry, array.shape[0] if array.shape else 0, npy.blocks(entry))
    elif safetensors.is_safetensors(entry):
        yield from safetensors.read([entry])
    elif (header := word2vec_binary.HEADER.match(entry.head)) and _is_binary(entry, int(header[2])):
        yield from word2vec_binary.read(entry, header)
    else:
        yield from _read_rows(entry)


def _read_rows(entry: Entry) -> Iterator[Batch]:
    # Readers that need Arrow are imported late, to keep it out of the others' start-up.
    options = entry.context.options
    if not (is_columnar(entry) or is_workbook(entry) or is_json(entry) or options.delimiter):
        sample = TextSample(entry)
        if sample.is_spaced and options.encoding is None:
            from setlang.formats.vectors import spaced

            return spaced.read(entry, sample.layout())
        if sample.is_spaced or sample.is_spaced_table:
            entry.context.options = replace(options, delimiter=" ")
    from setlang.formats.vectors import table

    return table.read(entry)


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
    if is_json(entry):
        return bool(_JSON_VECTOR.search(entry.head))
    if is_columnar(entry) or word2vec_binary.HEADER.match(entry.head):
        return True
    return entry.suffix == ".xlsx" or TextSample(entry).has_vectors


def _read_bundle(label: str, entries: list[Entry], depth: int) -> Iterator[Batch]:
    if not entries:
        raise SetlangError(f"{label} is empty")
    context = entries[0].context
    options = context.options
    if options.member is not None:
        named = [entry for entry in entries if f"/{options.member.strip('/')}/" in f"/{entry.path}/"]
        if not named and not any(map(is_archive, entries)):
            raise SetlangError(
                f'{label} has no member "{options.member}"',
                f"it holds {_listing(entries)}",
                argument="member",
            )
        if named:
            entries, context.options = named, replace(options, member=None)
    if len(entries) == 1:
        return _read_entry(entries[0], depth)
    if len(vocabularies := [entry for entry in entries if entry.path.name == "key2row"]) == 1:
        from setlang.formats.vectors import spacy

        return spacy.read(vocabularies[0])
    if weights := [entry for entry in entries if entry.path.suffix == ".safetensors"]:
        return safetensors.read(weights)

    found = [entry for entry in entries if _holds_vectors(entry)]
    found = [entry for entry in found if not is_list_name(entry.path.name)] or found
    # A model's settings can have lists of numbers in them too.
    found = [entry for entry in found if not is_json(entry)] or found
    if arrays := [entry for entry in found if entry.path.stem == options.vector_column and npy.is_npy(entry)]:
        found, context.options = arrays, replace(context.options, vector_column=None)
    if found and all(map(is_columnar, found)):
        return _read_parts([entry for entry in entries if entry in found or entry.suffix == ".parquet"])
    if len(found) == 1:
        return _read_entry(found[0], depth)
    if found:
        raise SetlangError(
            f"{label} holds several sets of vectors: {_listing(found)}",
            f'choose one with member="{found[0].path.name}", or --member {found[0].path.name}',
        )
    for entry in entries:
        if not _DOCUMENT.match(entry.path.name):
            refuse_foreign(entry)
    raise SetlangError(f"found no vectors in {label}", f"it holds {_listing(entries)}")


def _read_parts(parts: list[Entry]) -> Iterator[Batch]:
    """The files of one table, in the order of the numbers in their names."""
    from setlang.formats.tables import columnar
    from setlang.formats.vectors import table

    context = parts[0].context
    context.options.refuse(f"the columns of {parts[0].label}", "member", *TABLE_OPTIONS)
    parts.sort(key=lambda part: re.sub(r"\d+", lambda number: number[0].zfill(20), str(part.path)))
    return table.batches(columnar.read(parts), context)


def _listing(entries: list[Entry]) -> str:
    return quoted([str(entry.path) if entry.packed else entry.path.name for entry in entries])
