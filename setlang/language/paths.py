"""Turns the strings that source text names files by into paths, if it may reach files at all."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from setlang.errors import SetlangError
from setlang.files.paths import user_path
from setlang.stores.opening import is_name


class StoreSource(NamedTuple):
    """As an annotation: a path, a URL or the name of published vectors."""

    location: Path | str


class Locator(NamedTuple):
    """Every path in source text comes through here. By default it is Python's, which may reach anything."""

    io: bool = True
    # The folder that a name starts from.
    folder_of: Callable[[str], Path] = lambda name: Path()

    def _need_io(self) -> None:
        if not self.io:
            raise SetlangError(
                "this evaluator does not let source text reach files", "the host can pass io=True to Evaluator"
            )

    def path(self, name: str) -> Path:
        self._need_io()
        path = user_path(name)
        return self.folder_of(name) / path

    def source(self, name: str) -> StoreSource:
        self._need_io()
        return StoreSource(name if is_name(name) else self.path(name))
