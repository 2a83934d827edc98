from pathlib import Path

import numpy as np
import pytest

import setlang
from setlang.data import STARTER


def test_python_operators_give_what_source_does(ev):
    ev.eval("Male = {king, man, son}")
    people = (ev["Male"] | ev.set(["queen", "woman"])) & ~ev.set(["king", "queen"])
    assert people.nearest(k=5) == ev.eval("nearest((Male | {queen, woman}) & ~{king, queen}, k=5)")
    assert people.basis.shape == (people.rank, 300)
    assert people.membership("dad") == pytest.approx(np.linalg.norm(people.basis @ np.asarray(ev.eval('vec("dad")'))))
    assert [type(value) for value in ev.eval('[1, "a" in Male, 1 < 2, rank(Male)]')] == [int, float, bool, int]


def test_a_set_is_not_a_truth_value(ev):
    for attempt in (lambda s: "king" in s, bool):
        with pytest.raises(setlang.SetlangError, match="membership"):
            attempt(ev.set(["king"]))


def test_rankings_are_sequences_and_frames(ev):
    pytest.importorskip("pandas")
    ranking = ev.eval("nearest({king}, k=3)")
    assert ranking[0] == (ranking.words[0], ranking["score"][0])
    assert list(ranking[1:]) == list(ranking)[1:]
    assert ranking.to_pandas().to_dict("records") == ranking.to_records()


def test_registered_functions_are_checked_and_their_failures_placed(ev):
    @ev.register
    def halve(words: list[str], /, parts: int = 2, *, vector: np.ndarray | None = None) -> tuple:
        return tuple(words[: len(words) // parts]) if vector is None else vector * 2

    assert ev.eval("halve({king, man})") == ["king"]
    assert ev.eval('words(nearest(halve([], vector=vec("man")), k=1))') == ["man"]
    with pytest.raises(setlang.SetlangError, match="parts of halve must be a whole number"):
        ev.eval('halve([], "2")')
    with pytest.raises(setlang.SetlangError, match="ZeroDivisionError") as caught:
        ev.eval("1; halve([], 0)")
    assert caught.value.span.text == "halve([], 0)"


@pytest.mark.parametrize(
    "source",
    [
        'use "v.txt"',
        'use "postgresql://127.0.0.1/db?table=t"',
        'include "v.txt"',
        'read("v.txt")',
        'save([], "out.txt")',
        'def f(p) = save([], p); f("out.txt")',
        'plot(nearest({king}), file="out.png")',
    ],
)
def test_source_reaches_no_file_by_default(source):
    Path("v.txt").write_text("a 1.0 2.0\n")
    with pytest.raises(setlang.SetlangError, match="io=True"):
        setlang.Evaluator().eval(source)
    assert [path.name for path in Path().iterdir()] == ["v.txt"]


def test_the_library_prints_nothing(capfd):
    Path("v.txt").write_text("a 1.0 2.0\nb 2.0 1.0\n")
    setlang.Evaluator("v.txt").eval("nearest(~{a})")
    assert capfd.readouterr() == ("", "")


def test_a_missing_extra_gives_the_install_command(ev, monkeypatch):
    monkeypatch.setattr("setlang.extras.find_spec", lambda name: None)
    with pytest.raises(setlang.SetlangError, match=r'pip install "\.\[plot\]"'):
        ev.eval("plot({king})")


def test_the_starter_vectors(ev):
    assert STARTER.stat().st_size <= 13_000_000
    assert (round(len(ev.store), -3), ev.store.dim, ev.store.words[0]) == (40_000, 300, "the")
    assert {"brother-in-law", "well-being"} <= set(ev.store.words)


def test_pandas_values(ev):
    pandas = pytest.importorskip("pandas")
    for dtype in (object, "string"):
        assert ev.set(pandas.Series(["dog", None, "cat"], dtype=dtype)).words == ["dog", "cat"]
    with pytest.raises(setlang.SetlangError, match="one of its columns"):
        ev.set(pandas.DataFrame({"pet": ["dog"], "food": ["bone"]}))
    assert ev.set(pandas.DataFrame({"word": ["dog"], "n": [1]})).words == ["dog"]


def test_a_path_passed_to_a_function_belongs_to_the_caller(ev):
    Path("lib").mkdir()
    for name, text in {
        "lib/f.setq": 'def both(f) = read(f) + read("w.txt")',
        "lib/w.txt": "in",
        "w.txt": "out",
    }.items():
        Path(name).write_text(text)
    assert ev.eval('include "lib/f.setq"; both("w.txt")') == ["out", "in"]


def test_save_spares_the_vectors_in_use():
    Path("v.txt").write_text("a 1.0 2.0\n")
    with pytest.raises(setlang.SetlangError, match="vectors in use"):
        setlang.Evaluator("v.txt", io=True).eval('save({a}, "v.txt")')
