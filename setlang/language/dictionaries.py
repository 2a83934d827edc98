"""A whole dictionary of categories, as `read` gives it."""

from collections.abc import Mapping

from setlang.errors import shortened
from setlang.results.values import Summary

_ENTRIES_SHOWN = 6


class Dictionary(list[str]):
    """Where words are wanted, it is the list of all its entries."""

    def __init__(self, categories: Mapping[str, list[str]]) -> None:
        self.categories = dict(categories)
        super().__init__(dict.fromkeys(entry for entries in categories.values() for entry in entries))

    def summary(self) -> Summary:
        lines = [
            f"{name} ({len(entries):,}): {shortened(entries, _ENTRIES_SHOWN)}"
            for name, entries in self.categories.items()
        ]
        return Summary(lines or ["a dictionary with no categories"], self.categories if len(lines) > 1 else list(self))
