"""A model's vectors are those of sentence-transformers, however it pools."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import setlang
from setlang import stores
from setlang.documents import encoders
from setlang.documents.model import DEFAULT_MODEL, Encoder
from setlang.formats.batch import Batch
from setlang.stores.arrays import in_memory
from setlang.stores.feed import Feed
from setlang.stores.protocol import Traits

st = pytest.importorskip("sentence_transformers")
transformers = pytest.importorskip("transformers")
from sentence_transformers.sentence_transformer import modules  # noqa: E402

TEXTS = ["A red hat", "Someone strums an instrument by the RIVER", "old map " * 400]


def saved(folder, pooling="mean", *, kind="bert", dense=False, seed=0, **settings):
    """A tiny model with random weights."""
    transformers.set_seed(seed)
    tokenizer = transformers.AutoTokenizer.from_pretrained(DEFAULT_MODEL)
    if kind == "t5":
        network = transformers.T5EncoderModel(
            transformers.T5Config(d_model=16, d_kv=8, d_ff=16, num_layers=1, num_heads=2)
        )
    else:
        sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
        network = transformers.BertModel(transformers.BertConfig(initializer_range=0.5, **sizes))
    for part in (network, tokenizer):
        part.save_pretrained("network")
    parts = [modules.Transformer("network"), modules.Pooling(16, pooling), *[modules.Dense(16, 12)] * dense]
    st.SentenceTransformer(modules=parts, **settings).save(folder, create_model_card=False)
    return st.SentenceTransformer(folder)


@pytest.mark.parametrize(
    "options",
    [
        {"pooling": "cls"},
        {"pooling": "max"},
        {"pooling": "lasttoken"},
        {"dense": True},
        {"kind": "t5"},
        {"truncate_dim": 8},
        {"prompts": {"any": "represent this: "}, "default_prompt_name": "any"},
    ],
    ids=str,
)
def test_equality_with_encode(options):
    expected = saved("model", **options).encode(TEXTS, normalize_embeddings=True)
    assert Encoder("model").embed(TEXTS) == pytest.approx(expected, abs=1e-5)
    assert Encoder("model").tokens(TEXTS[:1]).labels[2:5] == ["a", "red", "hat"]


def test_prompts_and_prefixes():
    model = saved("model", prompts={"query": "ask: ", "document": "tell: "})
    for prefixes, query, text in (({}, "ask: ", "tell: "), ({"query_prefix": "q ", "text_prefix": ""}, "q ", "")):
        ev = setlang.Evaluator(stores.from_texts(TEXTS[:2], "model", **prefixes))
        expected = model.encode([query + "cap", text + TEXTS[0]], normalize_embeddings=True)
        assert np.array([ev.call("vec", "cap"), ev.call("vec", TEXTS[0])]) == pytest.approx(expected, abs=1e-5)


def test_phrases_are_remembered_until_another_model_takes_the_name(cli, monkeypatch):
    saved("model")
    Path("t.txt").write_text("\n".join(TEXTS[:2]))
    assert cli("embed", "t.txt", "--encoder", "model")[0] == 0
    query = "--vectors", "t.setv", "-e", 'search({"a cap"})'
    first = cli(*query)
    encoders._shared_model.cache_clear()
    with monkeypatch.context() as patch:
        patch.setattr(st, "SentenceTransformer", None)
        assert cli(*query) == first and first[0] == 0
    shutil.rmtree("model")
    saved("model", seed=1)
    assert "does not give the vectors" in cli(*query)[2]
    assert cli("embed", "t.txt")[0] == cli(*query)[0] == 0


def test_a_dense_layer_in_a_pickle_is_refused():
    saved("model", dense=True).save("pickled", safe_serialization=False, create_model_card=False)
    shutil.copy("model/model.safetensors", "pickled")
    with pytest.raises(setlang.SetlangError, match="pickle"):
        Encoder("pickled").embed(TEXTS)


def test_a_store_from_before_prefixes_were_kept():
    """Its long texts were read in several windows, so those rows are not what the model gives now."""
    vectors = Encoder(DEFAULT_MODEL).embed(["red hat", "blue shoe", "a violin"])
    store = in_memory(Feed("old", [Batch(["red hat", "blue shoe", TEXTS[2]], vectors)], traits=Traits(DEFAULT_MODEL)))
    assert setlang.Evaluator(store).eval('nearest({"crimson cap"}, k=1)').words == ["red hat"]
