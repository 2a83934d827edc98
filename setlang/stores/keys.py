"""An index of keys that works straight from mapped memory, so that opening a store reads none of them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice, repeat
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from setlang.algebra.arrays import Rows, ranges

# This byte never occurs in UTF-8, so a key may hold any character.
_END = b"\xff"
_ERRORS = "surrogatepass"

Arrays = dict[str, NDArray[Any]]


def index_arrays(keys: Sequence[str], aliases: Sequence[str] = (), alias_rows: Sequence[int] = ()) -> Arrays:
    """The arrays of a `KeyIndex`. Its entries are the rows' keys and then the aliases, by row."""
    entries = _encoded([*keys, *aliases])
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
        encoded = _encoded(keys)
        wanted = np.fromiter(map(crc32, encoded), "<u4", len(keys))
        hashes, order = self._arrays["key_hashes"], self._arrays["key_order"]
        # In order, each search finds what the last one brought into the cache.
        by_hash, places = wanted.argsort(), np.empty(len(keys), np.int64)
        places[by_hash] = hashes.searchsorted(wanted[by_hash])
        rows = np.full(len(keys), -1)
        # Each round tries the next entry with the same hash. A second is seldom needed.
        pending = np.arange(len(keys))
        while len(pending := pending[hashes.take(places[pending], mode="clip") == wanted[pending]]):
            entries = order.take(places[pending], mode="clip").astype(np.int64)
            tried = encoded if len(pending) == len(keys) else [encoded[index] for index in pending.tolist()]
            if (found := self._joined(entries)) == _END.join([*tried, b""]):
                rows[pending] = entries
                break
            same = np.array(list(map(bytes.__eq__, found.split(_END), tried)))
            rows[pending[same]] = entries[same]
            places += 1
            pending = pending[~same & (places[pending] < len(hashes))]
        aliased = rows >= self._count
        rows[aliased] = self._arrays["alias_rows"][rows[aliased] - self._count]
        return rows

    def _joined(self, entries: Rows) -> bytes:
        """The entries' text, each with its end mark."""
        firsts = self._arrays["key_starts"][entries]
        return self._arrays["key_text"][ranges(firsts, self._arrays["key_starts"][entries + 1] - firsts)].tobytes()

    def at(self, rows: Rows) -> list[str]:
        if len(rows) > self._count // 4 > 1000:
            keys: list[str] = self._all[rows].tolist()
            return keys
        return self._entries(rows)

    def aliases_at(self, rows: Rows) -> list[list[str]]:
        firsts, lasts = (
            self._arrays["alias_rows"].searchsorted(rows.astype("<u4"), side) for side in ("left", "right")
        )
        aliases = iter(self._entries(self._count + ranges(firsts, lasts - firsts)))
        return [list(islice(aliases, count)) for count in (lasts - firsts).tolist()]

    def _entries(self, entries: Rows) -> list[str]:
        return _decoded(self._joined(entries))

    @cached_property
    def _all(self) -> NDArray[np.object_]:
        return np.array(_decoded(self._arrays["key_text"][: self._arrays["key_starts"][self._count]].tobytes()), object)


def _encoded(keys: Sequence[str]) -> list[bytes]:
    return list(map(str.encode, keys, repeat("utf-8"), repeat(_ERRORS)))


def _decoded(text: bytes) -> list[str]:
    return list(map(bytes.decode, text.split(_END)[:-1], repeat("utf-8"), repeat(_ERRORS)))
