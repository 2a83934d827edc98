"""Tells whether two stores' vectors can be compared, as those of a store and its copy can."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from setlang.algebra.arrays import Floats
from setlang.errors import SetlangError

# A space is known by this many of its first rows, which copies and extensions of a store all begin with.
LANDMARKS = 16


class Space(NamedTuple):
    # The store's, for messages.
    name: str
    landmarks: tuple[str, ...]

    def matches(self, other: "Space") -> bool:
        return all(ours == theirs for ours, theirs in zip(self.landmarks, other.landmarks))


def landmarks_of(vectors: Floats) -> Sequence[str]:
    """Only the order of each row's values counts, which scaling it or widening its precision leaves alone."""
    orders = np.argsort(vectors, axis=1, kind="stable").astype("<u4")
    signs = np.sign(vectors).astype(np.int8)
    return [f"{crc32(order.tobytes() + sign.tobytes()):08x}" for order, sign in zip(orders, signs)]


def check_spaces(home: Space | None, asked: Space | None, noun: str = "vector") -> None:
    """Fail unless a vector from one space means the same in the other. None is any space."""
    if home is not None and asked is not None and not home.matches(asked):
        raise SetlangError(
            f"this {noun} is from {home.name}, and means nothing in the space of {asked.name}",
            "make it again from the vectors in use, or bring one store into the other's space with align(New, Old)",
            "if the two do share a space, pass numpy.asarray(vector) from Python, which belongs to none",
        )
