"""Entries are found in the text itself, and come back out as they went in."""

from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
import pytest
from conftest import random_table
from hypothesis import given
from hypothesis import strategies as st

import setlang

pytestmark = pytest.mark.filterwarnings("ignore:skipped")
STARTER = setlang.Evaluator()
DICTIONARY = "%\n1\tworry\n2\tpaid work\n%\nworr*\t1\ncovid\t1\nrent\t1\t2\npay cut*\t2\n"


@pytest.mark.parametrize(
    ("entries", "text", "soft", "count"),
    [
        (["safeguard*"], "Safeguardingly", 1, 1),
        (["DEBT*", "BANKRUPT*", "RENT"], "debts, the rent", 1, 2 / 3),
        (["*ness", "*phob*"], "zzness qphobq zz", 2 / 3, 2 / 3),
        (["pay cut*", "pay"], "Pay cuts loom", 1 / 2, 1 / 3),
        (["qq zz"], "qq. zz qq-zz", 1 / 3, 1 / 3),
        (["part-time"], "a part time lake", 1 / 2, 1 / 4),
        (["e-mail"], "e-mail me", 1, 1 / 2),
        (["can't"], "I can’t", 1, 1 / 2),
        (["do", "ca"], "don't can't", 0, 0),
        (["rent"], "the rent's", 1, 0),
        (["c++"], "c++, c + +", 1 / 2, 1 / 2),
        ([":(", "😢", "👍"], "monday😢 :( 👍🏽", 3 / 4, 3 / 4),
        (["❤️"], "❤", 1, 1),
        (["f***"], "f*** fish", 1 / 2, 1 / 2),
        (["#metoo"], "#MeToo metoo", 1 / 2, 1 / 2),
        (["café"], "CAFE\u0301", 1, 1),
        (["经济危机", "失业*"], "经济危机和失业", 2 / 3, 2 / 3),
        (["ありがとう"], "どうもありがとう", 1 / 4, 1 / 4),
        (["担心"], "我们 担心 经济危机 的 工作", 1 / 10, 1 / 5),
        (["研究生", "生命"], "研究 生命", 1 / 3, 1 / 2),
        (["(i) like*", "(to) like"], "I like it", 1, 1 / 3),
        (["c'est", "homme"], "C’est l'homme qui", None, 2 / 3),
        (["j'*", "qu’"], "j'aime qu'il vienne ici", None, 1 / 2),
        (["économie", "emploi*"], "l'économie d’emplois", None, 1),
        (["US", "WHO"], "who is us", 0, 0),
        (["US", "WHO"], "the WHO", 1, 1 / 2),
        (["US", "WHO", "UNICEF"], "who is it", 0, 0),
        (["WE", "US", "SAD"], "we help us", 2 / 3, 2 / 3),
        (["rent"], "bit.ly/a1B2 rent", 1, 1 / 2),
        (["news"], "news https://example.org/news/page-2?ref=news", 1, 1 / 2),
    ],
)
def test_entries(entries, text, soft, count):
    assert soft is None or STARTER.call("score", [text], entries)["score"] == [pytest.approx(soft, abs=0.01)]
    assert STARTER.call("score", [text], entries, method="count")["score"] == [pytest.approx(count)]


def plain_count(words, entries):
    phrases, hits, place = [entry.split() for entry in entries], 0, 0
    while place < len(words):
        ahead = [word.lower() for word in words[place:]]
        sizes = [len(one) for one in phrases if len(one) <= len(ahead) and all(map(fnmatchcase, ahead, one))]
        hits, place = hits + bool(sizes), place + max(sizes, default=1)
    return hits / len(words)


_WORDS = st.lists(st.sampled_from(["a", "an", "And", "ant", "in", "man"]), min_size=1, max_size=8)
_ENTRY = st.lists(st.sampled_from(["a", "an*", "and", "*an", "in"]), min_size=1, max_size=3).map(" ".join)


@given(st.lists(_WORDS, min_size=1, max_size=4), st.lists(st.lists(_ENTRY, max_size=4), min_size=1, max_size=3))
def test_counts_equal_a_plain_loop(texts, categories):
    table = STARTER.call("score", list(map(" ".join, texts)), dict(enumerate(categories)), method="count")
    for number, entries in enumerate(categories):
        assert table[str(number)] == pytest.approx([plain_count(words, entries) for words in texts])


