"""Tables that are in columns already: Parquet, Arrow and Feather files, DataFrames and Arrow tables."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

import pyarrow as pa

from setlang.errors import SetlangError, quoted
from setlang.formats.entries import Entry
from setlang.formats.tables.kinds import ARROW_FILE, FEATHER_1, PARQUET
from setlang.formats.tables.streams import Origin, Part, TableStream
from setlang.formats.tables.values import array_of

_BATCH_ROWS = 2048


def read(entries: list[Entry]) -> TableStream:
    """The files of one table. Columns are matched by name to those of the first."""
    with _batches_of(entries[0]) as (names, _):
        pass

    def batches() -> Iterator[Any]:
        for entry in entries:
            with _batches_of(entry) as (own, found):
                if sorted(own) != sorted(names):
                    raise SetlangError(f"{entry.label} has the columns {quoted(own)}, unlike {entries[0].label}")
                for batch in found:
                    # Arrow trusts a file's offsets, and would read past its memory by a damaged one.
                    batch.validate(full=True)
                    yield batch if own == names else batch.select(names)

    return TableStream(entries[0].label, Origin.ARROW, names, _parts(batches()))


@contextmanager
def _batches_of(entry: Entry) -> Iterator[tuple[list[str], Iterable[Any]]]:
    with entry.open() as stream:
        try:
            yield _opened(stream, entry.head)
        except (pa.ArrowException, ValueError, OSError) as error:
            kind = "Parquet" if entry.head.startswith(PARQUET) else "Arrow"
            raise SetlangError(f"{entry.label} is a truncated or damaged {kind} file: {error}") from error


def _opened(stream: IO[bytes], head: bytes) -> tuple[list[str], Iterable[Any]]:
    if head.startswith(PARQUET):
        from pyarrow import parquet

        # Buffering reads a page at a time, however large the row groups are.
        file = parquet.ParquetFile(stream, buffer_size=1 << 16, pre_buffer=False)
        return file.schema_arrow.names, file.iter_batches(_BATCH_ROWS, use_threads=False)
    if head.startswith(FEATHER_1):
        from pyarrow import feather

        table = feather.read_table(stream)
        return table.schema.names, table.to_batches()
    if head.startswith(ARROW_FILE):
        file = pa.ipc.open_file(stream)
        return file.schema.names, map(file.get_batch, range(file.num_record_batches))
    # Hugging Face data sets are kept as Arrow streams.
    reader = pa.ipc.open_stream(stream)
    return reader.schema.names, reader


def _parts(batches: Iterable[Any]) -> Iterator[Part]:
    number = 1
    for batch in batches:
        for start in range(0, len(batch), _BATCH_ROWS):
            rows = batch.slice(start, _BATCH_ROWS)
            yield Part(list(map(_plain, rows.columns)), range(number, number + len(rows)))
            number += len(rows)


def _plain(array: Any) -> Any:
    if isinstance(array, pa.ExtensionArray):
        return _plain(array.storage)
    if isinstance(array, pa.DictionaryArray):
        return _plain(array.dictionary_decode())
    return array.cast(pa.large_string()) if pa.types.is_string_view(array.type) else array


def from_frame(frame: Any) -> TableStream:
    """From pandas, or anything that gives Arrow's stream of batches, as Arrow's own tables and Polars' do."""
    label = f"the {type(frame).__name__}"
    try:
        table = _from_pandas(frame) if hasattr(frame, "iloc") else pa.table(frame)
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise SetlangError(f"cannot read {label}: {error}") from error
    return TableStream(label, Origin.ARROW, table.schema.names, _parts(table.to_batches()))


def _from_pandas(frame: Any) -> Any:
    columns = [(str(name), frame.iloc[:, place]) for place, name in enumerate(frame.columns)]
    has_text = any(isinstance(cell, str) for _, values in columns for cell in values.dropna().iloc[:1])
    # An index of bare row numbers says nothing, unless there is nothing else to call the rows by.
    if frame.index.dtype.kind not in "iu" or frame.index.name or not has_text:
        columns.insert(0, (str(frame.index.name or "index"), frame.index))
    return pa.table([_from_series(values) for _, values in columns], [name for name, _ in columns])


def _from_series(values: Any) -> Any:
    kind = getattr(values.dtype, "categories", values).dtype
    # Arrow would keep periods and intervals as the numbers behind them.
    if str(kind).startswith(("period", "interval")):
        return array_of([None if is_gap else str(value) for value, is_gap in zip(values, values.isna())])
    return array_of(values.tolist()) if values.dtype == object else pa.array(values)
