"""What a column of a table of vectors holds, by its type or else by its first cells."""

from enum import Enum, auto
from typing import Any

import pyarrow as pa

from setlang.formats.tables.cells import count_numbers, is_integer, is_number, vector_size
from setlang.formats.tables.values import is_string

# Long vectors are slow to look through, and a few are enough.
_VECTORS_JUDGED = 20


class Kind(Enum):
    TEXT = auto()
    INTEGER = auto()
    DECIMAL = auto()
    VECTOR = auto()
    BLANK = auto()
    OTHER = auto()


def kind_of_text(cells: list[str], is_last: bool) -> Kind:
    filled = [cell for cell in cells if cell.strip()]
    if not filled:
        return Kind.BLANK
    are_vectors = [vector_size(cell, is_last=is_last) > 0 for cell in filled[:_VECTORS_JUDGED]]
    if 2 * sum(are_vectors) > len(are_vectors):
        return Kind.VECTOR
    if all(map(is_integer, filled)):
        return Kind.INTEGER
    # "nan" and "infinity" are words too.
    has_digits = any(is_number(cell) and not cell.strip().isalpha() for cell in filled)
    is_numeric = 2 * count_numbers(filled) >= len(filled) and (has_digits or len(set(filled)) < 3)
    return Kind.DECIMAL if is_numeric else Kind.TEXT


def kind_of_type(type_: Any) -> Kind:
    if pa.types.is_list(type_) or pa.types.is_large_list(type_) or pa.types.is_fixed_size_list(type_):
        return Kind.VECTOR if kind_of_type(type_.value_type) in (Kind.DECIMAL, Kind.INTEGER) else Kind.OTHER
    if is_string(type_) or pa.types.is_binary(type_):
        return Kind.TEXT
    if pa.types.is_floating(type_):
        return Kind.DECIMAL
    if pa.types.is_null(type_):
        return Kind.BLANK
    return Kind.INTEGER if pa.types.is_integer(type_) else Kind.OTHER
