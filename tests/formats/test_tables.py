"""Tables of words and texts, as people save them."""

import bz2
import datetime
import gzip
import json
import zipfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pyarrow import feather, parquet

import setlang
from setlang.formats.tables.writing import csv_text

TEXTS = ["I can’t pay the café’s rent – it’s £900", 'We walked, "slowly",\nto the lake']
RECORDS = [
    {"id": "007", "year": 1999, "share": 0.5, "day": datetime.date(2024, 1, 31), "text": TEXTS[0]},
    {"id": "012", "year": None, "share": 2.0, "day": datetime.date(2024, 2, 1), "text": TEXTS[1]},
]


def as_delimited(delimiter):
    return csv_text([RECORDS[0], *(record.values() for record in RECORDS)], delimiter)


def workbook(path, **sheets):
    book = pytest.importorskip("openpyxl").Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    book.save(path)


def zipped(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("inner.csv", as_delimited(","))


def arrow_stream(path):
    table = pa.Table.from_pylist(RECORDS)
    with pa.ipc.new_stream(str(path), table.schema) as writer:
        writer.write_table(table)


WRITERS = {
    "t.csv": lambda path: path.write_bytes(as_delimited(",").encode()),
    "crlf.csv": lambda path: path.write_bytes(as_delimited(",").replace("\n", "\r\n").encode("utf-8-sig")),
    "german.csv": lambda path: path.write_bytes(as_delimited(";").replace(".", ",").encode()),
    "sep.csv": lambda path: path.write_bytes(("sep=|\r\n" + as_delimited("|")).encode()),
    "title.csv": lambda path: path.write_bytes(("Saved on 3 May, 2024\n\n" + as_delimited(",") + ",,,,\n").encode()),
    "unicode.txt": lambda path: path.write_bytes(as_delimited("\t").encode("utf-16")),
    "t.csv.gz": lambda path: path.write_bytes(gzip.compress(as_delimited(",").encode())),
    "t.tsv.bz2": lambda path: path.write_bytes(bz2.compress(as_delimited("\t").encode())),
    "t.zip": zipped,
    "t.parquet": lambda path: parquet.write_table(pa.Table.from_pylist(RECORDS), path),
    "t.feather": lambda path: feather.write_feather(pa.Table.from_pylist(RECORDS), path),
    "t.arrow": arrow_stream,
    "t.xlsx": lambda path: workbook(path, S=[["A title"], [], RECORDS[0], *(one.values() for one in RECORDS)]),
}


def scored(ev, source, **options):
    records = ev.call("score", ev.call("read", source, **options), ev.set(["rent"])).to_records()
    return [
        {name: cell for name, cell in record.items() if name not in ("score", "words", "known")} for record in records
    ]


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("column", [None, "TEXT", 5])
def test_every_format_gives_the_same_rows_and_types(ev, name, column):
    WRITERS[name](Path(name))
    found = scored(ev, name, **({"column": column} if column else {}))
    assert found == RECORDS and type(found[0]["year"]) is int


def test_json_keeps_its_own_types(ev):
    records = [{"id": "12", "n": 3, "tags": ["a", "b"], "text": "rent"}, {"id": "13", "n": 4, "tags": [], "text": "x"}]
    Path("t.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))
    Path("t.json").write_text(json.dumps(records, indent=1))
    Path("array.jsonl").write_text(json.dumps(records))
    assert scored(ev, "array.jsonl") == scored(ev, "t.jsonl.gz") == scored(ev, "t.json") == records
    Path("mixed.json").write_text('["rent", 7, null, true]')
    assert ev.call("read", "mixed.json") == ["rent", "7", "", "true"]


def test_tables_in_memory_need_no_io():
    ev, table = setlang.Evaluator(), pa.Table.from_pylist(RECORDS)
    assert ev.eval('read($t, column="id")', {"t": table}) == ["007", "012"]
    assert ev.call("score", table, ev.set(["rent"]))["year"] == [1999, None]
    assert ev.set(pa.array(["dog", "cat"])).words == ["dog", "cat"]
    frame = pytest.importorskip("pandas").DataFrame({"year": [1999, 2000], "text": ["rent", None]})
    found = ev.call("score", frame, ev.set(["rent"])).to_pandas()
    assert found["year"].dtype == np.int64 and found["text"].isna().tolist() == [False, True]


@pytest.mark.parametrize(
    "cells", [["007", "12"], ["+441234", "+1"], ["12345678901234567890", "1"], ["12E3", "1"], ["2024-02-30"], ["NA"]]
)
def test_what_only_looks_like_a_number_stays_text(ev, cells):
    Path("t.csv").write_text("text,code\n" + "".join(f"rent,{cell}\n" for cell in cells))
    assert [record["code"] for record in scored(ev, "t.csv")] == cells


def test_encodings(ev):
    Path("west.csv").write_bytes(as_delimited(",").encode("cp1252"))
    with pytest.warns(setlang.SetlangWarning, match="Windows-1252"):
        assert ev.call("read", "west.csv") == TEXTS
    Path("east.csv").write_bytes("id,text\n1,りんごが好き\n2,テスト\n".encode("shift_jis"))
    with pytest.raises(setlang.SetlangError, match='(?s)Shift-JIS.*encoding="cp932"'):
        ev.call("read", "east.csv")
    assert ev.call("read", "east.csv", encoding="shift_jis") == ["りんごが好き", "テスト"]
    for encoding, message in {"utf-8": "not all valid utf-8", "klingon": "no text encoding", "zip": "no text"}.items():
        with pytest.raises(setlang.SetlangError, match=message):
            ev.call("read", "east.csv", encoding=encoding)


@pytest.mark.parametrize("words", [["£5"], ["µg", "°C"], ["Ã©", "abc"], ["€", '{"a"}'], ["😀", "王"]])
def test_utf8_is_never_taken_for_another_encoding(ev, words):
    Path("w.txt").write_text("\n".join(words), encoding="utf-8")
    assert ev.call("read", "w.txt") == words


def test_sheets(ev):
    workbook("b.xlsx", Empty=[], Seeds=[["word"], ["rent"]], Other=[["word"], ["lake"]])
    with pytest.warns(setlang.SetlangWarning, match='"Other", pass sheet='):
        assert ev.call("read", "b.xlsx") == ["rent"]
    assert ev.call("read", "b.xlsx", sheet="other") == ev.call("read", "b.xlsx", sheet=3) == ["lake"]
    with pytest.raises(setlang.SetlangError, match="did you mean Seeds"):
        ev.call("read", "b.xlsx", sheet="Seed")


def test_a_stray_cell_in_a_far_corner_is_refused(ev):
    book = pytest.importorskip("openpyxl").Workbook()
    book.active["A1"] = book.active["XFD1000000"] = "rent"
    book.save("far.xlsx")
    with pytest.raises(setlang.SetlangError, match="XFD1000000"):
        ev.call("read", "far.xlsx")


@pytest.mark.parametrize("column", ["Q1", 3])
def test_qualtrics_has_three_rows_of_header(ev, column):
    header = [["StartDate", "ResponseId", "Q1"], ["Start Date", "Response ID", "What worries you?"]]
    settings_row = [json.dumps({"ImportId": name}) for name in ("startDate", "_recordId", "QID1_TEXT")]
    answers = [["2024-01-01 10:00:00", "R_1", "My rent"], ["2024-01-01 10:05:00", "R_2", "Nothing"]]
    Path("survey.csv").write_text(csv_text([*header, settings_row, *answers], ","))
    assert ev.call("read", "survey.csv", column) == ["My rent", "Nothing"]
    workbook("survey.xlsx", S=header + answers)
    assert ev.call("read", "survey.xlsx", column) == ["My rent", "Nothing"]


def test_a_dicx_has_a_column_for_each_category(ev):
    Path("t.dicx").write_text("DicTerm,Money,Food\nlayoff*,X,\nrent,1,0\nbread,,X\n")
    assert ev.call("read", "t.dicx", "money") == ["layoff", "layoffs", "rent"]
    assert ev.call("read", "t.dicx", "Food") == ["bread"]


@pytest.mark.parametrize("column", [{}, {"column": 1}])
@pytest.mark.parametrize("header", ["", "word\tvalence\n"])
def test_a_lexicon_with_tabs_in_a_txt(ev, header, column):
    Path("valence.txt").write_text(header + "gloomy\t-2\nfed up\t-3\ncheerful\t2\n")
    assert ev.call("read", "valence.txt", **column) == ["gloomy", "fed up", "cheerful"]


@pytest.mark.parametrize(
    ("first", "is_kept", "warning"),
    [("sentence", True, "header=true"), ("term", False, "header=false"), ("Verdicts", True, "header=true")],
)
def test_a_doubtful_first_row_is_remarked_on_and_can_be_settled(ev, first, is_kept, warning):
    rest = ["verdict", "prison", "judge"]
    Path("w.csv").write_text("\n".join([first, *rest]))
    with pytest.warns(setlang.SetlangWarning, match=warning):
        assert ev.call("read", "w.csv") == ([first, *rest] if is_kept else rest)
    assert ev.call("read", "w.csv", header=False) == [first, *rest]
    assert ev.call("read", "w.csv", header=True) == rest


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("keyword\nrent\ndebt\n", ["rent", "debt"]),
        ("sep=,\r\nword\r\nrent\r\n", ["rent"]),
        ("sentence\nWell, rents rose.\nYes, they did.\n", ["Well, rents rose.", "Yes, they did."]),
        ("rent,NA\ndebt,2\nlake,3\n", ["rent", "debt", "lake"]),
        ("rent,\ndebt,2\nlake,3\n", ["rent", "debt", "lake"]),
        (",text\n0,rent\n1,debt\n", ["rent", "debt"]),
        ("word\n", []),
        ('A report\n""\nword\nrent\n', ["rent"]),
        ("# Saved: today\n# By: me\nword\nrent\n", ["rent"]),
        ("rent,n/a\ndebt,2\nlake,3\n", ["rent", "debt", "lake"]),
        ("text\n\x1b[31mred\x1b[0m\x07 and more\n", ["\x1b[31mred\x1b[0m\x07 and more"]),
    ],
)
@pytest.mark.filterwarnings("ignore:.*has no rows")
def test_no_row_vanishes_or_appears(ev, content, expected):
    Path("t.csv").write_text(content, newline="")
    assert ev.call("read", "t.csv") == expected


