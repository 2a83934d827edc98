"""A corpus on disk: a column of a table, or a folder of text and Markdown files."""

from collections.abc import Iterator
from pathlib import Path

from setlang.errors import SetlangError
from setlang.files.paths import explained
from setlang.formats.decoding import open_as_text
from setlang.formats.entries import is_clutter
from setlang.formats.options import Options
from setlang.formats.remarks import Remarks
from setlang.formats.tables.columns import Columns
from setlang.formats.tables.reading import open_table, user_file

_TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown", ".mdx", ".rst")
_ROWS_AT_ONCE = 2000


def documents_in(folder: Path, options: Options) -> Iterator[tuple[str, str]]:
    """Each text file's path within the folder, and its text."""
    options.allow(f"the folder {folder}", "encoding")
    with explained("read", folder):
        names = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
    names = [name for name in names if not is_clutter(name.parts)]
    texts = [name for name in names if name.suffix.lower() in _TEXT_SUFFIXES]
    if not texts:
        raise SetlangError(f"{folder} has no .txt or .md files", "for a table, name the file itself")
    remarks = Remarks()
    if others := sorted(set(names).difference(texts)):
        remarks.add("left out files that are not text or Markdown", *map(str, others))
    remarks.warn(folder)
    for name in texts:
        with user_file(folder / name, options) as entry, open_as_text(entry) as stream:
            text = stream.read()
        yield name.as_posix(), text.replace("\r\n", "\n")


def texts_in(source: Path, column: str | int | None, options: Options) -> Iterator[str]:
    """One at a time, so that the corpus need not fit in memory."""
    if source.is_dir():
        if column is not None:
            raise SetlangError(f"{source} is a folder, so it has no columns", "leave out --column")
        yield from (text for _, text in documents_in(source, options))
        return
    wanted = [] if column is None else [column]
    with user_file(source, options) as entry, open_table(entry, wanted, rows_at_once=_ROWS_AT_ONCE) as table:
        for part in table.parts:
            columns = Columns(table._replace(parts=iter([part])))
            # The first part settles which column is meant.
            column = columns.named(column)
            yield from columns.texts(column)
