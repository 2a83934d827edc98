"""A single vector, as the language and Python hold it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from setlang.algebra.arrays import Floats
from setlang.errors import SetlangError
from setlang.language.values import WORDS_SHOWN, Value
from setlang.results.values import Summary


@dataclass(frozen=True, eq=False, repr=False)
class Vector(Value):
    """`numpy.asarray` gives its values. `words` are those that it was computed from."""

    kind = "a vector"

    values: Floats
    words: tuple[str, ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vector) and np.array_equal(self.values, other.values)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.values, dtype)

    def within(self, dim: int) -> Floats:
        if len(self.values) != dim:
            raise SetlangError(f"this vector has {len(self.values)} dimensions, where {dim} are needed")
        return self.values

    def direction(self, dim: int) -> Floats:
        if not self.within(dim).any():
            raise SetlangError("this vector is zero, so it has no direction")
        return self.values

    def summary(self) -> Summary:
        origin = f", from {', '.join(self.words[:WORDS_SHOWN])}" if self.words else ""
        length = np.hypot.reduce(self.values, initial=0)
        return Summary(
            [f"a vector of {len(self.values)} dimensions and length {length:.4g}{origin}"],
            self.values.tolist(),
        )
