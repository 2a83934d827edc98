"""The magic, in a real IPython."""

import pytest

import setlang

pytest.importorskip("IPython")
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output


@pytest.fixture
def run(tmp_path):
    shell = InteractiveShell.instance(ipython_dir=str(tmp_path))
    shell.display_formatter.active_types = shell.display_formatter.format_types

    def run_cell(cell):
        with capture_output() as captured:
            captured.result = shell.run_cell(cell)
        return captured

    run_cell("%load_ext setlang")
    yield run_cell
    InteractiveShell.clear_instance()


def test_names_go_both_ways(run):
    run("seeds = ['king', 'man']; k = 2; untouched = iter([1])")
    shown = run("%%setq\nMale = {$seeds}\nnearest(Male, k=k)\nMale").outputs
    assert ["<table>" in output.data["text/html"] for output in shown] == [True, False]
    assert run(
        "Other = ~Male\nn = %setq rank(Other | {$seeds})\nassert (Male.rank, n, next(untouched)) == (2, 300, 1)"
    ).result.success


def test_html_is_escaped(run):
    run("import setlang; ev = setlang.Evaluator({'a': [1, 0], '<script>': [1, 1]})")
    for output in run("%%setq ev\nnearest({a})\n{<script>}\nexplain({<script>})").outputs:
        assert "&lt;script&gt;" in output.data["text/html"] and "<script>" not in output.data["text/html"]


def test_an_error_stops_the_cell_without_a_traceback(run):
    failed = run("%%setq\n{kign}")
    assert isinstance(failed.result.error_in_exec, setlang.SetlangError)
    assert "did you mean king" in failed.stdout and "Traceback" not in failed.stdout


def test_pictures_are_inline(run):
    pytest.importorskip("matplotlib")
    assert "image/png" in run("%%setq\nplot(nearest({king}))").outputs[0].data
