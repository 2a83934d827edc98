"""A dictionary's entries, as patterns over the atoms of a text."""

import re
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from setlang.data import stop_words
from setlang.formats.liwc import weights_of
from setlang.stores.protocol import Store
from setlang.texts.letter_case import rows_of
from setlang.texts.wildcards import is_wildcard
from setlang.texts.words import ELIDED, Kind, atoms, is_unspaced, kind_of_word, written_words

# A letter of no alphabet in use, which carries a wildcard's star through the splitting of words.
_STAR = "\U00010300"
_LONGEST_ACRONYM = 6
# LIWC writes a word that must stand beside another in brackets, as in "(to) like".
_NEIGHBOUR = re.compile(r"^\(([\w']+)\)(?= )|(?<= )\(([\w']+)\)$")
# In lower case these are among the commonest words, so they are told apart whatever the vectors say.
_ACRONYMS = {"US", "WHO", "IT"}
_ELIDED_WORD = re.compile(rf"{ELIDED}\*?$", re.IGNORECASE)


class Step(NamedTuple):
    # An atom, or a wildcard for one.
    pattern: str
    # No space may come before it, as before the signs of "c++".
    is_attached: bool


class Entry(NamedTuple):
    text: str
    steps: list[Step]
    keeps_case: bool
    # Its weight in each category that lists it, by the category's number.
    weights: dict[int, float]

    @property
    def is_one_word(self) -> bool:
        """However many words a store would cut it into."""
        return set(self.text).isdisjoint(" -_") or is_unspaced(self.text) is not None


def entries_of(categories: Sequence[Sequence[str]], store: Store) -> list[Entry]:
    """The more particular come later, since a word takes the weight of the last entry that matches it."""
    listings: dict[tuple[str, bool], dict[int, float]] = {}
    for number, texts in enumerate(categories):
        cased, weights = _cased(texts, store), weights_of(texts)
        for text in texts:
            listings.setdefault((text, text in cased), {})[number] = weights.get(text, 1)
    entries = [Entry(text, _steps(text), keeps_case, listing) for (text, keeps_case), listing in listings.items()]
    entries.sort(key=lambda entry: (not is_wildcard(entry.text), len(entry.text), entry.keeps_case))
    return [entry for entry in entries if entry.steps]


def _steps(text: str) -> list[Step]:
    if text.isascii() and text.removesuffix("*").isalpha():
        return [Step(text, False)]
    steps: list[Step] = []
    for piece in _NEIGHBOUR.sub(r"\1\2", text).split():
        piece = _ELIDED_WORD.sub(r"\1", piece.replace("’", "'"))
        words = written_words(piece.replace("*", _STAR) if is_wildcard(piece) else piece)
        kinds = [kind_of_word(word) for word in words]
        for place, word in enumerate(words):
            is_attached = place > 0 and Kind.PUNCTUATION in kinds[place - 1 : place + 1]
            for number, atom in enumerate(atoms(word)):
                # Text that its writer has cut into words is not joined up again.
                is_inside = number > 0 and is_unspaced(atom) is not None and set(word).isdisjoint("-_")
                if atom != _STAR:
                    steps.append(Step(atom.replace(_STAR, "*"), is_attached or is_inside))
    return steps


def _cased(texts: Sequence[str], store: Store) -> set[str]:
    """The entries whose capitals matter, such as US and WHO. In a list that is simply written in capitals, none do."""
    capitalised = [text for text in texts if text != text.lower()]
    if not capitalised or (all(text == text.upper() for text in texts) and not all(map(_may_be_acronym, capitalised))):
        return set()
    return _ACRONYMS.intersection(capitalised).union(compress(capitalised, rows_of(store, capitalised).is_cased))


def _may_be_acronym(text: str) -> bool:
    is_plain_word = len(text) > _LONGEST_ACRONYM or is_wildcard(text) or text.lower() in stop_words()
    return text in _ACRONYMS or not is_plain_word
