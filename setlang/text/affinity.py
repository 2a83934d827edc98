"""How much of a text is about a set."""

from collections.abc import Callable, Sequence
from functools import cache

from setlang import progress
from setlang.algebra.arrays import Floats
from setlang.data import STOP_WORDS
from setlang.parallel import slices
from setlang.stores.protocol import Store
from setlang.text.static import StoreTokens
from setlang.text.tokens import split_words

# Memberships up to this are what ordinary words get, and count for nothing.
BACKGROUND = 0.2
_MOST_EVIDENCE = 5
_TEXTS_AT_ONCE = 20_000


@cache
def _stop_words() -> frozenset[str]:
    return frozenset(STOP_WORDS.read_text(encoding="utf-8").split())


def _normal(text: str) -> str:
    return " ".join(split_words(text.lower().replace("_", " ")))


def affinities(
    store: Store, texts: Sequence[str], membership: Callable[[Floats], Floats], lexicon: Sequence[str]
) -> tuple[list[float | None], list[list[str]]]:
    """Each text's score, and the words that did most to earn it.

    The score is the mean worth of the text's content words, so neither stop words nor length
    move it. A word or phrase of the lexicon is worth 1, and any other word its membership above the background.
    """
    entries = {_normal(entry): entry for entry in lexicon}
    phrases = {tuple(normal.split()): entry for normal, entry in entries.items() if " " in normal}
    first_words = {phrase[0] for phrase in phrases}
    scores: list[float | None] = []
    evidence: list[list[str]] = []
    with progress.task("scoring", len(texts), "text", least=_TEXTS_AT_ONCE) as advance:
        for part in slices(len(texts), _TEXTS_AT_ONCE):
            tokens = StoreTokens(store).tokens(texts[part])
            labels = [label.lower() for label in tokens.labels]
            worth = [
                0.0,
                *((membership(tokens.vectors[1:]) - BACKGROUND) / (1 - BACKGROUND)).clip(0).tolist(),
            ]
            worth = [
                1.0 if label in entries else 0.0 if label in _stop_words() else value
                for label, value in zip(labels, worth)
            ]
            counts = [label in entries or label not in _stop_words() for label in labels]
            openers = {number for number, label in enumerate(labels) if label in first_words}
            for text in tokens.texts:
                found = [(worth[number], tokens.labels[number]) for number in text if counts[number]]
                if not openers.isdisjoint(text):
                    found = _with_phrases([(labels[number], worth[number], counts[number]) for number in text], phrases)
                scores.append(sum(value for value, _ in found) / max(len(found), 1) if text else None)
                best = sorted({item for item in found if item[0]}, key=lambda item: (-item[0], item[1]))
                evidence.append([word for _, word in best[:_MOST_EVIDENCE]])
            advance(part.stop - part.start)
    return scores, evidence


def _with_phrases(words: list[tuple[str, float, bool]], phrases: dict[tuple[str, ...], str]) -> list[tuple[float, str]]:
    """The worth of a text's content words, with each phrase of the lexicon taken as one."""
    found, place, longest = [], 0, max(map(len, phrases))
    while place < len(words):
        ahead = tuple(word for word, _, _ in words[place : place + longest])
        size = next((size for size in range(len(ahead), 1, -1) if ahead[:size] in phrases), 1)
        word, worth, counts = words[place]
        if size > 1 or counts:
            found.append((1.0, phrases[ahead[:size]]) if size > 1 else (worth, word))
        place += size
    return found
