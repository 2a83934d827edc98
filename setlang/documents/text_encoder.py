"""What every encoder has in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from setlang import deadline
from setlang.algebra.arrays import Floats, unit_rows
from setlang.errors import SetlangError, quoted
from setlang.parallel import slices

_TEXTS_AT_ONCE = 512
_PROBE = "The quick brown fox jumps over the lazy dog."


class Prefixes(NamedTuple):
    """What some models want written before a query, and before a document."""

    query: str = ""
    text: str = ""


class TextEncoder(ABC):
    name: str
    # Whether its work is worth keeping on disk.
    is_slow = True

    @abstractmethod
    def vectors(self, texts: Sequence[str], prefix: str, *, are_queries: bool) -> Floats:
        """Of one or more texts, at any length."""

    @property
    def prefixes(self) -> Prefixes:
        return Prefixes()

    @property
    def stamps(self) -> list[int]:
        """What differs if its files have changed, had without loading it."""
        return []

    def knows(self, phrase: str) -> bool:
        """Whether its vector for the phrase means anything."""
        return True

    def embed(self, texts: Sequence[str], prefix: str | None = None, *, are_queries: bool = False) -> Floats:
        """One unit vector for each text. The prefix is by default the encoder's own."""
        if prefix is None:
            prefix = self.prefixes.query if are_queries else self.prefixes.text
        blocks = []
        for part in slices(len(texts), _TEXTS_AT_ONCE):
            deadline.check()
            vectors = self.vectors(texts[part], prefix, are_queries=are_queries)
            for place in np.flatnonzero(~(np.isfinite(vectors).all(axis=1) & vectors.any(axis=1)))[:1].tolist():
                raise SetlangError(f"{self.name} gives a zero or infinite vector for {quoted([texts[part][place]])}")
            blocks.append(unit_rows(vectors).astype(np.float32))
        return np.concatenate(blocks) if blocks else np.empty((0, self.dim), np.float32)

    @cached_property
    def _probe(self) -> Floats:
        return self.embed([_PROBE], "")

    @property
    def dim(self) -> int:
        return int(self._probe.shape[1])

    @property
    def fingerprint(self) -> list[object]:
        """Tells the encoder from any other, even one that later takes its name."""
        return [self.name, *self.stamps, self._probe[0, :16].astype(float).round(3).tolist()]
