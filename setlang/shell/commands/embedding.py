"""`setlang embed`."""

import argparse
from pathlib import Path

from setlang.errors import SetlangError
from setlang.shell.arguments import add_encoder_options
from setlang.shell.commands.importing import add_destination_options, destination_of, write
from setlang.tables.reading import column_named, read_table
from setlang.text.documents import document_feed
from setlang.text.encoder import Encoder

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="FILE", help="a CSV, TSV or JSON Lines file, or one text a line")
    parser.add_argument("--column", metavar="NAME", help="the column that holds the texts")
    parser.add_argument("--show", metavar="NAME,NAME", help="the other columns that rankings show (default: none)")
    add_destination_options(parser)
    add_encoder_options(parser, DEFAULT_MODEL)


def run(arguments: argparse.Namespace) -> None:
    path, destination = Path(arguments.source), destination_of(arguments)
    table = read_table(path, [arguments.column] if arguments.column else [])
    column = column_named(table, arguments.column, path)
    shown = [column_named(table, name, path) for name in arguments.show.split(",")] if arguments.show else []
    if len(set(map(len, table.values()))) > 1:
        raise SetlangError(f"the lists in {path} are not of one length, so they are not the columns of a table")
    encoder = Encoder(arguments.encoder, device=arguments.device)
    with document_feed(str(path), table, column, [name for name in shown if name != column], encoder) as feed:
        write(feed, destination, arguments)
