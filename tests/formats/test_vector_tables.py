"""Vectors in tables of every format, their other columns, exports, and what is refused."""

import gzip
import json
import sqlite3
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import feather, parquet

import setlang
from setlang import stores
from setlang.errors import StoreError
from setlang.formats.tables.writing import csv_text

TEXTS = ["warm coat", "thin coat", "dry boots"]
VECTORS = [[1, 0, 0.25], [0.75, 0.125, 0], [0.5, 0.5, -1]]
COLUMNS = {"stars": [5, 2, 4], "code": ["007", "008", "009"], "text": TEXTS, "embedding": VECTORS}
TABLE = pa.table(COLUMNS)
PRINTED = TABLE.set_column(3, "embedding", pa.array(map(str, VECTORS)))


def rows_of(table):
    return [table.column_names, *(list(record.values()) for record in table.to_pylist())]


def workbook(path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in rows_of(PRINTED):
        book.active.append(row)
    book.save(path)


WRITERS = {
    "t.csv": lambda path: path.write_text(csv_text(rows_of(PRINTED), ",")),
    "t.txt": lambda path: path.write_text(csv_text(rows_of(PRINTED), "\t"), encoding="utf-16"),
    "t.json": lambda path: path.write_text(json.dumps(TABLE.to_pylist(), indent=1)),
    "columns.json": lambda path: path.write_text(json.dumps(COLUMNS)),
    "t.jsonl.gz": lambda path: path.write_bytes(gzip.compress("\n".join(map(json.dumps, TABLE.to_pylist())).encode())),
    "t.parquet": lambda path: parquet.write_table(TABLE, path),
    "printed.parquet": lambda path: parquet.write_table(PRINTED, path),
    "t.feather": lambda path: feather.write_feather(TABLE, path),
    "t.xlsx": workbook,
}


def assert_whole(source):
    ev = setlang.Evaluator(source)
    assert ev.store.words == TEXTS and ev.store.vectors(TEXTS).tolist() == VECTORS
    found = ev.eval('nearest(vec("warm coat"), seeds=true, among=where("stars", min=4), show="code")')
    assert (found.words, found["code"]) == (["warm coat", "dry boots"], ["007", "009"])


@pytest.mark.parametrize("name", WRITERS)
def test_a_table_of_vectors_keeps_its_other_columns(name):
    WRITERS[name](Path(name))
    assert_whole(name)


def test_tables_in_memory():
    assert_whole(TABLE)
    pytest.importorskip("pandas")
    assert_whole(TABLE.to_pandas())


@pytest.mark.parametrize(
    "content",
    [
        dict(zip(TEXTS, VECTORS)),
        {text: dict(enumerate(vector)) for text, vector in zip(TEXTS, VECTORS)},
        {dim: dict(zip(TEXTS, values)) for dim, values in enumerate(zip(*VECTORS))},
        {"ids": ["1", "2", "3"], "documents": TEXTS, "embeddings": VECTORS, "uris": None, "included": ["documents"]},
        {"columns": ["text", "v"], "index": [0, 1, 2], "data": list(zip(TEXTS, VECTORS))},
    ],
)
def test_other_shapes_of_json(content):
    Path("v.json").write_text(json.dumps(content))
    assert stores.open("v.json").vectors(TEXTS).tolist() == VECTORS


@pytest.mark.parametrize(
    "printed",
    [
        "tensor([ 1.0000e+00, -2.5000e-01,\n         3.0000e+00])",
        "tensor([[ 1., -0.25, 3.]], device='cuda:0', grad_fn=<DivBackward0>)",
        "array([ 1.  , -0.25,  3.  ], dtype=float32)",
        "[[ 1.   -0.25\n  3.  ]]",
        "[np.float32(1.0), np.float32(-0.25), np.float32(3.0)]",
        "[tensor(1.), tensor(-0.2500), tensor(3.)]",
    ],
)
@pytest.mark.parametrize("delimiter", ",\t")
def test_a_vector_printed_into_a_cell(printed, delimiter):
    Path("t.csv").write_text(csv_text([["vector", "text"], [printed, "a"], [printed, "b"]], delimiter))
    assert stores.open("t.csv").vectors(["a", "b"]).tolist() == [[1, -0.25, 3]] * 2


@pytest.mark.parametrize("name", ["out.parquet", "out.feather"])
def test_export_keeps_the_columns(cli, name):
    WRITERS["t.csv"](Path("t.csv"))
    assert cli("export", "t.csv", "-o", name) == (0, "", "")
    table = (parquet if "parquet" in name else feather).read_table(name)
    assert table.to_pydict() == {"word" if name == "text" else name: cells for name, cells in COLUMNS.items()}
    assert_whole(name)
    assert "left out the other columns" in cli("export", name, "-o", "out.vec")[2]
    assert "cannot export to a .csv" in cli("export", name, "-o", "out.csv")[2] and not Path("out.csv").exists()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.h5", b"\x89HDF\r\n\x1a\n" + bytes(99), "HDF5.*h5py"),
        ("v.index", b"IxFI\x03\0\0\0" + bytes(99), "FAISS.*reconstruct_n"),
        ("v.duckdb", b"12345678DUCK\x40\0" + bytes(99), "DuckDB.*COPY"),
        ("v.lance/_versions/1.manifest", b"\1\2\0", "Lance.*to_table"),
        ("v.db", None, "SQLite.*sqlite3"),
        ("v.bin", bytes(range(256)) * 9, "not text, nor in any other format"),
    ],
)
def test_a_format_that_is_not_read_is_named(ev, name, content, message):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    if content is None:
        (connection := sqlite3.connect(name)).execute("CREATE TABLE t (x)")
        connection.close()
    else:
        Path(name).write_bytes(content)
    for attempt in (stores.open, lambda path: ev.call("read", path)):
        with pytest.raises(setlang.SetlangError, match=f"(?s){message}") as caught:
            attempt(Path(name).parts[0])
        assert not any(blame in str(caught.value) for blame in ("download", "UTF-8", "\\x", "\ufffd"))


@pytest.mark.parametrize(
    ("source", "option"),
    [
        ("starter", {"key_column": "word"}),
        ("glove.txt", {"key_column": "word"}),
        ("glove.txt", {"words": "glove.txt"}),
        ("glove.txt", {"member": "a"}),
        ("t.csv", {"words": "glove.txt"}),
        ("t.csv", {"sheet": "a"}),
        ("t.parquet", {"delimiter": ";"}),
        ("m.npy", {"vector_column": "a"}),
        ({"a": [1, 2]}, {"header": True}),
        (TABLE, {"encoding": "utf-8"}),
    ],
)
def test_an_option_that_does_not_apply_is_an_error(source, option):
    Path("glove.txt").write_text("a 0.5 1.5\nb 1.5 2.5\n")
    np.save("m.npy", np.eye(2))
    for name in ("t.csv", "t.parquet"):
        WRITERS[name](Path(name))
    with pytest.raises(StoreError, match=f"{next(iter(option))} does not apply"):
        stores.open(source, **option)


def test_options_settle_a_table_of_vectors(cli):
    Path("v.txt").write_bytes("word:1:2\nねこ:3:4\n".encode("shift_jis"))
    status, output, _ = cli(
        "info", "v.txt", "--delimiter", ":", "--encoding", "sjis", "--no-header", "--format", "json"
    )
    assert status == 0 and json.loads(output)["first keys"] == ["word", "ねこ"]
