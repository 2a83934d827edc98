"""A damaged or overwritten store gives an error or the right answer, and never another."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import random_table

import setlang
from setlang import stores
from setlang.errors import StoreError
from setlang.formats.batch import Batch
from setlang.stores import native, shards
from setlang.stores.feed import Feed

WORDS, VECTORS = random_table(6000, 40)
QUERY = "nearest({w1}, k=3)"


@pytest.fixture(autouse=True)
def every_section_is_large(monkeypatch):
    monkeypatch.setattr(native, "_SMALL_SECTION", 0)


def feed(count=None):
    return Feed("test", [Batch(WORDS[:count], VECTORS[:count], None, [[word] for word in WORDS[:count]], ["note"])])


@pytest.fixture
def path():
    native.write(feed(), Path("s.setv"))
    return Path("s.setv")


def best_row(path):
    return WORDS.index(setlang.Evaluator(path).eval(QUERY).words[0])


def flip(path, section, byte, bit):
    data = bytearray(path.read_bytes())
    data[native.NativeStore(path).manifest["sections"][section]["offset"] + byte] ^= 1 << bit
    copy = Path(f"{section}-{byte}-{bit}.setv")
    copy.write_bytes(data)
    return copy


@pytest.mark.parametrize("is_seed", [True, False])
def test_any_flipped_bit_of_a_row_is_reported_or_is_lost_in_rounding(path, is_seed):
    right, row = setlang.Evaluator(path).eval(QUERY), 1 if is_seed else best_row(path)
    reported = 0
    for bit in range(32):
        try:
            found = setlang.Evaluator(flip(path, "vectors", row * 160 + bit // 8, bit % 8)).eval(QUERY)
            assert found.words == right.words and found.scores == pytest.approx(right.scores, abs=2e-6)
        except StoreError as error:
            assert f'damaged: the vector of "w{row}"' in error.message
            reported += 1
    assert reported >= 22


@pytest.mark.parametrize("section", ["codes", "scales", "errors", "key_text", "key_order", "cell_text"])
def test_a_flipped_bit_elsewhere_is_reported(path, section):
    with pytest.raises(StoreError, match=f"its {section} section"):
        setlang.Evaluator(flip(path, section, 5000, 0)).eval('nearest({w1}, show="note")')


@pytest.mark.parametrize("query", ["nearest({w7})", "nearest(soft({w1}))", "nearest({w1}, k=6000)", 'vec("w7")'])
def test_a_zeroed_row_is_reported(path, query):
    path.write_bytes(path.read_bytes().replace(VECTORS[7].tobytes(), bytes(160)))
    with pytest.raises(StoreError, match="damaged"):
        setlang.Evaluator(path).eval(query)


@pytest.mark.parametrize("command", ["import -o c.setv", "import -o c --shards 2", "export -o c.vec --limit 5"])
def test_damage_is_never_copied(cli, path, command):
    name, *options = command.split()
    status, _, errors = cli(name, flip(path, "vectors", 0, 0), *options)
    assert status == 1 and "damaged" in errors and not list(Path().glob("c*"))


@pytest.mark.parametrize("count", [5, 6000])
def test_a_store_that_is_overwritten_while_open(path, count):
    ev = setlang.Evaluator(path, io=True)
    right = ev.eval(QUERY)
    os.utime(path, (0, 0))
    assert ev.eval(QUERY) == right
    native.write(Feed("other", [batch._replace(vectors=-batch.vectors) for batch in feed(count)]), Path("other.setv"))
    shutil.copy("other.setv", path)
    for use in (lambda: ev.eval(QUERY), lambda: ev.store.words, lambda: "w1" in ev.store):
        with pytest.raises(StoreError, match="overwritten"):
            use()
    assert len(ev.eval(f'use "s.setv"; {QUERY}')) == 3


def test_a_shard_that_is_overwritten_while_open(path):
    shards.write(feed(), Path("sh"), 2)
    ev = setlang.Evaluator("sh")
    ev.eval(QUERY)
    native.write(feed(5), Path("small.setv"))
    shutil.copy("small.setv", "sh/shard-0001.setv")
    with pytest.raises(StoreError, match="not the shard"):
        ev.eval(QUERY)


def test_the_cache_notices_a_better_word_list_and_nothing_else():
    np.save("model.npy", np.eye(2))
    Path("vocab.txt").write_text("cat\ndog\n")
    first = stores.open("model.npy")
    Path("results.csv").write_text("word\ncat\n")
    assert stores.open("model.npy").path == first.path
    Path("model_words.txt").write_text("dog\ncat\n")
    second = stores.open("model.npy")
    assert (first.words, second.words) == (["cat", "dog"], ["dog", "cat"])
    # The first is still mapped, so its name must not be used again.
    assert list(second.path.parent.iterdir()) == [second.path] != [first.path]
