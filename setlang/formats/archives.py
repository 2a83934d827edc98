"""The files inside a zip or a tar archive."""

import io
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from setlang.errors import SetlangError
from setlang.formats.entries import Entry, is_clutter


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
            if path.name and not is_clutter(path.parts):
                label = f"{archive.label}/{path}"
                member = replace(archive, path=path, label=label, open_raw=opener, packed=True)
                member.neighbours = lambda: entries
                entries.append(member)
        yield entries


_Members = Iterator[tuple[str, int, Callable[[ExitStack], IO[bytes]]]]


def _zip_members(archive: Entry, stream: IO[bytes]) -> _Members:
    def open_member(member: zipfile.ZipInfo, stack: ExitStack) -> IO[bytes]:
        try:
            return stack.enter_context(bundle.open(member))
        except (RuntimeError, ValueError) as error:
            raise SetlangError(f"cannot unpack {archive.label}: {error}", "unpack it first") from error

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
