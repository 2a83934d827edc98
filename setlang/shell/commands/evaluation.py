"""`setlang evaluate`."""

import argparse

from setlang.evaluation import concepts, documents, sts
from setlang.files.paths import user_path
from setlang.shell.arguments import (
    add_embedding_options,
    add_evaluator_options,
    add_format_option,
    add_table_options,
    encoder_of,
    evaluator_from,
    positive,
    table_options,
)
from setlang.shell.output import Printer


def configure_evaluate(parser: argparse.ArgumentParser) -> None:
    protocols = parser.add_subparsers(dest="protocol", required=True)
    retrieval = protocols.add_parser("concepts", help="how well sets are retrieved from a few seeds")
    retrieval.add_argument(
        "paths",
        nargs="+",
        type=user_path,
        metavar="PATH",
        help="tables with the columns set and word, which are pooled",
    )
    retrieval.add_argument(
        "--split", help="values of the split column, with commas (default: test); for tables without one, dev or test"
    )
    retrieval.add_argument(
        "--seeds",
        type=positive,
        default=5,
        metavar="N",
        help="how many of a set's first words are seeds (default: 5)",
    )
    candidates = retrieval.add_mutually_exclusive_group()
    candidates.add_argument(
        "--whole-store", action="store_true", help="rank every word of the store, as a call with no among does"
    )
    candidates.add_argument(
        "--candidates",
        type=user_path,
        metavar="FILE",
        help="further words to rank (default: NAME.vocab.txt, if it is there)",
    )
    sentences = protocols.add_parser("sts", help="how well sentence similarity agrees with people")
    sentences.add_argument(
        "path",
        type=user_path,
        metavar="PATH",
        help="a TSV of score, text, text; or a folder of them, or of such folders",
    )
    for protocol in (retrieval, sentences):
        add_evaluator_options(protocol, takes_tables=True)
    searching = protocols.add_parser("documents", help="how well documents are found for and, or and not")
    searching.add_argument(
        "paths",
        nargs="+",
        type=user_path,
        metavar="PATH",
        help="tables with the columns text and labels (joined by |); NAME.labels.tsv may give each label a phrase",
    )
    for add_options in (add_format_option, add_table_options, add_embedding_options):
        add_options(searching)


def run_evaluate(arguments: argparse.Namespace) -> None:
    if arguments.protocol == "documents":
        prefixes = {name: getattr(arguments, name) for name in ("query_prefix", "text_prefix")}
        table = documents.evaluate(arguments.paths, table_options(arguments), encoder=encoder_of(arguments), **prefixes)
    elif arguments.protocol == "sts":
        table = sts.evaluate(evaluator_from(arguments).session, arguments.path, table_options(arguments))
    else:
        table = concepts.evaluate(
            evaluator_from(arguments).session,
            arguments.paths,
            arguments.split,
            arguments.seeds,
            arguments.candidates,
            arguments.whole_store,
            table_options(arguments),
        )
    Printer(arguments.format).show(table)
