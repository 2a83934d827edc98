"""The retrieval protocol: its tasks, its splits, its baselines and its figures."""

import json
from pathlib import Path

import numpy as np
import oracle
import pytest
from conftest import random_table

from setlang.evaluation.baselines import Baselines
from setlang.evaluation.concept_sets import read_sets
from setlang.evaluation.tasks import make_tasks


def write_sets(sets):
    Path("sets.csv").write_text("Set,Word\n" + "".join(f"{name},{word}\n" for name in sets for word in sets[name]))


@pytest.fixture
def evaluate(cli):
    """Two blocks of words, each along its own axis. The first has an unknown word, and a word that no set lists."""
    rows = {f"a{n}": [1, n / 100, 0] for n in range(9)} | {f"b{n}": [0, n / 100, 1] for n in range(9)}
    rows["unlisted"] = [1, 0.02, 0]
    Path("v.txt").write_text("".join(f"{word} {' '.join(map(str, map(float, row)))}\n" for word, row in rows.items()))
    write_sets({"A": [*(f"a{n}" for n in range(9)), "unknown"], "B": [f"b{n}" for n in range(9)]})

    def run(*options):
        status, output, errors = cli(
            "evaluate", "concepts", "sets.csv", "--vectors", "v.txt", "--format", "json", *options
        )
        assert status == 0
        return {row["method"]: row for row in json.loads(output) if row["query"] == "A"}, errors

    return run


def test_among_the_listed_words(evaluate):
    single, errors = evaluate()
    assert "1 are unknown" in errors
    assert set(single) == {"mean of vectors", "nearest seed", "whitened mean", "strict", "plain", "soft", "expand"}
    assert single["mean of vectors"]["R@10"] == pytest.approx(100 * 8 / 9)
    assert single["mean of vectors"]["MAP"] == pytest.approx(100 * (4 / 5 + 1) / 2)


def test_over_the_whole_store(evaluate):
    single, errors = evaluate("--whole-store")
    assert "19 candidates" in errors
    assert single["mean of vectors"]["MAP"] == pytest.approx(100 * (np.mean([1 / 2, 2 / 3, 3 / 4, 4 / 5]) + 1) / 2)
    assert single["soft"]["over gensim"] == pytest.approx(single["soft"]["MAP"] / single["mean of vectors"]["MAP"])


def test_sets_that_nest_are_on_one_side_of_the_split():
    sets = {"animal": "abcdefgh", "bird": "abc", "fish": "efz", "tool": "ijkl", "saw": "kl", "tree": "mnoa"}
    write_sets(sets)
    dev, test, everything = (read_sets([Path("sets.csv")], split)[0] for split in ("dev", "test", None))
    assert ["".join(words) for words in dev] == ["abcdefgh", "abc", "efz"]
    assert dev + test == everything


def test_the_mean_of_vectors_ranks_as_gensim_does():
    words, vectors = random_table(300, 20)
    keyed = pytest.importorskip("gensim.models").KeyedVectors(20)
    keyed.add_vectors(words, vectors)
    units = oracle.unit(vectors)
    for shape, sides in {"A | B": (words[:5], []), "A & ~B": (words[:3], words[3:5])}.items():
        scores = Baselines(units, vectors).scores(shape, units[:3], units[3:5])["mean of vectors"]
        assert [words[5 + row] for row in np.argsort(-scores[5:])[:10]] == list(dict(keyed.most_similar(*sides)))


def test_an_unknown_word_stays_a_target_though_another_set_begins_with_it():
    first, second = make_tasks([list("ab?cd"), list("?efgh")], set("abcdefgh"), 2)["A"]
    assert (first.targets, second.first, second.targets) == (set("?cd"), ["e"], set("fgh"))
