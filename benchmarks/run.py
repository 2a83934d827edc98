"""Times setlang beside its peers, and prints Markdown. A ratio is the peer's figure over ours.

pip install ".[all,dev]" gensim empath faiss-cpu ipython
setlang fetch en_core_web_lg
python benchmarks/run.py
"""

import argparse
import os
import tempfile
import warnings
from functools import cache
from pathlib import Path

SECTIONS = [
    "scan",
    "graded",
    "shapes",
    "texts",
    "scoring",
    "documents",
    "derived",
    "start",
    "repl",
    "encoder",
    "starter",
    "full",
    "tenfold",
    "postgres",
    "shards",
]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--table", default="en_core_web_lg", help="where the full table is")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--postgres", metavar="URL", help="a database with pgvector; without it, that part is left out")
    parser.add_argument("--millions", nargs="+", type=int, default=[1, 10], help="shards need 2 GB of disk a million")
    arguments = parser.parse_args()

    import backends
    import processes
    import queries
    from tables import Table, noisy_copies

    import setlang
    from setlang.stores import native
    from setlang.stores.feed import feed_of

    warnings.simplefilter("ignore", setlang.SetlangWarning)
    store = setlang.stores.open(arguments.table)

    @cache
    def full():
        native.write(feed_of(store), Path("full.setv"))
        return Table("full.setv")

    def everything(table, name):
        queries.builtins(table, name)
        processes.builtins(table, name)
        processes.subcommands(table, name)

    sections = {
        "scan": lambda: queries.scan(full()),
        "graded": lambda: (
            queries.graded(Table("starter"), "the starter vectors"),
            queries.graded(full(), "the full table"),
        ),
        "shapes": lambda: queries.shapes(full()),
        "texts": lambda: queries.texts(full()),
        "scoring": lambda: queries.scoring(full()),
        "documents": queries.documents,
        "derived": lambda: queries.derived(full()),
        "start": lambda: processes.first_answer(full()),
        "repl": lambda: processes.repl(full()),
        "encoder": processes.encoder,
        "starter": lambda: everything(Table("starter"), "the starter vectors"),
        "full": lambda: everything(full(), "the full table"),
        "tenfold": lambda: everything(Table(noisy_copies(store, "tenfold.setv", 10)), "ten times the full table"),
        "postgres": lambda: arguments.postgres and backends.postgres(full(), arguments.postgres),
        "shards": lambda: backends.sharded(arguments.millions),
    }
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(SETLANG_CACHE=f"{folder}/cache", SETLANG_HISTORY=f"{folder}/history")
        for name in arguments.only:
            sections[name]()


if __name__ == "__main__":
    main()
