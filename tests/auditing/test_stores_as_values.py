"""Removing a subspace, aligning, drift, and the spaces that vectors belong to."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import assert_same_rankings, random_table
from scipy import stats

import setlang
from setlang import SetlangError, stores
from setlang.algebra.arrays import unit_rows
from setlang.stores.conformance import StoreTests
from setlang.stores.derived import rotated

WORDS, VECTORS = random_table(4000, 32)
ROTATION = stats.ortho_group.rvs(32, random_state=0)


@pytest.fixture
def two():
    ev = setlang.Evaluator(stores.from_array(WORDS, VECTORS, name="old"), io=True)
    ev["Old"], ev["New"] = ev.store, stores.from_array(WORDS, (VECTORS @ ROTATION).astype(np.float32), name="new")
    return ev


class TestDerived(StoreTests):
    def make_store(self, words, vectors, folder):
        base = stores.from_array(words, vectors)
        return rotated(base, np.eye(base.dim), base)


def test_without_is_the_projection_of_the_unit_rows(two, cli):
    with pytest.warns(setlang.SetlangWarning, match='nothing left.*"w20"'):
        derived = two.eval('Fair = without({w20} | span([vec("w30") - vec("w40")]))')
    units = unit_rows(VECTORS)
    basis = np.linalg.qr(np.array([units[20], units[30] - units[40]]).T).Q
    words, expected = WORDS[:20] + WORDS[21:], np.delete(units - units @ basis @ basis.T, 20, axis=0)
    assert derived.words == words and derived.vectors(words) == pytest.approx(expected, abs=1e-7)
    assert_same_rankings(derived, stores.from_array(words, derived.vectors(words)))
    two.eval('save(Fair, "fair.setv"); save(Fair, "fair.parquet"); v = vec("w5")')
    assert two.eval('nearest(v, vectors=open("fair.setv"))') == two.eval('nearest(v, vectors=open("fair.parquet"))')
    assert two.eval('nearest(v, vectors=open("fair.setv"))') == two.eval("use Fair; nearest(v)")
    assert cli("export", "fair.setv", "-o", "fair.vec")[0] == 0


def test_a_direction_that_was_removed_is_no_scale(ev):
    with pytest.raises(SetlangError, match="no scale"):
        ev.eval('A = axis({she}, {he}); score(["nurse"], A, vectors=without(A))')


def test_a_direction_that_was_removed_ranks_nothing_unremarked(ev):
    assert "means nothing" in ev.eval("G = axis({she}, {he}); nearest(G, vectors=without(G))").notes[0]


def test_vectors_span_sets(two):
    assert two.eval('span([vec("w1"), 2 * vec("w2"), 0 * vec("w3")]) == {w1, w2}')
    assert two.eval('span(vec("w1")) != span(vec("w2")) ')
    assert two.eval("{$v, w2} == {w1, w2}", {"v": VECTORS[1]})
    assert two.eval('nearest(soft(span(["w2", vec("w1")])), seeds=true)').scores == pytest.approx(
        two.eval("nearest(soft({w1, w2}), seeds=true)").scores
    )


def test_align_undoes_a_rotation(two):
    assert two.eval("align(New, Old)").vectors(WORDS) == pytest.approx(VECTORS, abs=1e-4)
    assert two.eval('v = vec("w1"); use align(New, Old); v in {w1}') == pytest.approx(1)


def test_align_takes_stores_of_different_widths(two):
    two["Narrow"] = stores.from_array(WORDS, VECTORS[:, :20] @ stats.ortho_group.rvs(20, random_state=1))
    assert two.eval('nearest(vec("w7"), k=1, seeds=true, vectors=align(Narrow, Old))').words == ["w7"]
    assert two.eval("align(Old, Narrow)").dim == 20


@pytest.mark.parametrize(
    "use",
    ["v in {w1}", "nearest(v)", 'v + vec("w1")', "project(v, {w1})", "nearest(V)", "span([v])", 'score(["w1"], v)'],
)
def test_a_vector_is_refused_in_an_unrelated_space(two, use):
    two.eval(f'v = vec("w1") - vec("w2"); V = span([v]); {use}')
    with pytest.raises(SetlangError, match=r"(?s)means nothing in the space of.*align"):
        two.eval(f"use New; {use}")


def test_copies_share_a_space(two):
    two.eval('v = vec("w1"); save(Old, "o.setv"); save(Old, "o.vec")')
    for copy in ('"o.setv"', '"o.vec", limit=5'):
        assert two.eval(f"use {copy}; v in {{w1}}") == pytest.approx(1)


def test_sets_of_two_evaluators(two):
    old, same, new = (setlang.Evaluator(two[name]).set(["w1"]) for name in ("Old", "Old", "New"))
    assert old == same != new
    with pytest.raises(SetlangError, match="align"):
        assert old <= new


def test_vectors_applies_to_the_arguments_too_and_then_ends(two):
    two["Other"] = stores.from_array(["x", "y", "z"], np.eye(3) + 1)
    assert two.eval('nearest({x} | span(vec("y")), k=1, vectors=Other)').words == ["y"]
    with pytest.raises(SetlangError, match='"w1"'):
        two.eval("rank({w1}, vectors=Other)")
    with pytest.raises(SetlangError, match="must be a store"):
        two.eval('rank({w1}, vectors="starter")')
    queries = ['vec("w1", vectors=New)', 'vec("w1")'] * 50
    with ThreadPoolExecutor(4) as pool:
        assert [vector.space.name for vector in pool.map(two.eval, queries)] == ["new", "old"] * 50


def test_open_needs_io():
    with pytest.raises(SetlangError, match="io=True"):
        setlang.Evaluator().eval('open("starter")')


def test_a_derived_store_that_would_not_fit(two, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1000))
    with pytest.raises(SetlangError, match=r"(?s)memory.*setlang import"):
        two.eval("nearest({w1}, vectors=align(New, Old))")
    two.eval('save(align(New, Old), "streamed.setv")')


def test_drift_finds_swapped_words(ev):
    words, generator = ev.store.words[:12_000], np.random.default_rng(0)
    units = unit_rows(ev.store.vectors(words))
    changed = units @ stats.ortho_group.rvs(300, random_state=0) + generator.normal(size=units.shape) * 0.02
    swapped = generator.choice([row for row, word in enumerate(words) if word.isalpha()], 20, replace=False)
    changed[swapped] = changed[np.roll(swapped, 1)]
    ev["Old"], ev["New"] = ev.store, stores.from_array(words, changed)
    found = ev.eval("drift(Old, New)")
    assert set(found["word"]) == {words[row] for row in swapped}
    assert found["old"][0] == ev.eval("nearest(vec($w), k=5)", {"w": found["word"][0]}).words
    assert ev.call("drift", ev["Old"], ev["New"], among=["tea", found["word"][3]])["word"] == [found["word"][3], "tea"]


def test_the_interval_of_a_contrast_is_welchs(ev):
    a, b = ["she", "her", "woman"], ["he", "his", "man", "boy"]
    word, *seeds = unit_rows(ev.store.vectors(["nurse", *a, *b]))
    cosines = np.array(seeds) @ word
    expected = stats.ttest_ind(cosines[:3], cosines[3:], equal_var=False).confidence_interval()
    found = ev.call("contrast", ["nurse"], a, b)
    assert (*found["low"], *found["high"]) == pytest.approx(tuple(expected))
    assert ev.call("contrast", ["nurse"], ["she"], b)["low"] == [None]


def test_the_interval_of_weat_matches_a_plain_bootstrap(ev):
    names = "home parents children family", "salary office career business", "she her woman", "he his man"
    lists, generator = [unit_rows(ev.store.vectors(text.split())) for text in names], np.random.default_rng(1)

    def effect():
        x, y, a, b = (generator.choice(rows, len(rows)) for rows in lists)
        s = np.concatenate([x, y]) @ (a.mean(axis=0) - b.mean(axis=0))
        return (s[:4].mean() - s[4:].mean()) / s.std(ddof=1)

    found = ev.call("weat", *map(str.split, names))
    expected = np.percentile([effect() for _ in range(3000)], [2.5, 97.5])
    assert [found["low"], found["high"]] == pytest.approx(expected, abs=0.25)
    assert found["low"] < found["effect_size"] < found["high"]


def test_a_phrase_of_known_words(ev):
    assert ev.eval('{"social media"} == span(vec("social") + vec("media"))')
    found = ev.eval('nearest({"social media"})')
    assert "mean of the words" in found.notes[0] and "media" not in found
    with pytest.raises(SetlangError, match="train"):
        ev.eval('{"social zzqq"}')
