"""Decides which columns of a table hold the keys and which the vectors."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from setlang.errors import StoreError, quoted
from setlang.stores.feed import Remarks
from setlang.stores.options import Options

KEY_NAMES = (
    "word",
    "key",
    "token",
    "term",
    "label",
    "words",
    "keys",
    "tokens",
    "vocab",
    "name",
    "text",
    "id",
)
_INDEX_NAME = re.compile(r"|unnamed: 0|index|id|__index_level_0__")


class Kind(Enum):
    TEXT = auto()
    INTEGER = auto()
    DECIMAL = auto()
    VECTOR = auto()
    OTHER = auto()


class Choice(NamedTuple):
    """`values` is one column of whole vectors, or several of numbers. A bare matrix has no `key`."""

    key: int | None
    values: list[int]


def choose(label: str, names: Sequence[str], kinds: Sequence[Kind], options: Options, remarks: Remarks) -> Choice:
    """Unnamed columns are named by their numbers, from 1."""
    folded = [name.strip().lower() for name in names]

    def of_kind(*wanted: Kind) -> list[int]:
        return [column for column, kind in enumerate(kinds) if kind in wanted]

    def missing(name: str, option: str) -> StoreError:
        return StoreError(f'{label} has no column "{name}"', f"its columns are {quoted(names)}", argument=option)

    def ambiguous(columns: list[int], role: str) -> StoreError:
        return StoreError(
            f"{label} has several columns that could hold the {role}s: {quoted([names[at] for at in columns])}",
            f'name one with {role}_column="NAME", or --{role}-column NAME',
        )

    texts, vectors = of_kind(Kind.TEXT), of_kind(Kind.VECTOR)
    key: int | None
    if options.key_column is not None:
        if options.key_column.lower() not in folded:
            raise missing(options.key_column, "key_column")
        key = folded.index(options.key_column.lower())
    elif len(texts) > 1:
        named = [column for column in texts if folded[column] in KEY_NAMES[:4]]
        if len(named) != 1:
            raise ambiguous(texts, "key")
        key = named[0]
    else:
        integers = of_kind(Kind.INTEGER)
        named = [folded.index(name) for name in KEY_NAMES if name in folded and folded.index(name) not in vectors]
        key = next(iter(texts or named or (integers if vectors else [at for at in integers if at == 0])), None)

    numbers = [column for column in of_kind(Kind.INTEGER, Kind.DECIMAL) if column != key]
    if options.vector_column is not None:
        wanted = options.vector_column.lower()
        values = [at for at in vectors if folded[at] == wanted][:1] or [
            column for column in numbers if folded[column].startswith(wanted)
        ]
        if not values:
            raise missing(options.vector_column, "vector_column")
        return Choice(key, values)
    if len(vectors) > 1:
        raise ambiguous(vectors, "vector")
    if vectors:
        return Choice(key, vectors)

    numbers = [at for at in numbers if kinds[at] is Kind.DECIMAL or not _INDEX_NAME.fullmatch(folded[at])]
    if not numbers:
        raise StoreError(f"{label} has no column of vectors or numbers", f"its columns are {quoted(names)}")
    # Beside d0, d1, d2..., a column such as "count" is not a dimension.
    stems = {column: re.sub(r"\d+", "#", folded[column]) for column in numbers}
    stem, count = Counter(stems.values()).most_common(1)[0]
    if "#" in stem and len(numbers) > count > max(1, len(numbers) / 2):
        others = [names[column] for column in numbers if stems[column] != stem]
        remarks.add(f"left out columns that are not named like the dimensions: {quoted(others)}")
        numbers = [column for column in numbers if stems[column] == stem]
    return Choice(key, numbers)
