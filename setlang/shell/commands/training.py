"""`setlang train`."""

import argparse

from setlang import stores
from setlang.errors import counted, shortened
from setlang.files.guard import note_read
from setlang.files.paths import user_path
from setlang.formats.corpora import texts_in
from setlang.shell.arguments import add_table_options, column, positive, table_options, whole
from setlang.shell.commands.destinations import add_destination_options, destination_of, write
from setlang.shell.output import tell
from setlang.training.feeds import trained_feed
from setlang.training.word2vec import Settings


def configure_train(parser: argparse.ArgumentParser) -> None:
    usual = Settings()
    parser.add_argument("source", metavar="FILE|FOLDER", help="a table, one text a line, or a folder of text files")
    parser.add_argument("--column", metavar="NAME", type=column, help="the column that holds the texts")
    parser.add_argument("--vectors", metavar="BASE", help="keep these vectors, and add the words that they lack")
    add_destination_options(parser)
    for flag, default, about in (
        ("--min-count", usual.min_count, f"how often a word must be used (default: {usual.min_count})"),
        ("--window", usual.window, f"how many words each side are its context (default: {usual.window})"),
        ("--dimensions", None, "of new vectors (default: by the size of the corpus)"),
        ("--epochs", None, "how often the corpus is read for new vectors (default: by its size)"),
    ):
        parser.add_argument(flag, metavar="N", type=positive, default=default, help=about)
    parser.add_argument("--seed", metavar="N", type=whole, help="gives the same vectors every time, on one core")
    add_table_options(parser)


def run_train(arguments: argparse.Namespace) -> None:
    source, destination = user_path(arguments.source), destination_of(arguments)
    note_read(source)
    base = None if arguments.vectors is None else stores.open(arguments.vectors)
    settings = Settings(*(getattr(arguments, name) for name in Settings._fields))
    feed = trained_feed(str(source), texts_in(source, arguments.column, table_options(arguments)), base, settings)
    write(feed, destination, arguments)
    if base is not None and (added := feed.count - len(base)):
        tell("note", f"added {counted(added, 'word')}: {shortened(feed.last_keys, 8)}")
