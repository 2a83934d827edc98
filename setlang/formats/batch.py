"""Some rows of vectors, as every reader gives them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from setlang.algebra.arrays import Floats


class Batch(NamedTuple):
    keys: list[str]
    vectors: Floats
    # One list for each row: its further keys, and its cells in the other `columns`.
    aliases: list[list[str]] | None = None
    cells: list[list[str]] | None = None
    columns: Sequence[str] = ()

    def select(self, places: slice | Sequence[int]) -> "Batch":
        def pick(items: Any) -> Any:
            if not items:
                return items
            return items[places] if isinstance(places, slice) else [items[at] for at in places]

        return Batch(pick(self.keys), self.vectors[places], pick(self.aliases), pick(self.cells), self.columns)
