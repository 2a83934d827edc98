"""`setlang evaluate`."""

import argparse

from setlang.evaluation import concepts, sts
from setlang.files.paths import user_path
from setlang.shell.arguments import add_evaluator_options, evaluator_from, positive, table_options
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


def run_evaluate(arguments: argparse.Namespace) -> None:
    session = evaluator_from(arguments).session
    if arguments.protocol == "sts":
        table = sts.evaluate(session, arguments.path, table_options(arguments))
    else:
        table = concepts.evaluate(
            session,
            arguments.paths,
            arguments.split,
            arguments.seeds,
            arguments.candidates,
            arguments.whole_store,
            table_options(arguments),
        )
    Printer(arguments.format).show(table)
