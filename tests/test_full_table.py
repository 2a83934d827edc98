"""Needs spaCy's en_core_web_lg 3.8.0: set SETLANG_FULL_TABLE to its folder or wheel."""

import os

import numpy as np
import pytest

import setlang

pytestmark = pytest.mark.skipif("SETLANG_FULL_TABLE" not in os.environ, reason="SETLANG_FULL_TABLE is not set")


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SETLANG_CACHE", str(tmp_path_factory.mktemp("cache")))
        return setlang.Evaluator(os.environ["SETLANG_FULL_TABLE"])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "{red, blue, green, yellow, purple, pink, brown} & {apple, banana, grape, pear, strawberry, melon}",
            "peach orange raspberry",
        ),
        ("{apple} & ~{fruit, pear, peach, banana, cherry}", "ipad iphone ipod"),
        (
            "{king, man, boy, queen, woman, girl} & "
            "~{king, queen, prince, princess, monarch, royal, throne, crown, duke, emperor}",
            "boys girls women",
        ),
    ],
)
def test_expected_rankings(full, source, expected):
    assert full.eval(source).nearest(3).words == expected.split()


def test_distant_sets_meet_with_a_note(full):
    found = full.eval("nearest({dog, cat, horse, cow, sheep, lion} & {algebra, calculus, geometry, theorem, integral})")
    assert len(found) == 10 and "77 degrees" in found.notes[0] and "expand" in found.notes[0]


def test_common_words_are_not_members_just_for_being_common(full):
    assert np.median(full.eval("soft({king})").membership(setlang.stores.open().words[:5000])) < 0.15


def test_every_key_is_found(full):
    store = full.store
    assert (len(store), store.dim) == (342_918, 300)
    assert (
        len(store) + sum(len(aliases) for rows in store.row_blocks() for aliases in store.aliases_at(rows)) == 684_830
    )
    assert store.keys_at(store.find(["number", "root", "PERSON", "iPad"])) == ["number", "root", "person", "ipad"]


def test_weat_gives_the_papers_figure_for_maths_and_arts(full):
    lists = [
        "math algebra geometry calculus equations computation numbers addition",
        "poetry art dance literature novel symphony drama sculpture",
        "male man boy brother he him his son",
        "female woman girl sister she her hers daughter",
    ]
    assert full.call("weat", *map(str.split, lists))["effect_size"] == pytest.approx(1.06, abs=0.005)
