"""Runs the file readers, with progress."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from setlang import progress
from setlang.stores.cache import Stamps
from setlang.stores.feed import Feed
from setlang.stores.options import Options
from setlang.stores.readers.detect import read_path
from setlang.stores.readers.entries import Reading


@contextmanager
def file_feed(path: Path, options: Options) -> Iterator[tuple[Feed, Stamps]]:
    """The rows of a file or folder, and the stamps of the files read for them."""
    with progress.task(f"reading {path.name}", path.stat().st_size if path.is_file() else None, "B") as advance:
        reading = Reading(options, advance)
        with closing(read_path(path, reading)) as batches:
            yield Feed(str(path), batches, remarks=reading.remarks, limit=options.limit), reading.stamps
