"""Writes vectors for other tools: as Parquet or Arrow, with their columns, or as word2vec text."""

import json
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from shutil import copyfileobj
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from setlang.errors import SetlangError
from setlang.files.guard import Replace
from setlang.files.writing import atomic
from setlang.formats.batch import Batch
from setlang.formats.remarks import Remarks
from setlang.formats.tables.values import array_of, inferred
from setlang.formats.vectors.exported import COLUMNAR, METADATA_KEY, PARQUET

_BLANKS = re.compile(r"[ \t\r\n\v\f]")
# Text under one of these names would mislead whoever opens it.
_OTHER_FORMATS = re.compile(
    r"\.(csv|tsv|jsonl?|ndjson|xlsx?|np[yz]|bin|h5|hdf5|safetensors|setv|gz|bz2|xz|zip|pkl|pt|kv)"
)


def export(batches: Iterable[Batch], path: Path, replace: Replace, traits: Callable[[], Mapping[str, object]]) -> None:
    """The file's name chooses the format. Parquet and Feather keep the `traits`, which are asked for at the end."""
    suffix = path.suffix.lower()
    if _OTHER_FORMATS.fullmatch(suffix):
        raise SetlangError(
            f"cannot export to a {suffix} file",
            "end the name in .parquet or .feather, or in .txt or .vec for word2vec text",
            "setlang import, and save, write .setv files",
        )
    remarks = Remarks()
    # Both kinds of file begin with what is known only at the end: the count of rows, or the columns' types.
    with atomic(path, replace) as stream, tempfile.TemporaryFile(dir=path.parent) as spool:
        rows = map(_with_aliases_as_rows, batches)
        if suffix in COLUMNAR:
            _write_columnar(rows, stream, spool, traits, as_parquet=suffix in PARQUET)
        else:
            _write_word2vec(rows, stream, spool, remarks)
    remarks.warn(path)


def _with_aliases_as_rows(batch: Batch) -> Batch:
    if not batch.aliases:
        return batch
    groups = [[key, *aliases] for key, aliases in zip(batch.keys, batch.aliases)]
    repeated = batch.select([place for place, group in enumerate(groups) for _ in group])
    return repeated._replace(keys=[key for group in groups for key in group], aliases=None)


def _write_word2vec(batches: Iterator[Batch], stream: IO[bytes], spool: IO[bytes], remarks: Remarks) -> None:
    count = dim = 0
    seen: set[str] = set()
    for batch in batches:
        if batch.columns:
            remarks.add("left out the other columns, which the format cannot hold; a .parquet file keeps them")
        count, dim = count + len(batch.keys), batch.vectors.shape[1]
        # Arrow prints the shortest digits that read back as the same value.
        values = batch.vectors.astype(f"f{max(4, batch.vectors.itemsize)}").ravel()
        lists = pa.ListArray.from_arrays(range(0, len(values) + 1, dim), pa.array(values).cast(pa.string()))
        for key, numbers in zip(batch.keys, pc.binary_join(lists, " ").to_pylist()):
            written = _BLANKS.sub("_", key) or "_"
            if written != key:
                remarks.add("wrote _ for the blanks in keys, which the format cannot hold", key)
            if written in seen:
                remarks.add("wrote keys more than once; other tools keep only the first", written)
            seen.add(written)
            spool.write(f"{written} {numbers}\n".encode(errors="replace"))
    stream.write(f"{count} {dim}\n".encode())
    spool.seek(0)
    copyfileobj(spool, stream)


def _write_columnar(
    batches: Iterator[Batch],
    stream: IO[bytes],
    spool: IO[bytes],
    traits: Callable[[], Mapping[str, object]],
    as_parquet: bool,
) -> None:
    from pyarrow import parquet

    keys: list[str] = []
    cells: list[list[str]] = []
    sizes = []
    for batch in batches:
        keys += batch.keys
        cells += batch.cells or ()
        sizes.append(len(batch.keys))
        np.save(spool, batch.vectors)
    columns = {name: array_of(inferred(list(column))) for name, column in zip(batch.columns, zip(*cells))}
    key_name, vector_name = (_free_name(name, columns) for name in ("word", "embedding"))
    facts = pa.table({key_name: array_of(keys), **columns})

    vector_type = pa.list_(pa.from_numpy_dtype(batch.vectors.dtype), batch.vectors.shape[1])
    schema = facts.schema.append(pa.field(vector_name, vector_type))
    schema = schema.with_metadata({METADATA_KEY: json.dumps(traits())})
    spool.seek(0)
    open_writer: Any = parquet.ParquetWriter if as_parquet else pa.ipc.new_file
    with open_writer(stream, schema) as writer:
        for end, size in zip(np.cumsum(sizes).tolist(), sizes):
            vectors = pa.FixedSizeListArray.from_arrays(pa.array(np.load(spool).ravel()), type=vector_type)
            writer.write_table(facts.slice(end - size, size).append_column(vector_name, vectors))


def _free_name(name: str, taken: Iterable[str]) -> str:
    return _free_name(f"{name}_", taken) if name in taken else name
