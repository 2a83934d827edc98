"""Numbers in text as float32, with decimal commas and the other ways that programs print them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

from setlang.algebra.arrays import Floats
from setlang.formats.tables.cells import is_number


def parse_at_once(fields: Any) -> Floats | None:
    """From an Arrow array or a list. None unless every field is a plain number."""
    try:
        array = pa.array(fields, pa.large_string()) if isinstance(fields, list) else fields
        values: Floats = array.cast(pa.float32()).to_numpy(zero_copy_only=False)
    except (pa.ArrowInvalid, UnicodeError):
        return None
    return values


def parse_rows(rows: list[list[str]], dim: int, blame: Callable[[int, str], Exception]) -> Floats:
    """Each row has `dim` fields. `blame` makes the error for a row, given its place and what is wrong with it."""
    fields = [field for row in rows for field in row]
    values = parse_at_once(fields)
    if values is None:
        for place, field in enumerate(fields):
            if not is_number(field):
                fault = f'has "{field.strip()[:40]}", which is not a number' if field.strip() else "has an empty cell"
                raise blame(place // dim, fault)
        plain = "\0".join(fields).replace(",", ".").replace("−", "-").lower().replace("(ind)", "")
        with np.errstate(over="ignore"):
            values = np.array(plain.split("\0"), np.float32)
    return values.reshape(len(rows), dim)
