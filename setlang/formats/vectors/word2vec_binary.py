"""word2vec's binary format: a header line, then each key, a space, and its raw float32 values."""

import re
from collections.abc import Iterator

import numpy as np

from setlang import limits
from setlang.errors import LimitError, SetlangError, counted
from setlang.formats.batch import Batch
from setlang.formats.entries import DOWNLOAD_AGAIN, Entry
from setlang.formats.vectors.word_lists import decode_key

HEADER = re.compile(rb" *(\d{1,12}) +(\d{1,9}) *\r?\n")
_MORE_TEXT = re.compile(rb"[^\x00-\x1f]{0,100} ")
_NEXT_KEY = re.compile(rb"\n?([^\x00-\x08\n ]{0,1000}) |\s*\Z")
_PIECE_BYTES = 8 << 20
_KEY_BYTES = 1 << 16


def read(entry: Entry, header: re.Match[bytes]) -> Iterator[Batch]:
    entry.context.options.allow(f"{entry.label}, which is in word2vec's binary format")
    declared, dim = map(int, header.groups())
    if not 0 < dim <= limits.DIMENSIONS:
        raise LimitError(f"{entry.label} claims {dim:,} dimensions; the limit is 1 to {limits.DIMENSIONS:,}")
    size, count, data, remarks = 4 * dim, 0, b"", entry.context.remarks
    with entry.open() as stream:
        stream.seek(header.end())
        finished = False
        while not finished:
            piece = stream.read(_PIECE_BYTES)
            data, finished = data + piece, not piece
            # Stop early enough that a whole record, and the key after it, are always in view.
            stop = len(data) - (size if finished else size + 2 * _KEY_BYTES)
            keys, vectors, place, view = [], [], 0, memoryview(data)
            while place < stop:
                place += data[place] == 10
                start = data.find(b" ", place, place + _KEY_BYTES) + 1
                if not start or start + size > len(data):
                    break
                if more := _MORE_TEXT.match(data, start):
                    start = _likeliest_start(data, start, more[0], dim, keyless=start == place + 1)
                keys.append(decode_key(data[place : start - 1], remarks))
                vectors.append(view[start : start + size])
                place = start + size
            count += len(keys)
            data = data[place:]
            if (place < stop - 1 and not finished) or (finished and data.strip(b"\r\n")):
                raise SetlangError(
                    f"{entry.label} is truncated or damaged: vector {count + 1:,} of {declared:,} is not whole",
                    DOWNLOAD_AGAIN,
                )
            yield Batch(keys, np.frombuffer(b"".join(vectors), "<f4").reshape(-1, dim))
    if count != declared:
        remarks.add(f"its header says {counted(declared, 'row')}, but it has {count:,}")


def _likeliest_start(data: bytes, start: int, text: bytes, dim: int, *, keyless: bool) -> int:
    """Where the vector starts, when text and a space follow the first space.

    Either the key has spaces in it or some floats look like text. The right choice leaves
    floats of an ordinary size, and then a key.
    """

    def doubts(place: int) -> tuple[int, int]:
        if place + 4 * dim > len(data):
            return dim + 9, 0
        # Exponents, read as integers: signalling NaNs would make float arithmetic warn.
        exponents = np.frombuffer(data, "<u4", dim, place) >> 23 & 0xFF
        following = _NEXT_KEY.match(data, place + 4 * dim)
        misplaced = not following or not _is_utf8(following[1] or b"")
        newline_in_floats = data[place + 4 * dim : place + 4 * dim + 1] != b"\n"
        grave = np.count_nonzero(exponents > 127 + 30) + 2 * misplaced + (keyless and place == start)
        return int(grave), int(np.count_nonzero((exponents > 0) & (exponents < 127 - 40))) + 2 * newline_in_floats

    spaces = [start + at + 1 for at, byte in enumerate(text) if byte == 32 and _is_utf8(text[:at])]
    return min([start, *spaces], key=doubts) if spaces else start


def _is_utf8(text: bytes) -> bool:
    return text.decode(errors="ignore").encode() == text
