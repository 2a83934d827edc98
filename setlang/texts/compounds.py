"""Cuts compounds and unspaced text into the words that a store has."""

import re
from collections.abc import Callable, Sequence
from itertools import compress

from setlang.stores.protocol import Store
from setlang.texts.splitting import Split
from setlang.texts.words import Kind, atoms, is_unspaced, kind_of_word, stem_and_ending

_LONGEST_UNSPACED_WORD = 8
_PARTS = re.compile(r"[^-_']+(?:'(?:s|re|ve|ll|d|m|t)\b)?", re.IGNORECASE)


def without_compounds(split: Split, store: Store) -> Split:
    """A word such as "e-mail" stays whole if it is a key. Any other is cut at its hyphens and apostrophes."""
    compounds = [word for word in split.words if _is_compound(word)]
    stems = [stem_and_ending(word)[0] for word in compounds]
    whole = set(compress(compounds, store.lookup(stems) >= 0))
    cuts = {word: _PARTS.findall(word) for word in compounds if word not in whole}
    return segmented(split.cut([cuts.get(word, (word,)) for word in split.words]) if cuts else split, store)


def _is_compound(word: str) -> bool:
    return not word.isalpha() and kind_of_word(word) <= Kind.NUMBER and len(_PARTS.findall(word)) > 1


def segmented(split: Split, store: Store) -> Split:
    """Text that has no spaces is cut into the longest keys, from the left."""
    runs = {word: atoms(word) for word in split.words if not word.isascii() and is_unspaced(word)}
    if not runs:
        return split
    candidates = list({word for run in runs.values() for start in range(len(run)) for word in _starting(run, start)})
    is_key = set(compress(candidates, store.lookup(candidates) >= 0)).__contains__
    return split.cut([_longest_words(runs[word], is_key) if word in runs else (word,) for word in split.words])


def _starting(run: Sequence[str], start: int) -> list[str]:
    """The words that could start here, shortest first."""
    return ["".join(run[start:end]) for end in range(start + 1, min(len(run), start + _LONGEST_UNSPACED_WORD) + 1)]


def _longest_words(run: Sequence[str], is_key: Callable[[str], bool]) -> list[str]:
    words, start = [], 0
    while start < len(run):
        candidates = _starting(run, start)
        size = max((size for size, word in enumerate(candidates, 1) if is_key(word)), default=1)
        words.append(candidates[size - 1])
        start += size
    return words


def plain_words(split: Split, store: Store | None, *, with_emoji: bool = False) -> Split:
    """Words as tables of vectors have them: no punctuation, and endings such as n't apart."""
    split = without_compounds(split, store) if store is not None else split
    dropped = Kind.PUNCTUATION if with_emoji else Kind.EMOJI
    return split.cut([stem_and_ending(word) if kind_of_word(word) < dropped else () for word in split.words])
