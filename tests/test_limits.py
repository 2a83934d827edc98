"""Runaway input is refused in a few lines, and long but ordinary input works."""

import gzip
import zipfile
from pathlib import Path

import pytest
from conftest import process, random_table

import setlang
from setlang.errors import TimeLimitError


def doubling(first, step, times=40):
    return "\n".join([first, *(step.format(n=n, previous=n - 1) for n in range(1, times))])


def includes(body):
    for n in range(40):
        Path(f"{n}.setq").write_text(body.format(f'include "{n + 1}.setq"\n' if n < 39 else ""))
    return 'include "0.setq"' if body == "{0}" else 'include "15.setq"'


def bomb(name):
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("v.txt", "w") as member:
            for _ in range(300):
                member.write(bytes(1 << 20))
    else:
        filler = {"lines.gz": b"\n", "line.gz": b"1"}[name]
        Path(name).write_bytes(gzip.compress(b"a 1.0 2.0\n" * 9) + gzip.compress(filler * (8 << 20)) * 400)
    return f'use "{name}"'


RUNAWAYS = {
    "size": lambda: "1;" * 3_000_000,
    "brackets": lambda: "(" * 1_000_000,
    "prefixes": lambda: "~" * 100_000 + "{}",
    "calls": lambda: doubling("def f0(x) = x", "def f{n}(x) = f{previous}(x)", 500) + "\nf499(1)",
    "expansion": lambda: doubling("def f0(x) = x", "def f{n}(x) = f{previous}(f{previous}(x))"),
    "list size": lambda: doubling("L = [1]", "L = L + L"),
    "rankings": lambda: doubling("L = [{tea}]", "L = L + L", 13) + "\nnearest(L, k=40000)",
    "sets": lambda: doubling("L = [{tea}]", "L = L + L", 23) + "\nnearest(L, k=1)",
    "texts": lambda: doubling(f'L = ["{"tea " * 1000}"]', "L = L + L", 23) + "\nscore(L, {tea})",
    "tables": lambda: doubling("L = [nearest({tea}, k=40000)]", "L = L + L", 20),
    "weat": lambda: "W = words(nearest({tea}, k=39000)); weat(W, W, {he}, {she}, permutations=10000000)",
    "tokens": lambda: f'T = "{"tea " * 51_000}"; similarity(T, T, method="dynamax")',
    "cell": lambda: Path("t.csv").write_text(f'id,text\n1,a\n2,"{"a" * (17 << 20)}"\n') and 'read("t.csv")',
    "list depth": lambda: doubling("L = [1]", "L = [L, L]"),
    "include depth": lambda: includes("{0}"),
    "include count": lambda: includes("{0}{0}"),
    "zip": lambda: bomb("v.zip"),
    "gzip": lambda: bomb("lines.gz"),
    "line": lambda: bomb("line.gz"),
}


@pytest.mark.parametrize("name", RUNAWAYS)
def test_refused_under_a_memory_cap(name):
    resource = pytest.importorskip("resource")
    Path("run.setq").write_text(RUNAWAYS[name]())
    done = process(
        "run.setq", text=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    )
    assert done.returncode == 1 and "limit of" in done.stderr
    assert len(done.stderr.splitlines()) <= 6 and len(done.stderr) < 700


@pytest.mark.parametrize(
    ("step", "rank"),
    [
        ("A = A | {{w{}}}", 16),
        ("A = A | A", 2),
        ("A = A & A", 2),
        ("A = ~A | {{w0}}", 2),
        ("A = (A | {{w{}}}) & ~{{}}", 16),
    ],
)
def test_a_name_can_be_redefined_thousands_of_times(step, rank):
    ev = setlang.Evaluator(setlang.stores.from_array(*random_table(3010, 16)))
    ev.eval("A = {w0, w1}\n" + "\n".join(step.format(n) for n in range(3000)))
    assert ev.eval("[rank(A), rank(strict(A))]") == [rank, rank]
    assert len(ev.eval("nearest(soft(A), k=3)")) == 3
    assert len(repr(ev["A"])) + len(repr(ev.eval("explain(A)"))) < 20_000


def test_long_chains_and_literals(ev):
    assert ev.eval(" + ".join(["1"] * 20_000)) == 20_000
    words = [word for word in ev.store.words if word.isalpha()][:1000]
    assert ev.eval("{" + ", ".join(words) + "} == " + " | ".join(f"{{{word}}}" for word in words))
    with pytest.raises(setlang.SetlangError) as caught:
        ev.eval("{" + ", ".join(f"{word}qq" for word in words * 3) + "}")
    assert len(caught.value.words) == 1000 and len(str(caught.value)) < 3000


# Each would run for many seconds or minutes.
SLOW = {
    "parsing": "1;" * 2_000_000,
    "calls": doubling("def f0(x) = rank(span(nearest({tea}, k=9000)))", "def f{n}(x) = f{previous}(f{previous}(x))", 12)
    + "\nf11(1)",
    "scan": doubling("L = [{tea}]", "L = L + L", 8) + "\nnearest(L, k=30000)",
    "weat": "W = words(nearest({tea}, k=9000)); weat(W, W, {he}, {she}, permutations=50000)",
    "tokens": f'T = "{"tea " * 40_000}"; similarity(T, T, method="bertscore")',
}


@pytest.mark.parametrize("name", SLOW)
def test_a_timeout_ends_a_run_and_spares_the_evaluator(name):
    ev = setlang.Evaluator(timeout=0.4)
    ev["kept"] = 1
    with pytest.raises(TimeLimitError, match=r"timeout of 0\.4 s"):
        ev.eval(SLOW[name])
    assert ev.eval("kept + 1") == 2


@pytest.mark.parametrize("timeout", [0, -1, "5", True, float("nan")])
def test_a_timeout_is_a_positive_number(timeout):
    with pytest.raises(setlang.SetlangError, match="seconds above 0"):
        setlang.Evaluator(timeout=timeout)


def test_long_lists_of_real_data_can_be_joined(ev):
    texts = [f"a text of some length, number {number % 10}" for number in range(100_000)]
    assert len(ev.eval("$texts + $texts", {"texts": texts})) == 200_000
