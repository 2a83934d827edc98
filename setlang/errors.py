"""Errors and warnings as data: a message, a place in the source, and hints."""

import inspect
import traceback
import warnings
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from setlang.escaping import printable
from setlang.passwords import without_passwords

_EXCERPT_WIDTH = 100


class Source(NamedTuple):
    """Source text, with the name that messages call it by."""

    text: str
    name: str = "<input>"

    def __repr__(self) -> str:
        return f"Source({self.name!r})"


class Place(NamedTuple):
    """A stretch of source text. Lines and columns count from 1."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    def to(self, last: "Place") -> "Place":
        return Place(self.source, self.start, last.end)

    def excerpt(self) -> list[str]:
        """The place, its line, and an underline."""
        from wcwidth import wcswidth

        offset = self.column - 1
        line = self.source.text[self.start - offset :].partition("\n")[0].replace("\t", " ")
        start, end = (len(without_passwords(line, at)) for at in (offset, offset + self.end - self.start))
        line = without_passwords(line)
        left = max(0, start - _EXCERPT_WIDTH // 2) if len(line) > _EXCERPT_WIDTH else 0
        right = left + _EXCERPT_WIDTH
        before = ("..." if left else "") + printable(line[left:start])
        marked = printable(line[start : min(end, right)])
        after = printable(line[min(end, right) : right]) + ("..." if len(line) > right else "")
        gutter = " " * len(str(self.line))
        return [
            f"{gutter}--> {printable(self.source.name)}:{self.line}:{self.column}",
            f"{self.line} | {before}{marked}{after}",
            f"{gutter} | {' ' * wcswidth(before)}{'^' * max(1, wcswidth(marked))}",
        ]


class Diagnostic(Exception):
    """What errors and warnings share. `str()` gives the whole report."""

    def __init__(self, message: str, *hints: str, place: Place | None = None, argument: str | None = None) -> None:
        self.message = without_passwords(message)
        self.hints = [without_passwords(hint) for hint in hints if hint]
        self.place = place
        # A builtin knows which of its arguments is at fault, but not where that was typed.
        self.argument = argument
        super().__init__(self.message)

    @property
    def span(self) -> Place | None:
        """The place, by the name that the manual gives it."""
        return self.place

    def __str__(self) -> str:
        excerpt = self.place.excerpt() if self.place else []
        return "\n".join([printable(self.message), *excerpt, *(f"hint: {printable(h)}" for h in self.hints)])


class SetlangError(Diagnostic):
    """Any failure of setlang."""


class ParseError(SetlangError):
    """Source text that does not follow the grammar."""


class IncompleteInput(ParseError):
    """Source text that more text could finish."""


class UnknownNameError(SetlangError, KeyError):
    """A name, function or parameter that is not defined."""


class UnknownWordError(SetlangError, KeyError):
    """Words that the vectors do not have."""

    words: Sequence[str] = ()


class KindError(SetlangError, TypeError):
    """A value of the wrong kind for an operator or a function."""


class AssertionFailed(SetlangError):
    """An `assert` statement that does not hold."""


class LimitError(SetlangError):
    """Input past one of the bounds in `setlang.limits`."""


class TimeLimitError(LimitError):
    """A run that outlasted its evaluator's `timeout`."""


class StoreError(SetlangError):
    """Vectors that cannot be read, written or reached."""


class SetlangWarning(Diagnostic, UserWarning):
    """Something was skipped or assumed, and the work went on."""


def warn(message: str, *hints: str, place: Place | None = None) -> None:
    # Python shows the line that a warning is put down to, which should be the caller's and not ours.
    frames = (frame for frame, _ in traceback.walk_stack(inspect.currentframe()))
    ours = takewhile(lambda frame: frame.f_globals.get("__name__", "").startswith(("setlang.", "contextlib")), frames)
    warnings.warn(SetlangWarning(message, *hints, place=place), stacklevel=1 + len(list(ours)))


def shortened(items: Sequence[str], most: int) -> str:
    """The first items, with commas, and an ellipsis if there are more."""
    return ", ".join([*items[:most], "..."] if len(items) > most else items)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(items: Sequence[str], most: int = 20) -> str:
    """Items in quotes, for a message; a long list is cut short and counted."""
    shown = ", ".join(f'"{item[:80]}"' for item in items[:most])
    return shown + (f" and {len(items) - most:,} more" if len(items) > most else "")


def did_you_mean(text: str, choices: Iterable[str]) -> str:
    """A hint naming the choices spelt most like the text, or "" if none is close."""
    close = closest(text, list(choices))
    return f"did you mean {' or '.join(close)}?" if close else ""


def closest(text: str, choices: Sequence[str], most: int = 3) -> list[str]:
    """The choices fewest edits away. Earlier ones win ties, which favours frequent words."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    edits = 1 if len(text) < 5 else 2
    found = process.extract(text, choices, scorer=OSA.distance, processor=str.lower, score_cutoff=edits, limit=most)
    return [choice for choice, distance, _ in found if distance == found[0][1] < len(text)]
