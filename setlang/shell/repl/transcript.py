"""Remembers the statements that ran, and writes them as a script that replays to the same results."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from setlang.files.paths import user_path
from setlang.language.session import Session
from setlang.passwords import without_passwords
from setlang.stores.opening import STARTER_NAME, is_name
from setlang.syntax import nodes
from setlang.syntax.parser import parse
from setlang.syntax.quoting import quote


def _literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return quote(value) if isinstance(value, str) else repr(value).lower()


class Transcript:
    def __init__(self, session: Session, parameters: Mapping[str, Any]) -> None:
        self._session, self._parameters = session, parameters
        self._comments: list[str] = []
        # Each statement's text, and the folder that its paths start from.
        self._statements: list[tuple[str, Path]] = []

    def start_from(self, vectors: str | None, options: Mapping[str, Any], encoder: str | None) -> None:
        """Begin with what the command line chose."""
        if encoder:
            self._comments.append(f"# Run this with --encoder {quote(encoder)}")
        if vectors is not None or options:
            self._session.paths.update(filter(None, [vectors, options.get("words")]))
            settings = "".join(f", {name}={_literal(value)}" for name, value in options.items())
            self._statements.append((f"use {quote(vectors or STARTER_NAME)}{settings}", Path.cwd()))

    def add(self, statement: nodes.Statement, folder: Path) -> None:
        """Parameters are written out, and so are the names in a `use`, which outlives them after a reset."""

        def written_out(node: nodes.Node) -> str | None:
            if isinstance(node, nodes.Name) and isinstance(statement, nodes.Use) and node.name in self._session.names:
                value = self._session.names[node.name]
                return _literal(value) if isinstance(value, str | int) else None
            if isinstance(node, nodes.WordList) and any(isinstance(one, nodes.Parameter) for one in node.members):
                values = [
                    self._parameters.get(one.name, []) if isinstance(one, nodes.Parameter) else one.value
                    for one in node.members
                ]
                words = [str(word) for value in values for word in (value if isinstance(value, list) else [value])]
                return f"span({_literal(words)})"
            if isinstance(node, nodes.Parameter) and node.name in self._parameters:
                return _literal(self._parameters[node.name])
            return None

        # An included script's statements are added one by one, so the saved script stands alone.
        if not isinstance(statement, nodes.Include):
            self._statements.append((_rewritten(statement, written_out), folder.absolute()))

    def keep_only_vectors(self) -> None:
        parsed = [parse(text)[0] for text, _ in self._statements]
        last = max((place for place, one in enumerate(parsed) if isinstance(one, nodes.Use)), default=-1)
        # A store that was computed needs the statements that led to it.
        stands_alone = last < 0 or isinstance(getattr(parsed[last], "source", None), nodes.Literal)
        self._statements = self._statements[max(last, 0) if stands_alone else 0 : last + 1]

    def script(self, destination: Path) -> str:
        """Strings that served as paths are rewritten to start from the script's own folder."""

        def moved(folder: Path, node: nodes.Node) -> str | None:
            path = node.value if isinstance(node, nodes.Literal) and node.place.text.startswith('"') else None
            if (
                not isinstance(path, str)
                or path not in self._session.paths
                or is_name(path)
                or user_path(path).is_absolute()
            ):
                return None
            return quote(os.path.relpath(folder / path, destination.absolute().parent))

        lines = [_rewritten(parse(text)[0], partial(moved, folder)) for text, folder in self._statements]
        return without_passwords("".join(f"{line}\n" for line in self._comments + lines))


def _rewritten(statement: nodes.Statement, replacement: Callable[[nodes.Node], str | None]) -> str:
    """The statement's text, with the outermost nodes that have a replacement replaced."""
    text, position, pieces = statement.place.source.text, statement.place.start, []
    for node in nodes.walk(statement):
        if node.place.start >= position and (new := replacement(node)) is not None:
            pieces += [text[position : node.place.start], new]
            position = node.place.end
    return "".join(pieces) + text[position : statement.place.end]
