"""A dictionary's entries, as patterns over the atoms of a text."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from setlang.stores.frequency import Frequencies
from setlang.stores.protocol import Store
from setlang.texts.letter_case import rows_of
from setlang.texts.wildcards import is_wildcard
from setlang.texts.words import Kind, atoms, is_unspaced, kind_of_word, written_words

# A letter of no alphabet in use, which carries a wildcard's star through the splitting of words.
_STAR = "\U00010300"
_LONGEST_ACRONYM = 5


class Step(NamedTuple):
    # An atom, or a wildcard for one.
    pattern: str
    # No space may come before it, as before the signs of "c++".
    is_attached: bool


class Entry(NamedTuple):
    text: str
    steps: list[Step]
    keeps_case: bool
    # The numbers of the categories that list it.
    categories: list[int]

    @property
    def is_one_word(self) -> bool:
        """However many words a store would cut it into."""
        return set(self.text).isdisjoint(" -_") or is_unspaced(self.text) is not None


def entries_of(categories: Sequence[Sequence[str]], store: Store) -> list[Entry]:
    numbers: dict[str, list[int]] = {}
    for number, texts in enumerate(categories):
        for text in dict.fromkeys(texts):
            numbers.setdefault(text, []).append(number)
    cased = _cased(list(numbers), store)
    entries = [Entry(text, _steps(text), text in cased, listing) for text, listing in numbers.items()]
    return [entry for entry in entries if entry.steps]


def _steps(text: str) -> list[Step]:
    if text.isascii() and text.removesuffix("*").isalpha():
        return [Step(text, False)]
    steps: list[Step] = []
    for piece in text.split():
        words = written_words(piece.replace("*", _STAR) if is_wildcard(piece) else piece)
        kinds = [kind_of_word(word) for word in words]
        for place, word in enumerate(words):
            is_attached = place > 0 and Kind.PUNCTUATION in kinds[place - 1 : place + 1]
            steps += [Step(atom.replace(_STAR, "*"), is_attached) for atom in atoms(word) if atom != _STAR]
    return steps


def _cased(texts: list[str], store: Store) -> set[str]:
    """The entries whose capitals matter, such as US and WHO. In a list that is all in capitals, none do."""
    capitalised = [text for text in texts if text != text.lower()]
    if all(text == text.upper() for text in texts) and any(len(text) > _LONGEST_ACRONYM for text in capitalised):
        return set()
    stop_words = store.derived(Frequencies).stop_words
    acronyms = {text for text in capitalised if text.isupper() and len(text) > 1 and text.lower() in stop_words}
    return acronyms.union(compress(capitalised, rows_of(store, capitalised).is_cased))
