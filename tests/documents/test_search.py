"""Search and embedding, on the starter vectors."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

import setlang
from setlang import stores
from setlang.documents.encoders import WordVectors
from setlang.documents.passages import LONGEST, passages

TOPICS = {
    "music": "violin piano concert melody orchestra singer",
    "food": "bread soup cheese dinner recipe kitchen",
    "money": "bank loan debt credit mortgage interest",
    "sport": "football goal coach league stadium referee",
}
QUERY = 'search(({"guitar"} | {"cooking"}) & ~{"finance"}, k=40, show="topics")'


def collection(count=600):
    generator = np.random.default_rng(0)
    topics = [generator.choice(list(TOPICS), 1 + row % 2, replace=False).tolist() for row in range(count)]
    texts = [" ".join(word for one in some for word in generator.choice(TOPICS[one].split(), 4)) for some in topics]
    return texts, {"id": [f"T-{row}" for row in range(count)], "topics": topics}


@pytest.fixture(scope="module")
def documents():
    texts, columns = collection()
    return setlang.Evaluator(stores.from_texts(texts, "starter", columns))


@pytest.fixture
def embedded(monkeypatch):
    """The texts that go through the encoder."""
    seen, vectors = [], WordVectors.vectors
    monkeypatch.setattr(
        WordVectors, "vectors", lambda self, texts, *a, **k: seen.extend(texts) or vectors(self, texts, *a, **k)
    )
    return seen


def test_and_or_not(documents):
    found = [set(json.loads(cell)) for cell in documents.eval(QUERY)["topics"]]
    assert all(topics & {"music", "food"} and "money" not in topics for topics in found)
    both = documents.eval('search({"guitar"} & {"cooking"}, show="topics")')
    assert all(set(json.loads(cell)) == {"music", "food"} for cell in both["topics"])
    assert both == documents.eval('search(~(~{"cooking"} | ~{"guitar"}))')
    assert len(documents.eval("search({})")) == 10 and not any(documents.eval("search({})").scores)


def test_examples_are_left_out_and_filters_apply(documents):
    examples = documents.eval('search({"tennis"}, k=3)')["id"]
    found = documents.eval(
        'search(span(where("id", $ids)), among=~where("topics", "food"), show="topics")', {"ids": examples}
    )
    assert not set(examples) & set(found["id"])
    assert all("sport" in cell and "food" not in cell for cell in found["topics"])


def test_a_keyword_with_no_vector_is_found_and_explained():
    texts, columns = collection(200)
    texts[7] += " error ZQ-4711"
    ev = setlang.Evaluator(stores.from_texts(texts, "starter", columns))
    found = ev.eval('search({"zq-4711"} & ~{"tennis"}, k=1)')
    tree = ev.eval('explain({"zq-4711"} & ~{"tennis"}, "T-7")')
    assert found["id"] == ["T-7"] and tree.facts["match"] == pytest.approx(found.scores[0], abs=1e-6)
    assert tree.children[0].facts["keywords"] == "zq-4711" and texts[7] in tree.notes[0]


def test_only_nearest_hides_a_document_that_equals_a_phrase_and_it_says_so():
    ev = setlang.Evaluator(stores.from_texts(["wool Coat", "rain jacket", "straw hat"], "starter"))
    assert ev.eval('search({"Wool coat"}, k=1)').words == ["wool Coat"]
    hidden = ev.eval('nearest({"Wool coat"})')
    assert "wool Coat" not in hidden and "hidden" in hidden.notes[0]
    with pytest.raises(setlang.errors.UnknownWordError, match="T-12"):
        ev.eval('nearest({"coat"}, among=["T-12"])')


@given(
    st.lists(
        st.sampled_from(["A sentence ends here. ", "word " * 40, "\n\n", "# Title\n", "長い文。" * 40, "x" * 700]),
        max_size=30,
    )
)
def test_passages_are_short_and_lose_nothing(parts):
    pieces = passages(text := "".join(parts))
    assert all(0 < len(piece) <= LONGEST for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


def test_an_answer_inside_a_long_document_is_found_once(cli):
    texts, _ = collection(120)
    Path("docs").mkdir()
    answer = "To reset a forgotten password, open the login page and choose the link under the form."
    for number in range(4):
        paragraphs = [". ".join(texts[at : at + 3]) + "." for at in range(30 * number, 30 * number + 30, 3)]
        Path("docs", f"{number}.md").write_text("\n\n".join(paragraphs[:5] + [answer] * (number == 2) + paragraphs[5:]))
    assert cli("embed", "docs", "--encoder", "starter")[0] == 0
    found = setlang.Evaluator("docs.setv").eval('search({"I cannot sign in to my account"})')
    assert (found.words[0], found["path"][0], sorted(found["path"])) == (answer, "2.md", [f"{n}.md" for n in range(4)])


def test_embedding_again_does_only_what_is_new(cli, embedded):
    shutil.copytree(ROOT / "examples/notes", "notes")
    assert cli("embed", "notes", "--encoder", "starter")[0] == 0
    before = len(embedded)
    Path("notes/house/tap.md").unlink()
    Path("notes/new.txt").write_text("The piano needs tuning every spring, and sometimes in the autumn too.")
    assert cli("embed", "notes")[0] == 0
    # Besides the new text, a probe and four rows are embedded to check the encoder.
    assert len(embedded) - before == 6 and "piano" in embedded[-1]
    assert cli("embed", "notes", "--encoder", "starter", "-o", "fresh.setv")[0] == 0
    updated, fresh = stores.open("notes.setv"), stores.open("fresh.setv")
    assert updated.words == fresh.words and updated.vectors(fresh.words) == pytest.approx(fresh.vectors(fresh.words))
    Path("other.txt").write_text("another source altogether\n")
    assert "already exists" in cli("embed", "other.txt", "--encoder", "starter", "-o", "notes.setv")[2]


def test_a_filter_judges_a_whole_document():
    texts = ["A winter jacket. " + "It is warm and dry. " * 40 + "Confidential draft.", "A summer jacket."]
    ev = setlang.Evaluator(setlang.stores.from_texts(texts, "starter", {"id": ["long", "short"]}))
    secret, winter = 'where("text", contains="confidential")', 'where("text", contains="winter")'
    assert ev.eval(f"search({{jacket}}, among=~{secret})")["id"] == ["short"]
    assert ev.eval(f"search({{jacket}}, among={secret} & {winter})")["id"] == ["long"]


def test_a_folder_says_what_it_leaves_out(cli):
    for name, text in {"a.md": "# Bread\n\nBake it.", "b.txt": "log\0\0 line", "node_modules/x/c.md": "theirs"}.items():
        Path("notes", name).parent.mkdir(parents=True, exist_ok=True)
        Path("notes", name).write_text(text)
    status, _, errors = cli("embed", "notes", "--encoder", "starter")
    assert status == 0 and "b.txt is not text" in errors and "node_modules" in errors
    assert cli("embed", "notes/a.md", "--encoder", "starter")[0] == 0
    assert setlang.stores.open("notes.setv").words == setlang.stores.open("a.setv").words == ["# Bread Bake it."]


def test_a_store_moves_with_its_source(cli, monkeypatch):
    Path("old").mkdir()
    Path("old/items.csv").write_text("title,about\nred coat,warm\nbig dog,loud\n")
    assert cli("embed", "old/items.csv", "--column", "title", "--encoder", "starter", "-o", "old/items.setv")[0] == 0
    monkeypatch.chdir(Path("old").rename("new"))
    assert cli("embed", "items.csv", "--column", "title")[0] == 0
    assert "has another source or column" in cli("embed", "items.csv", "--column", "about")[2]
    assert setlang.Evaluator("items.setv").eval('search({pet}, among=where("title", contains="red"))').words == [
        "red coat"
    ]


def test_a_phrase_that_nothing_knows_is_named(documents):
    with pytest.warns(setlang.SetlangWarning, match='knows "qwzzxv"'):
        documents.eval("search({qwzzxv} | {guitar})")


def test_another_programs_texts_ask_for_their_encoder():
    texts = ["we baked some bread", "the violin needs strings"]
    store = setlang.stores.from_array(texts, np.eye(2))
    with pytest.raises(setlang.SetlangError, match="name the model that embedded them"):
        setlang.Evaluator(store).eval("search({music})")
    with pytest.raises(setlang.SetlangError, match="300 dimensions, and they have 2"):
        setlang.Evaluator(store, encoder="starter").eval("search({music})")


def test_shards_rank_as_a_file_does(documents, cli, monkeypatch):
    monkeypatch.setattr("setlang.documents.keywords._CHARACTERS_WORTH_KEEPING", 0)
    setlang.Evaluator().call("save", documents.store, "d.setv")
    assert cli("import", "d.setv", "-o", "sh", "--shards", 3)[0] == 0
    for options in (["--shards", 2, "--encoder", "starter"], []):
        assert cli("embed", ROOT / "examples/notes", "-o", "notes", *options)[0] == 0
    for source in ("d.setv", "sh", "sh"):
        assert setlang.Evaluator(source).eval(QUERY).to_records() == documents.eval(QUERY).to_records()


@pytest.mark.parametrize("copy", ["d.setv", "d.parquet", "d.feather"])
def test_documents_that_share_a_text_stay_apart(ev, copy):
    texts = ["charged twice", "the app crashes", "charged twice", "A long story. " * 80]
    ev.call("save", stores.from_texts(texts, "starter", {"id": [1, 2, 3, 4]}, query_prefix="about "), copy)
    ev.eval(f'use "{copy}"')
    assert ev.store.traits.query_prefix == "about "
    assert ev.eval('search(span(where("id", 3)))')["id"] in (["1", "2", "4"], ["1", "4", "2"])
    assert ev.eval('search({refund}, among=["charged twice"])')["id"] == ["1", "3"]
    assert (
        "match" in ev.eval("explain({story}, 4)").facts and "match" in ev.call("explain", ev.set(["a"]), texts[3]).facts
    )
    assert "no document" in ev.eval('explain({story}, "T-4")').notes[-1]
    with pytest.warns(setlang.SetlangWarning, match='no row has "99"'):
        ev.eval('span(where("id", [1, 99]))')


def test_documents_without_a_topic_can_still_be_searched(documents):
    found = documents.eval('search({"guitar"}, show="topics", vectors=without({"finance"}))')
    assert all("music" in cell for cell in found["topics"])


def letters(texts):
    return [[text.count(letter) + 0.1 for letter in "abcdef"] for text in texts]


def test_a_function_is_an_encoder_and_must_be_the_right_one():
    ev = setlang.Evaluator(stores.from_texts(["aaa", "bbb", "ccc"], letters, query_prefix="b "), io=True)
    assert ev.eval('nearest({"z"}, k=1)').words == ["bbb"]
    ev.call("save", ev.store, "s.setv")
    assert setlang.Evaluator("s.setv", encoder=letters).eval('search({"cccc"}, k=1)').words == ["ccc"]
    for encoder, message in (
        (None, "pass it again"),
        (lambda texts: np.flip(letters(texts), 1), "does not give"),
        ("starter", "does not give"),
    ):
        with pytest.raises(setlang.SetlangError, match=message):
            setlang.Evaluator("s.setv", encoder=encoder).eval('search({"cc"})')


def test_word_vectors_need_no_torch():
    script = (
        "import setlang, sys; store = setlang.stores.from_texts(['a cat', 'a car'], 'starter');"
        "print(setlang.Evaluator(store).eval('search({kitten})').words[0], 'torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "a cat False\n"


def test_the_missing_extra_points_to_word_vectors(cli, monkeypatch):
    monkeypatch.setattr("setlang.extras.find_spec", lambda name: None)
    assert "--encoder starter" in cli("embed", ROOT / "examples/notes", "--encoder", "some/model")[2]


def test_evaluate_documents(cli):
    texts, columns = collection(300)
    rows = "".join(f"{text}\t{'|'.join(topics)}\n" for text, topics in zip(texts, columns["topics"]))
    Path("c.tsv").write_text("text\tlabels\n" + rows)
    found = json.loads(cli("evaluate", "documents", "c.tsv", "--encoder", "starter", "--format", "json")[1])
    by_method = {row["method"]: row for row in found if row["from"] == "phrases"}
    assert len(found) == 9 and by_method["search"]["MAP"] > 80 > by_method["Boolean BM25"]["MAP"]
    assert by_method["search"]["excluded"] < by_method["one text query"]["excluded"]
