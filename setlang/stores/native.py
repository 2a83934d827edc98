"""The native store: one memory-mapped file. docs/store-format.md specifies it."""

import json
import math
import mmap
import os
import shutil
import struct
import tempfile
import weakref
from collections.abc import Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from zlib_ng.zlib_ng import crc32, crc32_combine

from setlang.algebra.arrays import Floats, Rows
from setlang.errors import StoreError, quoted
from setlang.files.guard import Replace
from setlang.files.paths import explained
from setlang.files.writing import atomic
from setlang.formats.batch import Batch
from setlang.parallel import parallel_map, slices
from setlang.scan.quantised import ALIGNMENT, QuantisedRows, quantise
from setlang.scan.search import Hits, Search
from setlang.stores.arrays import ArrayStore, KeyCollector
from setlang.stores.feed import Feed
from setlang.stores.keys import KeyIndex
from setlang.stores.protocol import Traits

VERSION = 1
SUFFIX = ".setv"
MAGIC = b"\x89SETLANG"
_HEADER = struct.Struct("<8sI")
_FOOTER = struct.Struct("<QI8s")
# Checking these on opening would slow every start, unless they are small.
_CHECKED_WHEN_USED = ("vectors", "codes", "cell_text")
_SMALL_SECTION = 16 << 20
# Comparing one row with its quantised copy takes as long as the checksum of this many.
_ROWS_WORTH_A_CHECKSUM = 12
_ROWS_WORTH_A_CALL, _LEAST_COMPARED = 200, 2000
_PIECE_BYTES = 8 << 20
_FEW_ROWS = 100


def is_native(path: Path) -> bool:
    if not path.is_file():
        return False
    with explained("read", path, StoreError), path.open("rb") as stream:
        return path.suffix == SUFFIX or stream.read(len(MAGIC)) == MAGIC


def check_version(version: int, path: Path) -> None:
    if version > VERSION:
        raise StoreError(
            f"{path} was written by a newer setlang: its format version is {version}, and this one reads {VERSION}",
            "upgrade setlang",
        )


def damaged(path: Path, reason: str) -> StoreError:
    return StoreError(f"{path} is damaged: {reason}", "copy or import it again")


def _checksum(section: NDArray[Any]) -> int:
    """The CRC-32 of the whole, from those of its pieces on every core."""
    data = section.reshape(-1).view(np.uint8)
    pieces = [data[part] for part in slices(len(data), _PIECE_BYTES)]
    checksum = 0
    for piece, own in zip(pieces, parallel_map(lambda piece: crc32(piece.data), pieces)):
        checksum = crc32_combine(checksum, own, len(piece))
    return checksum