@pytest.mark.parametrize("method", ["soft", "count"])
def test_a_column_is_the_same_alone_and_in_any_batch(ev, method, monkeypatch):
    Path("d.dic").write_text(DICTIONARY)
    ev["T"] = ["I worry about pay cuts", "the mortgage and the rent", "", "a walk by the lake"]
    whole = ev.eval(f'score(T, read("d.dic"), method="{method}")')
    assert list(whole.columns) == ["text", "worry", "paid work", "known"]
    monkeypatch.setattr("setlang.scoring.measures._CHARACTERS_AT_ONCE", 10)
    for name in ("worry", "paid work"):
        assert ev.eval(f'score(T, span(read("d.dic", column="{name}")), method="{method}")')["score"] == whole[name]


@pytest.mark.parametrize("suffix", ["dic", "dicx"])
def test_entries_and_names_come_back_out(ev, suffix):
    Path("d.dic").write_text(DICTIONARY)
    ev.eval('Worry = span(read("d.dic", column="worry")); Grown = span(Worry) | span(expand(Worry, k=2)); Same = Worry')
    ev.eval(f'save([Grown, Worry, Same, {{a, b, c, d}}, {{a, b, c, e}}, read("d.dic")], "out.{suffix}")')
    saved = ev.eval(f'read("out.{suffix}")').categories
    assert list(saved)[:3] == ["Grown", "Worry", "Same"] and len(saved) == 7
    assert saved["Grown"][:3] == saved["Same"] == ["worr*", "covid", "rent"]
    assert len(saved["Grown"]) == 5 and not any(word.startswith("worr") for word in saved["Grown"][3:])
    assert saved["paid work"] == ["rent", "pay cut*"]


def test_a_dicx_is_counted_by_its_weights(ev):
    Path("d.dicx").write_text(
        "DicTerm,Tone,Plain\nhappy,2,TRUE\nhapp*,0.5,NA\nbad,-2.5,FALSE\nfed up,-1,x\nfed u*,-9,\n"
    )
    texts = ["happy happiness", "bad", "so fed up now"]
    for source in ('read("d.dicx")', 'read("copy.dicx")'):
        ev.eval('save(read("d.dicx"), "copy.dicx", replace=true)')
        table = ev.eval(f'score($texts, {source}, method="count")', {"texts": texts})
        assert (table["Tone"], table["Plain"]) == ([1.25, -2.5, -0.25], [0.5, 0, 0.25])
    one = ev.eval('score("happy but bad, bad", read("d.dicx", column="Tone"), method="count")')
    assert (one["score"], one["words"]) == ([-0.75], [["bad", "happy"]])
    with pytest.raises(setlang.SetlangError, match="negative weights"):
        ev.eval('score("bad", read("d.dicx"))')
    with pytest.warns(setlang.SetlangWarning, match="holds no weights"):
        ev.eval('save(read("d.dicx"), "d.dic")')


def test_a_dicx_with_a_spoilt_weight_is_refused(ev):
    Path("d.dicx").write_text("Tone,DicTerm\n2,happy\n#DIV/0!,bad\n")
    with pytest.raises(setlang.SetlangError, match='that of "bad" is "#DIV/0!"'):
        ev.eval('read("d.dicx")')


def test_an_entry_that_follows_a_whole_category_is_left_out_aloud(ev):
    Path("d.dic").write_text("%\n1\tliking\n%\n(53) like*\t1\nlove\t1\n")
    with pytest.warns(setlang.SetlangWarning, match="neighbouring word"):
        assert ev.eval('read("d.dic")') == ["love"]


def test_a_foreign_dictionary_counts_the_texts_without_its_words():
    texts = ["tengo miedo del futuro", "el tiempo es muy bueno hoy"]
    assert STARTER.call("score", texts, ["miedo", "terror", "horror", "temor"], method="count")["score"] == [0.25, 0]


def test_missing_answers_have_no_score_and_acronyms_are_english():
    scores = STARTER.call("score", ["NA", "N/A", "Great talk: MIT, EU, UN"], ["talk"])["score"]
    assert scores[:2] == [None, None] and scores[2] > 0
    with pytest.warns(setlang.SetlangWarning, match="no score"):
        assert STARTER.call("score", ["DAS IST NICHT GUT UND ICH BIN TRAURIG"], ["talk"])["score"] == [None]


def test_an_encoder_reads_a_wildcard_as_its_words():
    ev, texts = setlang.Evaluator(encoder="starter"), ["I am worried", "a worm"]
    documents = setlang.Evaluator(setlang.stores.from_texts([*texts, "the lake"], "starter"))
    assert documents.eval("search({worr*}, k=1)").words == ["I am worried"]
    assert documents.eval("entries({worr*})") == ["worr*"]
    with pytest.warns(setlang.SetlangWarning, match="skipped"):
        assert documents.eval('search({lake}, among=["a worm", "lak*"])').words == ["a worm"]
    worried, worm = ev.eval("score($texts, {anxi*, worr*})", {"texts": texts})["score"]
    assert worried > 2 * worm


