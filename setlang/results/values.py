"""Tables, rankings, trees and summaries."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Self, overload

import numpy as np

from setlang.algebra.arrays import Floats
from setlang.errors import SetlangError, UnknownNameError, quoted
from setlang.escaping import printable
from setlang.formats.tables.writing import free_name
from setlang.results import html
from setlang.results.layout import CYAN, GAP, cell_text, paragraphs, styled, table_lines
from setlang.stores import Store

_ROWS_IN_REPR = 60


class Displayed:
    """Prints in Python as it does in the REPL, and as HTML in a notebook: by itself, or through its `summary()`."""

    def as_text(self, width: int | None = None, colour: bool = False, most_rows: int | None = None) -> str:
        raise NotImplementedError

    def as_html(self) -> str:
        return html.text(self.as_text(), notes_of(self))

    def __repr__(self) -> str:
        return str(displayed(self).as_text(most_rows=_ROWS_IN_REPR))

    def _repr_html_(self) -> str:
        return str(displayed(self).as_html())


class Table(Displayed, Sequence[tuple[Any, ...]]):
    """A sequence of rows. `table["name"]` is a column, and `notes` are remarks on the result."""

    def __init__(
        self,
        columns: Mapping[str, Any],
        *,
        bars: str | None = None,
        notes: Sequence[str] = (),
        decimals: int = 3,
    ) -> None:
        self.columns: dict[str, list[Any]] = dict(columns)
        if len(set(map(len, self.columns.values()))) > 1:
            raise SetlangError(f"the columns {quoted(list(self.columns))} are not all of one length")
        self.notes = list(notes)
        # For displays: the column to draw as bars, and the decimals to show.
        self.bars, self.decimals = bars, decimals
        # What later steps go by: the column of texts, those that hold scores, and the index that pandas had.
        self.text_column: str | None = "word" if isinstance(self, Ranking) else None
        self.score_columns: list[str] = []
        self.labels: Any = None
        # pandas' own arrays for the columns that came from it, with their types, gaps and order of categories.
        self.originals: dict[str, Any] = {}

    def taking(self, rows: Sequence[int]) -> Self:
        """A table of the same kind with just these rows."""
        taken = copy(self)
        taken.columns = {name: [cells[row] for row in rows] for name, cells in self.columns.items()}
        taken.notes = list(self.notes)
        taken.labels = None if self.labels is None else self.labels[list(rows)]
        taken.originals = {name: cells.take(np.array(rows, int)) for name, cells in self.originals.items()}
        return taken

    def _row_columns(self) -> list[list[Any]]:
        return list(self.columns.values())

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return zip(*self._row_columns())

    @overload
    def __getitem__(self, index: int) -> tuple[Any, ...]: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    @overload
    def __getitem__(self, index: str) -> list[Any]: ...
    def __getitem__(self, index: int | slice | str) -> Any:
        if isinstance(index, str):
            if index not in self.columns:
                raise UnknownNameError(f'there is no column "{index}"', f"the columns are {quoted(list(self.columns))}")
            return self.columns[index]
        if isinstance(index, slice):
            return self.taking(range(len(self))[index])
        return tuple(cells[index] for cells in self._row_columns())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table | list) and list(self) == list(other)

    def as_text(self, width: int | None = None, colour: bool = False, most_rows: int | None = None) -> str:
        shown = self if most_rows is None else self[:most_rows]
        lines = list(table_lines(shown.columns, self.bars, self.decimals, width, colour))
        if hidden := len(self) - len(shown):
            lines.append(f"... and {hidden:,} more rows")
        return "\n".join(lines)

    def as_html(self) -> str:
        return html.table(self.columns, self.bars, self.notes)

    def to_records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row)) for row in zip(*self.columns.values())]

    def to_pandas(self) -> Any:
        try:
            import pandas
        except ImportError:
            raise SetlangError("to_pandas needs pandas", "run: pip install pandas") from None
        # Among whole numbers, a gap would make pandas round them all to floats.
        columns = {
            name: pandas.array(cells) if set(map(type, cells)) == {int, type(None)} else cells
            for name, cells in self.columns.items()
        }
        return pandas.DataFrame(columns | self.originals, index=self.labels)


class GroupMeans(Table):
    """What `summary` gives. Its last four columns are the count, the mean and the two ends of the interval."""

    # The columns that made the groups, and those that were averaged.
    by: list[str]
    measures: list[str]


class Ranking(Table):
    """Pairs of a word and its score, in order. Any further columns are there by name."""

    def _row_columns(self) -> list[list[Any]]:
        return [self.words, self.scores]

    def __contains__(self, item: object) -> bool:
        return item in self.words if isinstance(item, str) else super().__contains__(item)

    @property
    def words(self) -> list[str]:
        return self.columns["word"]

    @property
    def scores(self) -> list[float]:
        return self.columns["score"]


def ranking(
    words: list[str], scores: list[float], others: Mapping[str, list[Any]] = {}, notes: Sequence[str] = ()
) -> Ranking:
    return Ranking(joined({"word": words, "score": scores}, others), bars="score", notes=notes)


def with_gaps(scores: Floats) -> list[float | None]:
    """A column of numbers, with None for NaN."""
    # Most of a dictionary's scores are 0, and can all be one object.
    cells = np.full(len(scores), 0.0, object)
    places = np.flatnonzero(scores)
    cells[places] = scores[places]
    cells[np.isnan(scores)] = None
    listed: list[float | None] = cells.tolist()
    return listed


def joined(first: Mapping[str, list[Any]], second: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
    """The columns of both. A name that is taken gets a number, so that no column is lost."""
    columns = dict(first)
    for name, cells in second.items():
        columns[free_name(name, [*columns, *second] if name in columns else [])] = cells
    return columns


@dataclass(repr=False)
class Tree(Displayed):
    """One clause of an explanation."""

    label: str
    facts: dict[str, Any] = field(default_factory=dict)
    children: list["Tree"] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def as_text(self, width: int | None = None, colour: bool = False, most_rows: int | None = None) -> str:
        return "\n".join(_tree_lines(self, "", "", colour))


def _tree_lines(tree: Tree, first: str, rest: str, colour: bool) -> Iterator[str]:
    facts = ", ".join(f"{name} {cell_text(fact, 1 if name == 'angle' else 3)}" for name, fact in tree.facts.items())
    yield f"{first}{printable(tree.label)}{GAP}{styled(facts, CYAN, colour)}".rstrip()
    for child in tree.children:
        branch, trunk = ("└─ ", "   ") if child is tree.children[-1] else ("├─ ", "│  ")
        yield from _tree_lines(child, rest + branch, rest + trunk, colour)


@dataclass(repr=False)
class Summary(Displayed):
    """How a value that is not data, such as a set, is shown: as lines to people and as `data` to programs."""

    lines: list[str]
    data: Any
    notes: list[str] = field(default_factory=list)

    def as_text(self, width: int | None = None, colour: bool = False, most_rows: int | None = None) -> str:
        return paragraphs(self.lines, width)


def displayed(value: Any) -> Any:
    """The value, or its `Summary` if it has one."""
    if isinstance(value, Store):
        facts = {"name": value.name, "rows": len(value), "dimensions": value.dim}
        return Summary([f"{value.name}: {len(value):,} x {value.dim}"], facts)
    return value.summary() if hasattr(value, "summary") else value


def notes_of(value: Any) -> list[str]:
    if isinstance(value, list):
        return list(dict.fromkeys(note for item in value if isinstance(item, Table) for note in item.notes))
    return value.notes if isinstance(value, Table | Tree | Summary) else []
