"""Turns Python's values into the language's, and anything that has words into a list of them."""

import numbers
from collections.abc import Iterable
from typing import Any

import numpy as np

from setlang.errors import LimitError
from setlang.formats.tables.cell_text import is_missing, text_of
from setlang.formats.tables.streams import is_frame
from setlang.language.bounds import LIST_DEPTH, finite
from setlang.language.columns import Frame, Labelled
from setlang.language.dictionaries import Entries
from setlang.language.session import Session
from setlang.language.values import Value
from setlang.language.vectors import Vector
from setlang.results.values import Ranking, Table


def as_words(value: Any) -> list[str] | None:
    """Wherever words are wanted, anything that has words will do."""
    if isinstance(value, Value):
        return value.as_words()
    if isinstance(value, Ranking):
        return value.words
    if isinstance(value, Entries):
        return value.entries
    if isinstance(value, str):
        return [value]
    return value if isinstance(value, list) and all(issubclass(kind, str) for kind in set(map(type, value))) else None


def adopt(value: Any, session: Session, depth: int = 0) -> Any:
    """A value from Python, as the language holds it."""
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and not value.ndim):
        value = value.item()
    if value is None or isinstance(value, str | bool | Table | Labelled | Entries | dict):
        return value
    if isinstance(value, Value):
        return value.adopted_by(session)
    if is_frame(value):
        return Frame(value)
    if isinstance(value, numbers.Real):
        return finite(value)
    if isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind in "fiu":
        return Vector(finite(value.astype(np.float64)))
    if hasattr(value, "__fspath__"):
        return str(value)
    if isinstance(value, bytes) or not isinstance(value, Iterable):
        return None if is_missing(value) else value
    if type(value).__name__ == "Series" and hasattr(value, "index"):
        cells = list(value)
        cells = [None] * len(cells) if all(map(is_missing, cells)) else adopt(cells, session, depth)
        # A column of answers can have a number among its texts, or nothing at all.
        is_text = any(isinstance(cell, str) for cell in cells) or all(cell is None for cell in cells)
        series = Labelled(map(text_of, cells) if is_text else cells)
        series.labels = value.index
        return series
    if hasattr(value, "to_pylist"):
        value = value.to_pylist()
    if depth > LIST_DEPTH:
        raise LimitError(f"lists nest deeper than the limit of {LIST_DEPTH}")
    items = sorted(value, key=str) if isinstance(value, set | frozenset) else list(value)
    if (kinds := set(map(type, items))) <= {str}:
        return items
    return ["" if str in kinds and is_missing(item) else adopt(item, session, depth + 1) for item in items]
