"""Streams an array out of a .npy file, or any file that holds one as raw values."""

import math
import warnings
from collections.abc import Iterator
from tokenize import TokenError
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from setlang import limits
from setlang.errors import LimitError, SetlangError
from setlang.formats.entries import DOWNLOAD_AGAIN, Entry
from setlang.formats.signatures import pickle_error
from setlang.parallel import slices

_BLOCK_BYTES = 8 << 20
# Each block of a column-major array costs a pass over the file.
_COLUMN_MAJOR_BLOCK_BYTES = 64 << 20


class RawArray(NamedTuple):
    offset: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    column_major: bool = False


def is_npy(entry: Entry) -> bool:
    return entry.head.startswith(npy_format.MAGIC_PREFIX)


def header(entry: Entry) -> RawArray:
    with entry.open() as stream, warnings.catch_warnings(action="ignore"):
        try:
            first = npy_format.read_magic(stream) == (1, 0)
            read = npy_format.read_array_header_1_0 if first else npy_format.read_array_header_2_0
            shape, column_major, dtype = read(stream)
        except (ValueError, SyntaxError, TokenError, TypeError, RecursionError) as error:
            raise SetlangError(f"{entry.label} has a damaged .npy header", DOWNLOAD_AGAIN) from error
        return RawArray(stream.tell(), shape, dtype, column_major)


def blocks(entry: Entry, array: RawArray | None = None) -> Iterator[NDArray[Any]]:
    """The array, a few rows at a time. Mapping it instead would keep all its pages in memory."""
    offset, shape, dtype, column_major = array or header(entry)
    if dtype.hasobject:
        raise pickle_error(entry)
    row_bytes = math.prod(shape[1:]) * dtype.itemsize
    if len(shape) not in (1, 2) or min(row_bytes - 1, *shape) < 0 or dtype.kind not in "fiubSU":
        raise SetlangError(f"{entry.label} holds no vectors or words, but an array of {dtype} with shape {shape}")
    if row_bytes > limits.LINE_BYTES:
        raise LimitError(f"the rows of {entry.label} are longer than the limit of {limits.LINE_BYTES:,} bytes")

    def values(stream: IO[bytes], start: int, count: int) -> NDArray[Any]:
        stream.seek(min(offset + start * dtype.itemsize, 1 << 62))
        data = stream.read(count * dtype.itemsize)
        if len(data) < count * dtype.itemsize:
            raise SetlangError(f"{entry.label} is truncated", DOWNLOAD_AGAIN)
        return np.frombuffer(data, dtype)

    width = math.prod(shape[1:])
    step = 1 + (_COLUMN_MAJOR_BLOCK_BYTES if column_major else _BLOCK_BYTES) // row_bytes
    with entry.open() as stream:
        for start in range(0, shape[0], step):
            count = min(step, shape[0] - start)
            if column_major:
                block = np.stack([values(stream, column * shape[0] + start, count) for column in range(width)], 1)
            else:
                block = values(stream, start * width, count * width)
            block = block.reshape(count, *shape[1:])
            yield from (block[part] for part in slices(count, 1 + _BLOCK_BYTES // row_bytes))
