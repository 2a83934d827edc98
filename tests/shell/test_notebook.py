"""The magic, in a real IPython."""

import pytest

import setlang


def test_names_go_both_ways(run_cell):
    run_cell("seeds = ['king', 'man']; k = 2; nearest = untouched = iter([1])")
    shown = run_cell("%%setq\nMale = {$seeds}\nnearest(Male, k=k)\nMale").outputs
    assert ["<table>" in output.data["text/html"] for output in shown] == [True, False]
    assert run_cell(
        "Other = ~Male\nn = %setq rank(Other | {$seeds})\nassert (Male.rank, n, next(untouched)) == (2, 300, 1)"
    ).result.success


def test_html_is_escaped(run_cell):
    run_cell("import setlang; ev = setlang.Evaluator({'a': [1, 0], '<script>': [1, 1]})")
    for output in run_cell("%%setq ev\nnearest({a})\n{<script>}\nexplain({<script>})").outputs:
        assert "&lt;script&gt;" in output.data["text/html"] and "<script>" not in output.data["text/html"]


def test_an_error_stops_the_cell_without_a_traceback(run_cell):
    failed = run_cell("%%setq\n{kign}")
    assert isinstance(failed.result.error_in_exec, setlang.SetlangError)
    assert "did you mean king" in failed.stdout and "Traceback" not in failed.stdout


def test_pictures_are_inline(run_cell):
    pytest.importorskip("matplotlib")
    assert "image/png" in run_cell("%%setq\nplot(nearest({king}))").outputs[0].data
