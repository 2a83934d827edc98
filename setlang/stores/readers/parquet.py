"""Parquet files, and the Arrow tables that DataFrames also become."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet, types

from setlang.errors import StoreError, quoted
from setlang.stores.feed import Batch, Remarks
from setlang.stores.options import Options
from setlang.stores.readers.columns import Header, Kind
from setlang.stores.readers.entries import DOWNLOAD_AGAIN, Entry

_BATCH_ROWS = 2048


def read(entries: list[Entry]) -> Iterator[Batch]:
    """The parts of one table. Columns are matched by name to those of the first."""
    names = None
    for entry in entries:
        with entry.open() as stream:
            try:
                # Buffering reads a page at a time, however large the row groups are.
                file = parquet.ParquetFile(stream, buffer_size=1 << 16, pre_buffer=False)
                own = file.schema_arrow.names
                if sorted(names := names or own) != sorted(own):
                    raise StoreError(f"{entry.label} has the columns {quoted(own)}, unlike {entries[0].label}")
                order = list(map(own.index, names))
                schema = pa.schema([file.schema_arrow[at] for at in order])
                parts = (part.select(order) for part in file.iter_batches(_BATCH_ROWS, use_threads=False))
                yield from batches(entry.label, schema, parts, entry.reading.options, entry.reading.remarks)
            except (pa.ArrowException, ValueError) as error:
                raise StoreError(
                    f"{entry.label} is a truncated or damaged Parquet file: {error}", DOWNLOAD_AGAIN
                ) from error


def _kind(type_: Any) -> Kind:
    if hasattr(type_, "storage_type"):
        return _kind(type_.storage_type)
    if types.is_dictionary(type_):
        return _kind(type_.value_type)
    if types.is_list(type_) or types.is_large_list(type_) or types.is_fixed_size_list(type_):
        return Kind.VECTOR if _kind(type_.value_type) in (Kind.DECIMAL, Kind.INTEGER) else Kind.OTHER
    if types.is_string(type_) or types.is_large_string(type_) or types.is_string_view(type_) or types.is_binary(type_):
        return Kind.TEXT
    return Kind.DECIMAL if types.is_floating(type_) else Kind.INTEGER if types.is_integer(type_) else Kind.OTHER


def batches(label: str, schema: Any, parts: Iterable[Any], options: Options, remarks: Remarks) -> Iterator[Batch]:
    kinds = [_kind(type_) for type_ in schema.types]
    key, values = Header(label, schema.names, kinds).choose(options, remarks)
    if key is None:
        raise StoreError(f"{label} has no column of keys", f"its columns are {quoted(schema.names)}")
    done = 0
    for part in parts:
        present = pc.is_valid(part[key])
        if kinds[values[0]] is Kind.VECTOR:
            present = pc.and_(present, pc.is_valid(part[values[0]]))
        for place in pc.indices_nonzero(pc.invert(present)).to_pylist():
            remarks.add("dropped rows with a null key or vector", f"row {done + place + 1}")
        done += len(part)
        if not len(part := part.filter(present)):
            continue
        keys = part[key].cast(pa.string()).to_pylist()
        if kinds[values[0]] is not Kind.VECTOR:
            yield Batch(keys, np.stack([part[at].to_numpy(zero_copy_only=False) for at in values], axis=1))
            continue
        lists = getattr(part[values[0]], "storage", part[values[0]])
        sizes = pc.list_value_length(lists).to_pylist()
        if len(set(sizes)) > 1:
            odd = next(place for place, size in enumerate(sizes) if size != sizes[0])
            raise StoreError(f'{label}: the vector of "{keys[odd][:60]}" has {sizes[odd]} values, not {sizes[0]}')
        # Unlike .values, flatten() respects a slice. The null rows that it would skip are gone by now.
        yield Batch(keys, lists.flatten().to_numpy(zero_copy_only=False).reshape(len(keys), sizes[0]))
