"""A table as every format gives it: its names, and then its rows a part at a time."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple


class Origin(Enum):
    LINES = auto()
    DELIMITED = auto()
    # JSON and workbooks, whose cells have types but no precision.
    VALUES = auto()
    ARROW = auto()


class Part(NamedTuple):
    # Arrow arrays.
    columns: list[Any]
    # Each row's line in a text file, or else its number.
    numbers: Sequence[int]


class TableStream(NamedTuple):
    label: str
    origin: Origin
    # Empty where the table has none.
    names: list[str]
    parts: Iterator[Part]
    delimiter: str | None = None

    @property
    def is_text(self) -> bool:
        """Whether every cell is a string, whatever it holds."""
        return self.origin in (Origin.LINES, Origin.DELIMITED)

    def place_of(self, part: Part, row: int) -> str:
        return f"{'line' if self.is_text else 'row'} {part.numbers[row]}"

    def distinct_names(self) -> list[str]:
        """A column with no name, or with an earlier one's, is called by its number."""
        if self.names == [""]:
            return ["text"]
        names: dict[str, None] = {}
        for number, name in enumerate(self.names, 1):
            while not name or name in names:
                name = f"{name or 'column'} {number}"
            names[name] = None
        return list(names)


def is_frame(value: object) -> bool:
    """Whether it is a table in memory: a DataFrame, or an Arrow table."""
    return hasattr(value, "columns") and (hasattr(value, "iloc") or hasattr(value, "__arrow_c_stream__"))