@pytest.mark.parametrize(
    ("content", "warning"), [("rent,#DIV/0!\n", "for a header"), ("A report,\n,\n", 'as a title: "A report"')]
)
def test_a_first_row_that_is_left_out_of_a_headerless_table_is_remarked_on(ev, content, warning):
    Path("t.csv").write_text(content + "debt,2\nlake,3\n")
    with pytest.warns(setlang.SetlangWarning, match=warning):
        assert ev.call("read", "t.csv", 1) == ["debt", "lake"]


def test_quotes_between_tabs_swallow_no_cell(ev):
    Path("t.tsv").write_text('1\ta b\tc\n2\t"open\tshut"\n3\t"a\tb"\tc\n4\t"a, b"\td\n5\te\tf\n')
    assert ev.call("read", "t.tsv", 2) == ["a b", '"open', "a\tb", "a, b", "e"]


def test_texts_without_spaces_are_not_a_list_of_words(ev):
    lines = ["家賃が高くて困っています", "", "# 湖まで歩いた"]
    Path("t.txt").write_text("\n".join(lines), encoding="utf-8")
    assert ev.call("read", "t.txt") == lines


def test_a_likely_header_that_is_read_as_a_row_is_remarked_on(ev):
    Path("t.csv").write_text("Spanish,English\ngato,cat\nperro,dog\n")
    with pytest.warns(setlang.SetlangWarning, match="header=true"):
        assert ev.call("read", "t.csv", 2) == ["English", "cat", "dog"]


