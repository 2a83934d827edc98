"""Results to standard output; notes, warnings and errors to standard error."""

import os
import shutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from setlang import progress
from setlang.errors import SetlangWarning
from setlang.escaping import printable
from setlang.results import formats
from setlang.results.display import as_text
from setlang.results.layout import DIM, MOST_ROWS, RED, YELLOW, styled
from setlang.results.pictures.picture import Picture
from setlang.results.values import displayed, notes_of
from setlang.syntax import nodes

FORMATS = ("table", *formats.FORMATS)
_PAGED_ROWS = 1000
_STYLES = {"error": RED, "warning": YELLOW, "note": DIM}


def has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def tell(kind: str, message: object) -> None:
    text = printable(message) if isinstance(message, str) else message
    print(f"{styled(f'{kind}:', _STYLES[kind], has_colour(sys.stderr))} {text}", file=sys.stderr, flush=True)


@contextmanager
def reporting() -> Iterator[None]:
    """Show progress bars and warnings, as a person at a terminal wants them."""

    def show(message: Warning | str, *_: Any, **__: Any) -> None:
        tell("warning", message if isinstance(message, SetlangWarning) else str(message))

    previous = progress.visible.set(sys.stderr.isatty())
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        warnings.simplefilter("always", SetlangWarning)
        warnings.showwarning = show
        try:
            yield
        finally:
            progress.visible.reset(previous)


class Printer:
    def __init__(self, format: str = "table", *, paging: bool = False) -> None:
        self._format, self._paging = format, paging

    def __call__(self, statement: nodes.Statement, value: Any, folder: Path) -> None:
        """A listener for the interpreter."""
        if isinstance(statement, nodes.Show):
            self.show(value)

    def show(self, value: Any) -> None:
        if isinstance(value, Picture) and value.file is None:
            value.show()
        quiet = value is None or isinstance(value, Picture)
        value = displayed(value)
        if self._format == "json" or (self._format != "table" and not quiet):
            lines = formats.formatted(value, self._format).split("\n")
            print("\n".join(map(printable, lines) if sys.stdout.isatty() else lines), end="", flush=True)
        elif not quiet or (value is not None and value.data and sys.stdout.isatty()):
            self._show_text(value)
        for note in notes_of(value):
            tell("note", note)

    def _show_text(self, value: Any) -> None:
        columns, lines = shutil.get_terminal_size()
        # Bars and ellipses are for terminals that can draw them; a pipe gets every row.
        width = columns if sys.stdout.isatty() and sys.stdout.encoding.lower() == "utf-8" else None
        most_rows = (_PAGED_ROWS if self._paging else MOST_ROWS) if sys.stdout.isatty() else None
        text = as_text(value, width, has_colour(sys.stdout), most_rows)
        if self._paging and sys.stdout.isatty() and text.count("\n") >= lines - 2:
            import pydoc

            pydoc.pager(as_text(value, width, most_rows=most_rows) + "\n")
        else:
            print(text, flush=True)
