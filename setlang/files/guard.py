"""Decides what a write may replace. Every file, folder of shards and database table asks here first."""

import os
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from enum import Enum, auto
from pathlib import Path

from setlang.errors import SetlangError
from setlang.files.paths import stamp


class Replace(Enum):
    NOTHING = auto()
    # Whatever the run has not read, or has written itself.
    OUTPUTS = auto()
    # What the run has read too, though never the vectors in use.
    INPUTS = auto()


class Inputs:
    """What one evaluator, or one command, has read and must not lose."""

    def __init__(self, hint: str) -> None:
        self.hint = hint
        # Paths, and the identities of database tables.
        self.read: set[Hashable] = set()
        self.vectors: list[Path] = []
        self.written: dict[Path, list[int]] = {}

    @contextmanager
    def guarded(self) -> Iterator[None]:
        previous = _inputs.set(self)
        try:
            yield
        finally:
            _inputs.reset(previous)


_inputs: ContextVar[Inputs | None] = ContextVar("inputs", default=None)


def note_read(source: Hashable) -> None:
    if inputs := _inputs.get():
        inputs.read.add(source.absolute() if isinstance(source, Path) else source)


def note_written(path: Path) -> None:
    if inputs := _inputs.get():
        inputs.written[path.resolve()] = stamp(path)


def check_table(identity: Hashable, label: str, replace: Replace) -> None:
    """Fail unless a database table, which exists, may be replaced."""
    if replace is Replace.NOTHING:
        raise already_exists(label)
    if (inputs := _inputs.get()) and identity in inputs.read and replace is Replace.OUTPUTS:
        raise _is_input(label, inputs)


def check_file(path: Path, replace: Replace) -> None:
    """Fail unless the name is free, or its file may be replaced."""
    if not path.exists():
        return
    if replace is Replace.NOTHING:
        raise already_exists(path)
    inputs = _inputs.get() or Inputs("")
    if _is_among(path, inputs.vectors):
        raise SetlangError(f"{path} holds the vectors in use, so it is not replaced", argument="file")
    is_own = inputs.written.get(path.resolve()) == stamp(path)
    if replace is Replace.OUTPUTS and not is_own and _is_among(path, inputs.read):
        raise _is_input(path, inputs)
    if not path.is_file():
        raise SetlangError(f"cannot write {path}: it is not a regular file", argument="file")
    # A rename would succeed regardless. The mode is read too, because root may write anything.
    may_write = os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)
    if not may_write or not path.stat().st_mode & 0o222:
        raise SetlangError(f"{path} is read-only, so it is not replaced", "choose another name", argument="file")


def already_exists(label: object) -> SetlangError:
    return SetlangError(f"{label} already exists", "choose another name, or pass --force to replace it")


def _is_input(label: object, inputs: Inputs) -> SetlangError:
    return SetlangError(f"{label} was read as a source, so it is not replaced", inputs.hint, argument="file")


def _is_among(path: Path, sources: Iterable[Hashable]) -> bool:
    """By the file itself, since links and letter case give one file many names."""
    for source in list(sources):
        with suppress(OSError):
            if isinstance(source, Path) and path.samefile(source):
                return True
    return False
