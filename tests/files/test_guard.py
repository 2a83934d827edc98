"""No write loses a source, the vectors in use, a read-only file or another writer's work."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

import setlang
from setlang import SetlangError
from setlang.files.writing import atomic, write_text
from setlang.lexicon.review import Review

BIRDS = "heron 0.9 0.1\nowl 0.2 0.9\negret 0.8 0.3\n"
DICTIONARY = "%\n1\tmoney\n2\tfood\n%\nrent\t1\nbread\t2\n"


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["l.dic", "./sub/../l.dic", "link.dic"])
def test_save_keeps_what_was_read(ev, name):
    Path("l.dic").write_text(DICTIONARY)
    Path("sub").mkdir()
    Path("link.dic").symlink_to("l.dic")
    ev.eval('M = span(read("l.dic", column="money"))')
    with pytest.raises(SetlangError, match="(?s)read as a source.*replace=true"):
        ev.eval("save(M, $name)", {"name": name})
    with pytest.raises(SetlangError, match="read as a source"):
        ev.call("save", ["tea"], name)
    assert Path("l.dic").read_text() == DICTIONARY
    ev.eval("save(M, $name, replace=true)", {"name": name})
    assert "bread" not in Path("l.dic").read_text()


def test_save_replaces_its_own_output_until_someone_else_edits_it(ev):
    ev.eval('save({tea}, "w.txt"); read("w.txt"); save({milk}, "w.txt")')
    setlang.Evaluator(io=True).eval('save({coffee}, "w.txt")')
    with pytest.raises(SetlangError, match="read as a source"):
        ev.eval('save({milk}, "w.txt")')
    assert Path("w.txt").read_text() == "coffee\n"


def test_a_read_only_file_stays(ev):
    Path("k.txt").write_text("precious")
    Path("k.txt").chmod(0o444)
    with pytest.raises(SetlangError, match="read-only"):
        ev.eval('save({tea}, "k.txt", replace=true)')
    assert Path("k.txt").read_text() == "precious"


@pytest.mark.parametrize(
    "command",
    [
        "export b.txt -o b.txt --limit 1 --force",
        "import b.txt -o b.txt --force",
        "import b.setv -o b.setv --limit 1 --force",
        "export m.npy -o words.txt --force",
        "export parts -o parts/shard-00001.parquet --force",
        "import parts/shard-00000.parquet -o parts --shards 2 --force",
        "import b.txt -o parts --shards 2 --force",
        "import sh -o sh --shards 3 --force",
        "import sh/shard-0001.setv -o sh --shards 1 --force",
        "import sh -o sh/shard-0000.setv --force",
        '--vectors sh -e save(nearest({owl}),"sh/shards.json",replace=true)',
        '--vectors sh --limit 2 -e save(nearest({owl}),"sh/shards.json")',
        '--vectors m.npy -e save({owl},"words.txt",replace=true)',
    ],
)
def test_no_command_destroys_its_source(cli, command):
    Path("b.txt").write_text(BIRDS)
    np.save("m.npy", np.eye(2))
    Path("words.txt").write_text("heron\nowl\n")
    Path("parts").mkdir()
    for part in range(2):
        table = pa.table({"word": [f"w{part}"], "embedding": [[1.0, part]]})
        parquet.write_table(table, f"parts/shard-0000{part}.parquet")
    assert cli("import", "b.txt")[0] == cli("import", "b.txt", "-o", "sh", "--shards", 2)[0] == 0
    before = contents()
    status, _, errors = cli(*command.split())
    assert status == 1 and "not replaced" in errors
    assert contents() == before


WRITER = """
import pathlib, sys, time
import setlang.__main__, setlang.shell.cli
from setlang.files.partials import partial_beside

def stall():
    with partial_beside(pathlib.Path("out"), is_folder=sys.argv[1] == "folder"):
        print(flush=True)
        time.sleep(60)

setlang.shell.cli.main = stall
setlang.__main__.main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("kind", ["file", "folder"])
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_a_killed_run_leaves_nothing_for_long(name, kind):
    with subprocess.Popen([sys.executable, "-c", WRITER, kind], stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        write_text(Path("other.txt"), "a live run's work is left alone")
        assert len(os.listdir()) == 2
        writer.send_signal(getattr(signal, name))
    assert len(os.listdir()) == 1 + (name == "SIGKILL")
    Path(".mine.part").touch()
    write_text(Path("other.txt"), "")
    assert sorted(os.listdir()) == [".mine.part", "other.txt"]


def test_two_writers_in_one_process_leave_each_other_alone():
    with atomic(Path("a")) as first:
        write_text(Path("b"), "second")
        first.write(b"first")
    assert contents() == {Path("a"): b"first", Path("b"): b"second"}


def test_two_reviews_of_one_file_keep_both_sets_of_decisions(ev):
    drinks, birds = (
        Review(ev.session.reading, ev.set(seeds).plan, Path("r.csv")) for seeds in (["tea"], ["heron", "owl"])
    )
    kept = [drinks.accept(), birds.accept(), birds.reject()]
    drinks.reject()
    kept.append(birds.accept())
    drinks.undo()
    resumed = Review(ev.session.reading, ev.set(["tea"]).plan, Path("r.csv"))
    assert (resumed.accepted, resumed.rejected) == (kept[0] + kept[1] + kept[3], kept[2])
