"""Reads, runs and prints, and survives whatever goes wrong."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import setlang
from setlang.errors import SetlangError
from setlang.evaluator import Evaluator
from setlang.passwords import without_passwords
from setlang.shell.output import Printer, tell
from setlang.shell.repl import commands
from setlang.shell.repl.completion import SetlangCompleter
from setlang.shell.repl.prompt import Prompt
from setlang.shell.repl.transcript import Transcript
from setlang.syntax import nodes

FIRST_QUERY = "nearest({apple} & ~{fruit, pear, peach})"
# People type these without the colon.
_BARE_COMMANDS = {"help": ":help", "?": ":help", "quit": ":quit", "exit": ":quit"}


@contextmanager
def _surviving() -> Iterator[None]:
    try:
        yield
    except SetlangError as error:
        tell("error", error)
    except KeyboardInterrupt:
        tell("note", "interrupted")
    except (EOFError, BrokenPipeError):
        raise
    except Exception as error:
        # Even a fault in setlang must not cost the user their names.
        tell("error", without_passwords(f"{type(error).__name__}: {error}"))


class Repl:
    def __init__(self, evaluator: Evaluator, parameters: Mapping[str, Any], format: str) -> None:
        self.evaluator, self._parameters = evaluator, parameters
        self.printer = Printer(format, paging=True)
        self.transcript = Transcript(evaluator.session, parameters)
        self.timing = False
        self.saved: set[Path] = set()

    def _listen(self, statement: nodes.Statement, value: Any, folder: Path) -> None:
        self.printer(statement, value, folder)
        self.transcript.add(statement, folder)

    def execute(self, source: str | Path) -> None:
        interpreter = self.evaluator.interpreter(self._parameters, self._listen)
        if isinstance(source, Path):
            interpreter.run_file(source)
        else:
            interpreter.run(source)

    def evaluate(self, source: str) -> Any:
        """Run source text without showing its value."""
        return self.evaluator.interpreter(
            self._parameters, lambda statement, _, folder: self.transcript.add(statement, folder)
        ).run(source)

    def run(self, first: str | Path) -> None:
        """Run a script or some source text, which may be empty, and then prompt until Ctrl-D."""
        print(f"setlang {setlang.__version__}. Sets of words, with | for or, & for and, ~ for not. :help says more.")
        print(f"Try: {FIRST_QUERY}", flush=True)
        with _surviving():
            self.execute(first)
        prompt = Prompt(SetlangCompleter(self.evaluator.session, self._parameters))
        while True:
            try:
                text = prompt.read()
                with _surviving():
                    self._handle(text)
            except KeyboardInterrupt:
                continue
            except EOFError:
                return

    def _handle(self, text: str) -> None:
        word, _, rest = re.sub(r"^(\w+)\((\w*)\)$", r"\1 \2", text.strip()).partition(" ")
        if word in _BARE_COMMANDS and word not in self.evaluator and not rest.startswith("="):
            text = f"{_BARE_COMMANDS[word]} {rest}"
        # A paste can have commands among its lines, and the prompts of a transcript.
        for piece in re.split(r"(?m)^ *(:\w.*)$", re.sub(r"(?m)^(setq| \.\.\.)> ", "", text)):
            if piece.startswith(":"):
                commands.dispatch(self, piece.strip())
            elif self.timing and piece.strip():
                commands.timed(self, piece)
            else:
                self.execute(piece)
