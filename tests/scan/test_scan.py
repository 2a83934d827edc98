"""The tuned scan gives what a float64 scan of every row gives."""

import itertools
import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import oracle
import pytest
from conftest import random_table

import setlang
from setlang.scan import readings
from setlang.scan.quantised import quantise
from setlang.scan.scores import Combination, Fit, Score
from setlang.scan.upper_bounds import upper_bounds
from setlang.stores import from_array


@pytest.fixture(params=["compiled", "as a first query"], autouse=True)
def passes(request, monkeypatch):
    monkeypatch.setattr(readings, "_passes", itertools.repeat(int(request.param == "compiled")))


def awkward_table(dim, dtype=np.float32):
    """Rows in tight clusters, with exact copies, and with lengths of every size."""
    rows = max(3000, 150_000 // dim)
    words, vectors = random_table(rows, dim, seed=dim, dtype=float)
    generator = np.random.default_rng(1)
    vectors[100:900] = vectors[generator.integers(0, 30, 800)] + vectors[100:900] * 1e-3
    vectors[generator.integers(900, rows, 200)] = vectors[generator.integers(0, 130, 200)]
    vectors[60:70, 0] *= 200
    return words, (vectors * 2.0 ** generator.integers(-4, 4, (rows, 1))).astype(dtype)


def brute_force(scores, k):
    return np.argsort(-scores.round(12), kind="stable")[:k]


@pytest.mark.parametrize("dim", [2, 3, 17, 63, 65, 300, 1001])
@pytest.mark.parametrize("rank", [1, 2, 5, 9, 20, 50])
def test_spans_and_complements(dim, rank):
    words, vectors = awkward_table(dim)
    ev = setlang.Evaluator(from_array(words, vectors))
    rank = min(rank, dim - 1)
    span, p = ev.set(words[:rank]), oracle.span(vectors[:rank])
    for subject, projector in ((span, p), (~span, oracle.complement(p))):
        scores = oracle.memberships(projector, vectors)
        for k in (1, 10, 400):
            found, expected = subject.nearest(k, seeds=True), brute_force(scores, k)
            assert found.scores == pytest.approx(scores[expected], abs=2e-12)
            exact = np.array(subject.membership(words))
            assert found.words == [words[row] for row in brute_force(exact, k)]


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize(
    "source",
    [
        "soft({w1})",
        "soft({w1, w2, w3, w4, w5})",
        "soft(({w1, w2} | {w3}) & ~{w4, w5})",
        "soft({w1, w2} & {w3} & ({w4} | {w5, w6}))",
        "soft(~({w1} & ~{w2, w3}))",
        "soft({w1}) & ~{w2, w3} | strict({w4, w5} & {w5, w6})",
        "~soft(~{w1} | {})",
    ],
)
def test_graded_sets(source, dtype):
    words, vectors = awkward_table(50, dtype)
    ev = setlang.Evaluator(from_array(words, vectors))
    subject = ev.eval(source)
    scores = np.array(subject.membership(words))
    assert subject.nearest(30, seeds=True).words == [words[row] for row in brute_force(scores, 30)]
    with ev.session.reading() as executor:
        (bounds,) = upper_bounds([executor.score(subject.plan)], quantise(vectors), None)
    assert (bounds >= scores - 1e-7).all()
    assert 0 <= scores.min() <= scores.max() <= 1


@pytest.mark.parametrize("spread", [1e-2, 1e-4, 1e-7])
def test_a_complement_is_exact_where_most_rows_are_nearly_in_it(spread):
    words, vectors = random_table(20_000, 20, dtype=float)
    vectors[:, 0] *= spread
    vectors[0] = np.eye(20)[0]
    subject = ~setlang.Evaluator(from_array(words, vectors)).set(words[:1])
    exact = np.array(subject.membership(words))
    assert subject.nearest(10).words == [words[row] for row in brute_force(exact, 10)]


def test_copies_tie_by_row():
    words, vectors = random_table(30_000, 33)
    copies = [29_999, 7, 12_345, 4_096, 21_000]
    vectors[copies] = vectors[0] + 0.1 * vectors[1]
    found = setlang.Evaluator(from_array(words, vectors)).eval("nearest({w0, w2}, k=4)")
    assert found.words == [words[row] for row in sorted(copies)[:4]]


def test_among_min_vectors_and_batches():
    words, vectors = awkward_table(64)
    ev = setlang.Evaluator(from_array(words, vectors))
    sets = [ev.set(words[start : start + 1 + start % 7]) for start in range(40)]
    assert ev.call("nearest", sets, k=7) == [one.nearest(7) for one in sets]

    whole = sets[3].nearest(len(words))
    for step in (2, 500):
        assert sets[3].nearest(5, among=words[::-step]) == [pair for pair in whole if pair[0] in words[::-step]][:5]
    assert sets[3].nearest(len(words), min=0.45) == [pair for pair in whole if pair[1] >= 0.45]

    units = vectors / np.linalg.norm(vectors.astype(float), axis=1, keepdims=True)
    assert ev.eval('nearest(-vec("w5"), k=9)').words == [words[row] for row in brute_force(units @ -units[5], 9)]


def test_seeds_are_hidden_in_every_letter_case():
    cases = ["".join(c.upper() if n >> at & 1 else c for at, c in enumerate("otter")) for n in range(32)]
    vectors = [[1, n / 1000] for n in range(32)] + [[1, 1], [0, 1]]
    assert setlang.Evaluator(from_array([*cases, "near", "far"], vectors)).eval("nearest({otter}, k=1)").words == [
        "near"
    ]


def test_threads_share_a_store_and_an_evaluator(ev):
    queries = [f"nearest({kind}({{{word}, king}}))" for word in ev.store.words[500:540] for kind in ("soft", "strict")]
    expected = list(map(setlang.Evaluator().eval, queries))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ev.eval, queries)) == expected


def query_in_child(_):
    return setlang.Evaluator().eval("nearest({king, queen})").words


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_process_can_fork_after_a_query():
    expected = query_in_child(None)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(query_in_child, range(2)).get(timeout=30) == [expected] * 2


@pytest.mark.parametrize("sign", [1, -1])
def test_bounds_hold_where_a_fit_is_all_sides(sign):
    _, vectors = awkward_table(50)
    fit = Fit(np.zeros(50), oracle.unit(vectors[:3].astype(float)), offset=0.4)
    score = Score(fit, Combination("membership", (0,)), *[Combination("~", (1,))] * (sign < 0))
    assert (upper_bounds([score], quantise(vectors), None)[0] >= score.exact(vectors)).all()
