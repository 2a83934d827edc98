"""Reading text, writing atomically, and where setlang keeps its own files."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from setlang.errors import SetlangError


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
    if re.search("[\0\ud800-\udc7f\udd00-\udfff]", os.fspath(name)):
        raise SetlangError("this path has a character that no file name can")
    return Path(os.path.expanduser(name))  # noqa: PTH111 - Path.expanduser raises on "~nobody"


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    with explained("read", path), path.open(encoding="utf-8-sig") as stream:
        yield stream


def partial_name(path: Path) -> Path:
    """A fresh hidden name beside the path, for work that is not yet whole."""
    return path.with_name(f".{path.name[:100]}.{os.urandom(6).hex()}.part")


def already_exists(path: object) -> SetlangError:
    return SetlangError(f"{path} already exists", "choose another name, or pass --force to replace it")


@contextmanager
def atomic(path: Path, *, overwrite: bool = True) -> Iterator[BinaryIO]:
    """Write a file that appears whole or not at all."""
    if not overwrite and path.exists():
        raise already_exists(path)
    with explained("write", path):
        target = path.resolve()
        if target.exists() and not target.is_file():
            raise SetlangError(f"cannot write {path}: it is not a regular file")
        partial = partial_name(target)
        try:
            with partial.open("xb") as stream:
                if target.exists():
                    partial.chmod(target.stat().st_mode)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if not overwrite:
                _claim(target)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def _claim(path: Path) -> None:
    # Of two writers that both found the name free, only one can create it.
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        raise already_exists(path) from None


def write_text(path: Path, text: str, *, overwrite: bool = True) -> None:
    with atomic(path, overwrite=overwrite) as stream:
        stream.write(text.encode(errors="backslashreplace"))
