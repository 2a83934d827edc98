"""Grows a lexicon one decision at a time. Each is saved at once, so a review can be resumed."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

from setlang.engine.executor import Executor
from setlang.engine.vocabulary import Members
from setlang.errors import SetlangError, quoted, warn
from setlang.files.guard import Replace
from setlang.files.partials import locked
from setlang.files.writing import write_text
from setlang.formats.tables.reading import read_table
from setlang.formats.tables.writing import DELIMITERS, csv_text, marked_for_excel
from setlang.lexicon.expansion import expand
from setlang.plans.plan import Plan
from setlang.scan.search import NO_HITS
from setlang.texts.stems import stem_of

_VERDICTS = ("accepted", "rejected")
_POOL = 150
# Words with one stem are one word's forms only if their vectors agree: "universe" is not "university".
_LEAST_LIKENESS = 0.5


class Suggestion(NamedTuple):
    """A word and its other forms."""

    words: list[str]
    score: float


class Decision(NamedTuple):
    verdict: str
    words: list[str]


class Review:
    """The file is a CSV with the columns `accepted` and `rejected`: one word a row, in the order decided."""

    def __init__(self, reading: Callable[[], AbstractContextManager[Executor]], seeds: Plan, path: Path) -> None:
        self._reading, self._seeds, self.path = reading, seeds, path
        if path.suffix[1:].lower() not in DELIMITERS:
            raise SetlangError(f"a review is saved as CSV, so {path} must end in .csv or .tsv")
        self._saved = self._read()
        # What undo takes back, last first. It reaches into earlier sittings, but not into one that runs alongside.
        self._decisions = [Decision(verdict, [word]) for word, verdict in self._saved.items()]
        # They stay in the file, for other vectors may have them.
        with reading() as executor:
            if unknown := [word for word in self._saved if word not in executor.store]:
                warn(f"{path} has words that these vectors lack: {quoted(unknown)}")
        self._refresh()

    def _read(self) -> dict[str, str]:
        """Each word's verdict."""
        if not self.path.exists():
            return {}
        columns = read_table(self.path, _VERDICTS)
        table = {name.casefold(): columns.texts(name) for name in columns.names}
        if set(table) != set(_VERDICTS):
            raise SetlangError(
                f"{self.path} is not a review: its columns must be accepted and rejected alone", "choose another file"
            )
        rows = zip(*table.values())
        return {word.strip(): verdict for row in rows for verdict, word in zip(table, row) if word.strip()}

    def _decided(self, verdict: str) -> list[str]:
        return [word for word, given in self._saved.items() if given == verdict]

    @property
    def accepted(self) -> list[str]:
        return self._decided("accepted")

    @property
    def rejected(self) -> list[str]:
        return self._decided("rejected")

    def accept(self) -> list[str]:
        """Accept the first suggestion. This and the other actions give the words that they applied to."""
        return self._decide("accepted")

    def reject(self) -> list[str]:
        return self._decide("rejected")

    def skip(self) -> list[str]:
        """Pass over the first suggestion until the next review."""
        return self._decide("skipped")

    def undo(self) -> list[str]:
        if not self._decisions:
            return []
        verdict, words = self._decisions[-1]
        undone = {(word, verdict) for word in words}
        self._save(lambda saved: {word: given for word, given in saved.items() if (word, given) not in undone})
        self._decisions.pop()
        self._refresh()
        return words

    def _decide(self, verdict: str) -> list[str]:
        words = self.suggestions[0].words if self.suggestions else []
        if words:
            self._save(lambda saved: saved | dict.fromkeys(words if verdict in _VERDICTS else (), verdict))
            self._decisions.append(Decision(verdict, words))
            self._refresh()
        return words

    def _save(self, change: Callable[[dict[str, str]], dict[str, str]]) -> None:
        """The change is made to the file as it is now, since another review or an editor may have written to it."""
        with locked(self.path.resolve().parent):
            verdicts = change(self._read())
            rows = [[word if verdict == name else "" for name in _VERDICTS] for word, verdict in verdicts.items()]
            text = csv_text([_VERDICTS, *rows], DELIMITERS[self.path.suffix[1:].lower()])
            write_text(self.path, marked_for_excel(text), Replace.INPUTS)
        self._saved = verdicts

    def _refresh(self) -> None:
        skipped = [word for verdict, words in self._decisions if verdict not in _VERDICTS for word in words]
        decided = {*self._saved, *skipped}
        with self._reading() as executor:
            judged = _one_form_each(executor, self.accepted), _one_form_each(executor, self.rejected)
            found = expand(executor, self._seeds, _POOL + len(decided), *judged, None) or NO_HITS
            units = executor.vocabulary.units(executor.vocabulary.find(found.words))
        self.suggestions: list[Suggestion] = []
        by_stem: dict[str, list[tuple[Any, Suggestion]]] = {}
        for word, score, unit in zip(found.words, found.scores.tolist(), units):
            if word in decided:
                continue
            kin = by_stem.setdefault(stem_of(word), [])
            suggestion = next((one for first, one in kin if first @ unit >= _LEAST_LIKENESS), None)
            if suggestion is None:
                self.suggestions.append(suggestion := Suggestion([], score))
                kin.append((unit, suggestion))
            suggestion.words.append(word)


def _one_form_each(executor: Executor, words: list[str]) -> Members:
    """The known words. Several forms of one word would outvote the seeds."""
    known = compress(words, executor.store.lookup(words) >= 0)
    return executor.vocabulary.find(list({stem_of(word): word for word in reversed(list(known))}.values()))
