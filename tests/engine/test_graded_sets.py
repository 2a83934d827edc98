"""soft(): its formula, its operators, and whether its memberships read sensibly."""

import numpy as np
import oracle
import pytest

import setlang
from setlang.stores import from_array


@pytest.fixture(scope="module")
def table():
    """Rows with a mean, unequal variances, and no English in them."""
    generator = np.random.default_rng(0)
    vectors = generator.normal(size=(6000, 40)) * np.linspace(0.3, 2, 40) + 0.4
    return setlang.Evaluator(from_array([f"w{row}" for row in range(len(vectors))], vectors)), vectors


def braces(rows):
    return "{" + ", ".join(f"w{row}" for row in rows) + "}"


@pytest.mark.parametrize("count", [1, 2, 5, 9, 10, 25, 200])
def test_a_list_follows_the_formula(table, count):
    ev, vectors = table
    expected = oracle.graded_membership(oracle.fits(vectors, range(count)))
    assert ev.eval(f"soft({braces(range(count))})").membership(ev.store.words) == pytest.approx(expected, abs=1e-5)


def test_the_operators_follow_their_formulas(table):
    ev, vectors = table
    lists = {"A": [0, 1, 2], "B": [3, 4], "C": [5]}
    ev.eval("; ".join(f"{name} = {braces(rows)}" for name, rows in lists.items()))
    a, b, c = (oracle.fits(vectors, rows) for rows in lists.values())
    fits = {
        "A | B": np.maximum(a, b),
        "A & B": oracle.both(a, b),
        "A & B & C": oracle.both(a, b, c),
        "A & ~B": oracle.unless(a, b),
        "A & ~B & ~C": oracle.unless(a, np.maximum(b, c)),
        "(A | B) & ~C": oracle.unless(np.maximum(a, b), c),
        "A & B & ~C": oracle.unless(oracle.both(a, b), c),
        "A & ~(B & ~C)": oracle.unless(a, oracle.unless(b, c)),
        "A & ~{} | {}": a,
    }
    graded, plain = oracle.graded_membership(a), oracle.memberships(oracle.span(vectors[3:5]), vectors)
    expected = {f"soft({source})": oracle.graded_membership(fit) for source, fit in fits.items()} | {
        "soft(~A)": 1 - graded,
        "soft(A) & B": graded * plain,
        "soft(A) | B": np.maximum(graded, plain),
        "soft(A) & ~B": graded * np.sqrt((1 - plain**2).clip(0)),
        "soft(A & ~A)": 0 * graded,
        "soft(~{})": 0 * graded + 1,
    }
    for source, memberships in expected.items():
        assert ev.eval(source).membership(ev.store.words) == pytest.approx(memberships, abs=1e-4), source


@pytest.mark.parametrize("count", [1, 2, 3, 5, 25, 50, 200, 500])
def test_memberships_do_not_drift_as_lists_grow(ev, count):
    words = ev.eval('words(nearest(vec("guitar"), k=$n, seeds=true))', {"n": 2 * count})
    graded = ev.set(words[::2]).soft()
    assert np.median(graded.membership(words[::2])) > 0.75
    assert min(graded.nearest(10).scores) > 0.5
    assert np.median(graded.membership(ev.store.words)) < 0.1


@pytest.mark.parametrize(
    ("source", "answer"),
    [("{king} & {woman}", "queen"), ("{doctor} & {animal}", "veterinarian"), ("{water} & {sport}", "swimming")],
)
def test_an_intersection_has_confident_answers(ev, source, answer):
    found = ev.eval(f"nearest(soft({source}), k=3)")
    assert answer in found and found.scores[0] > 0.5


def test_a_list_of_two_topics_keeps_both(ev):
    graded = ev.eval("soft({dog, cat, horse, tax, debt, loan})")
    assert {"puppy", "mortgage"} <= set(graded.nearest(10).words)
    assert min(graded.membership(["puppy", "mortgage"])) > 0.5 > 0.2 > graded.membership("violin")


def test_not_removes_a_sense(ev):
    fruit = {"apples", "strawberry", "pineapple", "mango", "plum", "apricot", "blueberry", "orange", "pears"}
    assert fruit & set(ev.eval("nearest(soft({apple, blackberry}), k=20)").words)
    assert not fruit & set(ev.eval("nearest(soft({apple, blackberry} & ~{pear, peach, fruit}), k=20)").words)


@pytest.mark.parametrize("table", [{"a": [1.0]}, {"a": [1, 0], "b": [-1, 0]}, {"a": [1, 0, 0], "b": [2, 0, 0]}])
def test_a_tiny_store(table):
    ev = setlang.Evaluator(table)
    assert all(0 <= score <= 1 for score in ev.set(table).soft().membership(list(table)))
    assert ev.eval("expand({a})").words == list(table)[1:]