class NativeStore(ArrayStore):
    """Nothing is used unchecked: a section passes its checksum first, and a row is compared with its quantised copy."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest: dict[str, Any] = {}
        with explained("read", path, StoreError), path.open("rb") as stream:
            self._status = os.fstat(stream.fileno())
            if self._status.st_size < _HEADER.size + _FOOTER.size:
                raise damaged(path, "it is cut short")
            self._map = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
            self._descriptor = os.dup(stream.fileno())
        weakref.finalize(self, os.close, self._descriptor)
        try:
            self.manifest = self._read_manifest()
            self._sections = {name: self._section(**entry) for name, entry in self.manifest["sections"].items()}
            self._unchecked = set(self._sections)
            self._check(*(name for name in self._sections if self._is_checked_on_opening(name)))
            self.release()
            self.files = [str(path.absolute()), *self.manifest.get("stamps", ())]
            quantised = QuantisedRows(*(self._sections[name] for name in QuantisedRows._fields))
            traits = Traits(**self.manifest["traits"])
            super().__init__(path.name, KeyIndex(self._sections), self._sections["vectors"], quantised, traits)
        except (ValueError, KeyError, TypeError) as error:
            raise damaged(path, "its table of contents makes no sense") from error
        self._rows_compared = 0
        self._sound_rows = np.zeros(len(self._vectors), bool)

    def _read_manifest(self) -> Any:
        magic, version = _HEADER.unpack_from(self._map)
        if magic != MAGIC or not version:
            raise damaged(self.path, "it does not begin as a setlang store does")
        check_version(version, self.path)
        size, checksum, magic = _FOOTER.unpack(self._map[-_FOOTER.size :])
        if magic != MAGIC:
            raise damaged(self.path, "it is cut short")
        text = self._map[-_FOOTER.size - min(size, 1 << 24) : -_FOOTER.size]
        if crc32(text) != checksum:
            raise damaged(self.path, "its table of contents fails its checksum")
        return json.loads(text)

    def _section(self, offset: int, dtype: str, shape: list[int], crc32: int) -> NDArray[Any]:
        return np.frombuffer(self._map, dtype, math.prod(shape), offset).reshape(shape)

    def _is_checked_on_opening(self, name: str) -> bool:
        return name not in _CHECKED_WHEN_USED or self._sections[name].nbytes <= _SMALL_SECTION

    def _check(self, *names: str) -> None:
        for name in self._unchecked.intersection(names):
            if _checksum(self._sections[name]) != self.manifest["sections"][name]["crc32"]:
                raise self._damaged(f"its {name} section fails its checksum")
            self._unchecked.discard(name)

    def _damaged(self, reason: str) -> StoreError:
        if "source" not in self.manifest:
            return damaged(self.path, reason)
        return StoreError(
            f"the cached copy of {self.manifest['source']} is damaged: {reason}", "run: setlang cache clear"
        )

    def verify(self) -> None:
        with self.snapshot():
            self._unchecked = set(self._sections)
            self._check(*self._sections)

    def snapshot(self) -> AbstractContextManager[Hashable]:
        # Reading a mapped page that the file no longer has would kill the process.
        status = os.fstat(self._descriptor)
        if (status.st_size, status.st_mtime_ns) != (self._status.st_size, self._status.st_mtime_ns):
            if status.st_size != self._status.st_size or not self._is_intact():
                raise StoreError(f"{self.path} was overwritten while it was open", "open it again")
            self._status = status
        return super().snapshot()

    def _is_intact(self) -> bool:
        """A file can be touched, or copied over with the same bytes."""
        sections = self.manifest["sections"]
        return all(_checksum(section) == sections[name]["crc32"] for name, section in self._sections.items())

    def release(self) -> None:
        """Hand the mapped pages back to the system's cache."""
        if hasattr(mmap, "MADV_DONTNEED"):
            self._map.madvise(mmap.MADV_DONTNEED)

    def search(self, searches: Sequence[Search], among: Rows | None = None) -> list[Hits]:
        self._check("codes")
        return super().search(searches, among)

    def vectors_at(self, rows: Rows) -> Floats:
        vectors = self._rows_of("vectors", rows)
        if "vectors" in self._unchecked and not self._sound_rows[rows].all():
            self._check_rows(rows, vectors)
        return vectors

    def _check_rows(self, rows: Rows, vectors: Floats) -> None:
        # Once the comparisons have cost as much as the whole checksum would, that is done and ends them.
        self._rows_compared += len(rows) + _ROWS_WORTH_A_CALL
        if self._rows_compared > max(len(self) // _ROWS_WORTH_A_CHECKSUM, _LEAST_COMPARED):
            self._check("vectors")
            self.release()
            return
        _, scales, errors = self._quantised
        agree = QuantisedRows(self._rows_of("codes", rows), scales[rows], errors[rows]).are_of(vectors)
        if not agree.all():
            raise self._damaged(f"the vector of {quoted(self.keys_at(rows[~agree]), most=3)} is not as it was written")
        self._sound_rows[rows] = True

    def _rows_of(self, name: str, rows: Rows) -> NDArray[Any]:
        section = self._sections[name]
        if len(rows) > _FEW_ROWS or not hasattr(os, "pread"):
            return section.take(rows, axis=0)
        # Touching one mapped row can bring two megabytes into the process, so a few are read instead.
        size, start = section.strides[0], self.manifest["sections"][name]["offset"]
        data = bytearray().join([os.pread(self._descriptor, size, start + row * size) for row in rows.tolist()])
        return np.frombuffer(data, section.dtype).reshape(len(rows), section.shape[1])

    def column_at(self, name: str, rows: Rows) -> list[str]:
        self._check("cell_text")
        column = self.traits.columns.index(name)
        text, ends = self._sections["cell_text"].data, self._cell_starts
        places = rows * len(self.traits.columns) + column
        return [str(text[start:end], "utf-8") for start, end in zip(ends[places].tolist(), ends[places + 1].tolist())]

    @cached_property
    def _cell_starts(self) -> Rows:
        return np.append(0, np.cumsum(self._sections["cell_sizes"], dtype=np.int64))


class _Section:
    """An array that is written as it grows."""

    def __init__(self, stream: BinaryIO) -> None:
        self.stream = stream
        self.entry: dict[str, Any] = {"offset": stream.tell(), "shape": [0], "crc32": 0}

    def append(self, values: NDArray[Any]) -> None:
        values = np.ascontiguousarray(values)
        self.stream.write(values.data)
        self.entry["dtype"] = values.dtype.str
        self.entry["shape"] = [self.entry["shape"][0] + len(values), *values.shape[1:]]
        self.entry["crc32"] = crc32(values.data, self.entry["crc32"])


class Writer:
    """Streams vectors into the file, and the other growing sections into spools that follow them."""

    def __init__(self, stream: BinaryIO, folder: Path, spools: ExitStack) -> None:
        self._stream, self._folder, self._spools = stream, folder, spools
        self._keys = KeyCollector()
        stream.write(_HEADER.pack(MAGIC, VERSION))
        self._align()
        self._sections = {"vectors": _Section(stream)}

    def add(self, batch: Batch) -> None:
        self._keys.add(batch)
        arrays = {"vectors": batch.vectors, **quantise(batch.vectors)._asdict()}
        if batch.cells:
            cells = [cell.encode(errors="replace") for row in batch.cells for cell in row]
            arrays["cell_text"] = np.frombuffer(b"".join(cells), np.uint8)
            arrays["cell_sizes"] = np.array([len(cell) for cell in cells], "<u4")
        for name, values in arrays.items():
            if name not in self._sections:
                spool = self._spools.enter_context(tempfile.TemporaryFile(dir=self._folder))  # noqa: SIM115
                self._sections[name] = _Section(spool)
            self._sections[name].append(values)

    def finish(self, traits: Traits, **facts: object) -> None:
        for section in list(self._sections.values())[1:]:
            section.entry["offset"] = self._align()
            section.stream.seek(0)
            shutil.copyfileobj(section.stream, self._stream, 1 << 22)
        for name, values in self._keys.arrays().items():
            self._align()
            self._sections[name] = _Section(self._stream)
            self._sections[name].append(values)
        sections = {name: section.entry for name, section in self._sections.items()}
        manifest = json.dumps({"sections": sections, "traits": traits.as_dict(), **facts}).encode()
        self._stream.write(manifest + _FOOTER.pack(len(manifest), crc32(manifest), MAGIC))
        self._keys = KeyCollector()

    def _align(self) -> int:
        self._stream.write(bytes(-self._stream.tell() % ALIGNMENT))
        return self._stream.tell()


@contextmanager
def writing(path: Path, replace: Replace = Replace.NOTHING) -> Iterator[Writer]:
    with atomic(path, replace) as stream, ExitStack() as spools:
        yield Writer(stream, path.parent, spools)


def write(feed: Feed, path: Path, replace: Replace = Replace.NOTHING, **facts: object) -> None:
    """`facts` go into the manifest as they stand once the feed has been read."""
    with writing(path, replace) as writer:
        for batch in feed:
            writer.add(batch)
        writer.finish(feed.traits, **facts)
