"""Measures scales against people's ratings, and how much a list's opposites leak into its score.

pip install vaderSentiment
python benchmarks/scoring.py tweets.csv amazon.csv --vectors starter en_core_web_lg --encoder MODEL

Each file has the columns rating and text. The lists in opposites.tsv are model-written.
"""

import argparse
import csv
import warnings
from pathlib import Path
from unittest.mock import patch

import numpy as np
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import setlang
from setlang.algebra.arrays import unit_rows
from setlang.texts.compounds import plain_words
from setlang.texts.splitting import split_texts

SCALE = "axis({good, great, excellent, happy, love}, {bad, terrible, awful, sad, hate})"


def rows_of(path, delimiter=","):
    with Path(path).open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter=delimiter))


def mean_vector(ev, texts):
    direction = np.asarray(ev.eval(SCALE))
    if ev.session.encoder:
        return ev.session.encoder.embed(texts) @ direction
    lists = plain_words(split_texts(texts), ev.store).as_lists()
    known = ([word for word in words if word in ev.store] for words in lists)
    return [unit_rows(ev.store.vectors(words).mean(axis=0)) @ direction if words else 0 for words in known]


def scale(ev, texts):
    return [score or 0 for score in ev.eval(f"score($texts, {SCALE})", {"texts": texts})["score"]]


def correlations(label, method, tables):
    """Over all the rows and, in brackets, over the odd ones, which nothing was tuned on."""
    cells = []
    for rows in tables:
        pair = np.array([method([row["text"] for row in rows]), [float(row["rating"]) for row in rows]])
        cells.append(f"{np.corrcoef(pair)[0, 1]:.3f} ({np.corrcoef(pair[:, 1::2])[0, 1]:.3f})")
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def leakage(ev):
    """The mean worth of a list's own other words, and that of its opposite's words."""
    poles = rows_of(Path(__file__).with_name("opposites.tsv"), "\t")
    own, opposite = [], []
    for place, pole in enumerate(poles):
        other = poles[place ^ 1]
        for worths, words in ((own, pole["others"]), (opposite, f"{other['seeds']} {other['others']}")):
            scores = ev.call("score", words.split(), pole["seeds"].split())["score"]
            worths.append(np.mean([score for score in scores if score is not None]))
    return f"own {np.mean(own):.3f}, opposite {np.mean(opposite):.3f}, ratio {np.mean(opposite) / np.mean(own):.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ratings", nargs="+")
    parser.add_argument("--vectors", nargs="+", default=["starter"])
    parser.add_argument("--encoder", nargs="+", default=[])
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    tables = list(map(rows_of, arguments.ratings))
    stores = {name: setlang.Evaluator(name) for name in arguments.vectors}
    for name, ev in {**stores, **{name: setlang.Evaluator(encoder=name) for name in arguments.encoder}}.items():
        for method in (scale, mean_vector):
            correlations(f"{name}, {method.__name__}", lambda texts, ev=ev, method=method: method(ev, texts), tables)
    vader = SentimentIntensityAnalyzer()
    correlations("VADER", lambda texts: [vader.polarity_scores(text)["compound"] for text in texts], tables)
    for name, ev in stores.items():
        with patch("setlang.scoring.categories.OPPOSITION", 0):
            print(f"{name}, without valence: {leakage(ev)}")
        print(f"{name}: {leakage(ev)}")


if __name__ == "__main__":
    main()
