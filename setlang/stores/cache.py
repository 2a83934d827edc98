"""Converts a source to the native format once, and again only when its files change."""

import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

from setlang.errors import SetlangError, StoreError, warn
from setlang.files import cache_folder, digest, explained, stamp
from setlang.formats.options import Options
from setlang.stores import native
from setlang.stores.native import NativeStore


def cached(source: Path, options: Options) -> NativeStore:
    path = cache_folder() / "stores" / (digest([str(source.absolute()), *astuple(options)]) + native.SUFFIX)
    with suppress(SetlangError, OSError):
        store = NativeStore(path)
        if all(stamp(Path(name)) == was for name, was in store.manifest["stamps"].items()):
            return store
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    if os.access(path.parent, os.W_OK):
        return _convert(source, options, path)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        store = _convert(source, options, Path(folder, path.name))
    warn(
        f"cannot write to {path.parent}, so {source.name} will be converted each time",
        "set SETLANG_CACHE to another folder",
    )
    return store


def _convert(source: Path, options: Options, path: Path) -> NativeStore:
    from setlang.stores.conversion import file_feed

    with file_feed(source, options) as (feed, stamps):
        native.write(feed, path, overwrite=True, source=str(source.absolute()), stamps=stamps)
    return NativeStore(path)


# Only these are ever listed or cleared, since the cache folder may be one that holds other things.
_FOLDERS = {
    "stores": "an unfinished conversion",
    "downloads": "a download",
    "encoders": "an encoder's statistics",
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
