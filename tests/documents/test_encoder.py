"""With the real all-MiniLM-L6-v2."""

import json
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT

import setlang
from setlang.documents.encoders import encoder_from
from setlang.documents.model import Encoder

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
A, B = "A man is playing a guitar.", "Someone strums an instrument"


@pytest.fixture
def ev():
    return setlang.Evaluator(encoder=MODEL, io=True)


def hidden_states(text):
    network, tokenizer, *_ = encoder_from(MODEL).model
    with torch.no_grad():
        return [
            state[0].numpy()
            for state in network(**tokenizer(text, return_tensors="pt"), output_hidden_states=True).hidden_states
        ]


def test_layers_and_pooling():
    states, mean = hidden_states(B), hidden_states(B)[-1].mean(axis=0)
    assert np.allclose(Encoder(MODEL, layers=[1, 6]).tokens([B]).vectors[1:], (states[1] + states[6]) / 2, atol=1e-5)
    assert np.allclose(encoder_from(MODEL).embed([A * 9, B])[1], mean / np.linalg.norm(mean), atol=1e-5)
    for options, message in (({"layers": [7]}, "0 to 6"), ({"device": "abacus"}, "on abacus")):
        with pytest.raises(setlang.SetlangError, match=message):
            Encoder(MODEL, **options).tokens([A])


@pytest.mark.parametrize("method", ["subspace", "subspace_johnson", "bertscore"])
def test_a_score_does_not_depend_on_the_batch(ev, method):
    related, unrelated, _ = ev.similarity([A, A, A * 20], [B, "Stocks fell sharply", B], method=method)
    assert related == pytest.approx(ev.similarity(A, B, method=method), abs=1e-5)
    assert related > unrelated


def test_nothing_is_cut_off(ev):
    long = "the river runs past the old mill " * 120
    assert ev.call("compare", long + "giraffe", B)["token"].count("mill") == 120
    first, second = ev.call("score", [long + "giraffe", long + "algebra"], ["zebra"])["score"]
    assert first > second


def test_an_empty_text_has_no_score(ev):
    with pytest.warns(setlang.SetlangWarning, match="no score"):
        assert ev.similarity(["", "?!", A], [A, A, A]) == [None, None, pytest.approx(1, abs=1e-5)]


def test_a_models_input_embeddings_are_a_store():
    network, tokenizer, *_ = encoder_from(MODEL).model
    for part in (network, tokenizer):
        part.save_pretrained("model")
    ev = setlang.Evaluator("model")
    assert np.array_equal(
        ev.store.vectors(["king"])[0], network.get_input_embeddings().weight[tokenizer.vocab["king"]].detach()
    )
    assert "queen" in ev.eval("nearest({king})").words


def test_the_catalogue_example(cli):
    shutil.copytree(ROOT / "examples/catalogue", ".", dirs_exist_ok=True)
    runpy.run_path("make_catalogue.py")
    assert cli("embed", "catalogue.csv", "--column", "title", "--show", "price")[0] == 0
    wanted, cheap = map(json.loads, cli("search.setq", "--format", "json")[1].splitlines())
    assert all(
        "leather" not in row["word"].lower() and ("jacket" in row["word"] or "coat" in row["word"]) for row in wanted
    )
    assert all(int(row["price"]) <= 100 and "gloves" in row["word"] for row in cheap)


def test_embedding_resumes_and_keeps_equal_texts(cli, monkeypatch):
    texts = ["red hat", "", "red hat", "blue shoe", "green bag", "old map"]
    Path("docs.jsonl").write_text("".join(json.dumps({"text": text, "n": n}) + "\n" for n, text in enumerate(texts)))
    monkeypatch.setattr("setlang.documents.embedding._TEXTS_IN_CHECKPOINT", 2)
    embedded, embed = [], Encoder.embed

    def interrupted_once(self, batch, *options, **keywords):
        embedded.extend([batch] * (batch[0] in texts))
        if len(embedded) == 2 and batch[0] in texts:
            raise KeyboardInterrupt
        return embed(self, batch, *options, **keywords)

    monkeypatch.setattr(Encoder, "embed", interrupted_once)
    assert cli("embed", "docs.jsonl")[0] == 130 and not Path("docs.setv").exists()
    status, _, errors = cli("embed", "docs.jsonl")
    assert (status, [batch[0] for batch in embedded]) == (0, ["red hat", "blue shoe", "blue shoe", "old map"])
    assert "row 2" in errors
    ev = setlang.Evaluator("docs.setv")
    assert ev.eval('nearest({"crimson cap"}, k=2, show="n")')["n"] == ["0", "2"]
