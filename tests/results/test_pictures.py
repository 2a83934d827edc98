from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest

import setlang

pytest.importorskip("matplotlib")
SETS = "A = {she, woman}; B = {he, man}; Jobs = nearest({nurse, engineer, teacher}, k=60); "


@pytest.mark.parametrize(
    "arguments", ["Jobs", "Jobs, A", "Jobs, A, B", "Jobs, [A, B, A - B]", "[A, B]", "{teacher}, k=0"]
)
def test_every_kind_is_drawn(ev, arguments):
    ev.eval(f'{SETS} plot({arguments}, file="p.svg")').save("p.png")
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")
    assert {"teacher", "woman", "therapist"} & set(ElementTree.parse("p.svg").getroot().itertext())


@pytest.mark.parametrize("arguments", ["Jobs, A, B", "[A, B, span(Jobs)], k=20"])
def test_labels_do_not_collide(ev, arguments):
    (axes,) = ev.eval(f"{SETS} plot({arguments})").figure.axes
    boxes = [text.get_window_extent() for text in axes.texts]
    assert len(boxes) >= 55
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))


def test_words_stay_text():
    ev = setlang.Evaluator({"a": [1, 0], "$\\frac{$": [1, 1], "<b>": [1, 2]}, io=True)
    ev.eval('plot(nearest({a}), file="p.svg")')
    assert {"$\\frac{$", "<b>"} <= set(ElementTree.parse("p.svg").getroot().itertext())


def test_with_no_screen_the_error_says_to_save(cli):
    pytest.importorskip("matplotlib").use("agg")
    assert 'file="name.png"' in cli("-e", "plot(nearest({king}))")[2]
