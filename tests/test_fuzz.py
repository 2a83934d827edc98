from conftest import ROOT
from fuzzing import PIECES, check_file, check_source, check_words
from hypothesis import given, settings
from hypothesis import strategies as st

from setlang.language.builtins import BUILTINS

FILES = [path.read_bytes() for path in sorted((ROOT / "tests/data/vector-files").glob("*.*")) if path.suffix != ".json"]
ATOMS = [
    "{a}",
    "{a, b}",
    "{c, d}",
    "{}",
    "~{}",
    "soft({a})",
    '"a"',
    '""',
    "0",
    "2",
    "1e299",
    "true",
    "[]",
    '["a", "c"]',
    'vec("a")',
    "$store",
    'where("score", min=0)',
    'score(["a b", ""], {a})',
]

expressions = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from(["|", "&", "-", "+", "*", "/", "in", "==", "<="]), inner),
        st.builds("{}{}".format, st.sampled_from("~-"), inner),
        st.builds("[{}]".format, st.lists(inner, max_size=2).map(", ".join)),
        st.builds(
            "{}({})".format, st.sampled_from(sorted(BUILTINS)), st.lists(inner, min_size=1, max_size=4).map(", ".join)
        ),
    ),
    max_leaves=6,
)


@settings(max_examples=1000)
@given(st.one_of(st.text(max_size=30), st.lists(st.sampled_from(PIECES), max_size=12).map("".join), expressions))
def test_any_source(source):
    check_source(source)


@settings(max_examples=600)
@given(
    st.sampled_from(FILES),
    st.integers(0, 100),
    st.integers(0, 30),
    st.binary(max_size=4),
    st.sampled_from(["vectors.dat"] * 3 + ["t.csv", "t.dic"]),
)
def test_any_edit_of_a_file(content, start, removed, inserted, name):
    check_file(content[:start] + inserted + content[start + removed :], name)


_BITS = [
    "a",
    "B",
    " ",
    "*",
    "-",
    "'",
    "n't",
    ":(",
    "😢",
    "王",
    "1,200",
    "2024-01",
    "-31 ",
    "[",
    '"',
    "]",
    "\u0301",
    "_",
    "@",
]
_texts = st.one_of(st.text(max_size=10), st.lists(st.sampled_from(_BITS), max_size=8).map("".join))


@settings(max_examples=300)
@given(_texts, _texts)
def test_any_words(first, second):
    check_words(first, second)
