"""The vectors of some texts' tokens."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple, Protocol

import numpy as np

from setlang.algebra.arrays import Floats, Rows, row_lengths

# A token this probable has half the weight of a very rare one.
RARE = 3e-4


class Tokens(NamedTuple):
    """Some texts' tokens. `numbers` index `labels` and `vectors` (0 is padding); `lengths` cut them into texts."""

    numbers: Rows
    lengths: Rows
    labels: list[str]
    vectors: Floats
    unknown: list[str]
    # For an encoder, how many tokens the word of each was cut into: 0 for a marker such as [CLS].
    pieces: Sequence[int] = ()
    # Where unknown words are kept, their vectors are zero, and each has this weight in a dimension of its own.
    own_weights: Floats | None = None

    @property
    def texts(self) -> list[list[int]]:
        numbers = iter(self.numbers.tolist())
        return [list(islice(numbers, length)) for length in self.lengths.tolist()]


class TokenSource(Protocol):
    # How much text to ask for at a time, so that its vectors fit easily in memory.
    characters_at_once: int

    def tokens(self, texts: Sequence[str], *, as_in_paper: bool = True) -> Tokens:
        """The paper reads words in lower case, and drops those that it does not know."""

    def whitened(self, tokens: Tokens) -> Tokens:
        """With the vectors whitened, and their squared lengths made the tokens' weights."""


def weighed(whitened: Floats, weights: Floats) -> Floats:
    """Rescale rows, in place, so that their squared lengths are the weights."""
    whitened *= (np.sqrt(weights) / row_lengths(whitened).clip(1e-30))[:, None]
    return whitened
