"""Lists what could go at the cursor."""

import typing
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from setlang.formats.options import HELP
from setlang.language.functions import Function, alternatives, describe
from setlang.language.session import Session
from setlang.language.values import kind_of
from setlang.shell.repl.commands import COMMANDS, help_topics
from setlang.shell.repl.position import OpenCall, Position, position_after
from setlang.shell.repl.prefixes import Prefixes
from setlang.stores.catalogue import CATALOGUE
from setlang.stores.opening import STARTER_NAME
from setlang.syntax.quoting import as_member, quote

_STATEMENT_WORDS = ("assert", "def", "include", "use")


def _matching(prefix: str, choices: Mapping[str, str] | Iterable[str], suffix: str = "") -> Iterator[Completion]:
    for choice in choices:
        if choice.casefold().startswith(prefix.casefold()):
            yield Completion(
                choice + suffix,
                -len(prefix),
                display_meta=choices[choice] if isinstance(choices, Mapping) else "",
            )


def _paths(prefix: str) -> Iterable[Completion]:
    return PathCompleter(expanduser=True).get_completions(Document(prefix), CompleteEvent())


class SetlangCompleter(Completer):
    def __init__(self, session: Session, parameters: Mapping[str, Any]) -> None:
        self._session, self._parameters = session, parameters
        self.prefixes = Prefixes(session.store)

    def follow_store(self) -> None:
        if self.prefixes.store is not self._session.store:
            self.prefixes = Prefixes(self._session.store)

    def function_of(self, call: OpenCall | None) -> Function | None:
        function = call and self._session.callables.get(call.function)
        return function if isinstance(function, Function) else None

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        text = document.text_before_cursor
        if text.startswith(":"):
            name, space, text = text[1:].partition(" ")
            takes = COMMANDS[name].takes if name in COMMANDS else ""
            if not space:
                return _matching(name, {name: command.description for name, command in COMMANDS.items()})
            if takes == "[TOPIC]":
                return _matching(text, help_topics(self._session))
            if takes in ("", "FILE"):
                return _paths(text) if takes else ()
        position = position_after(text)
        if not position.prefix and not complete_event.completion_requested:
            return ()
        return self._at(position)

    def _at(self, position: Position) -> Iterator[Completion]:
        kind, prefix, call, _ = position
        if kind == "word":
            yield from (Completion(as_member(word), -len(prefix)) for word in self.prefixes.words(prefix))
        elif kind == "string":
            yield from self._in_string(position)
        elif kind == "parameter":
            yield from _matching(prefix, list(self._parameters))
        elif kind == "name":
            yield from _matching(prefix, self._keywords(call), "=")
            yield from _matching(prefix, {name: kind_of(value) for name, value in self._session.names.items()})
            yield from _matching(prefix, {name: one.usage for name, one in self._session.callables.items()}, "(")
            yield from _matching(prefix, ("true", "false") if call else _STATEMENT_WORDS)

    def _keywords(self, call: OpenCall | None) -> dict[str, str]:
        if call is None or not call.fresh or not call.index:
            return {}
        if call.function == "use":
            return HELP
        function = self.function_of(call)
        formals = function.formals[call.index - len(call.keywords) :] if function else []
        return {formal.name: describe(formal.annotation) for formal in formals if formal.name not in call.keywords}

    def _in_string(self, position: Position) -> Iterator[Completion]:
        _, prefix, call, in_braces = position
        accepted: tuple[Any, ...] = ()
        if call and not in_braces and (function := self.function_of(call)):
            formals = [
                one
                for at, one in enumerate(function.formals)
                if (one.name == call.keyword if call.keyword else at == call.index)
            ]
            accepted = alternatives(formals[0].annotation) if formals else ()
        if call and call.function == "use" and not call.index:
            yield from _matching(prefix, [STARTER_NAME, *CATALOGUE])
        if Path in accepted or (call and call.function in ("use", "include")):
            yield from _paths(prefix)
        elif accepted and typing.get_origin(accepted[0]) is typing.Literal:
            yield from _matching(prefix, typing.get_args(accepted[0]))
        else:
            yield from (Completion(quote(word)[1:-1], -len(prefix)) for word in self.prefixes.words(prefix))
