"""What a cell of text holds: a number, a date, a whole vector, or just text."""

import re
from collections.abc import Sequence

is_number = re.compile(
    r"\s*[-+−]?((\d++[.,]?+\d*+|[.,]\d++)(e[-+]?\d++)?|nan(\(ind\))?|inf(inity)?)\s*",
    re.ASCII | re.IGNORECASE,
).fullmatch
is_integer = re.compile(r"\s*[-+]?\d+\s*", re.ASCII).fullmatch
_is_date_or_gap = re.compile(r"\s*(\d{1,4}[-/.]\d\d?[-/.]\d{1,4}([ T]\d[-+:.\d APMZ]*)?|NA|#?N/A|n/a)\s*").fullmatch

# How NumPy and torch print a vector: tensor([[1., 2.]], device='cuda:0').
_WRAPPED = re.compile(r"(?:np\.)?(?:array|tensor)\(\s*(\[.*\])[^\[\]]*\)", re.DOTALL)
_WRAPPED_NUMBER = re.compile(r"(?:np\.float\d+|tensor)\(([^(),]*)[^()]*\)")
_BRACKETS = ("[]", "{}", "()")
_MANY_NUMBERS = 8


def blank_fields(line: str) -> list[str]:
    """Split at ASCII blanks only: a no-break space belongs to its word."""
    return list(filter(None, line.replace("\t", " ").split(" ")))


def unwrapped(cell: str) -> str:
    """Just the numbers of a whole vector in one cell, as Python, NumPy, torch or pgvector print it."""
    inner = cell.strip().strip('"')
    if "(" in inner:
        wrapped = _WRAPPED.fullmatch(inner)
        inner = wrapped[1] if wrapped else _WRAPPED_NUMBER.sub(r"\1", inner)
    # A batch of one has two pairs of brackets. One that never closes stays, and is reported as a bad number.
    for _ in range(2):
        if inner[:1] + inner[-1:] in _BRACKETS:
            inner = inner[1:-1].strip()
    return inner


def vector_fields(cell: str) -> list[str]:
    inner = unwrapped(cell)
    return inner.replace(", ", ",").split(",") if "," in inner else inner.split()


def count_numbers(cells: Sequence[str]) -> int:
    return sum(map(bool, map(is_number, cells)))


def vector_size(cell: str, *, is_last: bool = True) -> int:
    """How many numbers the cell lists, if it holds a whole vector. Only a row's last cell may do without brackets."""
    has_brackets = cell.lstrip('" ').startswith(("[", "{", "(", "array(", "np.array(", "tensor("))
    if is_number(cell.strip('"')) or not (is_last or has_brackets):
        return 0
    fields = vector_fields(cell)
    return len(fields) if 2 * count_numbers(fields) > len(fields) > 1 else 0


def vector_length(row: Sequence[str]) -> int:
    """How many values the row's vector would have, be they in one cell or in a cell each."""
    numbers = count_numbers(row)
    if numbers > _MANY_NUMBERS:
        return numbers
    sizes = [vector_size(cell, is_last=place == len(row) - 1) for place, cell in enumerate(row)]
    return max([numbers, *sizes])


def count_values(row: Sequence[str]) -> int:
    """How much of a row is numbers or dates, which no header has."""
    return vector_length(row) + sum(map(bool, map(_is_date_or_gap, row)))


def has_decimals(cells: Sequence[str]) -> bool:
    return any(not is_integer(cell) and (is_number(cell) or vector_size(cell)) for cell in cells)


def counts_rows(cells: Sequence[str]) -> bool:
    """Whether the cells are just 0, 1, 2... or 1, 2, 3..."""
    stripped = [cell.strip() for cell in cells]
    countings = ([str(first + place) for place in range(len(cells))] for first in (0, 1))
    return len(cells) > 1 and stripped in countings
