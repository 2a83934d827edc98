"""`setlang import`."""

import argparse
from pathlib import Path

from setlang.errors import SetlangError, counted
from setlang.escaping import without_passwords
from setlang.extras import require
from setlang.shell.arguments import add_reading_options, positive, reading_options
from setlang.shell.output import tell
from setlang.stores import native, shards
from setlang.stores.feed import Feed
from setlang.stores.opening import POSTGRES_SCHEMES, open_feed, scheme_of


def add_destination_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        dest="destination",
        metavar="DEST",
        help=f"a {native.SUFFIX} file, a folder for shards, or a postgresql:// URL (default: named after the source)",
    )
    parser.add_argument("--shards", metavar="N", type=positive, help="write a folder of this many shards")
    parser.add_argument("--force", action="store_true", help="replace the destination if it exists")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a file, folder, name or URL")
    add_destination_options(parser)
    add_reading_options(parser)


def destination_of(arguments: argparse.Namespace) -> str:
    name = arguments.source.rpartition("table=")[2].partition("&")[0] if "table=" in arguments.source else "vectors"
    name = name if scheme_of(arguments.source) else Path(arguments.source).stem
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


def run(arguments: argparse.Namespace) -> None:
    destination = destination_of(arguments)
    with open_feed(arguments.source, **reading_options(arguments)) as feed:
        write(feed, destination, arguments)
