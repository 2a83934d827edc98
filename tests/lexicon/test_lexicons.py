"""The work of making and using a lexicon."""

import csv
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import setlang
from setlang.lexicon.review import Review

MONEY = "{layoffs, rent, debt, bills, unemployment}"


def test_a_review_groups_saves_undoes_and_resumes(ev):
    review = Review(ev.session.reading, ev.eval(MONEY).plan, Path("d.csv"))
    assert any({"loan", "loans"} <= set(suggestion.words) for suggestion in review.suggestions)
    accepted, rejected, skipped = review.accept(), review.reject(), review.skip()
    assert not {*accepted, *rejected, *skipped} & {word for one in review.suggestions for word in one.words}
    assert review.accept() == review.undo()
    resumed = Review(ev.session.reading, ev.eval(MONEY).plan, Path("d.csv"))
    assert (resumed.accepted, resumed.rejected) == (accepted, rejected)
    assert ev.eval('words(read("d.csv", column="accepted"))') == accepted


def test_a_review_leaves_other_files_alone(ev):
    Path("data.csv").write_text("id,accepted,rejected\n1,a,b\n")
    with pytest.raises(setlang.SetlangError, match="not a review"):
        Review(ev.session.reading, ev.eval(MONEY).plan, Path("data.csv"))


def test_score_is_not_fooled(ev):
    hit, filler = "I got laid off and can't pay rent", "Well it is what it is and that was really all there is to it"
    texts = [hit, filler, f"{hit}. " * 30, f"{filler} on the way to the lake. " * 30, f"and so {hit} there", "", " ?! "]
    with pytest.warns(setlang.SetlangWarning, match="1 text had no known word"):
        table = ev.eval(f"score($texts, {MONEY})", {"texts": texts})
    scores = table["score"]
    assert scores[0] > 1 / 3 > 0.05 > max(scores[1], scores[3])
    assert scores[0] == pytest.approx(scores[2]) == pytest.approx(scores[4])
    assert (scores[5:], table["words"][0][0], table["text"]) == ([None, None], "rent", texts)


def test_score_counts_listed_phrases_and_stop_words(ev):
    table = ev.eval('score(["a part time job", "me and the lake"], {part-time, me})')
    assert [words[0] for words in table["words"]] == ["part-time", "me"]


def test_scoring_a_file_keeps_its_columns_and_order(ev):
    Path("in.csv").write_text('id,Text,score\n007,"rent, again",=1+1\n008,,x\n009,a lake,y\n')
    ev.eval(f'save(score(read("in.csv", column="text"), {MONEY}), "out.csv")')
    header, *rows = csv.reader(Path("out.csv").read_text().splitlines())
    assert header == ["id", "Text", "score", "score_2", "words", "known"]
    assert rows[:2] == [["007", "rent, again", "'=1+1", "1.0", "rent", "1.0"], ["008", "", "x", "", "", "0.0"]]


def test_weat_follows_its_definition(ev):
    lists = [
        ["rose", "tulip", "daisy", "lily"],
        ["ant", "flea", "wasp", "moth"],
        ["love", "peace", "joy"],
        ["filth", "ugly"],
    ]
    x, y, a, b = ([np.asarray(ev.call("vec", word)) for word in words] for words in lists)
    s = np.array([np.mean([w @ v for v in a]) - np.mean([w @ v for v in b]) for w in x + y])
    splits = [sum(split) >= s[:4].sum() - 1e-12 for split in combinations(s, 4)]
    result = ev.call("weat", *lists)
    assert result["effect_size"] == pytest.approx((s[:4].mean() - s[4:].mean()) / s.std(ddof=1))
    assert result["p_value"] == np.mean(splits)
    assert ev.call("contrast", lists[0] + lists[1], *lists[2:]).scores == pytest.approx(s)


def test_an_exact_p_value_with_sides_of_unequal_size(ev):
    words = ev.store.words
    x, y, a, b = words[900:907], words[1900:1903], words[2900:2905], words[3900:3905]
    s = ev.call("contrast", x + y, a, b).scores
    splits = [sum(split) >= sum(s[:7]) - 1e-12 for split in combinations(s, 7)]
    assert ev.call("weat", x, y, a, b)["p_value"] == np.mean(splits)


def test_sampled_p_values_are_seeded_and_near_the_exact_one(ev):
    words = ev.store.words
    lists = words[900:908], words[1900:1908], words[2900:2905], words[3900:3905]
    exact, first, again, other = (
        ev.call("weat", *lists, permutations=count, seed=seed)["p_value"]
        for count, seed in ((20_000, 0), (5000, 1), (5000, 1), (5000, 2))
    )
    assert first == again != other
    assert first == pytest.approx(exact, abs=0.03)


def test_growing_one_list_does_not_tilt_a_contrast():
    generator = np.random.default_rng(0)
    words, vectors = [f"w{row}" for row in range(600)], generator.normal(size=(600, 100)) + 0.5
    ev = setlang.Evaluator(setlang.stores.from_array(words, vectors))
    for size in (20, 300):
        assert abs(np.mean(ev.call("contrast", words[400:], words[:20], words[20 : 20 + size]).scores)) < 0.03


def test_vectors_projection_and_outliers(ev):
    assert ev.eval("outliers({breakfast, cereal, dinner, lunch})").words[0] == "cereal"
    assert np.asarray(ev.eval('vec("king", unit=false)')).tolist() == ev.store.vectors(["king"])[0].tolist()
    inside, outside = (np.asarray(ev.eval(f'project(vec("dad"), {sign}{{man, son}})')) for sign in ("", "~"))
    assert np.linalg.norm(inside) == pytest.approx(ev.eval('"dad" in {man, son}'))
    assert inside + outside == pytest.approx(np.asarray(ev.eval('vec("dad")')))


def test_excluded_words_are_not_members(ev):
    ev.eval('S = {rent, debt, Therapy} & ~{therapy, pill}; save(S, "out.txt")')
    assert ev.eval('[read("out.txt"), words(span(S))]') == [["rent", "debt"]] * 2
    assert len(ev.eval("words(S)")) == 5


@pytest.mark.filterwarnings("ignore:skipped")
def test_score_counts_words_that_have_no_vector(ev):
    texts = ["zzqq", "rent qqzz", "#no_rent", "vitamin c"]
    assert ev.eval('score($t, span(["zzqq", "rent", "c++"]))', {"t": texts})["score"] == [1, 0.5, 1, 0]
