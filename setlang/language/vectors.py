"""A single vector, as the language and Python hold it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from setlang.algebra.arrays import Floats
from setlang.errors import SetlangError, shortened
from setlang.language.values import WORDS_SHOWN, Value
from setlang.results.values import Summary
from setlang.stores import Store
from setlang.stores.spaces import Space, check_spaces


@dataclass(frozen=True, eq=False, repr=False)
class Vector(Value):
    """`numpy.asarray` gives its values."""

    kind = "a vector"

    values: Floats
    # Words, or the origins of the vectors that it was made of. Joining them at each step would make a long sum slow.
    origin: tuple[Any, ...] = ()
    # None for an array from Python, which may be used anywhere.
    space: Space | None = None
    name: str | None = None
    # What an axis points to, and away from.
    poles: tuple[str, str] | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vector) and np.array_equal(self.values, other.values)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.values, dtype)

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Those that it was computed from."""
        words: dict[str, None] = {}
        seen: set[int] = set()
        pending: list[Any] = [self.origin]
        while pending:
            if isinstance(part := pending.pop(), str):
                words[part] = None
            elif id(part) not in seen:
                seen.add(id(part))
                pending += reversed(part)
        return tuple(words)

    def named(self, name: str) -> "Vector":
        return replace(self, name=name)

    @property
    def label(self) -> str:
        return self.name or " vs ".join(self.poles or ()) or shortened(self.words, 3) or "vector"

    def within(self, dim: int, space: Space | None) -> Floats:
        check_spaces(self.space, space)
        if len(self.values) != dim:
            raise SetlangError(f"this vector has {len(self.values)} dimensions, where {dim} are needed")
        return self.values

    def direction(self, store: Store) -> Floats:
        if not self.within(store.dim, store.space).any():
            raise SetlangError("this vector is zero, so it has no direction")
        return self.values

    def summary(self) -> Summary:
        origin = f", from {', '.join(self.words[:WORDS_SHOWN])}" if self.words else ""
        length = np.hypot.reduce(self.values, initial=0)
        return Summary(
            [f"a vector of {len(self.values)} dimensions and length {length:.4g}{origin}"],
            self.values.tolist(),
        )
