"""The native format, the cache, plug-ins and downloads."""

import errno
import hashlib
import http.server
import json
import os
import signal
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, random_table

import setlang
from setlang import stores
from setlang.errors import SetlangError, StoreError
from setlang.files.guard import Replace
from setlang.formats.batch import Batch
from setlang.stores import catalogue, native
from setlang.stores.conformance import StoreTests
from setlang.stores.feed import Feed

FORMAT_1 = ROOT / "tests/data/format-1.setv"


def written(path, words, vectors, **options):
    native.write(Feed("test", [Batch(words, vectors)]), Path(path), **options)
    return stores.open(path)


class TestInMemory(StoreTests):
    def make_store(self, words, vectors, folder):
        return stores.from_array(words, vectors)


class TestNative(StoreTests):
    def make_store(self, words, vectors, folder):
        return written(folder / "store.setv", words, vectors)


class TestPlugIn(StoreTests):
    @pytest.fixture(autouse=True)
    def installed(self, tmp_path, monkeypatch):
        (metadata := tmp_path / "json_store-1.dist-info").mkdir()
        (metadata / "METADATA").write_text("Name: json_store\nVersion: 1\n")
        (metadata / "entry_points.txt").write_text("[setlang.stores]\njson = json_store:JsonStore\n")
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.syspath_prepend(ROOT / "examples")

    def make_store(self, words, vectors, folder):
        (folder / "v.json").write_text(json.dumps(dict(zip(words, vectors.tolist()))))
        return stores.open(f"json://{folder}/v.json")


@pytest.mark.parametrize("name", ["format-1.setv", "format-1-shards"])
def test_format_1_always_opens(name):
    store = stores.open(FORMAT_1.with_name(name))
    store.verify()
    assert store.words == ["otter", "grey heron", "川獺"]
    assert store.vectors(["lutra", "川獺"]).tolist() == [[0.5, -1.25, 2], [-2, 0.125, 1]]
    assert store.traits.encoder == "some/model"
    assert setlang.Evaluator(store).eval("nearest({otter}, k=1)").to_records()[0]["habitat"] == "marsh"


def test_any_damage_is_named_or_harmless():
    whole = FORMAT_1.read_bytes()
    expected = stores.open(FORMAT_1)
    flipped = [whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in range(0, len(whole), 3)]
    for number, content in enumerate([*flipped, *(whole[:size] for size in range(0, len(whole), 50))]):
        Path(f"{number}.setv").write_bytes(content)
        try:
            store = stores.open(f"{number}.setv")
        except StoreError as error:
            assert "damaged" in str(error) or "newer" in str(error)
        else:
            assert store.words == expected.words
            assert np.array_equal(store.vectors(store.words), expected.vectors(store.words))


def test_a_newer_version_is_named():
    Path("new.setv").write_bytes(FORMAT_1.read_bytes().replace(b"SETLANG\x01", b"SETLANG\x02", 1))
    with pytest.raises(StoreError, match="newer setlang.*version is 2"):
        stores.open("new.setv")


def test_import_never_overwrites_unasked(cli):
    Path("v.txt").write_text("a 1.0 2.0\n")
    Path("v.setv").write_text("precious")
    status, _, errors = cli("import", "v.txt")
    assert (status, Path("v.setv").read_text()) == (1, "precious") and "--force" in errors
    assert cli("import", "v.txt", "-o", "v.txt", "--force")[0] == 1
    assert cli("import", "v.txt", "--force")[0] == 0
    assert json.loads(cli("info", "v.setv", "--format", "json")[1])["rows"] == 1


def test_the_slower_of_two_imports_loses_nothing():
    def batches():
        yield Batch(["slow"], np.ones((1, 2)))
        written("v.setv", ["quick"], np.ones((1, 2)))

    with pytest.raises(SetlangError, match="already exists"):
        native.write(Feed("slow", batches()), Path("v.setv"))
    assert stores.open("v.setv").words == ["quick"]