def test_texts_keep_their_hashes_and_their_blank_lines(ev):
    Path("posts.txt").write_text("# 1 worry is rent\n\nwhat a nice lake\n\n")
    assert ev.call("read", "posts.txt") == ["# 1 worry is rent", "", "what a nice lake"]


@pytest.mark.parametrize("text", ["cat", "a cat sat"])
def test_parallel_files_stay_aligned(ev, text):
    Path("a.txt").write_text(f"{text}\n\nprices\nrain\n")
    Path("b.txt").write_text(f"{text}\nhello\nprices\n\n")
    with pytest.warns(setlang.SetlangWarning, match="number 2, 4"):
        assert ev.eval('similarity(read("a.txt"), read("b.txt"))') == [1, None, 1, None]


@pytest.mark.parametrize(
    ("name", "option"),
    [
        ("lines.txt", {"column": 1}),
        ("lines.txt", {"column": "text"}),
        ("t.csv", {"sheet": "a"}),
        ("t.parquet", {"header": True}),
        ("t.parquet", {"encoding": "utf-8"}),
        ("t.json", {"delimiter": ";"}),
        ("t.dic", {"header": True}),
    ],
)
def test_an_option_that_does_not_apply_is_an_error(ev, name, option):
    WRITERS.get(name, lambda path: path.write_text('["well, a"]' if "json" in name else "well, a\nb\n"))(Path(name))
    with pytest.raises(setlang.SetlangError, match="plain lines|does not apply") as caught:
        ev.call("read", name, **option)
    assert caught.value.argument in option


