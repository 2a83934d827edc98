"""`setlang export`."""

import argparse
from pathlib import Path

from setlang.shell.arguments import add_reading_options, reading_options
from setlang.stores.export import write_word2vec
from setlang.stores.opening import open_feed


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a file, folder, name or URL")
    parser.add_argument(
        "-o", dest="destination", metavar="FILE", type=Path, required=True, help="the text file to write"
    )
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    with open_feed(arguments.source, **reading_options(arguments)) as feed:
        write_word2vec(feed, arguments.destination, overwrite=arguments.force)
