import json
import random
from pathlib import Path
from typing import get_args

import numpy as np
import oracle
import pytest

import setlang
from setlang.similarity.methods import Method

METHODS = get_args(Method)
A, B = "the cat saw the other cat on a mat", "a dog slept on the rug"


def by_definition(store, a, b):
    x, y = (store.vectors(text.split()).astype(float) for text in (a, b))
    nx, ny = (np.linalg.norm(vectors, axis=1) for vectors in (x, y))
    in_y, in_x = oracle.memberships(oracle.span(y), x), oracle.memberships(oracle.span(x), y)
    recall, precision = np.average(in_y, weights=nx), np.average(in_x, weights=ny)
    cosines = (x / nx[:, None]) @ (y / ny[:, None]).T
    r, p = cosines.max(axis=1).mean(), cosines.max(axis=0).mean()
    fx, fy = ((side @ np.vstack([x, y]).T).max(axis=0).clip(0) for side in (x, y))
    sa, sb = set(a.split()), set(b.split())
    return [
        ({"method": "subspace_johnson"}, recall + precision),
        ({"method": "subspace_bertscore"}, 2 * recall * precision / (recall + precision)),
        ({"method": "subspace_bertscore", "part": "precision"}, precision),
        ({"method": "subspace_bertscore", "part": "recall", "weights": False}, in_y.mean()),
        ({"method": "bertscore"}, 2 * r * p / (r + p)),
        ({"method": "dynamax"}, np.minimum(fx, fy).sum() / np.maximum(fx, fy).sum()),
        ({"method": "mean_cosine"}, x.sum(0) @ y.sum(0) / np.linalg.norm(x.sum(0)) / np.linalg.norm(y.sum(0))),
        ({"method": "johnson"}, len(sa & sb) / len(sa) + len(sa & sb) / len(sb)),
        ({"method": "jaccard"}, len(sa & sb) / len(sa | sb)),
    ]


def test_methods_follow_their_definitions(ev):
    for a, b in ((A, B), (" ".join(ev.store.words[100:500]), B)):
        for options, expected in by_definition(ev.store, a.replace("'", ""), b):
            assert ev.similarity(a.replace("'", ""), b, **options) == pytest.approx(expected, abs=1e-6), options


