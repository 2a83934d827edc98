"""Opens a table in any format: to stream it, or to have all of it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from setlang.errors import SetlangError, quoted
from setlang.files.paths import explained
from setlang.formats.archives import in_archive, is_archive
from setlang.formats.decoding import open_as_text
from setlang.formats.entries import Context, Entry, on_disk
from setlang.formats.options import TABLE_OPTIONS, Options
from setlang.formats.signatures import refuse_foreign
from setlang.formats.tables import columnar, delimited, json_tables, workbooks
from setlang.formats.tables.columns import Columns
from setlang.formats.tables.kinds import is_columnar, is_json, is_workbook
from setlang.formats.tables.streams import TableStream


@contextmanager
def open_table(
    entry: Entry, wanted: Sequence[str | int] = (), *, needs_columns: bool = False, rows_at_once: int | None = None
) -> Iterator[TableStream]:
    """The `wanted` columns help to find the header. With `needs_columns`, text is never taken for plain lines."""
    options = entry.context.options
    if is_columnar(entry):
        options.refuse(f"{entry.label}, which has named columns and no text to cut", *TABLE_OPTIONS)
        yield columnar.read([entry])
    elif is_workbook(entry):
        options.refuse(f"the workbook {entry.label}", "delimiter", "encoding")
        yield workbooks.read(entry, wanted)
    elif is_json(entry):
        options.refuse(f"the JSON in {entry.label}", "header", "delimiter", "sheet")
        with open_as_text(entry) as stream:
            yield json_tables.read(entry, stream, rows_at_once)
    else:
        refuse_foreign(entry)
        options.refuse(f"{entry.label}, which is not a workbook", "sheet")
        with open_as_text(entry) as stream:
            yield delimited.read(entry, stream, wanted, needs_columns)


@contextmanager
def user_file(path: Path, options: Options) -> Iterator[Entry]:
    """A file, or the only one in an archive. What its reader assumes is warned of at the end."""
    context = Context(options)
    with explained("read", path):
        entry = on_disk(path, context)
        if path.is_dir():
            for inner in path.glob("_versions/*"):
                refuse_foreign(on_disk(inner, context))
        if is_archive(entry) and not is_workbook(entry):
            with in_archive(entry) as members:
                if len(members) != 1:
                    names = quoted([str(member.path) for member in members], most=5)
                    raise SetlangError(f"{path} is an archive of {names or 'nothing'}", "unpack the table first")
                yield members[0]
        else:
            yield entry
    context.remarks.warn(path)


def read_table(
    source: Any, wanted: Sequence[str | int] = (), options: Options | None = None, *, needs_columns: bool = False
) -> Columns:
    """From a path, a DataFrame or an Arrow table."""
    options = options or Options()
    if not isinstance(source, Path):
        options.allow(f"a {type(source).__name__}")
        return Columns(columnar.from_frame(source))
    with user_file(source, options) as entry, open_table(entry, wanted, needs_columns=needs_columns) as table:
        return Columns(table)
