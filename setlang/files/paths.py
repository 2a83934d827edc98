"""Paths as people give them, reading text, and where setlang keeps its own files."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from setlang.errors import SetlangError
from setlang.passwords import is_address


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("SETLANG_CACHE") or user_cache_path("setlang"))


def digest(identity: object) -> str:
    """A file name for what depends on the identity, which is made of strings, numbers and lists."""
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:32]


def stamp(path: Path) -> list[int]:
    """What differs once a file has changed."""
    # The change time catches an edit that keeps the size and restores the modification time.
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]


@contextmanager
def explained(action: str, path: object, kind: type[SetlangError] = SetlangError) -> Iterator[None]:
    """Turn the system's errors into ours."""
    try:
        yield
    except OSError as error:
        raise kind(f"cannot {action} {path}: {error.strerror or error}") from error
    except UnicodeDecodeError as error:
        raise kind(f"cannot {action} {path}: it is not UTF-8 text", "save it again as UTF-8") from error


def user_path(name: str | os.PathLike[str]) -> Path:
    """A path as a person gives it, with ~ for their home."""
    if not isinstance(name, str | os.PathLike):
        raise SetlangError(f"a path must be a string, not {name!r:.40}")
    if is_address(os.fspath(name)):
        # It is not quoted, since it may hold a password in any form.
        raise SetlangError(
            "this is a URL or a connection string, where a file is needed",
            "use, --vectors and import take a database as postgresql://USER@HOST/DATABASE?table=NAME",
        )
    if re.search("[\0\ud800-\udc7f\udd00-\udfff]", os.fspath(name)):
        raise SetlangError("this path has a character that no file name can")
    return Path(os.path.expanduser(name))  # noqa: PTH111 - Path.expanduser raises on "~nobody"


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    with explained("read", path), path.open(encoding="utf-8-sig") as stream:
        yield stream
