"""Users' tables in the language: one column as a list, and a whole table from Python."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from setlang.errors import SetlangError
from setlang.language.values import Value
from setlang.results.display import as_html, as_text
from setlang.results.layout import MOST_ROWS
from setlang.results.values import Summary, Table

if TYPE_CHECKING:
    from setlang.formats.tables.columns import Columns

_COMMENT = "# "
_LINES_JUDGED = 1000


class Labelled(list[Any]):
    """A list from pandas, which remembers its index so that results can have it too."""

    labels: Any = None


class Column(Labelled):
    """One column of a table, as a list. It remembers the table, so that `score` can keep the rest.

    Plain lines end at the last one that is not blank. In a list of words, blank lines and comments are no items.
    """

    def __init__(self, table: "Columns", name: str) -> None:
        self._table, self._name = table, name
        self._rows = table.texts(name)
        self._end = len(self._rows)
        while table.is_lines and self._end and not self._rows[self._end - 1]:
            self._end -= 1
        self._items = self._rows[: self._end]
        if table.is_lines:
            from setlang.formats.tables.headers import are_words

            words = [line for line in self._items if line and not line.startswith(_COMMENT)]
            if words and are_words(words[:_LINES_JUDGED]):
                self._items = words
        super().__init__(self._items)

    def _repr_html_(self) -> str:
        """A notebook would otherwise show every text whole."""
        return as_html(self)

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(as_text(self, most_rows=MOST_ROWS))

    @property
    def is_whole(self) -> bool:
        """Whether it is still as it was read. Python can change a list in place."""
        return self == self._items

    def with_other_columns(self) -> Table:
        table = Table({self._name: list(self)} if self._table.is_lines else self._table.beside([self._name]))
        table.text_column = self._name
        return table

    def paired_with(self, other: "Column") -> tuple[list[str], list[str]]:
        """Both, row for row. Two parallel files keep their blank lines, so that they stay aligned."""
        end = max(self._end, other._end)
        rows = self._rows[:end], other._rows[:end]
        return rows if len(rows[0]) == len(rows[1]) else (self, other)


def paired(firsts: Sequence[str], seconds: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    if isinstance(firsts, Column) and isinstance(seconds, Column) and firsts.is_whole and seconds.is_whole:
        return firsts.paired_with(seconds)
    return firsts, seconds


class Frame(Value):
    """A DataFrame or an Arrow table. Where words or texts are wanted, it stands for its main column."""

    kind = "a DataFrame"

    def __init__(self, frame: Any) -> None:
        self.frame = frame

    def as_words(self) -> list[str]:
        table = self._columns()
        return Column(table, table.named(None))

    def as_table(self) -> Table:
        # pandas gets its index back as an index, so here it is no column.
        has_index = hasattr(self.frame, "reset_index") and len(self.frame.columns)
        columns = (Frame(self.frame.reset_index(drop=True)) if has_index else self)._columns()
        names = columns.names[-len(self.frame.columns) :] if has_index else columns.names
        table = Table({name: columns.values(name) for name in names})
        # Only some jobs need a column that is plainly the texts.
        with suppress(SetlangError):
            table.text_column = text_column if (text_column := columns.named(None)) in names else None
        table.labels = getattr(self.frame, "index", None)
        if has_index:
            table.originals = {name: self.frame.iloc[:, place].array.copy() for place, name in enumerate(names)}
        return table

    def _columns(self) -> "Columns":
        from setlang.formats.tables.reading import read_table

        return read_table(self.frame)

    def summary(self) -> Summary:
        text = f"a {type(self.frame).__name__} of {len(self.frame):,} rows"
        return Summary([text], text)


def as_table(rows: Table | Frame | list[str]) -> Table:
    """Whatever has rows. A column from `read` brings the rest of its table."""
    if isinstance(rows, Table):
        return rows
    if isinstance(rows, Frame):
        return rows.as_table()
    if isinstance(rows, Column) and rows.is_whole:
        table = rows.with_other_columns()
    else:
        table = Table({"text": list(rows)})
        table.text_column = "text"
    labels = getattr(rows, "labels", None)
    table.labels = labels if labels is not None and len(labels) == len(table) else None
    return table