def test_a_full_disk_leaves_the_old_store(monkeypatch):
    written("v.setv", ["old"], np.ones((1, 2)))

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SetlangError, match="No space left"):
        written("v.setv", *random_table(100, 8), replace=Replace.OUTPUTS)
    assert (os.listdir(), stores.open("v.setv").words) == (["v.setv"], ["old"])


def test_a_kill_leaves_the_old_store():
    written("v.setv", ["old"], np.ones((1, 2)))
    script = """
import os, pathlib, numpy
from setlang.stores import feed, native
def batches():
    yield feed.Batch(list(map(str, range(9999))), numpy.ones((9999, 9)))
    os.kill(os.getpid(), 9)
native.write(feed.Feed("x", batches()), pathlib.Path("v.setv"), native.Replace.OUTPUTS)
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -signal.SIGKILL
    assert stores.open("v.setv").words == ["old"]


def test_the_cache_converts_once_and_notices_changes(cli):
    np.save("m.npy", np.eye(2))
    (listing := Path("words.txt")).write_text("a\nb\n")
    first = stores.open("m.npy").path.stat()
    assert stores.open("m.npy").path.stat().st_ino == first.st_ino
    before = listing.stat()
    listing.write_text("c\nd\n")
    os.utime(listing, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert stores.open("m.npy").words == ["c", "d"]
    stores.open("m.npy").path.write_bytes(b"damaged")
    assert stores.open("m.npy").words == ["c", "d"]
    assert "m.npy" in cli("cache")[1]
    assert cli("cache", "clear")[:2] == (0, "")


def test_vectors_open_without_a_cache(monkeypatch):
    Path("v.txt").write_text("a 1.0 2.0\n")
    monkeypatch.setenv("SETLANG_CACHE", "v.txt/impossible")
    with pytest.warns(setlang.SetlangWarning, match="converted each time"):
        assert stores.open("v.txt").words == ["a"]


def test_fetch(cli, monkeypatch):
    folder = ROOT / "tests/data/vector-files"
    with http.server.HTTPServer(
        ("127.0.0.1", 0), partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        checksum = hashlib.sha256((folder / "several_members.zip").read_bytes()).hexdigest()
        for name, file in {"birds": "several_members.zip", "wrong": "one_member.zip", "gone": "gone.zip"}.items():
            monkeypatch.setitem(
                catalogue.CATALOGUE, name, catalogue.Download("", f"{url}/{file}", 1, "MIT", checksum, "birds.4d.txt")
            )
        assert "setlang fetch birds" in cli("-e", 'use "birds"')[2]
        assert cli("fetch", "birds")[0] == 0
        assert "checksum" in cli("fetch", "wrong")[2]
        assert "404" in cli("fetch", "gone")[2]
        server.shutdown()
    assert cli("-e", 'use "birds"; rank(~{})')[:2] == (0, "4\n")
    fetched = {row["name"]: row["fetched"] for row in json.loads(cli("fetch", "--format", "json")[1])}
    assert (fetched["birds"], fetched["wrong"], fetched["glove.6B.300d"]) == ("yes", "no", "no")


def test_keys_with_one_hash_are_told_apart():
    store = stores.from_array(["plumless", "x", "buckeroo"], np.eye(3))
    assert list(store.find(["buckeroo", "y", "plumless", "x", "buckeroo"])) == [2, -1, 0, 1, 2]
    assert list(stores.from_array(["plumless"], [[1]]).find(["buckeroo", "plumless"])) == [-1, 0]


def test_the_conformance_table_reaches_the_scan(tmp_path, monkeypatch):
    from setlang.scan import search

    bounds = search.upper_bounds
    monkeypatch.setattr(search, "upper_bounds", lambda *arguments: bounds(*arguments) - 0.01)

    class InMemory(StoreTests):
        def make_store(self, words, vectors, folder):
            return setlang.stores.from_array(words, vectors)

    with pytest.raises(AssertionError):
        InMemory().test_searches_match_brute_force(tmp_path)
