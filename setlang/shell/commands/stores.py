"""The commands that get, convert and describe vectors: `fetch`, `import`, `export`, `info` and `cache`."""

import argparse

from setlang import stores
from setlang.files.paths import cache_folder, user_path
from setlang.results.values import Table
from setlang.shell.arguments import add_format_option, add_reading_options, reading_options
from setlang.shell.commands.destinations import add_destination_options, destination_of, replacing, write
from setlang.shell.facts import store_facts
from setlang.shell.output import Printer, tell
from setlang.stores import cache
from setlang.stores.catalogue import CATALOGUE, fetch
from setlang.stores.opening import open_feed


def configure_fetch(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="the vectors to download; leave it out to list them")
    add_format_option(parser)


def run_fetch(arguments: argparse.Namespace) -> None:
    if arguments.name is None:
        downloads = CATALOGUE.values()
        listing = {
            "name": list(CATALOGUE),
            "MB": [download.megabytes for download in downloads],
            "fetched": ["yes" if download.path.exists() else "no" for download in downloads],
            "licence": [download.licence for download in downloads],
            "description": [download.description for download in downloads],
        }
        Printer(arguments.format).show(Table(listing))
        return
    fetch(arguments.name)
    store = stores.open(arguments.name)
    tell("note", f"the licence of {arguments.name} is {CATALOGUE[arguments.name].licence}")
    tell("note", f'{len(store):,} vectors are ready: use "{arguments.name}", or --vectors {arguments.name}')


def configure_import(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a file, folder, name or URL")
    add_destination_options(parser)
    add_reading_options(parser)


def run_import(arguments: argparse.Namespace) -> None:
    destination = destination_of(arguments)
    with open_feed(arguments.source, **reading_options(arguments)) as feed:
        write(feed, destination, arguments)


def configure_export(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a file, folder, name or URL")
    parser.add_argument(
        "-o",
        dest="destination",
        metavar="FILE",
        type=user_path,
        required=True,
        help="a .parquet or .feather file, or one for word2vec text",
    )
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")
    add_reading_options(parser)


def run_export(arguments: argparse.Namespace) -> None:
    from setlang.formats.vectors.export import export

    with open_feed(arguments.source, **reading_options(arguments)) as feed:
        export(feed, arguments.destination, replacing(arguments), lambda: feed.traits.portable())


def configure_info(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        nargs="?",
        metavar="SOURCE",
        help="a file, folder, name or URL (default: the starter vectors)",
    )
    add_format_option(parser)
    add_reading_options(parser)


def run_info(arguments: argparse.Namespace) -> None:
    store = stores.open(arguments.source, **reading_options(arguments))
    store.verify()
    Printer(arguments.format).show(store_facts(store))


def configure_cache(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("list", "clear"), default="list")
    parser.add_argument("--downloads", action="store_true", help="clear what setlang fetch downloaded too")
    add_format_option(parser)


def run_cache(arguments: argparse.Namespace) -> None:
    if arguments.action == "clear":
        cache.clear(downloads=arguments.downloads)
    entries = cache.contents()
    sizes = [path.stat().st_size / 1e6 for path, _ in entries]
    if entries or arguments.format != "table":
        columns = {
            "file": [path.name for path, _ in entries],
            "MB": sizes,
            "from": [origin for _, origin in entries],
        }
        Printer(arguments.format).show(Table(columns))
    tell("note", f"{cache_folder()} holds {sum(sizes):,.0f} MB")
