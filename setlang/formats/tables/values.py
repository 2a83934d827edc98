"""Between Arrow's arrays and Python's values, keeping types and losing no text."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import Any

import numpy as np
import pyarrow as pa

from setlang.escaping import unguard_cell
from setlang.formats.tables.cell_text import GAPS, text_of
from setlang.formats.tables.streams import Origin

# A leading zero or a plus sign marks an id or a telephone number, and so does a length that no float could hold.
_WHOLE = r"-?(0|[1-9]\d{0,14})"
_is_whole = re.compile(_WHOLE, re.ASCII).fullmatch
_is_decimal = re.compile(rf"{_WHOLE}(\.\d{{1,20}})?(e[-+]\d\d?)?", re.ASCII | re.IGNORECASE).fullmatch
_is_date = re.compile(r"\d{4}-\d\d-\d\d").fullmatch
_is_time = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d").fullmatch
_TRUTHS = {"true": True, "false": False}


def is_string(type_: Any) -> bool:
    return bool(pa.types.is_string(type_) or pa.types.is_large_string(type_) or pa.types.is_string_view(type_))


def strings(cells: Sequence[str]) -> Any:
    """Built by hand, because `pa.array` imports pandas, which takes longer than most files do."""
    encoded = [cell.encode(errors="replace") for cell in cells]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(encoded), buffers)


def array_of(values: Sequence[Any]) -> Any:
    """Values of one type keep it, and a mixture becomes text."""
    if values and all(isinstance(value, str) for value in values):
        return strings(values)
    # Arrow does not know torch's tensors.
    plain = [value.tolist() if hasattr(value, "detach") else value for value in values]
    if not any(isinstance(value, dict) for value in plain):
        with suppress(pa.ArrowException, OverflowError, UnicodeError, TypeError):
            return pa.array(plain, from_pandas=True)
    return strings(list(map(text_of, plain)))


def texts_of(array: Any) -> list[str]:
    cells = array.to_pylist()
    return cells if is_string(array.type) and not array.null_count else list(map(text_of, cells))


def cells_of(array: Any, origin: Origin) -> list[str]:
    """As text. Delimited text also loses its padding, and the quote that kept a cell from being a formula."""
    cells = texts_of(array)
    return [unguard_cell(cell.strip(" ")) for cell in cells] if origin is Origin.DELIMITED else cells


def values_of(array: Any) -> list[Any]:
    """A gap is None, or "" among texts."""
    if is_string(array.type) or pa.types.is_binary(array.type):
        return texts_of(array)
    return [None if value != value else value for value in array.to_pylist()]


def inferred(cells: list[str], *, decimal_comma: bool = False) -> list[Any]:
    """The cells as numbers, truth values or dates if all of them plainly are, and otherwise as they stand."""

    def decimal(cell: str) -> float | None:
        number = cell.replace(",", ".") if decimal_comma else cell
        return float(number) if _is_decimal(number) else None

    readers = (
        lambda cell: int(cell) if _is_whole(cell) else None,
        decimal,
        lambda cell: _TRUTHS.get(cell.lower()),
        lambda cell: date.fromisoformat(cell) if _is_date(cell) else None,
        lambda cell: datetime.fromisoformat(cell) if _is_time(cell) else None,
    )
    distinct = set(cells).difference(GAPS)
    for read in readers if distinct else ():
        with suppress(ValueError):
            if all(read(cell) is not None for cell in distinct):
                values = {cell: read(cell) for cell in distinct}
                return list(map(values.get, cells))
    return cells
