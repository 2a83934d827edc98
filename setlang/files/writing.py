"""Writes files that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from setlang.files.guard import Replace, already_exists, check_file, note_written
from setlang.files.partials import partial_beside
from setlang.files.paths import explained


@contextmanager
def atomic(path: Path, replace: Replace = Replace.OUTPUTS) -> Iterator[BinaryIO]:
    with explained("write", path):
        check_file(path, replace)
        target = path.resolve()
        with partial_beside(target) as partial:
            with partial.open("wb") as stream:
                if target.exists():
                    partial.chmod(target.stat().st_mode)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            # Sources are read as they are written out, so only now are they all known.
            check_file(path, replace)
            if replace is Replace.NOTHING:
                _claim(target)
            partial.replace(target)
        note_written(target)


def _claim(path: Path) -> None:
    # Of two writers that both found the name free, only one can create it.
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        raise already_exists(path) from None


def write_text(path: Path, text: str, replace: Replace = Replace.OUTPUTS) -> None:
    with atomic(path, replace) as stream:
        stream.write(text.encode(errors="backslashreplace"))
