"""Where `import` and `embed` write a store: a file, a folder of shards or a PostgreSQL table."""

import argparse
from pathlib import Path
from urllib.parse import parse_qs

from setlang.errors import SetlangError, counted
from setlang.extras import require
from setlang.files.guard import Replace, check_file
from setlang.files.paths import user_path
from setlang.passwords import scheme_of, without_passwords
from setlang.shell.arguments import positive
from setlang.shell.output import tell
from setlang.stores import native, shards
from setlang.stores.feed import Feed
from setlang.stores.opening import is_postgres

_OTHER_FORMATS = (".vec", ".txt", ".csv", ".tsv", ".json", ".jsonl", ".parquet", ".feather", ".npy", ".npz")


def add_destination_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        dest="destination",
        metavar="DEST",
        help=f"a {native.SUFFIX} file, a folder for shards, or a postgresql:// URL (default: named after the source)",
    )
    parser.add_argument("--shards", metavar="N", type=positive, help="write a folder of this many shards")
    parser.add_argument("--force", action="store_true", help="replace the destination if it exists")


def replacing(arguments: argparse.Namespace) -> Replace:
    return Replace.OUTPUTS if arguments.force else Replace.NOTHING


def destination_of(arguments: argparse.Namespace) -> Path | str:
    """A path, or the URL of a table."""
    if arguments.destination is None:
        tables = parse_qs(arguments.source.partition("?")[2]).get("table", ["vectors"])
        name = Path(tables[-1]).name if scheme_of(arguments.source) else user_path(arguments.source).absolute().stem
        return Path(name + ("-shards" if arguments.shards else native.SUFFIX))
    if (scheme := scheme_of(arguments.destination)) is None:
        return user_path(arguments.destination)
    if not is_postgres(scheme) or arguments.shards:
        raise SetlangError(f"cannot write {'shards' if arguments.shards else 'a store'} to a {scheme}:// address")
    return str(arguments.destination)


def write(feed: Feed, destination: Path | str, arguments: argparse.Namespace, *, is_update: bool = False) -> None:
    """An update of a store by its own source needs no --force."""
    replace = Replace.OUTPUTS if is_update else replacing(arguments)
    if isinstance(destination, str):
        require("postgres")
        from setlang.stores.postgres import loading

        loading.write(feed, destination, replace, in_place=is_update and not arguments.force)
    elif arguments.shards:
        shards.write(feed, destination, arguments.shards, replace)
    elif destination.suffix.lower() in _OTHER_FORMATS and not native.is_native(destination):
        check_file(destination, replace)
        raise SetlangError(
            f"this writes a store, which is not a {destination.suffix} file",
            f"end the name in {native.SUFFIX}; setlang export then writes word2vec text or Parquet",
        )
    else:
        native.write(feed, destination, replace)
    tell("note", f"wrote {counted(feed.count, 'vector')} to {without_passwords(str(destination))}")
