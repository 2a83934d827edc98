"""From whatever a user names to a store, or to rows for copying."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from setlang.errors import StoreError, did_you_mean
from setlang.files.guard import note_read
from setlang.files.paths import explained, user_path
from setlang.formats.options import Options, options_from
from setlang.formats.vectors.fasttext import subwords_of
from setlang.passwords import is_address, scheme_of
from setlang.stores import native, shards
from setlang.stores.arrays import in_memory
from setlang.stores.cache import cached
from setlang.stores.catalogue import CATALOGUE
from setlang.stores.feed import Feed, feed_of, warn_of_lost_subwords, warn_of_remarks
from setlang.stores.objects import object_feed, subwords_in
from setlang.stores.protocol import Store
from setlang.stores.starter import starter

STARTER_NAME = "starter"
PLUGIN_GROUP = "setlang.stores"


def is_postgres(scheme: str) -> bool:
    """SQLAlchemy's URLs name a driver after a plus sign."""
    return scheme.partition("+")[0] in ("postgresql", "postgres")


def is_name(source: str) -> bool:
    """Whether the source is an address or the name of published vectors, and so no path."""
    return source == STARTER_NAME or source in CATALOGUE or is_address(source)


def open(source: Any = None, *, client: Any = None, **options: object) -> Store:
    """Open a path, a name, a URL or another library's object; by default, the starter vectors.

    The options are `member`, `key_column`, `vector_column`, `words` and `limit`, and
    for a table `header`, `delimiter`, `encoding` and `sheet`.
    Shards are searched on the Dask `client`, if one is given.
    """
    found, chosen = _locate(source, options_from(options), client)
    if isinstance(found, Store):
        return found if chosen.limit is None else _first_rows(found, chosen.limit)
    if not isinstance(found, Path):
        copy = in_memory(object_feed(found, chosen))
        copy.subwords = subwords_in(found)
        return copy
    store = cached(found, chosen)
    _note_files(store)
    store.subwords = subwords_of(found)
    store.name = str(source) if is_name(str(source)) else found.absolute().name
    # Repeated on every opening, so that no script works on fewer rows than its reader believes.
    warn_of_remarks(store.name, store.traits)
    return store


def _first_rows(store: Store, count: int) -> Store:
    copy = in_memory(feed_of(store, count))
    copy.files = store.files
    return copy


@contextmanager
def open_feed(source: Any, **options: object) -> Iterator[Feed]:
    """The rows of any source, streamed without a stop in the cache."""
    from setlang.stores.conversion import file_feed

    found, chosen = _locate(source, options_from(options), None)
    if isinstance(found, Path):
        with file_feed(found, chosen) as (feed, _):
            yield feed
        if subwords_of(found):
            warn_of_lost_subwords(found)
    else:
        feed = feed_of(found, chosen.limit) if isinstance(found, Store) else object_feed(found, chosen)
        yield feed
    warn_of_remarks(feed.name, feed.traits)


def _locate(source: Any, options: Options, client: Any) -> tuple[Any, Options]:
    """A store, a path that needs converting, or an object."""
    if source is None or isinstance(source, Store) or (isinstance(source, str) and source == STARTER_NAME):
        return _whole(source if isinstance(source, Store) else starter(), options)
    if not isinstance(source, str | os.PathLike):
        return source, options
    if scheme := scheme_of(source):
        return _open_url(str(source).strip(), scheme, options), options
    if isinstance(source, str) and (download := CATALOGUE.get(source)):
        if download.path.exists():
            options.allow(source, kind=StoreError)
            return download.path, replace(options, member=download.member)
        if not Path(source).exists():
            raise StoreError(f"{source} has not been downloaded", f"run: setlang fetch {source}")

    path = user_path(source)
    if options.words is not None:
        options = replace(options, words=str(user_path(options.words).absolute()))
    with explained("open", path, StoreError):
        if not source or not path.exists():
            siblings = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
            raise StoreError(f'there is no file or folder "{source}"', did_you_mean(path.name, [*siblings, *CATALOGUE]))
        if native.is_native(path):
            return _whole(native.NativeStore(path), options)
        if shards.is_sharded(path):
            return _whole(shards.ShardedStore(path, client), options)
    note_read(path)
    return path, options


def _whole(store: Store, options: Options) -> tuple[Store, Options]:
    """A store has nothing left to choose but how many rows to keep."""
    options.allow(store.name, kind=StoreError)
    _note_files(store)
    return store, options


def _note_files(store: Store) -> None:
    for file in store.files:
        note_read(Path(file))


def _open_url(url: str, scheme: str, options: Options) -> Store:
    if is_postgres(scheme):
        from setlang.extras import require

        options.allow("a PostgreSQL table", "key_column", "vector_column", kind=StoreError)
        require("postgres")
        from setlang.stores.postgres.store import PostgresStore

        return PostgresStore(url, options)
    from importlib.metadata import entry_points

    options.allow(f"a {scheme}:// address", kind=StoreError)
    for plugin in entry_points(group=PLUGIN_GROUP, name=scheme):
        try:
            store: Store = plugin.load()(url)
        except StoreError:
            raise
        except Exception as error:
            raise StoreError(f"the {scheme} plug-in cannot open {url}: {error}") from error
        return store
    hints = dict.fromkeys(("http", "https"), "download the file first") | {"jdbc:postgresql": "leave out jdbc:"}
    raise StoreError(f"no store opens {scheme}:// addresses", hints.get(scheme, "install its plug-in"))
