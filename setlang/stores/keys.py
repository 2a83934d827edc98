"""An index of keys that works straight from mapped memory, so that opening a store reads none of them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from setlang.algebra.arrays import Rows

# This byte never occurs in UTF-8, so a key may hold any character.
_END = b"\xff"
_ERRORS = "surrogatepass"

Arrays = dict[str, NDArray[Any]]


def index_arrays(keys: Sequence[str], aliases: Sequence[str] = (), alias_rows: Sequence[int] = ()) -> Arrays:
    """The arrays of a `KeyIndex`. Its entries are the rows' keys and then the aliases, by row."""
    entries = [entry.encode("utf-8", _ERRORS) for part in (keys, aliases) for entry in part]
    text = np.frombuffer(_END.join([*entries, b""]), np.uint8)
    hashes = np.fromiter(map(crc32, entries), "<u4", len(entries))
    order = np.argsort(hashes, kind="stable")
    return {
        "key_text": text,
        "key_starts": np.append(0, np.flatnonzero(text == _END[0]) + 1).astype("<i8"),
        "key_hashes": hashes[order],
        "key_order": order.astype("<u4"),
        "alias_rows": np.array(alias_rows, "<u4"),
    }


class KeyIndex:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self._count = len(arrays["key_order"]) - len(arrays["alias_rows"])

    def __len__(self) -> int:
        return self._count

    def find(self, keys: Sequence[str]) -> Rows:
        # Memoryviews give Python ints several times faster than arrays do.
        text, starts, hashes, order, alias_rows = (
            self._arrays[name].data for name in ("key_text", "key_starts", "key_hashes", "key_order", "alias_rows")
        )
        encoded = [key.encode("utf-8", _ERRORS) for key in keys]
        wanted = list(map(crc32, encoded))
        places = self._arrays["key_hashes"].searchsorted(np.array(wanted, "<u4")).tolist()
        rows = [-1] * len(keys)
        for index, (key, code, place) in enumerate(zip(encoded, wanted, places)):
            while place < len(hashes) and hashes[place] == code:
                entry = order[place]
                if text[starts[entry] : starts[entry + 1] - 1] == key:
                    rows[index] = entry if entry < self._count else alias_rows[entry - self._count]
                    break
                place += 1
        return np.array(rows, np.int64)

    def at(self, rows: Rows) -> list[str]:
        if len(rows) > self._count // 4 > 1000:
            keys: list[str] = self._all[rows].tolist()
            return keys
        return self._entries(rows)

    def aliases_at(self, rows: Rows) -> list[list[str]]:
        firsts, lasts = (
            self._arrays["alias_rows"].searchsorted(rows.astype("<u4"), side) for side in ("left", "right")
        )
        return [
            self._entries(self._count + np.arange(first, last)) if first < last else []
            for first, last in zip(firsts.tolist(), lasts.tolist())
        ]

    def _entries(self, entries: Rows) -> list[str]:
        text, starts = self._arrays["key_text"].data, self._arrays["key_starts"]
        return [
            str(text[start : end - 1], "utf-8", _ERRORS)
            for start, end in zip(starts[entries].tolist(), starts[entries + 1].tolist())
        ]

    @cached_property
    def _all(self) -> NDArray[np.object_]:
        text = self._arrays["key_text"][: self._arrays["key_starts"][self._count]].tobytes()
        return np.array([key.decode("utf-8", _ERRORS) for key in text.split(_END)[:-1]], object)
