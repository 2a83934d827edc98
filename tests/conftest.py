import os
import subprocess
import sys
from pathlib import Path

import hypothesis
import numpy as np
import pytest

import setlang

pytest.register_assert_rewrite("setlang.stores.conformance")
hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
hypothesis.settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_skips_in_ci((yield))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With several workers, each file stays on one. So do the two that share a database, and those that load torch."""
    for item in items:
        is_shared = item.path.name in ("test_docs.py", "test_postgres.py", "test_encoder.py", "test_sentence_models.py")
        item.add_marker(pytest.mark.xdist_group("shared" if is_shared else item.path.name))


def fail_skips_in_ci(report):
    if report.skipped and os.environ.get("SETLANG_TEST_EVERYTHING"):
        report.outcome, report.longrepr = "failed", f"skipped, but everything must run: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, tmp_path, monkeypatch):
    """Each test has its own working folder, cache and history."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SETLANG_CACHE", str(home / "cache"))
    monkeypatch.setenv("SETLANG_HISTORY", str(home / "history"))
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def ev():
    return setlang.Evaluator(io=True)


@pytest.fixture
def cli(capsys):
    """Runs the command in this process, and gives its status, output and errors."""
    from setlang.shell.cli import main

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def run_cell(tmp_path):
    """Runs a cell in a real IPython with the extension loaded, and gives what it displayed."""
    shells = pytest.importorskip("IPython.core.interactiveshell").InteractiveShell
    from IPython.utils.capture import capture_output

    shell = shells.instance(ipython_dir=str(tmp_path))
    shell.display_formatter.active_types = shell.display_formatter.format_types

    def run(cell):
        with capture_output() as captured:
            captured.result = shell.run_cell(cell)
        return captured

    run("%load_ext setlang")
    yield run
    shells.clear_instance()


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path_factory.mktemp("dask")}
    settings["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def process(*arguments, **options):
    command = [sys.executable, "-m", "setlang", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, timeout=120, check=False, **options)


def with_setlang_on_path():
    return os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def random_table(rows, dim, seed=0, dtype=np.float32):
    return [f"w{row}" for row in range(rows)], np.random.default_rng(seed).normal(size=(rows, dim)).astype(dtype)


# Every backend must rank these as the native store does.
BACKEND_QUERIES = [
    "nearest({w1, w2, w3})",
    "nearest({W1, w2}, k=3, seeds=true)",
    "nearest({w1}, k=2000, min=0.5)",
    "nearest(~{w1, w2})",
    "nearest(({w1, w2} | {w3}) & ~{w4})",
    "nearest(strict({w1, w2} & {w2, w3}))",
    "nearest(soft({w1, w2, w3} & ~{w4}), k=25)",
    "expand({w1, w2}, k=5, reject={w9})",
    'nearest({w1, w2}, among=["w1", "w7", "w500", "w31"])',
    'nearest(vec("w1") - vec("w2"), k=5)',
    "nearest(~{}, k=3)",
]


def assert_same_rankings(store, reference):
    for query in BACKEND_QUERIES:
        found, expected = (setlang.Evaluator(one).eval(query) for one in (store, reference))
        assert found.words == expected.words, query
        assert found.scores == pytest.approx(expected.scores, abs=1e-11), query
