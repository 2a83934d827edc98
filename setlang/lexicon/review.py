"""Grows a lexicon one decision at a time. Each is saved at once, so a review can be resumed."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

from setlang.engine.executor import Executor
from setlang.errors import SetlangError, quoted, warn
from setlang.files import write_text
from setlang.formats.tables.reading import read_table
from setlang.formats.tables.writing import DELIMITERS, csv_text, marked_for_excel
from setlang.lexicon.expansion import expand
from setlang.lexicon.word_forms import stem_of
from setlang.plans.plan import Plan
from setlang.scan.search import NO_HITS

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
        self._decisions: list[Decision] = []
        if path.suffix[1:].lower() not in DELIMITERS:
            raise SetlangError(f"a review is saved as CSV, so {path} must end in .csv or .tsv")
        if path.exists():
            columns = read_table(path, _VERDICTS)
            table = {name.casefold(): columns.texts(name) for name in columns.names}
            if set(table) != set(_VERDICTS):
                raise SetlangError(
                    f"{path} is not a review: its columns must be accepted and rejected alone",
                    "choose another file",
                )
            for row in zip(*table.values()):
                self._decisions += [
                    Decision(verdict, [word.strip()]) for verdict, word in zip(table, row) if word.strip()
                ]
        # They stay in the file, for other vectors may have them.
        with reading() as executor:
            self._unknown = [word for word in self.accepted + self.rejected if word not in executor.store]
        if self._unknown:
            warn(f"{path} has words that these vectors lack: {quoted(self._unknown)}")
        self._refresh()

    def _decided(self, verdict: str) -> list[str]:
        return [word for decision in self._decisions if decision.verdict == verdict for word in decision.words]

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
        words = self._decisions[-1].words if self._decisions else []
        self._commit(self._decisions[:-1])
        return words

    def _decide(self, verdict: str) -> list[str]:
        words = self.suggestions[0].words if self.suggestions else []
        if words:
            self._commit([*self._decisions, Decision(verdict, words)])
        return words

    def _commit(self, decisions: list[Decision]) -> None:
        decided = [(verdict, word) for verdict, words in decisions if verdict in _VERDICTS for word in words]
        rows = [[word if verdict == name else "" for name in _VERDICTS] for verdict, word in decided]
        text = csv_text([_VERDICTS, *rows], DELIMITERS[self.path.suffix[1:].lower()])
        write_text(self.path, marked_for_excel(text))
        self._decisions = decisions
        self._refresh()

    def _refresh(self) -> None:
        decided = {word for decision in self._decisions for word in decision.words}
        # Several forms of one word would outvote the seeds.
        rejected, accepted = (
            list({stem_of(word): word for word in reversed(words) if word not in self._unknown}.values())
            for words in (self.rejected, self.accepted)
        )
        with self._reading() as executor:
            judged = executor.vocabulary.find(accepted), executor.vocabulary.find(rejected)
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
