"""What must hold for any input: a result, or a SetlangError.

test_fuzz.py checks it with Hypothesis. For longer runs, with coverage to guide them:

    pip install atheris
    python tests/fuzzing.py source -max_total_time=300
    python tests/fuzzing.py vectors -max_total_time=300 CORPUS tests/data/vector-files
"""

import sys
import tempfile
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path

PIECES = [
    *'{}[](),;|&~-+*/<=\n"#$ ¬∪',
    *[
        "==",
        "<=",
        " in ",
        "def ",
        "assert ",
        "use ",
        "true",
        "A",
        "f",
        "_",
        "$p",
        "0",
        "2",
        "1e299",
        ".5",
        '"a"',
        '""',
        '"a b"',
    ],
    *[
        "{a}",
        "{a, b}",
        "{c, $p}",
        "{}",
        "~{}",
        "A = ",
        "[]",
        '["a", "c"]',
        'vec("a")',
        "k=",
        "among=",
        "rank=",
        "min=",
        "王",
    ],
    *(
        f"{name}("
        for name in [
            "nearest",
            "rank",
            "angles",
            "words",
            "span",
            "explain",
            "strict",
            "soft",
            "expand",
            "project",
            "outliers",
        ]
    ),
    *(f"{name}(" for name in ["contrast", "weat", "similarity", "compare", "score", "where", "f"]),
]


@cache
def tiny_store():
    import setlang

    return setlang.stores.open({"a": [1, 0, 0], "b": [-1, 0, 0], "c": [1, 1, 0], "d": [0, 0, 1]})


def check_source(source):
    import setlang
    from setlang.results import display, formats
    from setlang.shell.repl.position import position_after

    position_after(source)
    with warnings.catch_warnings(action="ignore", category=setlang.SetlangWarning):
        try:
            value = setlang.Evaluator(tiny_store()).eval(source, {"p": ["a", "zz"]})
        except setlang.SetlangError as error:
            assert error.span is not None and str(error)
            return
        assert "NaN" not in formats.as_json(value) or "NaN" in source
        formats.as_csv(value), display.as_html(value), display.as_text(value, 30)


def check_file(content, name):
    import setlang
    from setlang.stores.opening import open_feed

    with (
        tempfile.TemporaryDirectory() as folder,
        warnings.catch_warnings(action="ignore", category=setlang.SetlangWarning),
        suppress(setlang.SetlangError),
    ):
        (path := Path(folder, name)).write_bytes(content)
        if path.stem != "vectors":
            assert all(isinstance(cell, str) for cell in setlang.Evaluator(tiny_store()).call("read", path, 1))
            return
        Path(folder, "words.txt").write_text("a\nb\n")
        with open_feed(path) as feed:
            assert all(len(batch.keys) == len(batch.vectors) for batch in feed)


TARGETS = {
    "source": lambda data: check_source("".join(PIECES[byte % len(PIECES)] for byte in data)),
    "text": lambda data: check_source(data.decode(errors="replace")),
    "vectors": lambda data: check_file(data, "vectors.dat"),
    "tables": lambda data: [check_file(data, f"table.{suffix}") for suffix in ("csv", "json", "dic")],
}

if __name__ == "__main__":
    import atheris

    warnings.simplefilter("error", RuntimeWarning)
    with atheris.instrument_imports(include=["setlang"]):
        import setlang.formats.vectors.spaced
        import setlang.formats.vectors.table
        import setlang.stores.conversion
        import setlang.syntax.diagnosis  # noqa: F401
    atheris.Setup([sys.argv[0], *sys.argv[2:]], TARGETS[sys.argv[1]])
    atheris.Fuzz()
