import csv
import gzip
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, random_table, with_setlang_on_path

import setlang
from setlang import stores
from setlang.stores.frequency import Frequencies

pytestmark = pytest.mark.filterwarnings("ignore:a corpus of")
TOPICS = [
    "doctor nurse hospital fever virus vaccine patient zqovid",
    "violin piano guitar concert melody orchestra singer zqlute",
    "bank loan debt credit mortgage interest payment zqbond",
]


def corpus(count=1500):
    generator = np.random.default_rng(0)
    fillers = [f"the {word} of" for word in stores.open().words[3000:3300] if word.isalpha()]

    def text(number):
        words = generator.choice(TOPICS[number % 3].split(), 6)
        phrase = "Mobile Ward. " * (number % 30 == 0)
        return f"{phrase}{' and '.join(words[:3])}, {generator.choice(fillers)} {' the '.join(words[3:])}."

    return [text(number) for number in range(count)]


def write_table(name, texts):
    with Path(name).open("w", newline="") as stream:
        csv.writer(stream).writerows([("year", "text"), *((1900 + at % 100, text) for at, text in enumerate(texts))])


def test_missing_words_and_phrases_are_added_to_a_base(cli):
    write_table("t.csv", corpus())
    status, _, errors = cli("train", "t.csv", "--vectors", "starter", "-o", "more.setv")
    assert status == 0 and "added 4 words" in errors
    ev, base = setlang.Evaluator("more.setv"), stores.open()
    assert np.array_equal(ev.store.vectors(base.words), base.vectors(base.words))
    assert ev.store.space.matches(base.space) and ev.store.words[-1] == "mobile_ward"
    for topic in TOPICS:
        *known, new = topic.split()
        assert set(ev.eval("nearest({$w}, k=3)", {"w": new}).words) & set(known)


def test_emoji_and_words_that_a_segmenter_has_spaced_are_learnt():
    learnt = setlang.train(["so sad today 😢 crying", "我们 担心 经济危机 的 sad news"] * 5, "starter")
    assert {"😢", "经济危机"} <= set(learnt.words) and "危" not in learnt


def test_a_store_is_not_written_under_the_name_of_another_format(cli):
    Path("texts.txt").write_text("so sad today\n")
    assert "not a .vec file" in cli("train", "texts.txt", "--vectors", "starter", "-o", "more.vec")[2]
    assert not Path("more.vec").exists()


def test_a_folder_gives_what_a_table_does(cli, monkeypatch):
    texts = corpus(90)
    write_table("t.csv", texts)
    Path("docs/sub").mkdir(parents=True)
    for number, text in enumerate(texts):
        Path("docs", "sub" * (number > 50), f"{number:03}.md").write_text(text, encoding="utf-8-sig")
    assert cli("train", "t.csv", "--vectors", "starter")[0] == 0
    monkeypatch.setattr("setlang.training.corpus._CHARACTERS_AT_ONCE", 500)
    assert cli("train", "docs", "--vectors", "starter")[0] == 0
    table, folder = (stores.open(name).vectors(["zqovid", "zqlute"]) for name in ("t.setv", "docs.setv"))
    assert table == pytest.approx(folder, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("?! ...", ["--vectors", "starter"], "has no words"),
        ("zq zq zq zq zq", ["--vectors", "starter"], "no word of the corpus"),
        ("a b", ["--vectors", "starter", "--epochs", 3], "only to new vectors"),
        ("a b", ["--vectors", "starter", "-o", "t.txt", "--force"], "not replaced"),
    ],
)
def test_bad_corpora(cli, text, options, message):
    Path("t.txt").write_text(text)
    status, _, errors = cli("train", "t.txt", *options)
    assert status == 1 and message in errors and not Path("t.setv").exists()


