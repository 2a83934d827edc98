"""Cuts compounds and unspaced text into the words that a store has."""

import re
from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np

from setlang.stores.protocol import Store
from setlang.texts.splitting import Split
from setlang.texts.words import Kind, atoms, count_unspaced, is_unspaced, kind_of_word, stem_and_ending

_LONGEST_UNSPACED_WORD = 8
# Runs that average more characters than this are clauses, and not words.
_MEAN_WORD_LENGTH = 3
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
    parts = _segments(split, store)
    return split if parts is None else split.cut(parts)


def as_spaced(split: Split, store: Store | None) -> Split:
    """The same, or into characters if there is no store. A text that a segmenter has spaced keeps its words."""
    if (parts := _segments(split, store)) is None:
        return split
    sizes = split.each(count_unspaced, int)[split.numbers]
    follows_space = (sizes > 0) & (np.roll(sizes, 1) > 0) & ~split.attached & ~split.are_first
    spaces, runs, characters = (
        np.bincount(split.owners, one, split.texts) for one in (follows_space, sizes > 0, sizes)
    )
    is_spaced = (2 * spaces >= runs) & (characters <= _MEAN_WORD_LENGTH * runs)
    # Each word is there twice: to be cut, and to stay whole.
    twice = split._replace(numbers=split.numbers + len(split.words) * is_spaced[split.owners])
    return twice.cut([*parts, *([word] for word in split.words)])


def _segments(split: Split, store: Store | None) -> list[Sequence[str]] | None:
    """The parts of each word, unless none is in an unspaced script."""
    runs = {word: atoms(word) for word in split.words if not word.isascii() and is_unspaced(word)}
    if not runs:
        return None
    if store is not None:
        candidates = list({word for run in runs.values() for at in range(len(run)) for word in _starting(run, at)})
        is_key = set(compress(candidates, store.lookup(candidates) >= 0)).__contains__
        runs = {word: _longest_words(run, is_key) for word, run in runs.items()}
    return [runs.get(word, (word,)) for word in split.words]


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
