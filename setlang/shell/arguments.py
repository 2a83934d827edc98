"""Command-line options that several commands share."""

import argparse
import json
from typing import Any, NoReturn

from setlang import stores
from setlang.escaping import printable, without_passwords
from setlang.evaluator import Evaluator
from setlang.shell.output import FORMATS
from setlang.stores.options import HELP
from setlang.text.encoder import Encoder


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


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading vectors")
    for name, description in HELP.items():
        metavar = {"limit": "N", "words": "PATH"}.get(name, "NAME")
        group.add_argument(
            f"--{name.replace('_', '-')}",
            metavar=metavar,
            type=positive if name == "limit" else str,
            help=description,
        )


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name in HELP if (value := getattr(arguments, name)) is not None}


def add_encoder_options(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    def layers(argument: str) -> list[int]:
        return [int(layer) for layer in argument.split(",")]

    group = parser.add_argument_group("encoder (the transformers extra)")
    group.add_argument(
        "--encoder",
        metavar="MODEL",
        default=default,
        help="a Hugging Face model's name or folder" + (f" (default: {default})" if default else ""),
    )
    if default is None:
        group.add_argument(
            "--layers", metavar="N,N", type=layers, help="the layers to average for tokens, such as 1,12"
        )
    group.add_argument("--device", default="cpu", help="cpu (the default), cuda, mps...")


def add_format_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, default="table", help="how to print results (default: table)")


def add_evaluator_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--vectors", metavar="SOURCE", help="a file, folder, name or URL (default: the starter vectors)"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="the Dask cluster that searches shards")
    add_format_option(parser)
    add_reading_options(parser)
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
    encoder = (
        Encoder(arguments.encoder, layers=arguments.layers, device=arguments.device) if arguments.encoder else None
    )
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
