"""Arithmetic that writes SQL, so that the one definition of a score's bound can run in the database."""

from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

_FORMS = {
    np.add: "({} + {})",
    np.subtract: "({} - {})",
    np.multiply: "({} * {})",
    np.true_divide: "({} / {})",
    np.power: "({} ^ {})",
    np.maximum: "greatest({}, {})",
    np.minimum: "least({}, {})",
    np.sqrt: "sqrt({})",
}
# An operand that is used twice is written twice, so deep nesting grows fast.
_LONGEST = 50_000


class TooLong(Exception):
    pass


class Expression(NDArrayOperatorsMixin):
    """Stands in for an array with one number for each row. It holds only names of ours, and numbers."""

    def __init__(self, text: str) -> None:
        if len(text) > _LONGEST:
            raise TooLong
        self.text = text

    def __array_ufunc__(self, function: np.ufunc, method: str, *operands: Any, **_: Any) -> "Expression":
        texts = [one.text if isinstance(one, Expression) else f"({float(one)!r})::float8" for one in operands]
        return Expression(_FORMS[function].format(*texts))

    def clip(self, low: float, high: float) -> Any:
        return np.minimum(np.maximum(self, low), high)  # type: ignore[call-overload]
