"""`setlang embed`."""

import argparse
import os
from contextlib import suppress
from pathlib import Path

from setlang import stores
from setlang.documents.embedding import Documents, document_feed, prefixes_for
from setlang.errors import SetlangError
from setlang.files.guard import Inputs
from setlang.files.paths import digest, user_path
from setlang.formats.corpora import documents_in, is_markup
from setlang.formats.tables.reading import read_table
from setlang.shell.arguments import add_embedding_options, add_table_options, column, encoder_of, table_options
from setlang.shell.commands.destinations import add_destination_options, destination_of, write
from setlang.stores import native, shards
from setlang.stores.arrays import in_memory
from setlang.stores.feed import feed_of, warn_of_remarks


def configure_embed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="FILE|FOLDER", help="a table, one text a line, or a folder of text files")
    parser.add_argument(
        "--column", metavar="NAME", type=column, help="the column that holds the texts, by name or number"
    )
    parser.add_argument("--show", metavar="NAME,NAME", help="the other columns that rankings show (default: none)")
    add_destination_options(parser)
    add_table_options(parser)
    add_embedding_options(parser)


def run_embed(arguments: argparse.Namespace) -> None:
    path, destination = user_path(arguments.source), destination_of(arguments)
    is_table = not path.is_dir() and (arguments.column is not None or not is_markup(path))
    place = _way_between(destination, path)
    documents = (_in_table if is_table else _in_files)(path, place, arguments)
    earlier = _earlier_store(destination)
    is_update = earlier is not None and _is_update(earlier, documents, arguments)
    if earlier is not None and earlier.traits.source == documents.source:
        if isinstance(destination, Path) and destination.is_dir():
            arguments.shards = arguments.shards or len(list(destination.glob(f"*{native.SUFFIX}")))
        # Rows that were numbered stay so, even if no text is long any more.
        documents = documents._replace(is_numbered=earlier.traits.id_column is not None)
        if arguments.show is None:
            documents = documents._replace(shown=[name for name in earlier.traits.shown if name in documents.columns])
    encoder = encoder_of(arguments)
    prefixes = prefixes_for(encoder, arguments.query_prefix, arguments.text_prefix)
    with document_feed(documents, encoder, prefixes, earlier) as feed:
        write(feed, destination, arguments, is_update=is_update)
    warn_of_remarks(documents.name, feed.traits)


def _way_between(destination: Path | str, source: Path) -> str:
    """A store knows its source by this, so that the two can move together."""
    if isinstance(destination, Path) and destination.resolve().drive == source.resolve().drive:
        return os.path.relpath(source.resolve(), destination.resolve().parent)
    return str(source.resolve())


def _in_files(source: Path, place: str, arguments: argparse.Namespace) -> Documents:
    if arguments.column is not None or arguments.show not in (None, "path"):
        raise SetlangError(f"{source} is no table, so it has no columns", "leave out --column and --show")
    paths, texts = zip(*documents_in(source, table_options(arguments)))
    return Documents(str(source), texts, {"path": paths}, ["path"], "path", digest(place))


def _in_table(path: Path, place: str, arguments: argparse.Namespace) -> Documents:
    table = read_table(path, [] if arguments.column is None else [arguments.column], table_options(arguments))
    key = table.named(arguments.column)
    shown = [table.named(column(name)) for name in arguments.show.split(",")] if arguments.show else []
    columns = {name: table.texts(name) for name in table.names}
    if len(set(map(len, columns.values()))) > 1:
        raise SetlangError(f"the lists in {path} are not of one length, so they are not the columns of a table")
    texts, source = columns.pop(key), digest([place, key])
    return Documents(str(path), texts, columns, [name for name in shown if name != key], None, source, key)


def _earlier_store(destination: Path | str) -> stores.Store | None:
    """A copy of the documents that are there now, since their file is about to be replaced."""
    if isinstance(destination, Path) and not (native.is_native(destination) or shards.is_sharded(destination)):
        return None
    # It is an output, so reading it must not protect it.
    with suppress(SetlangError), Inputs("").guarded():
        store = stores.open(destination)
        return in_memory(feed_of(store), quiet=True) if store.traits.encoder else None
    return None


def _is_update(earlier: stores.Store, documents: Documents, arguments: argparse.Namespace) -> bool:
    """A store of the same source is brought up to date, with the options that it was made with."""
    traits = earlier.traits
    if traits.source == documents.source:
        arguments.encoder = arguments.encoder or traits.encoder
        if encoder_of(arguments).name == traits.encoder:
            for name in ("query_prefix", "text_prefix"):
                if getattr(arguments, name) is None:
                    setattr(arguments, name, getattr(traits, name))
            return True
    if arguments.force:
        return False
    cause = f"was made by {traits.encoder}" if traits.source == documents.source else "has another source or column"
    raise SetlangError(
        f"{earlier.name} already exists, and {cause}",
        "choose another name with -o, or pass --force to replace it",
    )
