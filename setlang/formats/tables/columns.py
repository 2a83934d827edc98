"""A whole table in memory, with each column as text or as values of its own type."""

from collections.abc import Sequence
from typing import Any

from setlang.errors import SetlangError, did_you_mean, quoted
from setlang.formats.tables.headers import TEXT_NAMES, WORD_NAMES
from setlang.formats.tables.streams import Origin, TableStream
from setlang.formats.tables.values import cells_of, inferred, values_of


class Columns:
    """Only the lists of a JSON object can differ in length."""

    def __init__(self, table: TableStream) -> None:
        self._table = table
        self.label = table.label
        self.is_lines = table.origin is Origin.LINES
        self.has_header = any(table.names)
        parts, names = list(table.parts), table.distinct_names()
        self._pieces = {name: [part.columns[place] for part in parts] for place, name in enumerate(names)}
        # A closing delimiter, or a spreadsheet's margin, makes a column of nothing.
        blank = [name for name, own in zip(names, table.names) if not own and not any(self.texts(name))]
        self.names = [name for name in names if name not in blank or not self.has_header] or names

    def texts(self, name: str) -> list[str]:
        return [cell for piece in self._pieces[name] for cell in cells_of(piece, self._table.origin)]

    def values(self, name: str) -> list[Any]:
        if self._table.is_text:
            return inferred(self.texts(name), decimal_comma=self._table.delimiter == ";")
        return [value for piece in self._pieces[name] for value in values_of(piece)]

    def beside(self, texts: Sequence[str]) -> dict[str, list[Any]]:
        """The columns that are as long as the named ones: those as text, and the others by their types."""
        sizes = {name: sum(map(len, self._pieces[name])) for name in self.names}
        names = [name for name in self.names if sizes[name] == sizes[texts[0]]]
        return {name: self.texts(name) if name in texts else self.values(name) for name in names}

    def text_columns(self) -> list[str]:
        """The names of the columns that hold text, and not numbers or dates."""
        return [name for name in self.names if any(isinstance(value, str) and value for value in self.values(name))]

    def named(self, wanted: str | int | None) -> str:
        """The table's own name for a column or, by default, for the one that plainly holds its words or texts."""
        if wanted is None and len(self.names) > 1:
            texts = [name for name in self.names if name.casefold() == "text"]
            usual = [name for name in self.names if name.casefold() in (*WORD_NAMES, *TEXT_NAMES)]
            if len(found := texts or usual or self.text_columns()) == 1:
                return found[0]
        return column_named(self.names, wanted, self.label)


def column_named(names: list[str], wanted: str | int | None, label: str) -> str:
    """One of the names, given in any letter case, by its number from 1 or, if there is only one, not at all."""
    if wanted is None and len(names) != 1:
        hint = 'choose one of its columns with column="NAME", or --column NAME'
        raise SetlangError(f"{label} has several columns: {quoted(names)}" if names else f"{label} is empty", hint)
    if wanted is None or (isinstance(wanted, int) and 1 <= wanted <= len(names)):
        return names[(wanted or 1) - 1]
    if wanted in names:
        return str(wanted)
    for name in names:
        if name.casefold() == str(wanted).strip().casefold():
            return name
    hint = did_you_mean(str(wanted), names) or f"its columns are {quoted(names)}"
    raise SetlangError(f'{label} has no column "{wanted}"', hint, argument="column")
