"""Where `import` and `embed` write a store: a file, a folder of shards or a PostgreSQL table."""

import argparse
from pathlib import Path
from urllib.parse import parse_qs

from setlang.errors import SetlangError, counted
from setlang.escaping import without_passwords
from setlang.extras import require
from setlang.shell.arguments import positive
from setlang.shell.output import tell
from setlang.stores import native, shards
from setlang.stores.feed import Feed
from setlang.stores.opening import POSTGRES_SCHEMES, scheme_of


def add_destination_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        dest="destination",
        metavar="DEST",
        help=f"a {native.SUFFIX} file, a folder for shards, or a postgresql:// URL (default: named after the source)",
    )
    parser.add_argument("--shards", metavar="N", type=positive, help="write a folder of this many shards")
    parser.add_argument("--force", action="store_true", help="replace the destination if it exists")


def destination_of(arguments: argparse.Namespace) -> str:
    name = Path(arguments.source).stem
    if scheme_of(arguments.source):
        name = parse_qs(arguments.source.partition("?")[2]).get("table", ["vectors"])[-1]
    destination: str = arguments.destination or name + ("-shards" if arguments.shards else native.SUFFIX)
    if not scheme_of(destination) and Path(destination).resolve() == Path(arguments.source).resolve():
        raise SetlangError(f"{destination} is the source itself", "choose another name with -o")
    return destination


def write(feed: Feed, destination: str, arguments: argparse.Namespace) -> None:
    scheme = scheme_of(destination)
    if scheme and (scheme not in POSTGRES_SCHEMES or arguments.shards):
        raise SetlangError(f"cannot write {'shards' if arguments.shards else 'a store'} to a {scheme}:// address")
    if scheme:
        require("postgres")
        from setlang.stores.postgres import loading

        loading.write(feed, destination, overwrite=arguments.force)
    elif arguments.shards:
        shards.write(feed, Path(destination), arguments.shards, overwrite=arguments.force)
    else:
        native.write(feed, Path(destination), overwrite=arguments.force)
    tell("note", f"wrote {counted(feed.count, 'vector')} to {without_passwords(destination)}")
