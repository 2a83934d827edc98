"""Equivalent expressions mean the same thing everywhere, and a set is the same list everywhere."""

from pathlib import Path

import numpy as np
import pytest
from conftest import random_table
from hypothesis import given
from hypothesis import strategies as st

import setlang
from setlang.plans.rewriting import normal_form
from setlang.stores import from_array

WORDS, VECTORS = random_table(40, 12)
EV = setlang.Evaluator(from_array(WORDS, VECTORS))
TEXTS = ["w0", "w1 w2", "w3 w4 w5", "w20 w30"]

# A tree is a list of words, or an operator and its operands.
trees = st.recursive(
    st.lists(st.sampled_from(WORDS[:6]), max_size=4, unique=True),
    lambda inner: st.tuples(st.just("~"), inner) | st.tuples(st.sampled_from("|&"), inner, inner),
    max_leaves=6,
)


def written(tree):
    if isinstance(tree, list):
        return "{" + ", ".join(tree) + "}"
    operator, *operands = tree
    return f"~{written(operands[0])}" if operator == "~" else f"({f' {operator} '.join(map(written, operands))})"


def twin(tree, random):
    """The tree after random uses of the laws that hold in every reading."""
    if isinstance(tree, list):
        tree = random.sample(tree, len(tree))
    else:
        operator, *operands = tree
        operands = [twin(operand, random) for operand in operands]
        random.shuffle(operands)
        tree = (operator, *operands)
        if operator != "~" and operands[0][:1] == (operator,) and random.random() < 0.5:
            tree = (operator, operands[0][1], (operator, operands[0][2], operands[1]))
        elif operator != "~" and random.random() < 0.5:
            tree = ("~", ("|" if operator == "&" else "&", *(("~", operand) for operand in operands)))
    return random.choice([tree, tree, ("~", ("~", tree))])


def as_written_set(tree):
    if isinstance(tree, list):
        return set(tree)
    operator, *operands = tree
    return {"~": set(WORDS).difference, "|": set.union, "&": set.intersection}[operator](*map(as_written_set, operands))


@given(trees, st.randoms(), st.sampled_from(["{}", "strict({})", "soft({})", "soft({{w7}}) & {}"]))
def test_equivalent_expressions_agree_everywhere(tree, random, reading):
    repeated = (random.choice("|&"), twin(tree, random), twin(tree, random))
    first, second = (EV.eval(reading.format(written(one))) for one in (tree, repeated))
    assert normal_form(first.plan) == normal_form(second.plan)
    assert sorted(first.members) == sorted(second.members)
    # A second evaluator shares nothing that the first has worked out.
    fresh = setlang.Evaluator(EV.store)
    for source, column in (("score($texts, $S)", "score"), ("expand($S, k=40)", "score"), ("nearest($S)", "score")):
        found, expected = (ev.eval(source, {"S": one, "texts": TEXTS}) for ev, one in ((EV, first), (fresh, second)))
        assert found[column] == pytest.approx(expected[column], abs=1e-6), source
    memberships = fresh.eval("$words in $S", {"S": second, "words": WORDS})
    assert first.membership(WORDS) == pytest.approx(memberships, abs=1e-6)


@given(trees, st.sampled_from(["{}", "strict({})", "strict({}, angle=20)", "soft({})"]))
def test_a_set_as_a_list_is_the_written_set(tree, reading):
    EV.eval(f"S = {reading.format(written(tree))}")
    expected = sorted(as_written_set(tree))
    assert sorted(EV["S"].members) == expected
    assert sorted(EV.eval("words(span(S))")) == expected
    assert sorted(EV.eval("nearest(~{}, k=99, among=S)").words) == expected


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("soft(A) & soft(~B)", "soft(A - B)"),
        ("soft(A) | (soft(B) | soft(C))", "soft(C | B | A)"),
        ("strict(A | B)", "A | B"),
        ("soft(strict(~A))", "~A"),
        ("(soft(A) & B) & C", "soft(A) & (C & B)"),
    ],
)
def test_where_a_reading_is_written_does_not_matter(first, second):
    EV.eval("A = {w0, w1}; B = {w2, w3}; C = {w4}")
    assert normal_form(EV.eval(first).plan) == normal_form(EV.eval(second).plan)


def test_different_expressions_have_different_forms():
    sources = ["A & B", "A | B", "A - B", "B - A", "~A", "A", "span(A, rank=1)", "soft(A)", "soft(A & B)"]
    sources += ["strict(A & B)", "strict(A & B, 5)", "soft(A) & B", "A & soft(B)", "strict(~A & ~B, 5)", "~A & ~B"]
    EV.eval("A = {w0, w1}; B = {w2, w3}")
    assert len({normal_form(EV.eval(source).plan) for source in sources}) == len(sources)


def test_lists_keep_their_written_order_and_match_in_any_spelling(ev):
    assert ev.eval("({rent, debt} | {Tax, rent}) & {tax, DEBT, debt, rent}").members == [
        *("rent", "debt", "Tax"),
        *("tax", "DEBT"),
    ]
    assert ev.eval("contrast({king, dog} & {dog, cat}, {she, he} - {he}, {he})") == ev.eval(
        "contrast({dog}, {she}, {he})"
    )


def test_saving_a_set_with_no_listed_words_says_so(ev):
    with pytest.warns(setlang.SetlangWarning, match="no listed word"):
        ev.eval('save(strict({king} & {dog}), "none.txt")')
    assert Path("none.txt").read_text() == ""


def test_score_counts_only_the_words_that_are_in_the_list(ev):
    sources = "{dog} & {algebra} & {theorem}", "~(~{dog} | ~{algebra} | ~{theorem})", "{dog, cat} & {dog, oak}"
    scores = [ev.eval(f'score(["dog"], {source})')["score"] for source in sources]
    assert np.ravel(scores).tolist() == [0, 0, 1]
