"""Native shards in a folder, scanned in turn or by the workers of a Dask cluster.

Row r lives in shard r % n, at place r // n. Dealing rows out like cards balances the shards
in one streaming pass, and keeps each in row order, so that ties break as they do in one file.
"""

import json
import os
from collections.abc import Sequence
from contextlib import ExitStack
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from setlang import deadline, limits
from setlang.algebra.arrays import Floats, Rows
from setlang.errors import LimitError, StoreError
from setlang.files.guard import Replace, already_exists, check_file
from setlang.files.partials import partial_beside
from setlang.files.paths import explained, open_text, stamp
from setlang.files.writing import write_text
from setlang.scan.search import Hits, Search, best_of
from setlang.stores import native
from setlang.stores.cluster import run_all
from setlang.stores.feed import Feed
from setlang.stores.native import NativeStore
from setlang.stores.protocol import Store, Traits

MANIFEST = "shards.json"


def _shard_name(number: int) -> str:
    return f"shard-{number:04}{native.SUFFIX}"


def is_sharded(path: Path) -> bool:
    return (path / MANIFEST).exists() or (path / _shard_name(0)).exists()


def write(feed: Feed, folder: Path, count: int, replace: Replace = Replace.NOTHING) -> None:
    if not 1 <= count <= limits.SHARDS:
        raise LimitError(f"the number of shards must be from 1 to {limits.SHARDS}")
    folder = folder.resolve()
    with explained("write", folder, StoreError), partial_beside(folder, is_folder=True) as partial_folder:
        _check_folder(folder, replace)
        new, old = partial_folder / "new", partial_folder / "old"
        new.mkdir()
        _deal(feed, new, count)
        _check_folder(folder, replace)
        try:
            if folder.exists():
                folder.rename(old)
            new.rename(folder)
        finally:
            if old.exists() and not folder.exists():
                old.rename(folder)


def _check_folder(folder: Path, replace: Replace) -> None:
    """Fail unless all that is there may be lost."""
    contents = list(folder.iterdir()) if folder.is_dir() else [folder] * folder.exists()
    if contents and replace is Replace.NOTHING:
        raise already_exists(folder)
    ours = {folder / name for name in (MANIFEST, *map(_shard_name, range(limits.SHARDS)))}
    if not ours.issuperset(contents):
        raise StoreError(f"{folder} holds more than shards, so it is not replaced", "choose another folder")
    for path in contents:
        check_file(path, replace)


def _deal(feed: Feed, folder: Path, count: int) -> None:
    rows, dim, identity = 0, 0, os.urandom(8).hex()
    writers: list[native.Writer] = []
    with ExitStack() as stack:
        for batch in feed:
            for offset in range(min(count, len(batch.keys))):
                number = (rows + offset) % count
                if number == len(writers):
                    writers.append(stack.enter_context(native.writing(folder / _shard_name(number))))
                writers[number].add(batch.select(slice(offset, None, count)))
            rows, dim = rows + len(batch.keys), batch.vectors.shape[1]
        for number, writer in enumerate(writers):
            writer.finish(feed.traits, shard=f"{identity}/{number}")
    manifest = {"version": native.VERSION, "id": identity, "shards": len(writers), "rows": rows, "dim": dim}
    write_text(folder / MANIFEST, json.dumps(manifest | {"traits": feed.traits.as_dict()}, indent=1))


@lru_cache(maxsize=2 * limits.SHARDS)
def _opened(path: Path, identity: str, *_stamp: int) -> NativeStore:
    """A file that has changed has another stamp, and so is opened again."""
    shard = NativeStore(path)
    if shard.manifest.get("shard") != identity:
        raise StoreError(
            f"{path} is not the shard that {MANIFEST} describes", "open the folder again, or import it again"
        )
    return shard


