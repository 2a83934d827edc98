"""The REPL's own commands. Help and completion both read this one table."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from setlang.errors import SetlangError, did_you_mean
from setlang.evaluator import Evaluator
from setlang.files.guard import Replace
from setlang.files.paths import user_path
from setlang.files.writing import write_text
from setlang.language.operators import TOPICS, Topic
from setlang.language.session import Session
from setlang.language.sets import WordSet
from setlang.language.values import kind_of
from setlang.passwords import without_passwords
from setlang.plans.printing import plan_text
from setlang.results.display import value_text
from setlang.results.values import Summary, Table
from setlang.shell.facts import store_facts
from setlang.shell.output import Printer, tell
from setlang.shell.repl.transcript import Transcript
from setlang.syntax.parser import ALIASES
from setlang.syntax.quoting import quote


class Shell(Protocol):
    evaluator: Evaluator
    printer: Printer
    transcript: Transcript
    timing: bool
    saved: set[Path]

    def execute(self, source: str) -> None: ...

    def evaluate(self, source: str) -> Any: ...


class Command(NamedTuple):
    takes: str
    description: str
    run: Callable[[Shell, str], None]


COMMANDS: dict[str, Command] = {}
_SAME_TOPIC = {**ALIASES, ">=": "<=", "<": "<=", ">": "<=", "!=": "==", "{": "{}", "+": "-", "*": "-", "/": "-"}


def _command(name: str, takes: str = "") -> Callable[[Callable[[Shell, str], None]], None]:
    def declare(run: Callable[[Shell, str], None]) -> None:
        COMMANDS[name] = Command(takes, run.__doc__ or "", run)

    return declare


def dispatch(shell: Shell, line: str) -> None:
    name, _, rest = line.removeprefix(":").partition(" ")
    matches = (
        [name] if name in COMMANDS else [known for known in COMMANDS if known.startswith(name.replace("exit", "quit"))]
    )
    if len(matches) != 1:
        raise SetlangError(f"there is no command :{name}", did_you_mean(name, COMMANDS), ":help lists the commands")
    if rest.strip() and not COMMANDS[matches[0]].takes:
        raise SetlangError(f":{matches[0]} takes nothing after it")
    with shell.evaluator.session.inputs.guarded():
        COMMANDS[matches[0]].run(shell, rest.strip())


def help_topics(session: Session) -> dict[str, str]:
    return {name: topic.usage for name, topic in _topics(session).items()}


def _topics(session: Session) -> dict[str, Topic]:
    return {
        **{name: Topic(f":{name} {command.takes}", command.description, "") for name, command in COMMANDS.items()},
        **TOPICS,
        **{name: Topic(one.usage, one.description, one.example) for name, one in session.callables.items()},
    }


@_command("help", "[TOPIC]")
def _help(shell: Shell, wanted: str) -> None:
    """Explain a function or an operator, with an example"""
    session = shell.evaluator.session
    topics = _topics(session)
    if wanted.startswith(":") and (command := COMMANDS.get(wanted[1:])):
        lines = [f"{wanted} {command.takes}", command.description]
    elif topic := topics.get(_SAME_TOPIC.get(wanted, wanted.removesuffix("()"))):
        paragraphs = [" ".join(paragraph.split()) for paragraph in topic.description.split("\n\n")]
        lines = [topic.usage, "", *paragraphs, *(["", f"Try: {topic.example}"] if topic.example else [])]
    elif wanted:
        raise SetlangError(f"there is no help on {wanted}", did_you_mean(wanted, topics), ":help lists the topics")
    else:
        lines = [
            "A set is words in braces. Name it, combine it with | & ~, and rank it:",
            "  Pets = {dog, cat, hamster}",
            "  nearest(Pets & ~{dog, puppy})",
            '  "rabbit" in Pets',
            "_ is the last value. Tab completes, and Ctrl-R searches the history.",
            "",
            f"Syntax:    {' '.join(TOPICS)}",
            f"Functions: {' '.join(sorted(session.builtins))}",
            "",
            *(f"{f':{name} {command.takes}':18}{command.description}" for name, command in COMMANDS.items()),
        ]
    Printer(paging=True).show(Summary(lines, None))


@_command("names")
def _names(shell: Shell, _: str) -> None:
    """List the names that you have defined"""
    session = shell.evaluator.session
    labels = session.plan_names()

    def meaning_of(value: Any) -> str:
        if isinstance(value, WordSet):
            return plan_text(value.plan, labels, 8)
        return kind_of(value) if isinstance(value, Table) else without_passwords(value_text(value))[:200]

    meanings = {name: meaning_of(value) for name, value in session.names.items() if name != "_"}
    usages = [without_passwords(function.usage) for function in session.functions.values()]
    rows = [*meanings.items(), *((usage, "a function") for usage in usages)]
    if rows:
        shell.printer.show(Table({"name": [name for name, _ in rows], "value": [meaning for _, meaning in rows]}))
    else:
        tell("note", "no names yet; define one with Pets = {dog, cat}")


@_command("store")
def _store(shell: Shell, _: str) -> None:
    """Describe the vectors in use"""
    shell.printer.show(store_facts(shell.evaluator.store))


@_command("time", "[QUERY]")
def _time(shell: Shell, source: str) -> None:
    """Time one query, or turn timing on or off"""
    if source:
        timed(shell, source)
    else:
        shell.timing = not shell.timing
        tell("note", f"timing is {'on' if shell.timing else 'off'}")


def timed(shell: Shell, source: str) -> None:
    start = time.perf_counter()
    shell.execute(source)
    tell("note", f"took {(time.perf_counter() - start) * 1000:,.1f} ms")


def _path(text: str) -> Path:
    return user_path(text.strip("\"'"))


@_command("save", "FILE")
def _save(shell: Shell, argument: str) -> None:
    """Save the work so far as a script"""
    name, forced = re.subn(r"(^|\s+)--force($|\s+)", "", argument)
    if not name:
        raise SetlangError(":save needs a file", "write :save work.setq")
    path = _path(name) if _path(name).suffix else _path(name).with_suffix(".setq")
    write_text(
        path, shell.transcript.script(path), Replace.INPUTS if forced or path in shell.saved else Replace.NOTHING
    )
    shell.saved.add(path)
    tell("note", f"saved; replay it with: setlang {path}")


@_command("review", "SET FILE")
def _review(shell: Shell, argument: str) -> None:
    """Grow a lexicon from a set, one key a word"""
    from setlang.lexicon.review import Review
    from setlang.shell.repl.review import run_review

    parts = re.fullmatch(r'(.+?)\s+("[^"]+"|[^\s{}()]+\.\w+)', argument, re.DOTALL)
    if parts is None or not isinstance(seeds := shell.evaluate(parts[1]), WordSet):
        raise SetlangError(
            ":review needs a set, and a CSV file for your decisions", 'write :review Seeds "decisions.csv"'
        )
    review = Review(seeds.session.reading, seeds.plan, _path(parts[2]))
    run_review(review)
    if review.accepted:
        # As a statement, so that :save keeps it.
        statement = f'reviewed = words(read({quote(str(review.path))}, column="accepted"))'
        shell.execute(statement)
        tell("note", f"{len(review.accepted)} accepted and {len(review.rejected)} rejected; {statement}")


@_command("reset")
def _reset(shell: Shell, _: str) -> None:
    """Forget every name, and keep the vectors"""
    shell.evaluator.session.names.clear()
    shell.evaluator.session.functions.clear()
    shell.transcript.keep_only_vectors()
    shell.saved.clear()


@_command("quit")
def _quit(shell: Shell, _: str) -> None:
    """Leave; so does Ctrl-D"""
    raise EOFError
