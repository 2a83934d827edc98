"""`setlang fetch`."""

import argparse

from setlang import stores
from setlang.results.values import Table
from setlang.shell.arguments import add_format_option
from setlang.shell.output import Printer, tell
from setlang.stores.catalogue import CATALOGUE, fetch


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="the vectors to download; leave it out to list them")
    add_format_option(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.name is None:
        downloads = CATALOGUE.values()
        listing = {
            "name": list(CATALOGUE),
            "MB": [download.megabytes for download in downloads],
            "fetched": ["yes" if download.path.exists() else "no" for download in downloads],
            "description": [download.description for download in downloads],
        }
        Printer(arguments.format).show(Table(listing))
        return
    fetch(arguments.name)
    store = stores.open(arguments.name)
    tell("note", f'{len(store):,} vectors are ready: use "{arguments.name}", or --vectors {arguments.name}')