cells = st.text('ab ,;"\n\té=-1', max_size=8).map(lambda text: text.strip(" "))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=20), st.sampled_from(",;"), st.sampled_from([40, 10**6]))
def test_what_is_written_reads_back(monkeypatch, rows, delimiter, stretch):
    from setlang.formats.tables.reading import read_table

    monkeypatch.setattr("setlang.formats.tables.delimited._STRETCH_CHARACTERS", stretch)
    rows = [(f"r{number}", *row) for number, row in enumerate(rows)]
    Path("t.csv").write_text(csv_text([("id", "a", "b"), *rows], delimiter), encoding="utf-8", newline="")
    table = read_table(Path("t.csv"), ["id"])
    assert list(zip(*map(table.texts, table.names))) == rows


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
        ("w.dic", b"%\n1\ta\n%\nrent\t7\n", "line 4 .* category 7"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*for a header")
def test_unclear_files_are_refused(ev, name, content, message):
    Path(name).write_bytes(content)
    with pytest.raises(setlang.SetlangError, match=message):
        ev.call("read", name)


def test_dictionaries_have_wildcards_and_categories(ev):
    Path("in.dic").write_text("%\n1\tanx\n%\nworr*\t1\n")
    assert {"worry", "worried"} <= set(ev.eval('read("in.dic")'))
    ev.eval('A = {rent, debt}; B = {debt}; save([A, B], "out.dic")')
    assert Path("out.dic").read_text() == "%\n1\tA\n2\tB\n%\nrent\t1\ndebt\t1\t2\n"


def test_a_word_of_the_list_is_not_taken_for_a_header(ev):
    Path("w.csv").write_text("credit card\nterm\nloan\n")
    assert ev.call("read", "w.csv") == ["credit card", "term", "loan"]
    Path("w.csv").write_text("id,answer\n1,text\n2,debt\n")
    with pytest.raises(setlang.SetlangError, match='no column "text"'):
        ev.call("read", "w.csv", "text")


def test_a_short_row_is_not_padded_silently(ev):
    Path("t.csv").write_text("id,text\n1,rent\n2,debt\n3")
    with pytest.warns(setlang.SetlangWarning, match="line 4"):
        assert ev.call("read", "t.csv") == ["rent", "debt", ""]
