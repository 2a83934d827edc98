"""A corpus on disk: a column of a table, or a folder of text and Markdown files."""

from collections.abc import Iterator
from pathlib import Path

from setlang.errors import SetlangError, warn
from setlang.files.paths import explained
from setlang.formats.decoding import open_as_text
from setlang.formats.entries import is_clutter
from setlang.formats.options import Options
from setlang.formats.remarks import Remarks
from setlang.formats.tables.columns import Columns
from setlang.formats.tables.reading import open_table, user_file

_MARKUP_SUFFIXES = (".md", ".markdown", ".mdx", ".rst")
_TEXT_SUFFIXES = (".txt", ".text", *_MARKUP_SUFFIXES)
# Other people's packages, whose manuals would drown a project's own.
_INSTALLED = frozenset(["node_modules", "site-packages"])
_ROWS_AT_ONCE = 2000


def is_markup(path: Path) -> bool:
    return path.suffix.lower() in _MARKUP_SUFFIXES


def documents_in(source: Path, options: Options) -> Iterator[tuple[str, str]]:
    """The name and text of a file, or of each text file within a folder. One that cannot be read stops no other."""
    options.allow(f"the text files of {source}", "encoding")
    remarks, failures = Remarks(), []
    folder, names = (source, _text_files(source, remarks)) if source.is_dir() else (source.parent, [Path(source.name)])
    remarks.warn(source)
    for name in names:
        try:
            with user_file(folder / name, options) as entry, open_as_text(entry) as stream:
                text = stream.read()
        except SetlangError as error:
            failures.append(error)
        else:
            yield name.as_posix(), text.replace("\r\n", "\n")
    if len(failures) == len(names):
        raise failures[0]
    for failure in failures:
        warn(f"left out a file, since {failure.message}")


def _text_files(folder: Path, remarks: Remarks) -> list[Path]:
    with explained("read", folder):
        paths = [path for path in sorted(folder.rglob("*")) if not is_clutter(path.relative_to(folder).parts)]
    texts = []
    for path in paths:
        name = path.relative_to(folder)
        if not _INSTALLED.isdisjoint(name.parent.parts):
            continue
        if name.name in _INSTALLED or (path.is_symlink() and path.is_dir()):
            remarks.add("left out installed packages and links to folders", str(name))
        elif path.is_file() and name.suffix.lower() in _TEXT_SUFFIXES:
            texts.append(name)
        elif path.is_file():
            remarks.add("left out files that are not text or Markdown", str(name))
    if not texts:
        raise SetlangError(f"{folder} has no .txt or .md files", "for a table, name the file itself")
    return texts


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
