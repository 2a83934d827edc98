"""Runs every example in the README, docs/ and examples/."""

import contextlib
import os
import re
import runpy
import shutil
import subprocess
import tarfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from conftest import ROOT, with_setlang_on_path

import setlang
from setlang.language.operators import TOPICS
from setlang.shell.cli import COMMANDS
from setlang.shell.output import Printer, reporting
from setlang.shell.repl.commands import COMMANDS as REPL_COMMANDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEEDS = {
    "--seed": "gensim",
    "plot(": "matplotlib",
    "MiniLM": "transformers",
    "distributed": "distributed",
}
EXAMPLE_SCHEDULER = "tcp://scheduler:8786"
EXAMPLE_URL = "postgresql://me@localhost/db"


@pytest.fixture(autouse=True)
def in_a_checkout():
    shutil.copytree(ROOT / "examples", "examples")


def is_available(language, code):

    modules = [module for sign, module in NEEDS.items() if sign in code] + ["IPython"] * (language == "ipython")
    return all(map(find_spec, modules)) and (EXAMPLE_URL not in code or "SETLANG_POSTGRES" in os.environ)


def run_shell(code):
    # The README's two commands make a virtual environment, so .ci/run is what runs them.
    if "-m venv" not in code:
        script = code.replace(EXAMPLE_URL, os.environ.get("SETLANG_POSTGRES", ""))
        subprocess.run(["bash", "-ec", script], env=with_setlang_on_path(), check=True)


def replay(ev, transcript, capsys):
    """What a transcript shows is what setlang prints, bars aside."""
    for source, shown in re.findall(r"^setq> (.*)\n((?:(?!setq> ).*\n)*)", transcript, re.MULTILINE):
        with reporting():
            ev.interpreter(listener=Printer()).run(source)
        assert "".join(capsys.readouterr()) == re.sub(r" *[█▏▎▍▌▋▊▉]+$", "", shown, flags=re.MULTILINE), source


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, ev, capsys, request):
    text = page.read_text(encoding="utf-8")
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        assert (linked := page.parent / target if target else page).exists(), target
        assert not anchor or anchor in anchors_of(linked), anchor
    run_blocks(text, ev, capsys, request)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_programs_of_the_last_release_still_run(capsys, request):
    pytest.importorskip("transformers")
    # The README, docs and examples of version 0.1.0.
    with tarfile.open(ROOT / "tests/data/manual-0.1.0.tar.gz") as files:
        files.extractall(filter="data")
    for page in [Path("README.md"), *Path("docs").glob("*.md")]:
        # Scores have changed, so what a transcript printed is left out.
        text = re.sub(r"(?ms)^```setq-session\n(.*?)^```", as_script, page.read_text(encoding="utf-8"))
        Path(page.stem).mkdir()
        shutil.copytree("examples", Path(page.stem, "examples"))
        with contextlib.chdir(page.stem):
            run_blocks(text, setlang.Evaluator(io=True), capsys, request)


def as_script(transcript):
    return "```setq\n" + "".join(re.findall(r"(?m)^setq> (.*\n)", transcript[1])) + "```"


def run_blocks(text, ev, capsys, request):
    namespace = {}
    blocks = re.findall(r"^```(.*?)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    for language, code in filter(lambda block: is_available(*block), blocks):
        capsys.readouterr()
        if language == "ipython":
            assert request.getfixturevalue("run_cell")(code).result.success
        elif language == "python":
            if EXAMPLE_SCHEDULER in code:
                code = code.replace(EXAMPLE_SCHEDULER, request.getfixturevalue("client").scheduler.address)
            exec(code, namespace)
        elif language == "setq-session":
            replay(ev, code, capsys)
        else:
            {"sh": run_shell, "setq": ev.eval}[language](code)
    if not all(is_available(*block) for block in blocks):
        pytest.skip("some examples need an extra or a server")


def test_the_gensim_table(ev):
    rows = re.findall(r"^\| `.*? \| (.*) \|$", (ROOT / "docs/from-gensim.md").read_text(), re.MULTILINE)
    assert len(rows) > 8
    for source in re.findall(r"`(.*?)`", " ".join(rows)):
        assert (ev.eval(f'use "starter"; {source}') is None) == source.startswith("use ")


@pytest.mark.parametrize(
    "name", ["royalty.setq", "paper.setq", "lexicon/economic_anxiety.setq", "lexicon/study.setq", "stores/audit.setq"]
)
def test_example_script(cli, name):
    if not is_available("setq", Path("examples", name).read_text()):
        pytest.skip("it needs an extra")
    status, output, errors = cli(Path("examples", name))
    assert status == 0 and "0." in output and "warning" not in errors


def test_the_python_example(capsys):
    runpy.run_path("examples/in_python.py")
    assert "grandfather" in capsys.readouterr().out


def test_the_examples_in_help(ev):
    for topic in TOPICS.values():
        ev.eval(topic.example)


def test_the_reference_is_current_and_every_command_is_listed():
    script = runpy.run_path(str(ROOT / "scripts/write_reference.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["reference"]()
    assert all(f"`setlang {name}" in (ROOT / "docs/command-line.md").read_text() for name in COMMANDS)
    assert all(f"`:{name}" in (ROOT / "docs/repl.md").read_text() for name in REPL_COMMANDS)
