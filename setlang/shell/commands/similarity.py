"""`setlang similarity`."""

import argparse
from typing import get_args

from setlang.errors import SetlangError, quoted
from setlang.files.paths import user_path
from setlang.formats.tables.columns import Columns
from setlang.formats.tables.reading import read_table
from setlang.results.values import Table, joined
from setlang.shell.arguments import (
    add_evaluator_options,
    column,
    evaluator_from,
    table_options,
)
from setlang.shell.output import Printer
from setlang.similarity.methods import Method, Part


def configure_similarity(parser: argparse.ArgumentParser) -> None:
    switch = argparse.BooleanOptionalAction
    parser.add_argument("file", metavar="FILE", type=user_path, help="a table with two texts a row")
    parser.add_argument(
        "--columns", nargs=2, metavar="NAME", type=column, default=[], help="the two columns of text, by name or number"
    )
    parser.add_argument("--method", choices=get_args(Method), default="subspace")
    parser.add_argument("--part", choices=get_args(Part), help="give one direction of the match, or their F")
    parser.add_argument("--weights", action=switch, help="weigh the tokens (default: as the method does)")
    parser.add_argument("--whiten", action=switch, help="treat the vectors as the default method does")
    add_evaluator_options(parser, takes_tables=True)


def _two_texts(table: Columns) -> list[str]:
    texts = table.text_columns()
    if not texts:
        raise SetlangError(f"{table.label} has no pairs of texts")
    if len(texts) != 2:
        raise SetlangError(
            f"cannot tell which two columns of {table.label} to compare: it has {quoted(table.names)}",
            "name them with --columns A B",
        )
    return texts


def run_similarity(arguments: argparse.Namespace) -> None:
    table = read_table(arguments.file, arguments.columns, table_options(arguments), needs_columns=True)
    names = [table.named(name) for name in arguments.columns] or _two_texts(table)
    options = {name: getattr(arguments, name) for name in ("method", "part", "weights", "whiten")}
    scores = evaluator_from(arguments).similarity(*map(table.texts, names), **options)
    columns = joined(table.beside(names), {"similarity": scores})
    Printer(arguments.format).show(Table(columns, bars=list(columns)[-1]))
