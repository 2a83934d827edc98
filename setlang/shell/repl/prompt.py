"""The line editor: highlighting, history, key bindings and the toolbar."""

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path
from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.filters import has_focus
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import PygmentsLexer
from prompt_toolkit.styles import Style

from setlang.errors import IncompleteInput, SetlangError
from setlang.escaping import printable
from setlang.passwords import without_passwords
from setlang.shell.lexer import SetlangLexer
from setlang.shell.repl.completion import SetlangCompleter
from setlang.shell.repl.position import position_after
from setlang.stores import Store
from setlang.syntax.parser import parse

# The terminal's own palette, so that it suits light and dark backgrounds alike.
_STYLE = {
    "prompt": "ansicyan bold",
    "pygments.keyword": "ansimagenta",
    "pygments.operator": "ansimagenta bold",
    "pygments.name.function": "ansiblue",
    "pygments.name.variable": "ansiyellow",
    "pygments.literal.string": "ansigreen",
    "pygments.literal.number": "ansicyan",
    "pygments.comment": "ansibrightblack",
    "pygments.generic.prompt": "bold",
}


class _PrivateHistory(FileHistory):
    def append_string(self, string: str) -> None:
        with suppress(OSError):
            super().append_string(without_passwords(string))


def _history() -> History:
    path = Path(os.environ.get("SETLANG_HISTORY") or user_state_path("setlang") / "history")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
    except OSError:
        return InMemoryHistory()
    return _PrivateHistory(path)


def is_unfinished(text: str) -> bool:
    """Two blank lines give up on it, so that the parser can say what is missing."""
    try:
        parse(text)
    except SetlangError as error:
        return isinstance(error, IncompleteInput) and not text.replace(" ", "").endswith("\n\n")
    return False


def _key_bindings() -> KeyBindings:
    bindings = KeyBindings()

    @bindings.add("enter", filter=has_focus("DEFAULT_BUFFER"))
    def _(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.current_completion and is_unfinished(buffer.text):
            buffer.complete_state = None
        elif is_unfinished(buffer.text):
            buffer.newline()
        else:
            buffer.validate_and_handle()

    return bindings


class Prompt:
    def __init__(self, completer: SetlangCompleter) -> None:
        self._completer = completer
        self._described: tuple[Store | None, str] = None, ""
        self._session: PromptSession[str] = PromptSession(
            [("class:prompt", "setq> ")],
            prompt_continuation=" ...> ",
            multiline=True,
            lexer=PygmentsLexer(SetlangLexer),
            style=Style.from_dict(_STYLE),
            include_default_pygments_style=False,
            history=_history(),
            auto_suggest=AutoSuggestFromHistory(),
            completer=completer,
            key_bindings=_key_bindings(),
            bottom_toolbar=self._toolbar,
            reserve_space_for_menu=5,
        )

    def _toolbar(self) -> str:
        call = position_after(self._session.default_buffer.document.text_before_cursor).call
        function = self._completer.function_of(call)
        return f" {function.usage}" if function else self._described[1]

    def read(self) -> str:
        self._completer.follow_store()
        if (store := self._completer.prefixes.store) is not self._described[0]:
            self._described = store, printable(f" {store.name}")
            with suppress(SetlangError):
                self._described = (
                    store,
                    printable(f" {store.name}: {len(store):,} x {store.dim}   :help   Ctrl-D leaves"),
                )
        return self._session.prompt()
