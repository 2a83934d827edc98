"""`setlang info`."""

import argparse

from setlang import stores
from setlang.shell.arguments import add_format_option, add_reading_options, reading_options
from setlang.shell.facts import store_facts
from setlang.shell.output import Printer


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        nargs="?",
        metavar="SOURCE",
        help="a file, folder, name or URL (default: the starter vectors)",
    )
    add_format_option(parser)
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    store = stores.open(arguments.source, **reading_options(arguments))
    store.verify()
    Printer(arguments.format).show(store_facts(store))
