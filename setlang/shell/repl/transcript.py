"""Remembers the statements that ran, and writes them as a script that replays to the same results."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from setlang.escaping import without_passwords
from setlang.language.functions import alternatives
from setlang.language.session import Session
from setlang.stores.opening import is_name
from setlang.syntax import nodes
from setlang.syntax.parser import parse
from setlang.syntax.quoting import quote

# Source text, and paths that are written relative to wherever the script is saved.
Piece = str | Path


def _literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return quote(value) if isinstance(value, str) else repr(value).lower()


class Transcript:
    def __init__(self, session: Session, parameters: Mapping[str, Any]) -> None:
        self._session, self._parameters = session, parameters
        self._opening: list[list[Piece]] = []
        self._statements: list[tuple[nodes.Statement, list[Piece]]] = []

    def start_from(self, vectors: str | None, options: Mapping[str, Any], encoder: str | None) -> None:
        """Begin with what the command line chose."""
        if encoder:
            self._opening.append([f"# Run this with --encoder {quote(encoder)}"])
        if vectors is not None or options:
            settings = "".join(f", {name}={_literal(value)}" for name, value in options.items())
            self.add(parse(f"use {quote(vectors or 'starter')}{settings}")[0], Path())

    def add(self, statement: nodes.Statement, folder: Path) -> None:
        # An included script's statements are added one by one, so the saved script stands alone.
        if isinstance(statement, nodes.Include):
            return
        text, position = statement.span.source.text, statement.span.start
        pieces: list[Piece] = []
        for node, replacement in sorted(
            dict(self._replacements(statement, folder)).items(), key=lambda item: item[0].span.start
        ):
            if node.span.start >= position:
                pieces += [text[position : node.span.start], replacement]
                position = node.span.end
        self._statements.append((statement, [*pieces, text[position : statement.span.end]]))

    def keep_only_vectors(self) -> None:
        self._statements = [entry for entry in self._statements if isinstance(entry[0], nodes.Use)][-1:]

    def _replacements(self, statement: nodes.Statement, folder: Path) -> Iterator[tuple[nodes.Node, Piece]]:
        """Parameters become their values, and paths are pinned down. Later entries win."""
        every = list(nodes.walk(statement))
        for node in every:
            if isinstance(node, nodes.Parameter) and node.name in self._parameters:
                yield node, _literal(self._parameters[node.name])
        for node in every:
            if isinstance(node, nodes.WordList) and any(isinstance(member, nodes.Parameter) for member in node.members):
                values = [self._value(member) for member in node.members]
                words = [str(word) for value in values for word in (value if isinstance(value, list) else [value])]
                yield node, f"span({_literal(words)})"
            for place in self._paths_in(node):
                path = (
                    self._value(place)
                    if not isinstance(statement, nodes.Definition) or isinstance(place, nodes.Literal)
                    else None
                )
                if (
                    isinstance(path, str)
                    and not (isinstance(node, nodes.Use) and is_name(path))
                    and not path.startswith("~")
                ):
                    yield place, quote(path) if Path(path).is_absolute() else (folder / path).absolute()

    def _value(self, node: nodes.Node | None) -> Any:
        if isinstance(node, nodes.Name | nodes.Parameter):
            return (self._session.names if isinstance(node, nodes.Name) else self._parameters).get(node.name)
        return node.value if isinstance(node, nodes.Literal) else None

    def _paths_in(self, node: nodes.Node) -> list[nodes.Node]:
        if isinstance(node, nodes.Use):
            return [
                node.source,
                *(option.value for option in node.options if option.name == "words" and option.value),
            ]
        if not isinstance(node, nodes.Call) or node.function.name in self._session.functions:
            return []
        function: Any = self._session.builtins.get(node.function.name)
        given = {keyword.name: keyword.value for keyword in node.keywords}
        given.update(zip((formal.name for formal in function.formals), node.arguments))
        return [
            place
            for formal in function.formals
            if Path in alternatives(formal.annotation) and (place := given.get(formal.name))
        ]

    def script(self, destination: Path) -> str:
        home = destination.absolute().parent
        lines = [
            "".join(quote(os.path.relpath(piece, home)) if isinstance(piece, Path) else piece for piece in pieces)
            for pieces in [*self._opening, *(pieces for _, pieces in self._statements)]
        ]
        return without_passwords("".join(f"{line}\n" for line in lines))
