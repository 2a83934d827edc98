"""How much of a text is about a set."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from setlang import progress
from setlang.algebra.arrays import Floats
from setlang.data import stop_words
from setlang.parallel import slices
from setlang.scan.operators import fit_of
from setlang.similarity.static_tokens import StoreTokens
from setlang.similarity.tokens import split_words
from setlang.stores.protocol import Store

# Fits up to this are what ordinary words get, and count for nothing.
BACKGROUND = 0.25
# A word that fits this well is as good as a listed one.
FULL_FIT = 0.9
_MOST_EVIDENCE = 5
_LONGEST_PHRASE = 8
_TEXTS_AT_ONCE = 20_000
_is_wordy = re.compile(r"[^!-&(-,./:-@]+").fullmatch

_Entries = dict[tuple[str, ...], str]


class _Word(NamedTuple):
    # None for a stop word.
    worth: float | None
    text: str


def affinities(
    store: Store, texts: Sequence[str], membership: Callable[[Floats], Floats], lexicon: Sequence[str]
) -> tuple[list[float | None], list[list[str]]]:
    """Each text's score, and the words that did most to earn it.

    The score is the mean worth of the text's words, stop words aside. A word or phrase of the
    lexicon is worth 1, and any other word its fit above the background.
    """
    # An entry such as "c++" would be split into a different word, and so is left to its vector.
    entries = {tuple(split_words(entry.lower().replace("_", " "))): entry for entry in lexicon if _is_wordy(entry)}
    scores: list[float | None] = []
    evidence: list[list[str]] = []
    with progress.bar("scoring", len(texts), "text", least=_TEXTS_AT_ONCE) as advance:
        for part in slices(len(texts), _TEXTS_AT_ONCE):
            for score, words in _scored(store, texts[part], membership, entries):
                scores.append(score)
                evidence.append(words)
            advance(part.stop - part.start)
    return scores, evidence


def _scored(
    store: Store, texts: Sequence[str], membership: Callable[[Floats], Floats], entries: _Entries
) -> Iterator[tuple[float | None, list[str]]]:
    split = StoreTokens(store).split([text.replace("_", " ") for text in texts])
    known, numbers = np.unique(np.append(split.rows, -1), return_inverse=True)
    fits = fit_of(membership(store.vectors_at(known[1:])))
    worths = np.append(0, ((fits - BACKGROUND) / (FULL_FIT - BACKGROUND)).clip(0, 1))
    words = [
        _Word(_worth_of(word, worth, entries), word)
        for word, worth in zip(map(str.lower, split.words), worths[numbers].tolist())
    ]
    openers = {phrase[0] for phrase in entries if len(phrase) > 1}
    tokens = map(words.__getitem__, split.places.tolist())
    sizes, known_sizes = (np.bincount(split.owners, mask, len(texts)) for mask in (None, split.rows[split.places] >= 0))
    for size, any_known in zip(sizes.tolist(), known_sizes.tolist()):
        text = list(islice(tokens, size))
        if openers and any(word.text in openers for word in text):
            text = _with_phrases(text, entries)
        counted = [word for word in text if word.worth is not None]
        best = sorted({(-word.worth, word.text) for word in counted if word.worth})
        score = sum(word.worth or 0 for word in counted) / max(len(counted), 1)
        yield score if any_known or best else None, [word for _, word in best[:_MOST_EVIDENCE]]


def _worth_of(word: str, by_fit: float, entries: _Entries) -> float | None:
    if (word,) in entries:
        return 1.0
    return None if word in stop_words() else by_fit


def _with_phrases(words: list[_Word], entries: _Entries) -> list[_Word]:
    """With each phrase of the lexicon taken as one word."""
    merged, place = [], 0
    while place < len(words):
        ahead = tuple(word.text for word in words[place : place + _LONGEST_PHRASE])
        size = next((size for size in range(len(ahead), 1, -1) if ahead[:size] in entries), 1)
        merged.append(_Word(1.0, entries[ahead[:size]]) if size > 1 else words[place])
        place += size
    return merged
