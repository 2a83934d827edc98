"""expand(): its second stage, and what accepting and rejecting do."""

import numpy as np
import pytest

import setlang
from setlang.lexicon import reranking
from setlang.lexicon.word_forms import are_forms_of_one_word
from setlang.stores import from_array

FRUIT = "{apple, banana, blackberry}"
READINGS = ["{}", "soft({})", "strict({})", "strict({}, angle=30)"]


def test_k_only_cuts_the_ranking(ev):
    longest = ev.eval("expand({oak, pine, elm}, k=2000)")
    assert len(set(longest.words)) == 2000 and longest.scores == sorted(longest.scores, reverse=True)
    for k in (0, 5, 20, 100, 500, 501):
        assert ev.eval(f"expand({{oak, pine, elm}}, k={k})") == longest[:k]


def test_among_every_word_changes_nothing(ev):
    assert ev.eval("expand({oak, pine}, among=$all)", {"all": ev.store.words}) == ev.eval("expand({oak, pine})")


def test_the_first_twenty_are_new_words_and_other_forms_follow(ev):
    found = ev.eval("expand({dog, cat, pony}, k=150)").words
    plurals = {"dogs", "cats", "ponies"}
    assert plurals & set(ev.eval("nearest(soft({dog, cat, pony}), k=20)").words)
    assert not plurals & set(found[:20]) and plurals <= set(found)
    found = ev.eval("expand({debt, loans, bills, rent}, k=20)").words
    assert not any(word + "s" in found for word in found)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [("pony", "Ponies", True), ("run", "running", True), ("Hund", "Hunde", True), ("car", "carriage", False)],
)
def test_forms_of_one_word(first, second, expected):
    assert are_forms_of_one_word(first, second) is expected


def test_candidates_like_the_seeds_are_penalised_least():
    plural, singular = reranking.word_penalties(["horses", "horse"], ["dogs", "cats", "birds"])
    assert plural < singular
    common, rare, stop_word = reranking.word_penalties(["horse", "gnu", "the"], ["dog", "cat", "bird"])
    assert common < rare <= stop_word
    # English frequencies say nothing of German words, though a few are spelt like English ones.
    assert np.ptp(reranking.word_penalties(["grau", "gelb", "violett", "blau", "hell"], ["rot", "pink"])) == 0


def test_the_seeds_form_carries_over(ev):
    singular, plural = (ev.eval(f"expand({seeds}, k=20)").words for seeds in ("{oak, elm, fir}", "{oaks, elms, firs}"))
    assert sum(word.endswith("s") for word in singular) <= 2
    by_membership = ev.eval("nearest(soft({oaks, elms, firs}), k=20)").words
    assert sum(word.endswith("s") for word in plural) > sum(word.endswith("s") for word in by_membership) + 2


def test_a_hub_sinks():
    """Two candidates fit the seeds equally, and one of them leans to where the other candidates are."""
    generator = np.random.default_rng(0)
    topic, crowd, apart = np.eye(50)[:3]
    noise = generator.normal(size=(3000, 50)) / 7
    noise[:3] += 3 * topic
    noise[3:600] += 0.6 * topic + crowd
    words = [f"{row}x" for row in range(3000)] + ["hubx", "ownx"]
    ev = setlang.Evaluator(from_array(words, [*noise, topic + 0.9 * crowd, topic + 1.5 * apart]))
    seeds = ev.set(words[:3])
    before, after = seeds.soft().nearest(500).words, ev.call("expand", seeds, 500).words
    assert before.index("hubx") < before.index("ownx") and after.index("ownx") < after.index("hubx")


@pytest.mark.parametrize("reading", READINGS)
def test_a_rejected_word_is_hidden_and_its_likes_sink(ev, reading):
    before = ev.eval(f"expand({reading.format(FRUIT)}, k=3000)").words
    after = ev.eval(f"expand({reading.format(FRUIT)}, k=3000, reject={{iphone, android}})").words
    assert "iphone" in before and "iphone" not in after
    assert "ipad" not in after[: before.index("ipad") + 50]
    assert "strawberry" in after[:10]


@pytest.mark.parametrize("reading", READINGS)
def test_an_accepted_word_counts_as_a_seed(ev, reading):
    accepted = ev.eval(f"expand({reading.format(FRUIT)}, accept={{iphone, android}})")
    assert accepted.words == ev.eval("expand({apple, banana, blackberry, iphone, android})").words
    assert "smartphone" in accepted[:10] and "smartphone" not in ev.eval(f"expand({FRUIT}, k=10)")


def test_an_accepted_word_joins_only_its_own_topic(ev):
    accepted = ev.eval("expand({dog, cat} | {tax, debt}, accept={hamster, loan})")
    assert accepted.words == ev.eval("expand({dog, cat, hamster} | {tax, debt, loan})").words


def test_feedback_helps_a_simulated_review(ev):
    tools = "hammer saw drill file plane wrench pliers chisel screwdriver mallet axe clamp vise crowbar hacksaw "
    tools += "spanner shovel trowel sander grinder lathe knife scissors hatchet tongs pickaxe ratchet sledgehammer"
    seeds, targets = ev.set(tools.split()[1:5]), set(tools.split())
    judged = ev.call("expand", seeds, 20).words
    accept, reject = ([word for word in judged if (word in targets) == verdict] for verdict in (True, False))

    def found(**feedback):
        rest = [word for word in ev.call("expand", seeds, 200, **feedback).words if word not in judged]
        return sum(1 / place for place, word in enumerate(rest, 1) if word in targets)

    assert min(found(accept=accept), found(reject=reject), found(accept=accept, reject=reject)) > found()
