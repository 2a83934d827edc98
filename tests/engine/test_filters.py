import numpy as np
import pytest

import setlang
from setlang.formats.batch import Batch
from setlang.stores.arrays import in_memory
from setlang.stores.feed import Feed

COLUMNS = {
    "n": ["1,200", "2.0", "", "$3"],
    "id": ["007", "7", "1234567890123456789", "1234567890123456788"],
    "name": ["Cafe\u0301", "CAFÉ bar", " tea ", "zebra"],
    "day": ["2024-01-31 23:30:00", "2024/2/1", "2023-12-31", "2024-01-31T23:30:00-05:00"],
    "tags": ['["wool", 5]', "['Wool', \"men's\"]", "[]", "wool blend"],
    "meta": ['{"source": "a.pdf", "page": {"n": 3}}', '{"source": "b.pdf", "done": true}', "", "{}"],
    "mixed": ["1", "N/A", "3", "1,5"],
}
ROWS = Batch(list("abcd"), np.eye(4) + 1, None, [list(row) for row in zip(*COLUMNS.values())], list(COLUMNS))
STORE = in_memory(Feed("test", [ROWS]))


def passing(source):
    return "".join(setlang.Evaluator(STORE).eval(f"nearest(~{{}}, among={source})").words)


@pytest.mark.parametrize(
    ("source", "rows"),
    [
        ('where("N", [1200, 2])', "ab"),
        ('where("n", "1200")', "a"),
        ('where("n", min=2, max=3)', "bd"),
        ('where("id", "007")', "a"),
        ('where("id", 1234567890123456789)', "c"),
        ('where("name", "café")', "a"),
        ('where("name", contains="café")', "ab"),
        ('where("name", min="t")', "cd"),
        ('where("day", max="2024-01-31")', "acd"),
        ('where("day", "2024-02-01")', "b"),
        ('where("day", min="2024-02-01T04:00Z")', "d"),
        ('where("day", min="2024-01", max="2024-01")', "ad"),
        ('where("day", max=2023)', "c"),
        ('where("tags", "wool")', "ab"),
        ('where("day", min="2024/2")', "b"),
        ('where("text", contains="C")', "c"),
        ('where("tags", 5)', "a"),
        ('~where("tags", "wool")', "cd"),
        ('where("source", "A.pdf") | where("meta.done", true)', "ab"),
        ('where("meta.page.n", min=3)', "a"),
        ('~(where("n", 2) | where("n", 3)) & ~where("name", "tea")', "a"),
    ],
)
def test_where(source, rows):
    assert passing(source) == rows


def kept(cells, condition):
    table = setlang.Table({"cell": cells, "row": list("abcd")[: len(cells)]})
    return "".join(setlang.Evaluator().eval(f'keep($table, where("cell", {condition}))', {"table": table})["row"])


@pytest.mark.parametrize(
    "cells",
    [
        ["2.500", "45,25", "1.200,5"],
        ["2,500", "45.25", "1,200.5"],
        ["1.002.500", "45", "1.200"],
        ["2500", "1,200", "1200,5"],
        ["$1,200", "1,5", "$2,500"],
        ["1.299 €", "950 €", "2.500 €"],
        ["1500 USD", "-$3000", "EUR 1,200.50"],
        ["\uff12\uff15\uff10\uff10", "\u22121500", "1200"],
    ],
)
def test_a_column_shows_how_its_numbers_are_written(cells):
    assert kept(cells, "min=1000") == "ac"


DATES = [
    ["02/03/2024", "15/12/2023", "1/2/2024 9:05"],
    ["02/03/24", "15/12/23", "1/2/24"],
    ["02/03/2024", "15/12/2023", "1/2/24"],
    ["02-Mar-24", "15-Dec-23", "1-Feb-24"],
    ["2024-03-02 10:00 UTC", "15/12/2023", "2024-02-01"],
    ["3/2/24", "12/15/23", "2/1/24 2:30 PM"],
    ["02.03.2024", "05.12.2023", "01.02.2024"],
    ["2 Mar 2024", "December 15, 2023", "Thu Feb 01 09:05:00 +0000 2024"],
]


@pytest.mark.parametrize("cells", DATES)
def test_a_column_shows_how_its_dates_are_written(cells, ev):
    assert (kept(cells, 'min="2024-03"'), kept(cells, '"2024-02-01"'), kept(cells, "max=2023")) == ("a", "c", "b")
    assert kept(cells, "2024") == "ac"
    ev["T"], in_order = setlang.Table({"day": cells, "score": [3, 1, 2]}), [cells[1], cells[2], cells[0]]
    assert ev.eval('sort(T, by="day", descending=false)')["day"] == in_order
    assert ev.eval('summary(T, by="day", of="score")')["day"] == in_order


@pytest.mark.parametrize(
    "cells",
    [
        ["1/2/2024", "3/4/2024"],
        ["13/2/2024", "2/13/2024"],
        ["24/01/31", "23/12/01"],
        ["24-01-05", "23-02-06", "22-02-05"],
    ],
)
def test_dates_that_could_be_read_two_ways_are_an_error(cells, ev):
    for source in ('keep(T, where("day", min="2024-01"))', 'keep(T, where("day", min=2024))', 'sort(T, by="day")'):
        ev["T"] = setlang.Table({"day": cells})
        with pytest.raises(setlang.SetlangError, match="which part of its dates is the day"):
            ev.eval(source)


@pytest.mark.parametrize("condition", ['min="2024-02"', '"2024-02-01"', "2024"])
def test_one_plain_date_does_not_hide_that_the_others_are_ambiguous(condition):
    with pytest.raises(setlang.SetlangError, match="which part of its dates is the day"):
        kept(["01/02/2024", "05/06/2024", "2024-12-01"], condition)


def test_one_cell_does_not_shrink_the_others_unremarked():
    with pytest.warns(setlang.SetlangWarning, match='"1,200", "2,500" for a decimal point'):
        assert kept(["1,200", "2,500", "950", "1,2"], "max=20") == "abd"


def test_titles_and_codes_stay_text():
    assert kept(["The Martian", "Dune", "October 1917"], 'max="e"') == "b"
    assert kept(["CAD101", "USD101", "101"], "101") == "c"


def test_tuples_and_sets_are_lists():
    assert kept([("wool", "silk"), {"wool"}, ("silk",)], '"wool"') == "ab"


def test_numbers_are_in_no_range_of_dates():
    with pytest.raises(setlang.SetlangError, match="has no dates"):
        kept(["45306", "45342"], 'min="2024-01"')


def test_cells_outside_any_range_are_named():
    with pytest.warns(setlang.SetlangWarning, match="N/A"):
        assert passing('where("mixed", max=2)') == "ad"


def test_fields_are_suggested_and_shown():
    with pytest.raises(setlang.SetlangError, match="did you mean source"):
        passing('where("sourse", "a")')
    assert setlang.Evaluator(STORE).eval('nearest(~{}, k=2, show="source")')["source"] == ["a.pdf", "b.pdf"]


@pytest.mark.parametrize("bound", ["1/2/2024", "June 2023"])
def test_a_date_with_the_year_last_is_no_bound(bound):
    with pytest.raises(setlang.SetlangError, match="year first"):
        passing(f'where("day", min="{bound}")')
