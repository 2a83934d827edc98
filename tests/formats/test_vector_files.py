"""Vector files as people have them."""

import bz2
import gzip
import io
import json
import lzma
import pickle
import struct
import tarfile
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from conftest import ROOT, random_table
from pyarrow import parquet

import setlang
from setlang import stores
from setlang.errors import StoreError

FILES = ROOT / "tests/data/vector-files"
CASES = json.loads((FILES / "expected.json").read_text(encoding="utf-8"))
WORDS = ["otter", "heron", "maple", "flint"]
VECTORS = np.array([[0.5, -1.25, 2], [1.5, 0.25, -0.75], [-2, 0.125, 1], [0.75, 3, -0.5]], np.float32)
GLOVE = (FILES / "glove_plain.txt").read_bytes()
ODD_KEYS = [
    "sea otter",
    "a\u2028b",
    "a\x85b",
    "a\x0cb",
    "\xa0",
    "1984",
    "3.5",
    "NA",
    "nan",
    "null",
    '"',
    'a"b',
    "#",
    ",",
    "a;b",
    "word",
    "-",
    "...",
]


def opened(source, **options):
    """The store's words and vectors, and its warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", setlang.SetlangWarning)
        store = stores.open(source, **options)
    return store.words, store.vectors(store.words).tolist(), [str(warning.message) for warning in caught]


def assert_reads(source, words=WORDS, vectors=VECTORS, warning=None, **options):
    found_words, found_vectors, messages = opened(source, **options)
    assert (found_words, found_vectors) == (words, np.asarray(vectors).tolist())
    assert warning in " ".join(messages) if warning else not messages


def saved(content, name="vectors.dat"):
    Path(name).parent.mkdir(exist_ok=True, parents=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def lines(words, delimiter, vectors=VECTORS):
    return "".join(delimiter.join([word, *map(str, row)]) + "\n" for word, row in zip(words, vectors))


def binary(words, vectors, newline):
    rows = (word.encode() + b" " + row.tobytes() + b"\n" * newline for word, row in zip(words, vectors))
    return b"%d %d\n" % vectors.shape + b"".join(rows)


def zipped(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def tarred(members):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w") as archive:
        for name, content in members.items():
            (info := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return stream.getvalue()


@pytest.mark.parametrize("name", CASES)
def test_collected_case(name):
    case = CASES[name]
    if "error_mentions" in case:
        with pytest.raises(StoreError) as caught:
            stores.open(FILES / name)
        assert all(mention.lower() in str(caught.value).lower() for mention in case["error_mentions"])
        return
    # The second opening comes from the cache, and must warn just the same.
    for _ in range(2):
        words, vectors, messages = opened(FILES / name)
        assert (words, vectors, bool(messages)) == (case["words"], case["vectors"], case["warns"])


@pytest.mark.parametrize("key", ODD_KEYS)
@pytest.mark.parametrize("place", [0, 2])
@pytest.mark.parametrize("form", ["glove", "word2vec", "tabs", "binary", "binary with newlines", "csv", "tsv"])
def test_odd_keys_on_any_line(key, place, form):
    import csv

    words = [*WORDS[:place], key, *WORDS[place + 1 :]]
    if form in ("csv", "tsv"):
        csv.writer(stream := io.StringIO(), delimiter=",\t"[form == "tsv"]).writerows(
            [w, *v] for w, v in zip(words, VECTORS)
        )
        content = stream.getvalue()
    elif "binary" in form:
        content = binary(words, VECTORS, "newlines" in form)
    else:
        content = "4 3\n" * (form == "word2vec") + lines(words, "\t" if form == "tabs" else " ")
    assert_reads(saved(content), words)


@pytest.mark.parametrize(
    "content",
    [
        lines(WORDS, "   "),
        lines(WORDS, " ").encode("utf-16"),
        lines(WORDS, "\t").encode("utf-16"),
        lines(WORDS, ", "),
        lines(WORDS, "|"),
        "".join(f'{at}, {word},"{VECTORS[at].tolist()}"\n' for at, word in enumerate(WORDS)),
        lines(WORDS, ",").replace("\n", ",\n"),
        lines(WORDS, " ").replace("\n", "\r"),
        "".join(f"  {line}\n" for line in lines(WORDS, " ").splitlines()),
        "".join(line.replace(" ", "\t", 1) + "\n" for line in lines(WORDS, " ").splitlines()),
        '"' + lines(WORDS, '"\t"').replace("\n", '"\n"')[:-1],
        "".join(f"{word} {','.join(map(str, row))}\n" for word, row in zip(WORDS, VECTORS)),
        lines([f"{at} {word}" for at, word in enumerate(WORDS)], " "),
        "".join(",".join([str(at), *map(str, VECTORS[at]), word]) + "\n" for at, word in enumerate(WORDS)),
        "4\t3\n" + lines(WORDS, "\t"),
        "word,0,1,2\n" + lines(WORDS, ","),
        ",1,2,3\n" + lines(WORDS, ","),
        "word x y z\n" + lines(WORDS, " "),
        "My vectors,,,\n,,,\nWORD,X,Y,Z\n" + lines(WORDS, ",") + ",,,\n",
        "sep=;\nword;x;y;z\n" + lines(WORDS, ";"),
        '"V1" "V2" "V3"\n' + lines([f'"{word}"' for word in WORDS], " "),
        "x,y,z,word\n" + "".join(",".join([*map(str, row), word]) + "\n" for word, row in zip(WORDS, VECTORS)),
    ],
)
def test_text_layouts(content):
    assert_reads(saved(content))


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("2 3\n" + lines(WORDS, " "), "header says 2 rows"),
        ("4 5\n" + lines(WORDS, " "), "header says 5 dimensions"),
        (lines(WORDS, ",").replace("heron", " heron "), "removed the spaces"),
        ("word,x,y,z,cluster\n" + lines(WORDS, ",").replace("\n", ",7\n"), '"cluster"'),
        ("Trained in 2024\n" + lines(WORDS, " "), "skipped line 1 as a title"),
        ("word,count,d0,d1,d2\n" + lines([f"{word},7" for word in WORDS], ","), '"count"'),
        (binary(WORDS, VECTORS, True).replace(b"4 3", b"2 3"), "header says 2 rows"),
    ],
)
def test_what_is_assumed_is_said(content, warning):
    assert_reads(saved(content), warning=warning)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("otter 0.5 x.y 2.0\n" + lines(WORDS[1:], " "), "line 1"),
        ("otter 0.5 2.0\n" + lines(WORDS[1:], " "), "line 1 .* 2 values"),
        (lines(WORDS, " ") + "extra 1.0 2.0 3.0 4.5\n", "line 5 .* 4 values"),
        (lines(WORDS, ",") + "extra,1,2,3,4\n", "line 5 .* 5 cells"),
        (lines(WORDS, ",") + "extra,1,NA,3\n", 'line 5 .*"NA"'),
        ("9 3\n" + lines(WORDS, " ")[:-2], "truncated"),
        ("a\t[1.0, 2.0, 3.0]\nb\t[1.0, 2.0, 3.0]\nc\t[1.0, 2.0, 3", "line 3"),
        ("a,b,x,y\np,q,1.0,2.0\n", "key_column"),
        ('word,v\na,"[1.0 2.0 ... 3.0 4.0]"\n', "shortened"),
        (gzip.compress(GLOVE, mtime=0)[:-12], "truncated"),
        (bz2.compress(GLOVE)[:-12], "truncated"),
        (lzma.compress(GLOVE)[:-12], "truncated"),
        (zipped({"v.txt": GLOVE})[:-30], "truncated"),
        (tarred({"v.txt": GLOVE})[:540], "truncated"),
        (zipped({"archive/data.pkl": pickle.dumps({}), "archive/version": "3"}), "pass the object"),
    ],
)
def test_faults_are_named(content, message):
    with pytest.raises(StoreError, match=message):
        stores.open(saved(content))


def test_whole_numbers_can_be_keys_and_values():
    assert_reads(saved(lines("7193", " ")), list("7193"))
    assert_reads(saved("a 0 1 2\nb 3 1 4\n"), ["a", "b"], [[0, 1, 2], [3, 1, 4]], warning="could be a header")
    words = ["route 66", "apollo 11", "catch 22", "flint"]
    assert_reads(saved(lines(words, " ")), words, warning="surplus whole number")


@pytest.mark.parametrize("newline", [False, True])
@pytest.mark.parametrize("raw", [b"    ", b"\n\n\n\n", b"\n  ?", b"ab ?", b" 1\n?", b"\r\n\t="])
def test_floats_that_look_like_separators(raw, newline):
    vectors = VECTORS.copy()
    vectors[[0, 0, 1, 3], [0, 2, 0, 2]] = struct.unpack("<f", raw)
    assert_reads(saved(binary(WORDS, vectors, newline)), vectors=vectors)


@pytest.mark.parametrize("form", ["text", "csv", "binary"])
def test_rows_stay_aligned_across_stretches(form, monkeypatch):
    import csv

    monkeypatch.setattr("setlang.formats.vectors.spaced._STRETCH_BYTES", 3000)
    monkeypatch.setattr("setlang.formats.tables.delimited._STRETCH_CHARACTERS", 3000)
    monkeypatch.setattr("setlang.formats.vectors.word2vec_binary._PIECE_BYTES", 30_000)
    words, vectors = random_table(3000, 20)
    words[::70] = [f"{word} and{chr(10) if form == 'csv' else ' '}more" for word in words[::70]]
    csv.writer(stream := io.StringIO()).writerows([word, *row] for word, row in zip(words, vectors))
    content = {"text": lines(words, " ", vectors), "csv": stream.getvalue(), "binary": binary(words, vectors, False)}
    assert_reads(saved(content[form]), words, vectors)
    assert_reads("vectors.dat", words[:1234], vectors[:1234], limit=1234)
    if form == "text":
        with pytest.raises(StoreError, match="line 3001 "):
            stores.open(saved(content[form] + "short 1.0\n"))


CLUTTER = {
    "README": b"Trained on 2 corpora, 1.5 GB",
    "__MACOSX/._v.txt": b"\0",
    ".DS_Store": b"\0",
    "meta.json": b'{"a": 1}',
}


@pytest.mark.parametrize(
    "content",
    [
        bz2.compress(GLOVE),
        lzma.compress(GLOVE),
        zipped({"d/": b"", "d/v.txt": GLOVE, **CLUTTER}),
        zipped({"v.txt.gz": gzip.compress(GLOVE, mtime=0)}),
        lzma.compress(tarred({"./v.bin": binary(WORDS, VECTORS, True), **CLUTTER})),
        zipped(
            {
                "tensors.tsv": "".join("\t".join(map(str, v)) + "\n" for v in VECTORS),
                "metadata.tsv": "Word\tCount\n" + "\t1\n".join([*WORDS, ""]),
            }
        ),
    ],
)
def test_archives(content):
    assert_reads(saved(content))


def test_a_member_can_be_named(ev):
    assert ev.eval(f'use "{FILES}/several_members.zip", member="birds.4d.txt", limit=2') is None
    assert (len(ev.store), ev.store.dim) == (2, 4)
    with pytest.raises(StoreError, match="birds.3d.txt"):
        stores.open(FILES / "several_members.zip", member="cats.txt")


@pytest.mark.parametrize("dtype", ["<f2", ">f4", "<f8"])
@pytest.mark.parametrize("order", "CF")
def test_npy_keeps_its_precision(dtype, order):
    np.save("vectors.npy", np.array(VECTORS, dtype, order=order))
    saved("\ufeff" + "\r\n".join(WORDS) + "\r\n\r\n", "words.txt")
    assert_reads("vectors.npy")
    assert stores.open("vectors.npy").vectors(["otter"]).itemsize == int(dtype[-1])


def test_word_lists_are_found_named_and_counted():
    np.save("m.npy", VECTORS)
    with pytest.raises(StoreError, match="--words"):
        stores.open("m.npy")
    saved(json.dumps({word: row for row, word in reversed(list(enumerate(WORDS)))}), "other/index.json")
    assert opened("m.npy", words="other/index.json")[0] == WORDS
    saved("a\nb\n", "m.txt")
    with pytest.raises(StoreError, match="2 labels.*4 vectors"):
        stores.open("m.npy")


def test_npz():
    np.savez_compressed("a.npz", VECTORS, np.array(WORDS))
    assert_reads("a.npz")
    np.savez("b.npz", vocab=np.array(WORDS, "S"), inner=VECTORS, outer=-VECTORS)
    assert_reads("b.npz", vectors=-VECTORS, vector_column="outer")
    np.savez("c.npz", words=np.array(WORDS, object), vectors=VECTORS)
    with pytest.raises(StoreError, match="pickle"):
        stores.open("c.npz")


def test_parquet_with_nulls_and_in_parts():
    rows = VECTORS.tolist()
    table = pa.table(
        {
            "id": range(6),
            "text": ["otter", "gap", "heron", None, *WORDS[2:]],
            "v": [rows[0], None, rows[1], rows[0], *rows[2:]],
        }
    )
    parquet.write_table(table, "one.parquet", row_group_size=4)
    assert_reads("one.parquet", warning="null key or vector (2 rows")
    Path("parts").mkdir()
    for number, part in ((2, table[:3]), (10, table[3:])):
        parquet.write_table(part, f"parts/part-{number}.parquet")
    assert_reads("parts", warning="null")
    assert opened("parts", key_column="id")[0] == list("02345")
    parquet.write_table(pa.table({"key": ["a", "b"], "v": [[1.0, 2.0], [1.0, 2.0, 3.0, 4.0]]}), "ragged.parquet")
    with pytest.raises(StoreError, match='"b" has 4 values'):
        stores.open("ragged.parquet")


def test_what_pandas_writes_and_holds():
    pandas = pytest.importorskip("pandas")
    words = ["NA", 'say "hi", then\ngo', "007", "otter"]
    wide = pandas.DataFrame(VECTORS, index=words)
    tidy = wide.rename_axis("word").reset_index()
    listed = pandas.DataFrame({"text": words, "embedding": VECTORS.tolist()})
    arrays = pandas.DataFrame({"text": words, "embedding": list(VECTORS)})
    for frame in (wide, tidy, listed, arrays):
        before = frame.copy()
        assert_reads(frame, words)
        assert frame.equals(before)
        for options in ({}, {"sep": ";"}, {"sep": "\t"}, {"header": False}):
            assert_reads(saved(frame.to_csv(**options)), words)
    wide.rename(columns=str).to_parquet("wide.parquet")
    assert_reads("wide.parquet", words)


def safetensors(vectors, kind="F32"):
    header = {"wpe.weight": {"dtype": kind, "shape": [1, 3], "data_offsets": [0, 0]}}
    header["wte.weight"] = {"dtype": kind, "shape": list(vectors.shape), "data_offsets": [0, vectors.nbytes]}
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + vectors.tobytes()


@pytest.mark.parametrize(
    ("tokenizer", "words"),
    [
        (
            {"model": {"vocab": {"heron": 1, "otter": 0, "##s": 2}}, "added_tokens": [{"id": 3, "content": "[X]"}]},
            ["otter", "heron", "##s", "[X]"],
        ),
        (
            {"model": {"vocab": {"Ġotter": 0, "otter": 1, "ĠcafÃ©": 2, "Ġ": 3}}, "decoder": {"type": "ByteLevel"}},
            ["otter", "##otter", "café", "## "],
        ),
        (
            {"model": {"vocab": [["▁a", 0], ["a", 0], ["▁b", 0], ["c", 0]]}, "decoder": {"replacement": "▁"}},
            ["a", "##a", "b", "##c"],
        ),
        (
            {
                "model": {"vocab": {"otter</w>": 0, "ot": 1, "cafÃ©</w>": 2, "!</w>": 3}, "end_of_word_suffix": "</w>"},
                "decoder": {"type": "ByteLevel"},
            },
            ["otter", "##ot", "café", "!"],
        ),
    ],
)
def test_safetensors(tokenizer, words):
    saved(json.dumps(tokenizer), "model/tokenizer.json")
    saved(safetensors((VECTORS.view("<u4") >> 16).astype("<u2"), "BF16"), "model/model.safetensors")
    assert_reads("model", words)
    saved(safetensors(np.concatenate([VECTORS, VECTORS])), "model/model.safetensors")
    assert_reads("model/model.safetensors", words, warning="last 4 rows")


def test_spacy_objects_folders_and_wheels():
    spacy = pytest.importorskip("spacy")
    nlp, words = spacy.blank("xx"), ["otter", "number", "川獺", "a-key-of-16-char"]
    for word, vector in zip(words, VECTORS):
        nlp.vocab.set_vector(word, vector)
    nlp.vocab.vectors.add(nlp.vocab.strings.add("lutra"), row=0)
    nlp.to_disk("model")
    saved(zipped({f"pkg/{path}": path.read_bytes() for path in Path("model").rglob("*") if path.is_file()}), "m.whl")
    for source in (nlp, nlp.vocab, "model", "m.whl"):
        assert_reads(source, words)
        ev = setlang.Evaluator(source)
        assert sorted(ev.eval("nearest({lutra})").words) == sorted(words[1:])
        assert ev.eval("rank({lutra, otter})") == 1


def test_gensim_objects_and_exports(cli):
    models = pytest.importorskip("gensim.models")
    words, vectors = random_table(50, 9)
    keyed = models.KeyedVectors(9)
    keyed.add_vectors(words, vectors)
    assert_reads(keyed, words, vectors)
    analogy = setlang.Evaluator(keyed).eval('nearest(vec("w1") - vec("w2") + vec("w3"))')
    assert dict(analogy) == pytest.approx(dict(keyed.most_similar(["w1", "w3"], ["w2"])), abs=1e-6)

    keyed.save_word2vec_format("v.bin", binary=True)
    assert cli("export", "v.bin", "-o", "v.txt")[0] == 0
    loaded = models.KeyedVectors.load_word2vec_format("v.txt")
    assert loaded.index_to_key == words and np.array_equal(loaded.vectors, vectors)
    assert "wrote _" in cli("export", FILES / "glove_tabs.txt", "-o", "v.txt", "--force")[2]
    assert "grey_heron" in models.KeyedVectors.load_word2vec_format("v.txt")


def test_arrays_are_copied_and_checked():
    matrix = VECTORS.copy()
    store = stores.from_array(WORDS, matrix)
    assert np.array_equal(matrix, VECTORS)
    matrix[:] = 0
    assert_reads(store)
    assert_reads(dict(zip(WORDS, VECTORS.tolist())))
    for words, bad, message in [
        ("ab", VECTORS, "2 words for 4 vectors"),
        ("ab", [[1], [1, 2]], "one length"),
        ("a", [["x"]], "numbers"),
    ]:
        with pytest.raises(StoreError, match=message):
            stores.from_array(words, bad)


@pytest.mark.parametrize(
    ("name", "content", "warning"),
    [
        ("words.csv", ",0\n0,otter\n1,heron\n2,maple\n3,flint\n", None),
        ("metadata.tsv", "id\tlabel\ttitle\n0\ta\totter\n1\ta\theron\n2\tb\tmaple\n3\tb\tflint\n", None),
        ("vocab.txt", "heron\t1\notter\t0\nflint\t3\nmaple\t2\n", "by their row numbers"),
        ("vocab.txt", "otter 90\nheron 40\nmaple 7\nflint 7\n", "for a count"),
    ],
)
@pytest.mark.parametrize("form", ["%.3f", "%d"])
def test_tables_of_labels(name, content, warning, form):
    np.savetxt("vectors.tsv", VECTORS * 8, fmt=form, delimiter="\t")
    saved(content, name)
    assert_reads("vectors.tsv", vectors=VECTORS * 8, warning=warning)


def test_a_row_number_is_the_last_resort_as_a_key():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"n": [1] * 4, "item_id": [7, 9, 8, 5], "embedding": VECTORS.tolist()})
    for source in (frame, saved(frame.to_csv())):
        assert_reads(source, list("7985"))
    np.savez("z.npz", ids=np.arange(4), sentences=WORDS, vectors=VECTORS)
    assert_reads("z.npz")


@pytest.mark.parametrize("dim", [10, 300, 30_000])
def test_wide_rows(dim):
    words, vectors = random_table(4, dim)
    with np.printoptions(threshold=dim, precision=12):
        wrapped = "word,vector\n" + "".join(f'{word},"{row}"\n' for word, row in zip(words, vectors))
    for content in [lines(words, " ", vectors), *[wrapped] * (dim < 1000)]:
        assert_reads(saved(content), words, vectors)


def test_a_file_cut_inside_its_last_number_is_suspected():
    assert "may be truncated" in opened(saved("a 0.12345 0.23456 0.34567\nb 0.12345 -0.23456 0.3"))[2][0]


def test_parquet_parts_are_matched_by_column_name():
    table = pa.table({"word": WORDS, **dict(zip("xyz", VECTORS.T))})
    Path("parts").mkdir()
    parquet.write_table(table[:2], "parts/a.parquet")
    parquet.write_table(table[2:].select([3, 2, 1, 0]), "parts/b.parquet")
    assert_reads("parts")
