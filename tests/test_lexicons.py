"""The work of making and using a lexicon."""

import csv
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import setlang
from setlang.language.review import Review

MONEY = "{layoffs, rent, debt, bills, unemployment}"


def test_a_review_groups_saves_undoes_and_resumes(ev):
    review = Review(ev.eval(MONEY), Path("d.csv"))
    assert any({"loan", "loans"} <= set(suggestion.words) for suggestion in review.suggestions)
    accepted, rejected, skipped = review.accept(), review.reject(), review.skip()
    assert not {*accepted, *rejected, *skipped} & {word for one in review.suggestions for word in one.words}
    assert review.accept() == review.undo()
    resumed = Review(ev.eval(MONEY), Path("d.csv"))
    assert (resumed.accepted, resumed.rejected) == (accepted, rejected)
    assert ev.eval('words(span(read("d.csv", column="accepted")))') == accepted


def test_a_review_leaves_other_files_alone(ev):
    Path("data.csv").write_text("id,accepted,rejected\n1,a,b\n")
    with pytest.raises(setlang.SetlangError, match="not a review"):
        Review(ev.eval(MONEY), Path("data.csv"))


def test_score_is_not_fooled(ev):
    hit, filler = "I got laid off and can't pay rent", "Well it is what it is and that was really all there is to it"
    texts = [hit, filler, f"{hit}. " * 30, f"{filler} on the way to the lake. " * 30, f"and so {hit} there", "", " ?! "]
    with pytest.warns(setlang.SetlangWarning, match="1 text had no known word"):
        table = ev.eval(f"score($texts, {MONEY})", {"texts": texts})
    scores = table["score"]
    assert scores[0] > 0.4 > 0.05 > max(scores[1], scores[3])
    assert scores[0] == pytest.approx(scores[2]) == pytest.approx(scores[4])
    assert (scores[5:], table["words"][0][0], table["text"]) == ([None, None], "rent", texts)


def test_score_counts_listed_phrases_and_stop_words(ev):
    table = ev.eval('score(["a part time job", "me and the lake"], {part-time, me})')
    assert [words[0] for words in table["words"]] == ["part-time", "me"]


def test_scoring_a_file_keeps_its_columns_and_order(ev):
    Path("in.csv").write_text('id,Text,score\n007,"rent, again",=1+1\n008,,x\n009,a lake,y\n')
    ev.eval(f'save(score(read("in.csv", column="text"), {MONEY}), "out.csv")')
    header, *rows = csv.reader(Path("out.csv").read_text().splitlines())
    assert header == ["id", "Text", "score", "score_2", "words"]
    assert rows[:2] == [["007", "rent, again", "'=1+1", "1.0", "rent"], ["008", "", "x", "", ""]]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "txt", "dic"])
def test_saved_words_read_back(ev, suffix):
    words = ["=cmd", "'=x", "-ish", "new york", "żuraw", "word", "a,b", 'say "hi"', "#metoo", "007"]
    assert ev.eval("save($w, $f); read($f)", {"w": words, "f": f"out.{suffix}"}) == words
    ranking = ev.eval("R = nearest({king}); save(R, $f); R", {"f": f"out.{suffix}"})
    assert ev.eval("read($f)", {"f": f"out.{suffix}"}) == ranking.words


