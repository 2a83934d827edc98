"""Splits texts into words, and holds the vectors of their tokens."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import Any, NamedTuple, Protocol

from setlang.algebra.arrays import Floats, Rows

_PATTERN = r"\d+(?:[.,]\d+)+|\w+(?=n't\b)|n't\b|(?<=\w)'(?:s|re|ve|ll|d|m)\b|\w+"
_ASCII_WORDS = re.compile(_PATTERN, re.IGNORECASE)
# Thai, Lao, Myanmar, Khmer, kana and Han are written without spaces.
is_unspaced = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]").search


class Tokens(NamedTuple):
    """Some texts' tokens. `numbers` index `labels` and `vectors` (0 is padding); `lengths` cut them into texts."""

    numbers: Rows
    lengths: Rows
    labels: list[str]
    vectors: Floats
    unknown: list[str]
    # For an encoder, how many tokens the word of each was cut into: 0 for a marker such as [CLS].
    pieces: Sequence[int] = ()

    @property
    def texts(self) -> list[list[int]]:
        numbers = iter(self.numbers.tolist())
        return [list(islice(numbers, length)) for length in self.lengths.tolist()]


class TokenSource(Protocol):
    # How much text to ask for at a time, so that its vectors fit easily in memory.
    characters_at_once: int

    def tokens(self, texts: Sequence[str]) -> Tokens: ...

    def whitened(self, tokens: Tokens) -> Tokens:
        """With the vectors whitened, and their squared lengths made the tokens' weights."""


@cache
def _unicode_words() -> Any:
    # Python's own \w leaves out combining marks, and so would cut Hindi words apart.
    import regex

    return regex.compile(_PATTERN, regex.IGNORECASE)


def split_words(text: str) -> list[str]:
    """Words and numbers, without punctuation. English endings such as n't and 's are split off, as GloVe has them."""
    if text.isascii():
        return [text] if text.isalpha() else _ASCII_WORDS.findall(text)
    return list(_unicode_words().findall(unicodedata.normalize("NFC", text).replace("’", "'")))