def test_the_default_follows_its_definition(ev):
    words = ev.store.words
    long = " ".join([word for word in words[300:700] if word.isalpha()])
    for a, b in ((A, B), ("guitar", "a man plays the guitar and sings"), (long, B)):
        recall, precision = oracle.default_similarity(words, ev.store, a.split(), b.split())
        assert abs(recall - precision) > 0.01
        found = [ev.similarity(a, b, part=part) for part in ("recall", "precision")] + [ev.similarity(a, b)]
        assert found == pytest.approx([recall, precision, (recall + precision) / 2], abs=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_a_score_depends_on_neither_batch_nor_word_order(ev, method):
    generator, words = random.Random(0), [word for word in ev.store.words[:3000] if word.isalpha()]
    firsts, seconds = (
        [" ".join(generator.choices(words, k=generator.randint(1, 30))) for _ in range(60)] for _ in "ab"
    )
    together = ev.similarity(firsts, seconds, method=method)
    alone = [ev.similarity(" ".join(reversed(a.split())), b, method=method) for a, b in zip(firsts, seconds)]
    assert together == pytest.approx(alone, abs=1e-9)
    assert ev.similarity(A, A.upper(), method=method) == pytest.approx(2 if "johnson" in method else 1, abs=2e-6)


@pytest.mark.parametrize("length", [300, 2000])
def test_long_unrelated_texts_do_not_look_alike(ev, length):
    def about(topic, seed):
        words = ev.eval(f"nearest(soft({{{topic}}}), k=1500)").words + ev.store.words[:100] * 10
        return " ".join(random.Random(seed).choices([word for word in words if word.isalpha()], k=length))

    unrelated, related = (ev.similarity(about("surgery", 0), about(topic, 1)) for topic in ("football", "surgery"))
    assert unrelated < 0.35 < 0.5 < related


def test_row_order_does_not_matter(ev):
    words = sorted(ev.store.words)
    shuffled = setlang.Evaluator(setlang.stores.from_array(words, ev.store.vectors(words)))
    assert shuffled.similarity(A, B) == pytest.approx(ev.similarity(A, B), abs=1e-5)


def test_users_are_told_what_is_missing(ev):
    with pytest.warns(setlang.SetlangWarning) as caught:
        assert ev.similarity(["cat zzzz", "", "qqqq"], ["zzzz cat", "cat", "cat"]) == [1, None, None]
    assert '"qqqq", "zzzz"' in str(caught[0].message) and "number 2, 3" in str(caught[1].message)
    with pytest.raises(setlang.SetlangError, match="one length"):
        ev.similarity(["a", "b"], ["a"])


def test_splitting_knows_unicode():
    ev = setlang.Evaluator({"王": [1, 0], "王様": [1, 1], "の": [0, 1], "耳": [1, 2]})
    assert ev.eval('compare("王様の耳", "王")')["token"] == ["王様", "の", "耳", "王"]


def test_the_view_adds_up_to_the_score(ev):
    view = ev.call("compare", A, B, "subspace_johnson")
    assert view["token"] == f"{A} {B}".split()
    assert np.dot(view["weight"], view["membership"]) == pytest.approx(
        ev.similarity(A, B, method="subspace_johnson"), abs=1e-6
    )


@pytest.mark.parametrize(
    "content", [f"id;left;right\r\n1;{A};{B}\r\n", f"3.5\t{A}\t{B}\n", json.dumps({"a": A, "b": B})]
)
def test_a_table_of_pairs(cli, ev, content):
    Path(name := "pairs.jsonl" if "{" in content else "pairs.txt").write_text(content)
    (row,) = json.loads(cli("similarity", name, "--format", "json")[1])
    assert list(row.values())[-3:] == [A, B, ev.similarity(A, B)]


def test_evaluate_sts_averages_files_and_then_years(cli):
    pairs = ['"a cat\t"a cat', "a cat\ta dog", "a cat\tthe dog"]
    for name, ratings in {"STS12/x": "420", "STS12/y": "024", "STS13/z": "420", "STSB/dev": "024"}.items():
        Path("sts", name).parent.mkdir(exist_ok=True, parents=True)
        Path("sts", f"{name}.tsv").write_text("".join(f"{rating}\t{pair}\n" for rating, pair in zip(ratings, pairs)))
    rows = {row["method"]: row for row in json.loads(cli("evaluate", "sts", "sts", "--format", "json")[1])}
    assert [rows["johnson"][column] for column in ("STS12", "STS13", "Pearson")] == pytest.approx([0, 100, 50])


@pytest.mark.filterwarnings("ignore:.*unknown word")
def test_a_word_with_no_vector_matches_itself_and_nothing_else(ev):
    table = ev.call("compare", "Quorvex buys Tandril", "QUORVEX acquires Oprane")
    memberships = dict(zip(table["token"], table["membership"]))
    assert memberships["quorvex"] == pytest.approx(1, abs=1e-3) and memberships["tandril"] == memberships["oprane"] == 0
    assert ev.similarity("it costs 1250 dollars", "it costs 90 dollars") < 0.8
    assert ev.similarity("Quorvex", "quorvex") == ev.similarity("costs 90 Quorvex", "Quorvex costs 90") == 1
    assert ev.similarity("tea Quorvex", "tea Oprane", method="subspace_bertscore") == 1


def test_a_key_with_a_hyphen_is_one_token(ev):
    cosine = np.asarray(ev.call("vec", "e-mail")) @ np.asarray(ev.call("vec", "email"))
    assert ev.similarity("e-mail", "email", method="mean_cosine") == pytest.approx(cosine, abs=1e-6)
