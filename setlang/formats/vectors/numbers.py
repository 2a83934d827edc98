"""Numbers in text as float32, with decimal commas and the other ways that programs print them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from setlang.algebra.arrays import Floats
from setlang.formats.tables.cells import is_number, unwrapped
from setlang.formats.tables.values import strings


def parse_at_once(fields: Any) -> Floats | None:
    """From Arrow strings. None unless every field is a plain number."""
    try:
        values = fields.cast(pa.float32())
    except pa.ArrowInvalid:
        return None
    if values.null_count:
        return None
    # Arrow's own to_numpy imports pandas.
    chunks = [chunk for chunk in getattr(values, "chunks", [values]) if len(chunk)]
    parts = [np.frombuffer(chunk.buffers()[1], np.float32, len(chunk), 4 * chunk.offset) for chunk in chunks]
    return np.concatenate([np.empty(0, np.float32), *parts])


def parse_printed(cells: list[str], dim: int) -> Floats | None:
    """Whole vectors, one to a cell. None unless each is `dim` plain numbers."""
    rows = pc.ascii_split_whitespace(strings([unwrapped(cell).replace(",", " ") for cell in cells]))
    if set(pc.list_value_length(rows).to_pylist()) != {dim}:
        return None
    values = parse_at_once(rows.flatten())
    return None if values is None else values.reshape(len(cells), dim)


def parse_rows(rows: list[list[str]], dim: int, blame: Callable[[int, str], Exception]) -> Floats:
    """Each row has `dim` fields. `blame` makes the error for a row, given its place and what is wrong with it."""
    fields = [field for row in rows for field in row]
    values = parse_at_once(strings(fields))
    if values is None:
        for place, field in enumerate(fields):
            if not is_number(field):
                fault = f'has "{field.strip()[:40]}", which is not a number' if field.strip() else "has an empty cell"
                raise blame(place // dim, fault)
        plain = "\0".join(fields).replace(",", ".").replace("−", "-").lower().replace("(ind)", "")
        with np.errstate(over="ignore"):
            values = np.array(plain.split("\0"), np.float32)
    return values.reshape(len(rows), dim)
