"""Measures every way of finding words, on every family of word sets, in four stores. Prints Markdown.

pip install ".[transformers]" gensim
setlang fetch en_core_web_lg
python benchmarks/retrieval.py CONCEPTS SPEECHES.csv.gz

docs/soft.md says what the data are. Tune with --split dev, and publish --split test.
"""

import argparse
import csv
import gzip
import re
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

import setlang
from setlang.evaluation import concepts
from setlang.files.paths import cache_folder
from setlang.stores import native
from setlang.stores.feed import feed_of
from setlang.texts.compounds import plain_words
from setlang.texts.splitting import split_texts

FAMILIES = {
    "LDA-1k": ["lda-1k.tsv"],
    "norms": ["battig.tsv", "ap.tsv", "bless.tsv"],
    "nouns": ["wordnet-nouns.tsv"],
    "verbs": ["wordnet-verbs.tsv"],
}
SHAPES = ["A", "A | B", "A & B", "A & ~B"]
STORES = ["starter", "full", "MiniLM", "small"]


def minilm_words():
    words = setlang.stores.open().words
    return setlang.stores.from_array(words, setlang.Encoder("sentence-transformers/all-MiniLM-L6-v2").embed(words))


def small_model(speeches):
    """gensim's defaults: CBOW in 100 dimensions. One worker makes it repeatable."""
    from gensim.models import Word2Vec

    csv.field_size_limit(1 << 30)
    with gzip.open(speeches, "rt", encoding="utf-8", newline="") as stream:
        texts = [row["text"].lower() for row in csv.DictReader(stream)]
    sentences = plain_words(split_texts(re.split(r"(?<=[.!?])\s+|\0", "\0".join(texts))), None).as_lists()
    return setlang.stores.open(Word2Vec(sentences, workers=1, seed=1).wv)


def open_store(name, arguments):
    if name in ("starter", "full"):
        return setlang.stores.open(arguments.table if name == "full" else "starter")
    path = cache_folder() / "benchmarks" / f"{name}.setv"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        native.write(feed_of(minilm_words() if name == "MiniLM" else small_model(arguments.speeches)), path)
    return setlang.stores.open(path)


def family_files(family, arguments):
    """Its paths, and its own name for the split."""
    split = "val" if (family, arguments.split) == ("LDA-1k", "dev") else arguments.split
    return [arguments.concepts / file for file in FAMILIES[family]], split


def measure(store, arguments):
    """For each method and shape, the record of each family that has such tasks."""
    session, records = setlang.Evaluator(store).session, defaultdict(lambda: defaultdict(dict))
    for family in FAMILIES:
        paths, split = family_files(family, arguments)
        for record in concepts.evaluate(session, paths, split, arguments.seeds, whole_store=True).to_records():
            records[record["method"]][record["query"]][family] = record
    return records


def print_table(title, records, cell):
    print(f"\n### {title}\n\n| Method | " + " | ".join(f"`{shape}`".replace("|", "\\|") for shape in SHAPES) + " |")
    print("|---|" + "--:|" * len(SHAPES))
    for method, by_shape in records.items():
        cells = [cell(by_shape[shape]) if by_shape[shape] else "" for shape in SHAPES]
        print(f"| {method} | {' | '.join(cells)} |", flush=True)


def each_family(column, decimals):
    def cell(by_family):
        values = [by_family.get(family, {}).get(column) for family in FAMILIES]
        return " / ".join("-" if value is None else f"{value:.{decimals}f}" for value in values) if any(values) else ""

    return cell


def mean_ratio(by_family):
    ratios = [record["over gensim"] for record in by_family.values() if record["over gensim"] is not None]
    return f"{geometric_mean(ratios) if ratios and all(ratios) else 0:.2f}"


def parser():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("concepts", type=Path, help="the folder of word sets")
    parser.add_argument("speeches", type=Path, help="a gzipped CSV with a text column, to train the small model on")
    parser.add_argument("--table", default="en_core_web_lg", help="where the full table is")
    parser.add_argument("--stores", nargs="+", choices=STORES, default=STORES)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--seeds", type=int, default=5)
    return parser


def main():
    arguments = parser().parse_args()
    families = " / ".join(FAMILIES)
    for name in arguments.stores:
        records = measure(open_store(name, arguments), arguments)
        print_table(f"{name}: tasks in {families}", {"any": records["soft"]}, each_family("tasks", 0))
        print_table(f"{name}: MAP in {families}", records, each_family("MAP", 2))
        print_table(f"{name}: B's words in the top 20, in {families}", records, each_family("B in top 20", 2))
        print_table(f"{name}: MAP over gensim's, geometric mean of the families", records, mean_ratio)


if __name__ == "__main__":
    main()
