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

_MARKS = (
    '== <= def assert use true A f _ $p 0 2 1e299 .5 "a" "" {a} {a*} {} ~{} [] k= among= rank= min= by= vectors= 王'
)
_PARTS = [" in ", '"a b"', "{a, b}", "{c, $p}", "A = ", '["a", "c"]', 'vec("a")', 'where("score", min=0)', "$store"]
_CALLS = """
    nearest rank angles words span explain strict soft expand project outliers contrast weat similarity compare score
    where f axis entries sort keep summary search without align drift
"""
PIECES = [*'{}[](),;|&~-+*/<=\n"#$ ¬∪', *_MARKS.split(), *_PARTS, *(f"{name}(" for name in _CALLS.split())]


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
            value = setlang.Evaluator(tiny_store()).eval(source, {"p": ["a", "zz"], "store": tiny_store()})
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


def check_words(first, second):
    """Any two texts serve as an entry and a text, as a filter and a cell, and as a document."""
    import setlang
    from setlang.documents.passages import passages
    from setlang.passwords import is_address, without_passwords

    ev, given = setlang.Evaluator(tiny_store()), {"a": first, "b": second}
    with warnings.catch_warnings(action="ignore", category=setlang.SetlangWarning):
        for source in ("score([$a, $b], [$a])", 'score([$a, $b], [$a], method="count")', 'score([$a, $b], vec("a"))'):
            assert all(score is None or -1 <= score <= 1 for score in ev.eval(source, given)["score"])
        assert 0 <= (ev.similarity(first, second) or 0) <= 1
        ev.eval('keep([$b], where("text", contains=$a))', given)
        try:
            ev.eval('keep([$b], where("text", $a) | where("text", min=$a))', given)
        except setlang.SetlangError as error:
            # Only dates are ever refused: ambiguous ones, or a range between one and something else.
            assert "date" in error.message
    assert "".join("".join(passages(second * 40)).split()) == "".join((second * 40).split())
    assert len(without_passwords(first + second)) <= len(first + second) and is_address(first) in (True, False)


TARGETS = {
    "words": lambda data: check_words(*data.decode(errors="replace").partition("\t")[::2]),
    "source": lambda data: check_source("".join(PIECES[byte % len(PIECES)] for byte in data)),
    "text": lambda data: check_source(data.decode(errors="replace")),
    "vectors": lambda data: check_file(data, "vectors.dat"),
    "tables": lambda data: [check_file(data, f"table.{suffix}") for suffix in ("csv", "json", "dic", "dicx")],
}

if __name__ == "__main__":
    import atheris

    warnings.simplefilter("error", RuntimeWarning)
    with atheris.instrument_imports(include=["setlang"]):
        import setlang.evaluator
        import setlang.formats.tables.reading
        import setlang.formats.vectors.spaced
        import setlang.formats.vectors.table
        import setlang.stores.conversion
        import setlang.syntax.diagnosis  # noqa: F401
    atheris.Setup([sys.argv[0], *sys.argv[2:]], TARGETS[sys.argv[1]])
    atheris.Fuzz()
