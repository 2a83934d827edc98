import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import process

import setlang
from setlang.results.display import as_text
from setlang.results.layout import text_width
from setlang.results.values import ranking

HOSTILE = ["\x1b[2Jx", "=1+1", "a\x9bb\u202e", "<b>", "-5", "plain"]


@pytest.fixture
def hostile():
    Path("v.txt").write_text("".join(f"{word} 1.0 {at}.0\n" for at, word in enumerate(HOSTILE)), encoding="utf-8")
    return "--vectors", "v.txt", "-e", "nearest({plain})"


def test_json_gives_one_value_a_line(cli):
    status, output, errors = cli(
        "--format", "json", "-e", 'A = {king}; nearest(A, k=1); rank(A); A; explain(A); [1, "x"]; vec("a")'
    )
    ranked, rank, described, tree, listed, vector = map(json.loads, output.splitlines())
    assert (status, errors, list(ranked[0]), rank, listed) == (0, "", ["word", "score"], 1, [1, "x"])
    assert (described["words"], tree["rank"], len(vector)) == (["king"], 1, 300)


def test_notes_and_warnings_go_to_standard_error(cli):
    status, output, errors = cli(
        "--format", "csv", "--param", "s=king", "--param", "s=zzzz", "--param", "k=1", "-e", "nearest(~{$s}, k=$k)"
    )
    assert (status, output.splitlines()[0], len(output.splitlines())) == (0, "word,score", 2)
    assert errors.startswith("warning: skipped 1 word") and "note: a bare complement" in errors


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-e", "1; assert false; 2"], 1, "assertion failed"),
        (["missing.setq"], 1, "cannot read missing.setq"),
        (["inport"], 1, "did you mean import"),
        (["--vectors", "nowhere", "-e", "1"], 1, "no file or folder"),
        (["--format", "xml"], 2, "invalid choice"),
        (["a.setq", "-e", "1"], 2, "not allowed"),
        (["--param", "oops", "-e", "1"], 2, "NAME=VALUE"),
        (["import"], 2, "required"),
        (["--bad", "postgresql://me:hunter2@127.0.0.1/db", "x"], 2, "unrecognized"),
    ],
)
def test_exit_status(cli, arguments, status, message):
    found, output, errors = cli(*arguments)
    assert found == status and message in errors
    assert "2" not in output and "hunter2" not in errors


def test_version(cli):
    assert cli("--version")[:2] == (0, f"setlang {setlang.__version__}\n")


def test_a_pipe_is_a_script_in_any_locale():
    Path("v.txt").write_text("王様 1.0 0.0\nżuraw 1.0 1.0\n", encoding="utf-8")
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    source = "words(nearest({王様}))"
    for arguments, piped in ((["-e", source], b""), ([], f"\ufeff{source}\r\n".encode())):
        done = process("--vectors", "v.txt", *arguments, input=piped, env=env)
        assert (done.stdout.decode(), done.stderr) == ('["żuraw"]\n', b"")


def test_a_closed_pipe_is_quiet():
    command = f"{sys.executable} -m setlang -e 'nearest({{king}}, k=30000); 1' | head -1"
    done = subprocess.run(command, shell=True, capture_output=True, text=True, check=True)
    assert (done.stdout.split(), done.stderr) == (["word", "score"], "")


def test_a_home_that_cannot_be_written():
    env = {name: value for name, value in os.environ.items() if not name.startswith(("SETLANG", "XDG"))}
    done = process("-e", "words(nearest(soft({king}), k=1))", env=env | {"HOME": "/dev/null/home"})
    assert (done.returncode, done.stderr) == (0, b"")


def test_keys_cannot_drive_a_terminal(cli, hostile):
    for format in ("table", "json"):
        output = cli(*hostile, "--format", format)[1]
        assert all(line.isprintable() for line in output.splitlines())
    assert {row["word"] for row in json.loads(output)} == set(HOSTILE[:-1])
    assert "\x1b" not in cli("-e", "{\x1b[2J}")[2]


def test_keys_cannot_drive_a_spreadsheet(cli, hostile):
    words = [row["word"] for row in csv.DictReader(io.StringIO(cli(*hostile, "--format", "csv")[1]))]
    assert {"'=1+1", "-5"} <= set(words)


@pytest.mark.parametrize("width", [20, 30, 80])
def test_tables_fit_and_align(width):
    table = ranking(["王様", "e\u0301", "a-very-long-compound-word-indeed"], [1.0, 0.5, -0.25])
    lines = as_text(table, width).splitlines()
    assert max(map(text_width, lines)) < width
    assert len({text_width(line[: line.index(".")]) for line in lines[1:]}) == 1
    assert ("█" in lines[1], "…" in lines[3]) == (width == 80, width < 80)


def test_a_parameter_in_braces_is_the_word_that_was_typed(cli):
    Path("v.txt").write_text("a 1.0 0.0\n3.5 1.0 2.0\n3.50 2.0 1.0\n")
    assert cli("--vectors", "v.txt", "--param", "w=3.50", "-e", "words({$w}); $w * 2")[1] == '["3.50"]\n7\n'


EARLY_INTERRUPT = """
import runpy, signal, sys

class Interrupter:
    def find_spec(self, name, *_):
        if name == sys.argv[1]:
            signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Interrupter())
runpy.run_module("setlang", run_name="__main__")
"""


@pytest.mark.parametrize("module", ["numpy", "lark", "setlang.errors"])
def test_ctrl_c_while_starting_is_quiet(module):
    done = subprocess.run([sys.executable, "-c", EARLY_INTERRUPT, module], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (130, b"")
