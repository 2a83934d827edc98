"""Entries such as worr*, *ness and *phob*, which stand for many words in any letter case."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from setlang.stores.protocol import fold

_LAST_CHARACTER = chr(0x10FFFF)


def is_wildcard(word: str) -> bool:
    """Other stars are only characters, as in f*** and :*."""
    stem = word.removeprefix("*").removesuffix("*")
    return stem != word and "*" not in stem and any(map(str.isalnum, stem))


class WordIndex:
    """Finds the places of the words that a word or a wildcard stands for."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self._places: dict[str, list[int]] = {}
        for place, word in enumerate(words):
            self.add(word, place)

    def add(self, spelling: str, place: int) -> None:
        """Before any search, let a further spelling find a word."""
        self._places.setdefault(fold(spelling), []).append(place)

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._places)

    def places_of_folded(self, word: str) -> list[int]:
        return self._places.get(word, [])

    def places(self, pattern: str) -> list[int]:
        if not is_wildcard(pattern):
            return self.places_of_folded(fold(pattern))
        return [place for word in self._matches(fold(pattern)) for place in self._places[word]]

    def _matches(self, pattern: str) -> list[str]:
        stem, words = pattern.strip("*"), self._sorted
        if not pattern.startswith("*"):
            return words[bisect_left(words, stem) : bisect_left(words, stem + _LAST_CHARACTER)]
        return [word for word in words if stem in word and (pattern.endswith("*") or word.endswith(stem))]
