import numpy as np
import oracle
import pytest
from conftest import random_table
from hypothesis import given
from hypothesis import strategies as st

import setlang
from setlang.stores import from_array

WORDS, VECTORS = random_table(12, 7)
EV = setlang.Evaluator(from_array(WORDS, VECTORS))

# So few words that sets overlap, repeat words, and outnumber the dimensions.
lists = st.lists(st.integers(0, len(WORDS) - 1), max_size=9)
short_lists = st.lists(st.integers(0, len(WORDS) - 1), min_size=1, max_size=4)


def text(rows):
    return "{" + ", ".join(WORDS[row] for row in rows) + "}"


def projector(source):
    basis = EV.eval(source).basis
    assert np.allclose(basis @ basis.T, np.eye(len(basis)), atol=1e-12)
    return basis.T @ basis


def literal(rows):
    return text(rows), oracle.span(VECTORS[rows]) if rows else np.zeros((7, 7))


expressions = st.recursive(
    lists.map(literal),
    lambda inner: st.one_of(
        inner.map(lambda a: (f"~{a[0]}", oracle.complement(a[1]))),
        st.tuples(inner, inner).map(lambda ab: (f"({ab[0][0]} | {ab[1][0]})", oracle.union(ab[0][1], ab[1][1]))),
        st.tuples(inner, inner).map(lambda ab: (f"({ab[0][0]} & {ab[1][0]})", oracle.strict(ab[0][1], ab[1][1]))),
    ),
    max_leaves=5,
)


@given(expressions)
def test_strict_sets_match_the_oracle(expression):
    source, expected = expression
    assert np.allclose(projector(f"strict({source})"), expected, atol=1e-7)
    assert EV.eval(f"strict({source})").membership(WORDS) == pytest.approx(
        oracle.memberships(expected, VECTORS), abs=1e-7
    )


@given(lists, lists, st.booleans(), st.booleans(), st.sampled_from([8.1, 30, 60]))
def test_strict_with_an_angle_matches_the_oracle(a, b, not_a, not_b, angle):
    (first, p), (second, q) = literal(a), literal(b)
    expected = oracle.strict(oracle.complement(p) if not_a else p, oracle.complement(q) if not_b else q, angle)
    assert np.allclose(
        projector(f"strict({'~' * not_a}{first} & {'~' * not_b}{second}, angle={angle})"), expected, atol=1e-7
    )


@given(
    st.lists(short_lists, min_size=1, max_size=3, unique_by=frozenset), st.lists(short_lists, max_size=2), st.randoms()
)
def test_plain_and_matches_the_oracle_in_any_order_and_grouping(included, excluded, random):
    operands = [*map(text, included), *(f"~{text(rows)}" for rows in excluded)]
    random.shuffle(operands)
    expected = oracle.plain([literal(rows)[1] for rows in included], [literal(rows)[1] for rows in excluded])
    nested = " & (".join(operands) + ")" * (len(operands) - 1)
    for source in (" & ".join(operands), nested):
        assert np.allclose(projector(source), expected, atol=1e-6)
        assert all(EV.eval(f'"{WORDS[row]}" in {source}') == 0 for rows in excluded for row in rows)


@pytest.mark.parametrize("degrees", [10, 60, 80, 86, 89.9])
def test_plain_and_gives_the_bisector_alone_at_any_angle(degrees):
    turned = [np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 0, 0]
    ev = setlang.Evaluator({"a": [1.0, 0, 0, 0], "b": turned, "c": [0, 0, 1.0, 0], "d": [0, 0, 0, 1.0]})
    for source in ("{a} & {b}", "{a, c} & {b, d}"):
        assert ev.eval(source).membership(list("abcd")) == pytest.approx([np.cos(np.radians(degrees / 2))] * 2 + [0, 0])
    for source in ("{a} & {c}", "{a, b} & {c, d}", "{a} & {b} & {c}"):
        assert ev.eval(source).rank == 0 and "right angles" in ev.eval(source).notes[0]


