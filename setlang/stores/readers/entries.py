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
from setlang.errors import LimitError, StoreError
from setlang.files import explained
from setlang.progress import Advance
from setlang.stores.cache import Stamps, stamp
from setlang.stores.feed import Remarks
from setlang.stores.options import Options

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
class Reading:
    """What the readers of one source share."""

    options: Options
    advance: Advance
    remarks: Remarks = field(default_factory=Remarks)
    # The files that were read, as they were just before: the cache watches these.
    stamps: Stamps = field(default_factory=dict)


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
    reading: Reading
    # The size on disk of the file that holds it.
    packed_bytes: int
    open_raw: Callable[[ExitStack], IO[bytes]]
    neighbours: Callable[[], list["Entry"]]
    packed: bool = False

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The contents, with any compression undone."""
        with explained("read", self.label, StoreError), ExitStack() as stack:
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
                raise StoreError(f"{self.label} is truncated or damaged: {error}", DOWNLOAD_AGAIN) from error

    @cached_property
    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    def read(self) -> bytes:
        with self.open() as stream:
            return stream.read()

    def text(self) -> str:
        with explained("read", self.label, StoreError):
            return self.read().decode("utf-8-sig")

    def beside(self, name: str) -> "Entry | None":
        return next((entry for entry in self.neighbours() if entry.path == self.path.with_name(name)), None)

    def _check_ratio(self, packed: IO[bytes], _: int, size: int) -> None:
        # Judged on what has been read so far, so that a large bomb is refused as soon as a small one.
        self.check_unpacked(size, packed.tell())

    def check_unpacked(self, size: int, packed_so_far: float = math.inf) -> None:
        if size > max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * min(self.packed_bytes, packed_so_far)):
            raise LimitError(
                f"{self.label} unpacks to more than the limit of {limits.UNPACKED_RATIO} times its size",
                "if it really holds vectors, unpack it first",
            )


def on_disk(path: Path, reading: Reading) -> Entry:
    def open_raw(stack: ExitStack) -> IO[bytes]:
        reading.stamps.setdefault(str(path.absolute()), stamp(path))
        raw = stack.enter_context(path.open("rb", buffering=0))
        return io.BufferedReader(_Metered(raw, lambda count, _: reading.advance(count)))

    def neighbours() -> list[Entry]:
        return [on_disk(other, reading) for other in sorted(path.parent.iterdir()) if other.is_file()]

    return Entry(PurePosixPath(path.as_posix()), str(path), reading, path.stat().st_size, open_raw, neighbours)


def in_folder(folder: Path, reading: Reading) -> list[Entry]:
    paths = sorted(islice(folder.rglob("*"), _MOST_FILES + 1))
    if len(paths) > _MOST_FILES:
        raise StoreError(f"{folder} holds more than {_MOST_FILES:,} files", "name the file of vectors itself")
    paths = [path for path in paths if not _is_clutter(path.relative_to(folder).parts)]
    # A folder's stamp changes when a file is added to it.
    reading.stamps.update({str(path.absolute()): stamp(path) for path in [folder, *paths] if path.is_dir()})
    return [on_disk(path, reading) for path in paths if path.is_file()]


def is_archive(entry: Entry) -> bool:
    return entry.head.startswith((b"PK\x03\x04", b"PK\x05\x06")) or entry.head[257:262] == b"ustar"


@contextmanager
def in_archive(archive: Entry) -> Iterator[list[Entry]]:
    with archive.open() as stream:
        members = _zip_members(archive, stream) if archive.head.startswith(b"PK") else _tar_members(stream)
        entries: list[Entry] = []
        total = 0
        for name, size, opener in members:
            total += size
            archive.check_unpacked(total)
            path = PurePosixPath(name)
            if path.name and not _is_clutter(path.parts):
                label = f"{archive.label}/{path}"
                entries.append(
                    Entry(
                        path,
                        label,
                        archive.reading,
                        archive.packed_bytes,
                        opener,
                        lambda: entries,
                        packed=True,
                    )
                )
        yield entries


_Members = Iterator[tuple[str, int, Callable[[ExitStack], IO[bytes]]]]


def _zip_members(archive: Entry, stream: IO[bytes]) -> _Members:
    def open_member(member: zipfile.ZipInfo, stack: ExitStack) -> IO[bytes]:
        try:
            return stack.enter_context(bundle.open(member))
        except (RuntimeError, ValueError) as error:
            raise StoreError(f"cannot unpack {archive.label}: {error}", "unpack it first") from error

    try:
        bundle = zipfile.ZipFile(stream)
    except (NotImplementedError, ValueError) as error:
        raise zipfile.BadZipFile(error) from error
    for member in bundle.infolist():
        if not member.filename.endswith("/"):
            yield member.filename, member.file_size, partial(open_member, member)


def _tar_members(stream: IO[bytes]) -> _Members:
    def open_member(member: tarfile.TarInfo, stack: ExitStack) -> IO[bytes]:
        return stack.enter_context(bundle.extractfile(member) or io.BytesIO())

    bundle = tarfile.TarFile(fileobj=stream)
    for member in bundle:
        if member.isfile():
            yield member.name, member.size, partial(open_member, member)
    # Only reading to the end checks a compressed stream's checksum.
    while stream.read(1 << 20):
        pass


def _is_clutter(parts: tuple[str, ...]) -> bool:
    return any((part.startswith(".") and part != "..") or part == "__MACOSX" for part in parts)


def unreadable(entry: Entry) -> StoreError:
    """For a file in no format that setlang knows."""
    if not entry.head.removeprefix(b"\xef\xbb\xbf").strip():
        return StoreError(f"{entry.label} is empty")
    start = entry.head[:70].decode(errors="replace")
    return StoreError(
        f'{entry.label} does not hold vectors that setlang can read; it begins "{start}"',
        "a failed download can leave a web page or a Git LFS pointer in place of the data",
        "text must be UTF-8, with a key and two or more numbers on each line",
    )


def refuse_pickle(entry: Entry) -> StoreError:
    return StoreError(
        f"{entry.label} is a pickle, which setlang never opens, because a pickle can run code",
        "if you trust it, load it in Python and pass the object: setlang.Evaluator(KeyedVectors.load(path))",
        "or export it from there, with save_word2vec_format or numpy.save",
    )
