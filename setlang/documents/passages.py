"""Cuts a long text into passages, at the ends of paragraphs and sentences."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from setlang.algebra.arrays import Floats
from setlang.texts.words import count_unspaced

# In characters: about 110 tokens, which the smallest windows of sentence models still hold.
LONGEST = 500
# A shorter paragraph, such as a heading, goes with what follows it.
SHORTEST = 80
# A character of an unspaced script is about a token, as this many letters are.
_UNSPACED_WEIGHT = 4
_BREAKS = [
    re.compile(pattern)
    for pattern in (
        r"\n\s*\n|\n(?=#{1,6} )",
        r"""[.!?…]["')”’\]]*\s+|[。！？]|\n(?=\s*(?:[-*+|]|\d+\.) )""",
        r"[;:,\n]\s+",
        r"\s+",
        ".",
    )
]


def _size(text: str) -> int:
    return len(text) + (_UNSPACED_WEIGHT - 1) * count_unspaced(text)


def passages(text: str) -> list[str]:
    """A short text is its own passage. Nothing but spaces is lost."""
    return [passage for piece in _cut(text.strip(), 0) if (passage := piece.strip())]


def _cut(text: str, level: int) -> Iterator[str]:
    """Paragraphs stay apart, since each has its own topic. Smaller pieces are packed together."""
    if _size(text) <= LONGEST:
        yield text
        return
    ends = [match.end() for match in _BREAKS[level].finditer(text)]
    enough, gathered = LONGEST if level else SHORTEST, ""
    for start, end in zip([0, *ends], [*ends, len(text)]):
        piece = text[start:end]
        is_full = _size(gathered) >= enough or (level > 0 and _size(gathered + piece) > LONGEST)
        if is_full:
            yield from _cut(gathered, level + 1)
            gathered = ""
        gathered += piece
    yield from _cut(gathered, level + 1)


def mean_of_passages(embed: Callable[[Sequence[str]], Floats], texts: Sequence[str]) -> Floats:
    """A vector for each text, none of which is blank. A model by itself would read only the start of a long one."""
    cut = list(map(passages, texts))
    pieces = [piece for some in cut for piece in some]
    weighted = embed(pieces) * np.array([[len(piece)] for piece in pieces])
    return np.add.reduceat(weighted, np.cumsum([0, *map(len, cut[:-1])]))