def test_new_vectors_are_seeded_and_keep_their_counts():
    pytest.importorskip("gensim")
    texts = corpus()
    first, again, other = (setlang.train(texts, seed=seed, dimensions=16, epochs=10) for seed in (1, 1, 2))
    assert np.array_equal(first.vectors(first.words), again.vectors(first.words))
    assert not np.array_equal(first.vectors(first.words), other.vectors(first.words))
    ev = setlang.Evaluator(first)
    assert set(ev.eval("nearest({zqlute}, k=3)").words) <= set(TOPICS[1].split())
    phrase = ev.eval('nearest({"mobile ward"}, k=1, seeds=true, show=["count", "capitalised"])')
    assert (phrase.words, phrase["count"], phrase["capitalised"]) == (["mobile_ward"], ["50"], ["1.00"])
    assert first.derived(Frequencies).stop_words == {"the", "and"}


@pytest.mark.parametrize("script", [["jargon.sh", "t.csv", "zqovid"], ["compare.sh", "t.csv", "1950"]])
def test_the_examples(script):
    pytest.importorskip("gensim")
    if not shutil.which("sh"):
        pytest.skip("needs sh")
    write_table("t.csv", corpus())
    command = ["sh", ROOT / "examples/stores" / script[0], *script[1:]]
    done = subprocess.run(command, env=with_setlang_on_path(), capture_output=True, text=True, check=True)
    assert done.stdout.startswith("word") and len(done.stdout.splitlines()) > 5


def test_fasttexts_letters_are_not_used_unseen_or_from_another_file():
    fasttext = pytest.importorskip("gensim.models.fasttext")
    model = fasttext.FastText([text.split() for text in corpus(200)], vector_size=12, bucket=500, workers=1)
    fasttext.save_facebook_model(model, "model.bin")
    ev = setlang.Evaluator("model.bin", io=True)
    for source, message in [
        ("contrast({violni}, {the}, {and})", "from the letters"),
        ('save(open("model.bin"), "m.setv")', "not its copy"),
    ]:
        with pytest.warns(setlang.SetlangWarning, match=message):
            ev.eval(source)
    with (
        pytest.warns(setlang.SetlangWarning, match="dropped"),
        pytest.raises(setlang.SetlangError, match="unknown word"),
    ):
        ev.eval("nearest({violin}, vectors=without({violin}))")
    Path("model.bin").write_bytes(b"")
    with pytest.raises(setlang.SetlangError, match="overwritten while it was open"):
        ev.eval("nearest({violinists})")


def test_drift_goes_by_gensims_counts_and_reads_among_in_its_stores():
    keyed_vectors = pytest.importorskip("gensim.models").KeyedVectors
    words, vectors = random_table(400, 8)
    ev, moved = setlang.Evaluator(), vectors.copy()
    moved[1], moved[2] = -vectors[1], vectors[2] + vectors[3]
    for name, rows in (("Old", vectors), ("New", moved)):
        keyed = keyed_vectors(8)
        keyed.add_vectors(words, rows)
        for word in words:
            keyed.set_vecattr(word, "count", 1 if word == "w1" else 1000)
        ev[name] = setlang.stores.open(keyed)
    assert ev.eval("drift(Old, New, among={w1, w2})")["word"] == ["w2", "w1"]


def test_fasttext_keeps_its_vectors_for_unknown_words():
    fasttext = pytest.importorskip("gensim.models.fasttext")
    model = fasttext.FastText([text.split() for text in corpus(200)], vector_size=12, bucket=500, workers=1)
    fasttext.save_facebook_model(model, "model.bin")
    for source in (model, model.wv, "model.bin", "model.bin"):
        ev = setlang.Evaluator(source)
        for word in ("violin", "violinists", "naïveté"):
            assert np.asarray(ev.call("vec", word, unit=False)) == pytest.approx(model.wv[word], abs=1e-6)
        assert "from the letters" in ev.eval("nearest({violinists})").notes[0]
    Path("model.bin.gz").write_bytes(gzip.compress(Path("model.bin").read_bytes()))
    with pytest.warns(setlang.SetlangWarning, match="need the file unpacked"):
        assert stores.open("model.bin.gz").vectors(["violin"])[0] == pytest.approx(model.wv["violin"], abs=1e-6)
    Path("cut.bin").write_bytes(Path("model.bin").read_bytes()[:-9000])
    with pytest.raises(setlang.SetlangError, match="fastText"):
        stores.open("cut.bin")