@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        ("w.txt", "\ufeff# seeds\r\n rent \r\n\r\nnew york\r\n", None),
        ("w.csv", "rent\nnew york\n", None),
        ("w.csv", "rent,\nnew york,check\n", 1),
        ("w.json", '{"n": 2, "data": [{"text": "rent"}, {"text": "new york"}]}', None),
        ("w.json", '{"id": {"0": 1, "1": 2}, "text": {"0": "rent", "1": "new york"}}', None),
        ("w.csv", "My list\n\nWord\nrent\nnew york\n", None),
        ("w.csv", "My list;;\n;;\nid; TERM ;n\n1;rent;1,5\n;;\n2;new york;2,5\n", "term"),
        ("w.txt", "sep=,\nid,term\n1,rent\n2,new york\n", "term"),
        ("w.tsv", '"a\trent\nb\tnew york\n', 2),
        ("w.jsonl", '{"t": "rent"}\n\n{"t": "new york", "n": 1}\n', "t"),
        ("w.json", '{"other": ["x"], "seeds": ["rent", "new york"]}', "seeds"),
        ("w.dic", "%\n01\tmoney (Money)\n2 place\n%\nrent\t1\nnew york 1 2\nlake\t2\n", "Money"),
    ],
)
def test_read(ev, name, content, column):
    Path(name).write_bytes(content.encode())
    assert ev.call("read", name, column) == ["rent", "new york"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("w.csv", b"a,b\nx,y\n", "several columns"),
        ("w.csv", b"id,text\n1,fine\n2,one, two\n3,fine\n", "line 3 .* 3 cells"),
        ("w.csv", b'id,text\n1,"open\n2,fine\n', "line 2 .* quote"),
        ("w.txt", "caf\xe9".encode("latin-1"), "UTF-8"),
        ("w.dic", b"%\n1\ta\n%\nrent\t7\n", "line 4 .* category 7"),
    ],
)
def test_unclear_files_are_refused(ev, name, content, message):
    Path(name).write_bytes(content)
    with pytest.raises(setlang.SetlangError, match=message):
        ev.call("read", name)


def test_dictionaries_have_wildcards_and_categories(ev):
    Path("in.dic").write_text("%\n1\tanx\n%\nworr*\t1\n")
    assert {"worry", "worried"} <= set(ev.eval('read("in.dic")'))
    ev.eval('A = {rent, debt}; B = {debt}; save([A, B], "out.dic")')
    assert Path("out.dic").read_text() == "%\n1\tA\n2\tB\n%\nrent\t1\ndebt\t1\t2\n"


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
    assert result["effect_size"] == pytest.approx((s[:4].mean() - s[4:].mean()) / s.std())
    assert result["p_value"] == np.mean(splits)
    assert ev.call("contrast", lists[0] + lists[1], *lists[2:]).scores == pytest.approx(s)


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


def test_a_word_of_the_list_is_not_taken_for_a_header(ev):
    Path("w.csv").write_text("credit card\nterm\nloan\n")
    assert ev.call("read", "w.csv") == ["credit card", "term", "loan"]
    Path("w.csv").write_text("id,answer\n1,text\n2,debt\n")
    with pytest.raises(setlang.SetlangError, match='no column "text"'):
        ev.call("read", "w.csv", "text")


@pytest.mark.filterwarnings("ignore:skipped")
def test_score_counts_words_that_have_no_vector(ev):
    texts = ["zzqq", "rent qqzz", "#no_rent", "vitamin c"]
    assert ev.eval('score($t, span(["zzqq", "rent", "c++"]))', {"t": texts})["score"] == [1, 0.5, 1, 0]


def test_where_takes_values_and_ranges():
    from setlang.stores import feed, native, protocol

    rows = feed.Batch(list("abcd"), np.eye(4) + 1, cells=[["1"], ["2.0"], ["N/A"], ["3"]])
    native.write(feed.Feed("test", [rows], traits=protocol.Traits(columns=["n"])), Path("s.setv"))
    ev = setlang.Evaluator("s.setv")
    for condition, words in {"[1, 2]": "ab", '"n/a"': "c", "3": "d"}.items():
        assert ev.eval(f'nearest(~{{}}, among=where("N", {condition}))').words == list(words)
    with pytest.warns(setlang.SetlangWarning, match="N/A"):
        assert ev.eval('nearest(~{}, among=where("n", min=2) & where("n", max=2.5))').words == ["b"]


def test_a_short_row_is_not_padded_silently(ev):
    Path("t.csv").write_text("id,text\n1,rent\n2,debt\n3")
    with pytest.warns(setlang.SetlangWarning, match="line 4"):
        assert ev.call("read", "t.csv") == ["rent", "debt", ""]
