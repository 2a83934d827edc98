"""`setlang cache`."""

import argparse

from setlang.files import cache_folder
from setlang.results.values import Table
from setlang.shell.arguments import add_format_option
from setlang.shell.output import Printer, tell
from setlang.stores import cache


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("list", "clear"), default="list")
    parser.add_argument("--downloads", action="store_true", help="clear what setlang fetch downloaded too")
    add_format_option(parser)


def run(arguments: argparse.Namespace) -> None:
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
