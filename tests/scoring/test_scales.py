import numpy as np
import pytest

import setlang

TONE = "axis({good, great, excellent, happy, love}, {bad, terrible, awful, sad, hate})"


def scores(ev, texts, scale=TONE):
    return ev.eval(f"score($texts, {scale})", {"texts": texts})


def test_an_axis_joins_the_means_of_its_poles(ev):
    a, b, c = (np.asarray(ev.call("vec", word)) for word in ("hot", "warm", "cold"))
    difference = (a + b) / 2 - c
    assert np.asarray(ev.eval("axis({hot, warm}, {cold})")) == pytest.approx(difference / np.linalg.norm(difference))
    with pytest.raises(setlang.SetlangError, match="poles are the same"):
        ev.eval("axis({hot, warm}, {warm, hot})")


def test_negation_turns_a_word_within_its_clause(ev):
    table = scores(ev, ["It is lovely", "It isn't very lovely", "No. It is lovely", "never", "lovely", "not dreadful"])
    plain, negated, after_a_stop, _, next_text, relieved = table["score"]
    assert negated < -0.1 and min(plain, after_a_stop, next_text) > 0.3 and relieved > 0.1
    assert [words[0] for words in table["words"][:2]] == ["lovely", "isn't lovely"]


@pytest.mark.parametrize("text", ["Not sure — great film", "not me… great", "not cheap but great", "not me (great)"])
def test_a_clause_ends_negation(ev, text):
    assert scores(ev, [text])["score"][0] > 0


def test_swapping_the_poles_changes_only_the_sign(ev):
    texts = ["a freezing night", "a hot, sizzling grill", "a table"]
    one_way, other = (scores(ev, texts, f"axis({poles})")["score"] for poles in ("{hot}, {cold}", "{cold}, {hot}"))
    assert one_way == pytest.approx([-score for score in other], abs=1e-6)
    assert one_way[0] < one_way[2] < one_way[1]


def test_a_long_text_gains_nothing_by_its_length(ev):
    passage = "The harvest was good this year and the roads to the market were repaired. "
    long, longer = scores(ev, [passage * 100, passage * 1000])["score"]
    assert 0.05 < long == pytest.approx(longer, rel=0.03) and longer < 0.9


def test_scales_and_sets_share_a_table(ev):
    table = ev.eval(f'Tone = {TONE}; Money = {{rent}}; score(["awful rent"], [Tone, Money, axis({{hot}}, {{cold}})])')
    assert list(table.columns) == ["text", "Tone", "Money", "{hot} vs {cold}", "known"]
    assert table["Tone"] == scores(ev, ["awful rent"])["score"]


def test_an_encoder_reads_whole_texts_and_any_word():
    pytest.importorskip("transformers")
    ev = setlang.Evaluator(encoder="sentence-transformers/all-MiniLM-L6-v2")
    texts = ["What a delightful evening", "The worst meal of my life", "My landlord wants more money", " "]
    liked, disliked, _, blank = scores(ev, texts, 'axis({"I enjoyed it", good}, {"I hated it", bad})')["score"]
    assert disliked < 0 < liked and blank is None
    table = scores(ev, texts[:3], '{"housing costs", rent}')
    assert np.argmax(table["score"]) == 2 and table["words"][2][0] == "landlord"
    assert ev.eval('score(["the rent"], {rent}, method="count")')["score"] == [0.5]


def test_a_capital_that_opens_a_sentence_makes_no_name(ev):
    words = ev.store.words[:3000]
    cased = setlang.Evaluator(setlang.stores.from_array([*words, "Hope"], ev.store.vectors([*words, "smith"])))
    texts = ["hope is all", "Hope is all", "all. Hope is", "is Hope all"]
    plain, opening, later, name = cased.eval("score($texts, axis({hope, good}, {bad}))", {"texts": texts})["score"]
    assert plain == opening == pytest.approx(later) and name < plain / 2
