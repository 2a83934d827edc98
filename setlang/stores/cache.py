"""Converts a source to the native format once, and again only when its files change."""

import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

from setlang.errors import SetlangError, StoreError, warn
from setlang.files.paths import cache_folder, digest, explained, stamp
from setlang.formats.options import Options
from setlang.stores import native
from setlang.stores.native import NativeStore


def cached(source: Path, options: Options) -> NativeStore:
    folder = cache_folder() / "stores"
    identity = digest([str(source.absolute()), *astuple(options)])
    earlier = list(folder.glob(f"{identity}-*{native.SUFFIX}"))
    for path in earlier:
        with suppress(SetlangError, OSError):
            if _is_current(store := NativeStore(path), options):
                return store
    for path in earlier:
        # Windows refuses while a process has it mapped, and then a later conversion removes it.
        with suppress(OSError):
            path.unlink()
    # Each conversion has a name of its own, so that none replaces a file that is mapped.
    name = f"{identity}-{os.urandom(4).hex()}{native.SUFFIX}"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    if os.access(folder, os.W_OK):
        return _convert(source, options, folder / name)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        store = _convert(source, options, Path(temporary, name))
    warn(
        f"cannot write to {folder}, so {source.name} will be converted each time",
        "set SETLANG_CACHE to another folder",
    )
    return store


def _is_current(store: NativeStore, options: Options) -> bool:
    if any(stamp(Path(name)) != was for name, was in store.manifest["stamps"].items()):
        return False
    for matrix, lists in store.manifest["word_lists"].items():
        from setlang.formats.vectors.word_lists import names_of_lists

        if names_of_lists(Path(matrix), options) != lists:
            return False
    return True


def _convert(source: Path, options: Options, path: Path) -> NativeStore:
    from setlang.stores.conversion import file_feed

    with file_feed(source, options) as (feed, read):
        native.write(feed, path, source=str(source.absolute()), stamps=read.stamps, word_lists=read.word_lists)
    return NativeStore(path)


# Only these are ever listed or cleared, since the cache folder may be one that holds other things.
_FOLDERS = {
    "stores": "an unfinished conversion",
    "downloads": "a download",
    "encoders": "an encoder's statistics",
    "phrases": "the vectors of queries' phrases",
    "keywords": "the keywords of a store of documents",
    "checkpoints": "an unfinished setlang embed",
}


def contents() -> list[tuple[Path, str]]:
    """Each file in the cache, and what it came from."""
    listing = []
    for folder, origin in _FOLDERS.items():
        for path in sorted(filter(Path.is_file, (cache_folder() / folder).rglob("*"))):
            try:
                listing.append((path, NativeStore(path).manifest["source"] if path.suffix == native.SUFFIX else origin))
            except (StoreError, KeyError):
                listing.append((path, "a damaged store"))
    return listing


def clear(*, downloads: bool) -> None:
    for folder in (cache_folder() / name for name in _FOLDERS if downloads or name != "downloads"):
        with explained("clear", folder), suppress(FileNotFoundError):
            shutil.rmtree(folder)