def test_plain_and_keeps_no_direction_that_sets_two_pairs_against_each_other():
    table = {"a": [1, 0.01, 0.3, 0], "b": [1, 0.01, -0.3, 0], "c": [0.01, 1, 0, 0.3], "d": [0.01, 1, 0, -0.3]}
    met = setlang.Evaluator(table).eval("{a} & {b} & {c} & {d}")
    assert np.abs(met.basis) == pytest.approx(np.array([[0.5**0.5, 0.5**0.5, 0, 0]]))


def test_single_words_meet(ev):
    assert "queen" in ev.eval("nearest({king} & {woman}, k=3)")


LAWS = [
    ("A | B", "B | A"),
    ("A & B", "B & A"),
    ("(A | B) | C", "A | (B | C)"),
    ("(A & B) & C", "A & (B & C)"),
    ("A | (A & B)", "A"),
    ("A & (A | B)", "A"),
    ("~(A | B)", "~A & ~B"),
    ("~(A & B)", "~A | ~B"),
    ("A & ~A", "{}"),
    ("A | ~A", "~{}"),
    ("A | ((A | B) & ~A)", "A | B"),
    ("A | (B & (A | C))", "(A | B) & (A | C)"),
]


@given(expressions, expressions, expressions)
def test_strict_obeys_the_lattice_laws(a, b, c):
    EV.eval(f"A = {a[0]}; B = {b[0]}; C = {c[0]}")
    for left, right in LAWS:
        assert EV.eval(f"strict({left}) == strict({right})"), (left, right)
    assert EV.eval("strict(A & B) <= strict(A)") and EV.eval("strict(A) <= strict(A | B)")


def test_sets_do_not_distribute():
    assert EV.eval("rank(strict({w0} & ({w1} | ~{w1})))") == 1
    assert EV.eval("rank(strict(({w0} & {w1}) | ({w0} & ~{w1})))") == 0


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_dependent_words_add_no_dimension(dtype):
    for seed in range(20):
        a, b = np.random.default_rng(seed).normal(size=(2, 300))
        ev = setlang.Evaluator(from_array("abcd", np.array([a, b, 0.3 * a - 1.7 * b, 3 * a], dtype)))
        assert ev.eval("[rank({a, b, c, d}), rank({a, d}), rank({a, b} | {c}), rank({a, b} & {c})]") == [2, 1, 2, 1]
        assert ev.eval("{a, b} == {c, d}")


@pytest.mark.parametrize(("dtype", "scale"), [(np.float32, 1e-38), (np.float32, 1e37), (float, 1e-300), (float, 1e300)])
def test_length_does_not_matter(dtype, scale):
    scaled = VECTORS.astype(dtype)
    scaled[::2] *= dtype(scale)
    query = "nearest({w0, w1} & ~{w2})"
    found, expected = setlang.Evaluator(from_array(WORDS, scaled)).eval(query), EV.eval(query)
    assert found.words == expected.words
    assert found.scores == pytest.approx(expected.scores, abs=1e-5)


@pytest.mark.parametrize("radians", [1e-8, 1e-4, 1, np.pi / 2 - 1e-8])
def test_angles_are_accurate_at_both_ends(radians):
    ev = setlang.Evaluator({"a": [1.0, 0, 0], "b": [np.cos(radians), np.sin(radians), 0]})
    assert ev.eval("angles({a}, {b})") == pytest.approx([np.degrees(radians)], rel=1e-7)
    assert ev.eval("[rank({a, b}), rank(strict({a} & {b}))]") == [2, 0]


def test_angles_match_scipy():
    from scipy.linalg import subspace_angles

    expected = np.degrees(subspace_angles(VECTORS[:3].T.astype(float), VECTORS[3:5].T.astype(float)))
    assert EV.eval("angles({w0, w1, w2}, {w3, w4})") == pytest.approx(sorted(expected))


def test_a_complement_stays_implicit():
    assert EV.eval("~{w0} & ~{w1}").subspace.directions.shape == (2, 7)
