"""`setlang similarity`."""

import argparse
import re
from pathlib import Path
from typing import get_args

from setlang.errors import SetlangError, quoted
from setlang.results.values import Table, joined
from setlang.shell.arguments import add_evaluator_options, evaluator_from
from setlang.shell.output import Printer, tell
from setlang.tables.delimited import Columns
from setlang.tables.reading import column_named, read_table
from setlang.text.similarity import Method, Part


def configure(parser: argparse.ArgumentParser) -> None:
    switch = argparse.BooleanOptionalAction
    parser.add_argument("file", metavar="FILE", type=Path, help="a CSV, TSV or JSON Lines file with two texts a row")
    parser.add_argument(
        "--columns", nargs=2, metavar="NAME", default=[], help="the two columns of text, by name or number"
    )
    parser.add_argument(
        "--header", action=switch, help="whether the first row names the columns (default: judged from it)"
    )
    parser.add_argument("--method", choices=get_args(Method), default="subspace")
    parser.add_argument("--part", choices=get_args(Part), help="give one direction of the match, or their F")
    parser.add_argument("--weights", action=switch, help="weigh the tokens (default: as the method does)")
    parser.add_argument("--whiten", action=switch, help="treat the vectors as the default method does")
    add_evaluator_options(parser)


def _text_columns(table: Columns, path: Path) -> list[str]:
    if not any(table.values()):
        raise SetlangError(f"{path} has no pairs of texts")
    numbers = [name for name, cells in table.items() if re.fullmatch(r"[-+\d.,\s]+", "".join(cells))]
    texts = [name for name in table if name not in numbers]
    if len(texts) != 2:
        raise SetlangError(
            f"cannot tell which two columns of {path} to compare: it has {quoted(list(table))}",
            "name them with --columns A B",
        )
    return texts


def run(arguments: argparse.Namespace) -> None:
    path, wanted = arguments.file, [int(name) if name.isdecimal() else name for name in arguments.columns]
    table = read_table(
        path, [name for name in wanted if isinstance(name, str)], header=arguments.header, delimited=True
    )
    first, second = [column_named(table, name, path) for name in wanted] or _text_columns(table, path)
    if (
        arguments.header is None
        and path.suffix.lower()[:5] != ".json"
        and first not in wanted
        and not first.startswith("column ")
    ):
        tell("note", f"took {quoted([first, second])} for names of columns; if they are texts, pass --no-header")
    options = {name: getattr(arguments, name) for name in ("method", "part", "weights", "whiten")}
    columns = joined(
        table, {"similarity": evaluator_from(arguments).similarity(table[first], table[second], **options)}
    )
    Printer(arguments.format).show(Table(columns, bars=list(columns)[-1]))
