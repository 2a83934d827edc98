"""Files to read, wherever they lie: on disk, compressed, or inside an archive."""

import bz2
import gzip
import io
import lzma
import math
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any

from setlang import limits
from setlang.errors import LimitError, SetlangError
from setlang.files.guard import note_read
from setlang.files.paths import explained, stamp
from setlang.formats.options import Options
from setlang.formats.remarks import Remarks
from setlang.progress import Advance

HEAD_BYTES = 1 << 18
DOWNLOAD_AGAIN = "if it was downloaded, download it again"
_MOST_FILES = 20_000
_MOST_LAYERS = 3
_CODECS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile)


@dataclass
class Context:
    """What the readers of one source share."""

    options: Options
    advance: Advance = lambda amount: None
    remarks: Remarks = field(default_factory=Remarks)
    # The files that were read, as they were just before: the cache watches these.
    stamps: dict[str, list[int]] = field(default_factory=dict)
    # For each matrix on disk, the files beside it that could give its words: the cache watches for others.
    word_lists: dict[str, list[str]] = field(default_factory=dict)


class _Metered(io.RawIOBase):
    """Reports the size of each read, and the position after it."""

    def __init__(self, stream: IO[bytes], report: Callable[[int, int], object]) -> None:
        self._stream, self._report = stream, report

    def readinto(self, buffer: Any) -> int:
        count: int = self._stream.readinto(buffer)  # type: ignore[attr-defined]
        self._report(count, self._stream.tell())
        return count

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._stream.seek(offset, whence)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True


@dataclass
class Entry:
    """One file. `label` names it in messages, and `path` places it among its neighbours."""

    path: PurePosixPath
    label: str
    context: Context
    # The size on disk of the file that holds it.
    packed_bytes: int
    open_raw: Callable[[ExitStack], IO[bytes]]
    neighbours: Callable[[], list["Entry"]]
    packed: bool = False

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The contents, with any compression undone."""
        with explained("read", self.label), ExitStack() as stack:
            try:
                stream = self.open_raw(stack)
                for _ in range(_MOST_LAYERS):
                    magic = stream.read(10)
                    stream.seek(0)
                    for pattern, codec in _CODECS.items():
                        if re.match(pattern, magic):
                            unpacked = stack.enter_context(codec(stream))
                            stream = io.BufferedReader(_Metered(unpacked, partial(self._check_ratio, stream)))
                yield stream
            except _DAMAGE as error:
                raise SetlangError(f"{self.label} is truncated or damaged: {error}", DOWNLOAD_AGAIN) from error

    @cached_property
    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    def read(self) -> bytes:
        with self.open() as stream:
            return stream.read()

    @property
    def suffix(self) -> str:
        """In lower case, and without that of any compression."""
        name = re.sub(r"\.(gz|bz2|xz)$", "", self.path.name.lower())
        return PurePosixPath(name).suffix

    def beside(self, name: str) -> "Entry | None":
        return next((entry for entry in self.neighbours() if entry.path == self.path.with_name(name)), None)

    def _check_ratio(self, packed: IO[bytes], _: int, size: int) -> None:
        # Judged on what has been read so far, so that a large bomb is refused as soon as a small one.
        self.check_unpacked(size, packed.tell())

    def check_unpacked(self, size: int, packed_so_far: float = math.inf) -> None:
        if size > max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * min(self.packed_bytes, packed_so_far)):
            raise LimitError(
                f"{self.label} unpacks to more than the limit of {limits.UNPACKED_RATIO} times its size",
                "if that is its real size, unpack it first",
            )


def on_disk(path: Path, context: Context) -> Entry:
    def open_raw(stack: ExitStack) -> IO[bytes]:
        note_read(path)
        context.stamps.setdefault(str(path.absolute()), stamp(path))
        raw = stack.enter_context(path.open("rb", buffering=0))
        return io.BufferedReader(_Metered(raw, lambda count, _: context.advance(count)))

    def neighbours() -> list[Entry]:
        return [on_disk(other, context) for other in sorted(path.parent.iterdir()) if other.is_file()]

    return Entry(PurePosixPath(path.as_posix()), str(path), context, path.stat().st_size, open_raw, neighbours)


def in_folder(folder: Path, context: Context) -> list[Entry]:
    paths = sorted(islice(folder.rglob("*"), _MOST_FILES + 1))
    if len(paths) > _MOST_FILES:
        raise SetlangError(f"{folder} holds more than {_MOST_FILES:,} files", "name the file of vectors itself")
    paths = [path for path in paths if not is_clutter(path.relative_to(folder).parts)]
    # A folder's stamp changes when a file is added to it.
    context.stamps.update({str(path.absolute()): stamp(path) for path in [folder, *paths] if path.is_dir()})
    return [on_disk(path, context) for path in paths if path.is_file()]


def is_clutter(parts: tuple[str, ...]) -> bool:
    return any((part.startswith(".") and part != "..") or part == "__MACOSX" for part in parts)
