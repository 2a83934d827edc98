import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pytest
from conftest import assert_same_rankings, process, random_table
from pyarrow import parquet

import setlang
from setlang import stores
from setlang.errors import StoreError
from setlang.formats.batch import Batch
from setlang.stores import shards
from setlang.stores.conformance import StoreTests
from setlang.stores.feed import Feed

WORDS, VECTORS = random_table(30_001, 16)


def sharded(folder, words=WORDS, vectors=VECTORS, client=None):
    batches = [Batch(words[part], vectors[part]) for part in (slice(2), slice(2, 103), slice(103, None))]
    shards.write(Feed("test", batches), Path(folder), 3)
    return stores.open(folder, client=client)


class TestInTurn(StoreTests):
    def make_store(self, words, vectors, folder):
        return sharded(folder / "s", words, vectors)


class TestOnCluster(StoreTests):
    @pytest.fixture(autouse=True)
    def connected(self, client):
        self.client = client

    def make_store(self, words, vectors, folder):
        return sharded(folder / "s", words, vectors, self.client)


def test_a_folder_of_parquet_files_becomes_shards(cli):
    Path("parts").mkdir()
    for number, part in enumerate((slice(20_000), slice(20_000, None))):
        parquet.write_table(pa.table({"word": WORDS[part], "v": list(VECTORS[part])}), f"parts/{number}.parquet")
    assert cli("import", "parts", "-o", "s", "--shards", "4")[0] == 0
    assert_same_rankings(stores.open("s"), stores.from_array(WORDS, VECTORS))
    assert "already exists" in cli("import", "parts", "-o", "s", "--shards", "2")[2]
    assert cli("import", "parts", "-o", "s", "--shards", "2", "--force", "--limit", "9")[0] == 0
    assert (sorted(os.listdir()), stores.open("s").words) == (["parts", "s"], WORDS[:9])
    assert "more than shards" in cli("import", "s", "-o", "parts", "--shards", "2", "--force")[2]


def test_a_cluster_gives_the_same_rankings(client):
    assert_same_rankings(sharded("s", client=client), reference := stores.from_array(WORDS, VECTORS))
    done = process(
        "--vectors", "s", "--scheduler", client.scheduler.address, "-e", "words(nearest({w1}, k=1))", text=True
    )
    assert done.stderr == ""
    assert done.stdout == f'["{setlang.Evaluator(reference).eval("nearest({w1})").words[0]}"]\n'


def test_a_missing_or_foreign_shard_is_an_error(client):
    for folder, cluster in (("a", None), ("b", client)):
        ev = setlang.Evaluator(sharded(folder, client=cluster))
        Path(folder, "shard-0001.setv").rename(f"{folder}.setv")
        with pytest.raises(StoreError, match=r"shard-0001\.setv is missing"):
            ev.eval("nearest({w0})")
    Path("a.setv").rename("b/shard-0001.setv")
    with pytest.raises(StoreError, match="not the shard"):
        stores.open("b")


def test_killing_a_worker_mid_query(client):
    ev = setlang.Evaluator(sharded("s", client=client))
    queries = [ev.set([word, "w0"]) for word in WORDS[1:60]]
    expected = setlang.Evaluator("s").call("nearest", queries)
    victim = min(client.run(os.getpid).values())
    # Stopped first, so that the query is sure to be waiting on it when it dies.
    os.kill(victim, signal.SIGSTOP)
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(ev.call, "nearest", queries)
        time.sleep(0.5)
        assert not answer.done()
        os.kill(victim, signal.SIGKILL)
        assert answer.result(60) == expected
