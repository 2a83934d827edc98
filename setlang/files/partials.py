"""Hidden places for work that is not yet whole. The next write nearby clears those that a killed run left."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_is_partial = re.compile(r"\..+\.[0-9a-f]{12}\.part", re.DOTALL).fullmatch


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[bool]:
    """Hold a lock on a file or folder, which the system frees however the process ends. Gives whether it is held."""
    if sys.platform == "win32":
        # Windows will not delete a file that is open, which is protection enough.
        yield path.is_file()
        return
    import fcntl

    with ExitStack() as stack:
        try:
            descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_held = True
        except OSError:
            is_held = False
        yield is_held


@contextmanager
def partial_beside(target: Path, *, is_folder: bool = False) -> Iterator[Path]:
    """A new, empty file or folder, which is removed at the end unless it has been renamed."""
    _clear_abandoned(target.parent)
    while True:
        partial = target.with_name(f".{target.name[:50]}.{os.urandom(6).hex()}.part")
        try:
            (partial.mkdir if is_folder else partial.touch)(exist_ok=False)
            with locked(partial):
                # Until it was locked, another writer could take it for abandoned.
                if partial.exists():
                    yield partial
                    return
        finally:
            _remove(partial)


def _clear_abandoned(folder: Path) -> None:
    for partial in folder.glob(".*.part"):
        if _is_partial(partial.name):
            with locked(partial, wait=False) as is_abandoned:
                if is_abandoned:
                    _remove(partial)


def _remove(partial: Path) -> None:
    shutil.rmtree(partial, ignore_errors=True)
    with suppress(OSError):
        partial.unlink()
