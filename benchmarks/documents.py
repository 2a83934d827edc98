"""Measures soft sets on labelled documents, beside plain cosines. Prints nDCG@10 / MAP as Markdown.

python benchmarks/documents.py COLLECTION.tsv...

A collection has the columns text and labels (joined by |). COLLECTION.labels.tsv gives each label a phrase.
"""

import argparse
import random
from itertools import combinations, permutations
from pathlib import Path

import numpy as np

import setlang
from setlang.formats.batch import Batch
from setlang.stores.arrays import in_memory
from setlang.stores.feed import Feed
from setlang.stores.protocol import Traits

MOST_TASKS = 60
DISCOUNTS = 1 / np.log2(np.arange(2, 12))
# Each shape's source, its relevant texts from their labels, and the baseline from their cosines.
SHAPES = {
    "{$a}": (lambda a: a, lambda a: a),
    "{$a} | {$b}": (np.logical_or, np.maximum),
    "{$a} & {$b}": (np.logical_and, np.multiply),
    "{$a} & ~{$b}": (lambda a, b: a & ~b, lambda a, b: a * (1 - b)),
    "({$a} | {$b}) & ~{$c}": (lambda a, b, c: (a | b) & ~c, lambda a, b, c: np.maximum(a, b) * (1 - c)),
}


def records(path):
    header, *rows = (line.split("\t") for line in path.read_text(encoding="utf-8").rstrip("\n").split("\n"))
    return [dict(zip(header, row)) for row in rows]


def tasks(has):
    """For each shape, tuples of labels that share enough texts to be worth asking about."""

    def can_intersect(a, b):
        return (has[a] & has[b]).sum() >= 15 and min((has[a] & ~has[b]).sum(), (has[b] & ~has[a]).sum()) >= 10

    def can_exclude(a, b):
        return (has[a] & has[b]).sum() >= max(10, has[a].sum() / 10) and (has[a] & ~has[b]).sum() >= 15

    pairs = list(combinations(has, 2))
    differences = [pair for pair in permutations(has, 2) if can_exclude(*pair)]
    triples = [(a, b, c) for a, c in differences for b in has if b not in (a, c)]
    others = pairs, [pair for pair in pairs if can_intersect(*pair)], differences, triples
    samples = [random.Random(0).sample(some, min(len(some), MOST_TASKS)) for some in others]
    return dict(zip(SHAPES, [[(label,) for label in has], *samples]))


def judge(scores, relevant, last_label):
    order = np.argsort(-scores, kind="stable")
    ranks = np.flatnonzero(relevant[order]) + 1
    gain = relevant[order[:10]] @ DISCOUNTS / DISCOUNTS[: len(ranks)].sum()
    return gain, np.mean(np.arange(1, len(ranks) + 1) / ranks), last_label[order[:10]].mean()


def measure(path, encoder):
    rows = records(path)
    phrases = {row["label"]: row["phrase"] for row in records(path.with_suffix(".labels.tsv"))}
    has = {label: np.array([label in row["labels"].split("|") for row in rows]) for label in phrases}
    vectors, keys = encoder.embed([row["text"] for row in rows]), [f"text {row}" for row in range(len(rows))]
    cosines = dict(zip(phrases, (encoder.embed(list(phrases.values())) @ vectors.T).clip(0)))
    store = in_memory(Feed(path.stem, [Batch(keys, vectors)], traits=Traits(encoder.name)))
    ev = setlang.Evaluator(store, encoder=encoder)

    by_shape = []
    for source, listed in tasks(has).items():
        relevant, baseline = SHAPES[source]
        judged = []
        for labels in listed:
            graded = ev.eval(f"soft({source})", {name: phrases[label] for name, label in zip("abc", labels)})
            methods = np.array(graded.membership(keys)), baseline(*map(cosines.get, labels))
            judged.append([judge(scores, relevant(*map(has.get, labels)), has[labels[-1]]) for scores in methods])
        by_shape.append(100 * np.mean(judged, axis=0))
    leaks = np.mean(by_shape[-2:], axis=0)[:, 2]
    for name, (gain, precision, _), leak in zip(("`soft`", "Product of cosines"), np.mean(by_shape, axis=0), leaks):
        print(f"| {path.stem} | {name} | {gain:.1f} | {precision:.1f} | {leak:.0f}% |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("collections", nargs="+", type=Path)
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    arguments = parser.parse_args()
    print("| Collection | Method | nDCG@10 | MAP | Top ten with the excluded label |\n|---|---|--:|--:|--:|")
    for path in arguments.collections:
        measure(path, setlang.Encoder(arguments.encoder))


if __name__ == "__main__":
    main()
