"""A dictionary's categories, as `read` gives them."""

from collections.abc import Callable, Mapping

from setlang.errors import shortened
from setlang.formats.liwc import Weighted
from setlang.results.values import Summary

_ENTRIES_SHOWN = 6

# Gives the store's words that an entry stands for, if it is a wildcard.
Matcher = Callable[[str], list[str]]


class Entries(list[str]):
    """The words that some entries stand for. Sets, scores and files are made from the `entries` themselves."""

    def __init__(self, entries: list[str], matches_of: Matcher) -> None:
        self._written = entries if isinstance(entries, Weighted) else list(dict.fromkeys(entries))
        super().__init__(dict.fromkeys(word for entry in self._written for word in matches_of(entry) or [entry]))
        self._as_read = list(self)

    @property
    def entries(self) -> list[str]:
        """A list that was changed in Python is just its words."""
        return self._written if self == self._as_read else list(self)


class Dictionary(Entries):
    def __init__(self, categories: Mapping[str, list[str]], matches_of: Matcher) -> None:
        self.categories = dict(categories)
        super().__init__([entry for entries in categories.values() for entry in entries], matches_of)

    def summary(self) -> Summary:
        lines = [
            f"{name} ({len(entries):,}): {shortened(entries, _ENTRIES_SHOWN)}"
            for name, entries in self.categories.items()
        ]
        return Summary(lines or ["a dictionary with no categories"], self.categories if len(lines) > 1 else list(self))
