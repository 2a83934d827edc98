"""sort, keep and summary, and how long tables are shown."""

import json
from datetime import date
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from scipy import stats

import setlang
from setlang.results.display import as_text

ROWS = {
    "day": [date(2024, 1, day) for day in (1, 1, 2, 2, 2, 3)],
    "party": ["b", "a", "b", "", "a", "b"],
    "score": [0.5, 0.1, None, 0.5, 0.4, 0.9],
}


@pytest.fixture
def ev(ev):
    ev["T"] = pa.table(ROWS)
    return ev


def test_sort_is_stable_with_gaps_last(ev):
    assert ev.eval("sort(T)")["party"] == ["b", "b", "", "a", "a", "b"]
    assert ev.eval("sort(T, descending=false)")["score"] == [0.1, 0.4, 0.5, 0.5, 0.9, None]
    assert ev.eval('sort(T, by=["PARTY", "day"], k=3)')["score"] == [0.9, None, 0.5]
    assert ev.eval("sort(nearest({tea}, k=3), descending=false)").words == ev.eval("nearest({tea}, k=3)").words[::-1]


def test_keep(ev):
    kept = ev.eval('keep(T, where("day", min="2024-01-02") & ~where("party", "A") | where("score", max=0.1))')
    assert kept["score"] == [0.1, None, 0.5, 0.9]
    assert len(ev.eval('summary(sort(keep(T, where("score", min=2))), by="party")')) == 0


def test_summary_has_students_interval(ev):
    first, second, blank = ev.eval('summary(T, by="party")').to_records()
    assert (first["party"], first["count"], second["count"]) == ("a", 2, 2)
    assert (second["low"], second["high"]) == pytest.approx(stats.t.interval(0.95, 1, 0.7, stats.sem([0.5, 0.9])))
    assert blank == {"party": None, "count": 1, "mean": 0.5, "low": None, "high": None}
    assert ev.eval("summary(T)")["mean"] == [pytest.approx(0.48)]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('sort(T, by="scor")', "did you mean score"),
        ('summary(T, of="party")', "not hold numbers"),
        ('sort(["a"])', "by="),
    ],
)
def test_errors_name_the_column(ev, source, message):
    with pytest.raises(setlang.SetlangError, match=message):
        ev.eval(source)


def test_pandas_gets_its_index_back(ev):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"text": ["a lake", None, "the rent"], "n": [1, 2, 3]}, index=[30, 10, 20])
    for texts in (frame["text"], frame):
        scored = ev.eval("score($texts, {rent})", {"texts": texts}).to_pandas()
        assert scored.index.equals(frame.index) and scored.loc[20, "score"] == 1
        assert list(ev.eval("sort(score($texts, {rent}))", {"texts": texts}).to_pandas().index) == [20, 30, 10]


def test_pandas_columns_keep_their_values(ev):
    pandas = pytest.importorskip("pandas")
    months = pandas.period_range("2020-01", periods=2, freq="M")
    columns = {"opinion": [None, "rent"], "month": months, "reply": pandas.array([1234567890123456789, None])}
    frame = pandas.DataFrame(
        columns | {"age": pandas.cut([1, 5], [0, 3, 9])}, index=pandas.Index(["a", "b"], name="id")
    )
    scored = ev.call("score", ev.call("read", frame, "opinion"), ["rent"]).to_pandas()
    assert (list(scored["month"]), scored["age"]["a"]) == (["2020-01", "2020-02"], "(0, 3]")
    assert scored["reply"]["a"] == 1234567890123456789
    assert list(ev.call("score", frame[["opinion"]], ["rent"]).to_pandas().reset_index())[:3] == [
        "id",
        "opinion",
        "score",
    ]
    assert ev.call("score", pandas.Series(["rent", 5]), ["rent", "5"])["score"] == [1, 1]


def test_pandas_gets_back_its_gaps_and_its_order_of_categories(ev):
    pandas = pytest.importorskip("pandas")
    agreement = pandas.Categorical(["Agree", None, "Disagree", "Neutral"], ["Disagree", "Neutral", "Agree"], True)
    frame = pandas.DataFrame(
        {"text": ["rent", None, "lake", "debt"], "group": ["a", None, "b", "a"], "view": agreement}
    )
    ev["Scored"] = ev.call("score", frame, ["rent"])
    pandas.testing.assert_frame_equal(ev["Scored"].to_pandas()[list(frame)], frame)
    assert ev.eval('summary(Scored, by="view")')["view"] == ["Disagree", "Neutral", "Agree", None]
    pandas.testing.assert_frame_equal(
        ev.eval('sort(Scored, by="view", k=2)').to_pandas()[list(frame)], frame.iloc[[0, 3]]
    )
    assert ev.eval('keep(Scored, where("group", "z"))').to_pandas().empty
    assert ev.call("score", pandas.Series([float("nan")] * 2), ["rent"])["score"] == [None, None]


def test_long_tables_are_shortened_only_for_people(ev, cli):
    speech = "the rent is high " * 3000
    Path("t.csv").write_text("n,text\n" + "".join(f"{n},{speech}\n" for n in range(3)) + "9,short\n" * 300)
    source = 'score(read("t.csv"), {rent})'
    table = ev.eval(source)
    for shown in (cli("-e", source)[1], repr(table), table._repr_html_(), ev.eval('read("t.csv")')._repr_html_()):
        assert len(shown) < 100_000 and "..." in shown
    assert json.loads(cli("-e", source, "--format", "json")[1])[0]["text"] == speech.strip()
    assert speech.strip() in cli("-e", source, "--format", "csv")[1]


def test_a_wide_table_keeps_to_the_screen():
    lines = as_text(setlang.Table({f"category {n}": [0.5] for n in range(70)}), width=80).splitlines()
    assert max(map(len, lines)) <= 80 and "64 more columns" in lines[2]


def test_a_summary_is_drawn_as_lines_or_as_points(ev):
    pytest.importorskip("matplotlib")
    (axes,) = ev.eval('plot(summary(T, by="day"))').figure.axes
    assert axes.lines[0].get_ydata() == pytest.approx([0.3, 0.45, 0.9])
    (axes,) = ev.eval('plot(summary(T, by="party"))').figure.axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["a", "b", "(blank)"]
    assert np.ptp(axes.lines[0].get_xdata()) == pytest.approx(2 * 12.706 * 0.15, rel=1e-3)


def test_months_are_drawn_as_dates(ev):
    pytest.importorskip("matplotlib")
    ev["T"] = pa.table({"month": [f"{2000 + n // 12}-{n % 12 + 1:02}" for n in range(132)], "score": np.arange(132.0)})
    assert len(ev.eval('plot(summary(T, by="month"))').figure.axes[0].lines[0].get_xdata()) == 132


def test_words_are_drawn_on_two_axes(ev):
    pytest.importorskip("matplotlib")
    (axes,) = ev.eval("She = {she}; He = {he}; plot({queen, king}, axis(She, He), axis({rich}, {poor}))").figure.axes
    (queen, _), (king, _) = axes.collections[0].get_offsets()
    assert king < 0 < queen and axes.get_xlabel().split() == ["←", "He", "She", "→"]