def test_a_wildcard_is_its_words_in_the_algebra(ev):
    forms = [word for word in ev.store.words if word.startswith("worr")]
    assert ev.eval("{WORR*} == span($forms)", {"forms": forms})
    assert sorted(ev.eval("entries({worr*} & ~{worry})")) == sorted(set(forms) - {"worry"})
    assert ev.eval("entries({worry, rent} & ~{worr*})") == ["rent"]


def test_capitals_that_make_another_word():
    vectors = {"US": [1, 0, 0], "America": [0.95, 0.1, 0], "us": [0, 1, 0], "help": [0, 0.5, 1], "troops": [0, 0, 1]}
    ev = setlang.Evaluator(vectors | {"Apple": [1, 0, 1], "apple": [0, 1, 0], "Help": [0, 0.5, 0.9]})
    assert ev.eval('score(["US troops"], {America})')["score"][0] > 0.3
    counted = ev.eval('score(["help us", "apple", "Apple", "HELP"], {US, Apple, Help}, method="count")')
    assert counted["score"] == [0.5, 0, 1, 1]


def test_a_text_in_another_language_has_no_score():
    texts = ["Ich kann meine Miete nicht bezahlen und habe Schulden", "the rent", "Meine Miete heisst rent"]
    for method in ("soft", "count"):
        with pytest.warns(setlang.SetlangWarning, match="1 text had"):
            table = STARTER.call("score", texts, ["rent", "debt"], method=method)
        assert table["score"][0] is None and min(table["score"][1:]) > 0
        assert table["known"][0] < 0.5 < table["known"][1]
    assert STARTER.call("score", ["Schönes Wetter heute"], ["miete", "schuld*"], method="count")["score"] == [0]


def test_a_category_lists_its_wildcards_words_and_keeps_its_entries(ev):
    Path("d.dicx").write_text("Entry,Money,Food\nmortgag*,1,\nrent,1,\nzzq*,1,\nbread,,1\n")
    money, entries = ev.eval('Money = read("d.dicx", column="Money"); Money'), ["mortgag*", "rent", "zzq*"]
    assert {"mortgage", "mortgages", "rent"} <= set(money) and "mortgag*" not in money
    with pytest.warns(setlang.SetlangWarning, match="zzq"):
        assert ev.eval("[entries(span(Money)), entries({$money})]", {"money": money}) == [entries, entries]
    assert ev.eval('save(Money, "m.txt"); read("m.txt")') == entries
    assert ev.eval('score(["zzqing mortgagees"], Money, method="count")')["score"] == [1]
    money[:] = ["rent", "debt"]
    assert ev.eval("entries(span($money))", {"money": money}) == ["rent", "debt"]


def test_foreign_words_that_have_rows_are_not_understood():
    texts = ["Das ist nicht gut und ich bin", "Je ne suis pas content", "la casa de mi madre", "tour de France"]
    with pytest.warns(setlang.SetlangWarning, match="3 texts had"):
        assert STARTER.eval("score($texts, {rent})", {"texts": texts})["score"] == [None, None, None, 0]


def test_any_language_is_told_from_english_and_from_a_stores_own_jargon():
    swedish, jargon = "vi måste rösta om det här förslaget i dag", "dyspnoea, haemoptysis and pleuritic pain"
    words = [*STARTER.store.words[:6000], "vi", "om", "det", "dag", "dyspnoea", "haemoptysis", "pleuritic"]
    words = list(dict.fromkeys(words))
    ev = setlang.Evaluator(setlang.stores.from_array(words, random_table(len(words), 50)[1]))
    with pytest.warns(setlang.SetlangWarning, match="1 text had"):
        assert ev.eval("score($texts, {pain})", {"texts": [swedish, jargon]})["known"] == [0, 1]


def test_the_case_of_one_category_is_not_anothers_business():
    table = STARTER.call("score", ["we and us"], {"a": ["WE", "US"], "b": ["US", "america"]}, method="count")
    assert (table["a"], table["b"]) == ([pytest.approx(2 / 3)], [0])


def test_opposites_are_not_taken_for_members():
    scores = STARTER.eval('score(["This is good", "great", "dreadful"], {bad, terrible, awful, horrible})')["score"]
    assert scores[:2] == [0, 0] and scores[2] > 0.3


@given(st.lists(st.text(max_size=12), max_size=3), st.lists(st.text(max_size=5), min_size=1, max_size=3))
@pytest.mark.filterwarnings("ignore:.*no score")
def test_any_text_and_entry_give_a_share(texts, entries):
    for method in ("soft", "count"):
        table = STARTER.call("score", texts + entries, entries, method=method)
        shares = np.array([score for score in table["score"] + table["known"] if score is not None])
        assert ((shares >= 0) & (shares <= 1)).all()