def _ask_shard(path: Path, identity: str, method: str, *arguments: Any, keep: bool = False) -> Any:
    """Call a method of one shard. Unless told to `keep` its pages, this process's memory stays flat."""
    deadline.check()
    if not path.exists():
        raise StoreError(f"the shard {path} is missing", "every worker must see the folder at this path" * keep)
    shard = _opened(path, identity, *stamp(path))
    try:
        return getattr(shard, method)(*arguments)
    finally:
        if not keep:
            shard.release()


class ShardedStore(Store):
    """Only searches go to the cluster. A lookup touches a few pages, which is far quicker than a round trip."""

    is_fixed = True

    def __init__(self, folder: Path, client: Any = None) -> None:
        self._folder, self._client, manifest_path = folder.resolve(), client, folder / MANIFEST
        self.name = self._folder.name
        try:
            with open_text(manifest_path) as stream:
                manifest = json.load(stream)
            native.check_version(manifest["version"], self._folder)
            self._identity, self.traits = str(manifest["id"]), Traits(**manifest["traits"])
            self._count, self._rows, self._dim = (int(manifest[name]) for name in ("shards", "rows", "dim"))
        except (ValueError, KeyError, TypeError) as error:
            raise native.damaged(manifest_path, "it makes no sense") from error
        numbers = range(min(self._count, limits.SHARDS))
        self.files = [str(self._folder / name) for name in (MANIFEST, *map(_shard_name, numbers))]
        sizes = self._ask("__len__", dict.fromkeys(numbers, ()))
        if not sizes or sum(sizes.values()) != self._rows:
            raise native.damaged(manifest_path, "its count of rows is not that of the shards")

    @property
    def dim(self) -> int:
        return self._dim

    def __len__(self) -> int:
        return self._rows

    def find(self, keys: Sequence[str]) -> Rows:
        rows = np.full(len(keys), self._rows)
        for number, places in self._ask("find", dict.fromkeys(range(self._count), (list(keys),))).items():
            rows = np.where(places < 0, rows, np.minimum(rows, places * self._count + number))
        return np.where(rows < self._rows, rows, -1)

    def keys_at(self, rows: Rows) -> list[str]:
        return self._gather("keys_at", rows)

    def aliases_at(self, rows: Rows) -> list[list[str]]:
        return self._gather("aliases_at", rows)

    def column_at(self, name: str, rows: Rows) -> list[str]:
        return self._gather("column_at", rows, name)

    def vectors_at(self, rows: Rows) -> Floats:
        if not len(rows):
            return self.vectors_at(np.zeros(1, np.int64))[:0]
        return np.array(self._gather("vectors_at", rows))

    def search(self, searches: Sequence[Search], among: Rows | None = None) -> list[Hits]:
        requests = {
            number: (
                list(searches),
                None if among is None else among[among % self._count == number] // self._count,
            )
            for number in range(self._count)
        }
        answers = self._ask("search", requests, client=self._client)
        return [
            best_of(
                search,
                [Hits(hits[at].rows * self._count + number, hits[at].scores) for number, hits in answers.items()],
            )
            for at, search in enumerate(searches)
        ]

    def verify(self) -> None:
        self._ask("verify", dict.fromkeys(range(self._count), ()))

    def _gather(self, method: str, rows: Rows, *leading: Any) -> list[Any]:
        homes = rows % self._count
        requests = {number: (*leading, rows[homes == number] // self._count) for number in np.unique(homes).tolist()}
        answers = {number: iter(answer) for number, answer in self._ask(method, requests).items()}
        return [next(answers[home]) for home in homes.tolist()]

    def _ask(self, method: str, requests: dict[int, tuple[Any, ...]], *, client: Any = None) -> dict[int, Any]:
        """Call a method of some shards, each with its own arguments, here or on a cluster."""
        calls = [
            partial(_ask_shard, self._folder / _shard_name(number), f"{self._identity}/{number}", method, *arguments)
            for number, arguments in requests.items()
        ]
        if client is None:
            return dict(zip(requests, (call() for call in calls)))
        return dict(zip(requests, run_all(client, [partial(call, keep=True) for call in calls])))
