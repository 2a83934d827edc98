"""Command-line options that several commands share."""

import argparse
import json
from collections.abc import Iterable
from typing import Any, NoReturn

from setlang import stores
from setlang.documents.encoders import encoder_from
from setlang.documents.model import DEFAULT_MODEL
from setlang.documents.text_encoder import TextEncoder
from setlang.errors import SetlangError
from setlang.escaping import printable
from setlang.evaluator import Evaluator
from setlang.formats.options import HELP, TABLE_OPTIONS, Options, options_from
from setlang.passwords import without_passwords
from setlang.shell.output import FORMATS


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(without_passwords(message)))


def typed_text(argument: str) -> str:
    """In an ASCII locale, Python hands over UTF-8 arguments as escaped bytes."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def positive(argument: str) -> int:
    if not argument.isdecimal() or not int(argument):
        raise argparse.ArgumentTypeError("must be a whole number, 1 or more")
    return int(argument)


def whole(argument: str) -> int:
    if not argument.isdecimal() or int(argument) >= 2**32:
        raise argparse.ArgumentTypeError("must be a whole number, from 0 to 4294967295")
    return int(argument)


def add_reading_options(parser: argparse.ArgumentParser, names: Iterable[str] = HELP, title: str = "vectors") -> None:
    group = parser.add_argument_group(f"reading {title}")
    for name in names:
        flag = f"--{name.replace('_', '-')}"
        if name == "header":
            group.add_argument(flag, action=argparse.BooleanOptionalAction, help=HELP[name])
        else:
            metavar = {"limit": "N", "words": "PATH", "delimiter": "CHARACTER"}.get(name, "NAME")
            group.add_argument(flag, metavar=metavar, type=positive if name == "limit" else str, help=HELP[name])
    parser.set_defaults(**{f"{title}_options": list(names)})


def reading_options(arguments: argparse.Namespace, title: str = "vectors") -> dict[str, Any]:
    names = getattr(arguments, f"{title}_options")
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def add_table_options(parser: argparse.ArgumentParser) -> None:
    add_reading_options(parser, TABLE_OPTIONS, "tables")


def table_options(arguments: argparse.Namespace) -> Options:
    return options_from(reading_options(arguments, "tables"))


def column(argument: str) -> str | int:
    return int(argument) if argument.isdecimal() else argument


def add_encoder_options(parser: argparse.ArgumentParser, *, for_tokens: bool = True) -> Any:
    def layers(argument: str) -> list[int]:
        return [int(layer) for layer in argument.split(",")]

    group = parser.add_argument_group("encoder")
    about = "a Hugging Face model's name or folder (the transformers extra), or word vectors such as starter"
    group.add_argument("--encoder", metavar="MODEL", help=about + f" (default: {DEFAULT_MODEL})" * (not for_tokens))
    if for_tokens:
        group.add_argument(
            "--layers", metavar="N,N", type=layers, help="the layers to average for tokens, such as 1,12"
        )
    group.add_argument("--device", help="cpu (the default), cuda, mps...")
    return group


def add_embedding_options(parser: argparse.ArgumentParser) -> None:
    group = add_encoder_options(parser, for_tokens=False)
    for kind in ("query", "text"):
        about = f"written before each {kind} (default: the model's own prompt, if it has one)"
        group.add_argument(f"--{kind}-prefix", metavar="TEXT", type=typed_text, help=about)


def encoder_of(arguments: argparse.Namespace) -> TextEncoder:
    options = {name: value for name in ("layers", "device") if (value := getattr(arguments, name, None))}
    return encoder_from(arguments.encoder or DEFAULT_MODEL, **options)


def add_format_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, default="table", help="how to print results (default: table)")


def add_evaluator_options(parser: argparse.ArgumentParser, *, takes_tables: bool = False) -> None:
    """If the command `takes_tables`, the options for tables are about those, and not about the vectors."""
    parser.add_argument(
        "--vectors", metavar="SOURCE", help="a file, folder, name or URL (default: the starter vectors)"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="the Dask cluster that searches shards")
    add_format_option(parser)
    if takes_tables:
        add_table_options(parser)
    add_reading_options(parser, [name for name in HELP if not takes_tables or name not in TABLE_OPTIONS])
    add_encoder_options(parser)


def evaluator_from(arguments: argparse.Namespace) -> Evaluator:
    client = None
    if arguments.scheduler:
        from setlang.stores.cluster import connect

        client = connect(arguments.scheduler)
    options = reading_options(arguments)
    store = (
        stores.open(arguments.vectors, client=client, **options) if arguments.vectors is not None or options else None
    )
    if not arguments.encoder and (arguments.layers or arguments.device not in (None, "cpu")):
        raise SetlangError("--layers and --device apply only to an --encoder")
    encoder = encoder_of(arguments) if arguments.encoder else None
    return Evaluator(store, encoder=encoder, io=True, client=client)


class _TypedNumber(float):
    """In braces it is the word that was typed: 3.50, and not 3.5."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __str__(self) -> str:
        return self._text


def parameter(argument: str) -> tuple[str, Any]:
    """`NAME=VALUE`. A JSON number, boolean, string or list is that, and anything else is text."""
    name, equals, text = typed_text(argument).partition("=")
    if not equals or not name.removeprefix("$").isidentifier():
        raise argparse.ArgumentTypeError("must be NAME=VALUE")
    try:
        value = json.loads(text, parse_constant=str, parse_float=_TypedNumber)
    except (ValueError, RecursionError):
        value = text
    return name.removeprefix("$"), text if value is None or isinstance(value, dict) else value


def parameters_from(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A name that is given more than once becomes a list."""
    values: dict[str, list[Any]] = {}
    for name, value in pairs:
        values.setdefault(name, []).append(value)
    return {name: given if len(given) > 1 else given[0] for name, given in values.items()}
