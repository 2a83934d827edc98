"""The language, as tables from source text to values and errors."""

from pathlib import Path

import pytest

import setlang
from setlang import errors
from setlang.engine.memo import Memo
from setlang.plans import plan as plans
from setlang.plans.printing import plan_text
from setlang.syntax.parser import parse

ODD_WORDS = ["in", "3.5", "c++", "c#", "don't", "brother-in-law", "王様", "new_york", "$5", "a;b", "use", 'say "hi"']

VALUES = {
    "1 + 2 * 3 - 4 / 8": 6.5,
    "-2 - -3": 1,
    "1e2 == 100.": True,
    '[1, "a", [true, false], ]': [1, "a", [True, False]],
    '["a"] + ["b"]': ["a", "b"],
    r'"C:\new \"x\" \\ \u00e9"': 'C:\\new "x" \\ é',
    "rank({})": 0,
    "rank(~{})": 300,
    "rank({king, king, King,})": 1,
    "rank({king} | {queen} & {queen})": 2,
    "rank(~{king} & {king})": 0,
    '"king" in {king} | {man} == 1': True,
    '"king" in {king, man} - {king}': 0,
    '["king", "man"] in {man, king}': [1, 1],
    '"king" in {}': 0,
    '"queen" in nearest({king})': True,
    '"king" ∈ ¬{king} ∩ {king} ∪ {king}': 1,
    "{king} ⊆ {king, man}": True,
    "[{king} < {king}, {king} <= {king}, {king, man} > {man}, {king} != {man}]": [False, True, True, True],
    "{king} | ~{man} == ~(~{king} & {man})": True,
    "A = {king}\n\n# a comment\nB = A |  # another\n  {man,\n boy}\n;; rank(\nB\n)": 3,
    "राजा = {king}; 王 = राजा; index = 王; rank(index)": 1,
    "A = {king}; B = A | {man}; A = {boy}; words(B)": ["king", "man"],
    "n = 1; def f(x, y=n) = x + y + n; n = 10; [f(1), f(1, y=5), f(y=0, x=0)]": [3, 7, 1],
    "def f(x) = x + 1; def g(x) = f(f(x)); def f(x) = 0; g(1)": 3,
    "words = 3; words({king})": ["king"],
    "2; _ * _": 4,
    "rank(span(nearest({king}, k=6), rank=2))": 2,
    "rank(strict({king, man} & {queen, woman}))": 0,
    "rank(strict({king, man} & {queen, woman}, angle=45))": 2,
    "A = {king, man} & {queen, woman}; rank(strict(strict(A, 45) | {boy}))": 3,
    "A = {king, man}; nearest(soft(strict(A))) == nearest(A)": True,
    "A = {king, man}; nearest(strict(soft(A))) == nearest(soft(A))": True,
    "A = {king, man}; B = {queen, woman}; C = {boy, girl}; A & A & B & C == (C & {woman, queen}) & (B & A)": True,
    "words(nearest({king}, k=0))": [],
    "words(nearest({king}, k=1, seeds=true, among={king, man}))": ["king"],
    "angles({}, {king})": [],
    'words(nearest(vec("king") - vec("man") + vec("woman"), k=1))': ["queen"],
    "assert 1 < 2": True,
    "\ufeffA = {king}\r\nrank(A)\r\n": 1,
    "": None,
}

ERRORS = {
    "{king man}": (errors.ParseError, "man", "comma is missing"),
    "{king,, man}": (errors.ParseError, ",", "word is missing"),
    "rank({king} {man})": (errors.ParseError, "{", "comma or an operator"),
    "{king} and {man}": (errors.ParseError, "and", "write &"),
    "not {king}": (errors.ParseError, "{", "write ~"),
    "{king} || {man}": (errors.ParseError, "|", "a single |"),
    "{king} | {man} - {boy}": (errors.ParseError, "{king} | {man} - {boy}", "parentheses"),
    "{king} - {man} & {boy}": (errors.ParseError, "{king} - {man} & {boy}", "parentheses"),
    "A index": (errors.ParseError, "index", "unexpected index"),
    "'king' in {man}": (errors.ParseError, "'king'", "double quotes"),
    "“king” in {man}": (errors.ParseError, "“king”", "straight double quotes"),
    '"king in {man}': (errors.ParseError, '"', "never closed"),
    "1 < 2 < 3": (errors.ParseError, "<", "parentheses"),
    "rank({king}]": (errors.ParseError, "]", "needs )"),
    "use vectors.txt": (errors.ParseError, ".txt", "double quotes"),
    "nearest(k=1, {king})": (errors.ParseError, "{king}", "cannot follow"),
    "rank({king}": (errors.IncompleteInput, "(", "add )"),
    "A = {king} |\n": (errors.IncompleteInput, "|", "unfinished"),
    "{#tag}": (errors.IncompleteInput, "{", "needs quotes"),
    "{man, kign, quean}": (errors.UnknownWordError, "kign, quean", "did you mean king"),
    '"kign" in {man}': (errors.UnknownWordError, '"kign" in {man}', "did you mean king"),
    "Male = {man}; rank(Mael)": (errors.UnknownNameError, "Mael", "did you mean Male"),
    "king in {man}": (errors.UnknownNameError, "king", 'write "king"'),
    "nearst({man})": (errors.UnknownNameError, "nearst", "did you mean nearest"),
    "def f(A) = A | B": (errors.UnknownNameError, "B", "unknown name B"),
    "{$seeds}": (errors.UnknownNameError, "$seeds", "--param seeds="),
    "nearest({man}, amogn=[])": (errors.SetlangError, "amogn=[]", "did you mean among"),
    "nearest()": (errors.SetlangError, "nearest()", "missing its argument S"),
    "def f(x) = f(x)": (errors.SetlangError, "f", "cannot call itself"),
    "1 / 0": (errors.SetlangError, "1 / 0", "division by zero"),
    "1e200 * 1e200": (errors.SetlangError, "1e200 * 1e200", "too large"),
    'nearest(vec("man") - vec("man"))': (errors.SetlangError, 'nearest(vec("man") - vec("man"))', "zero"),
    "nearest({man}, k=1.5)": (errors.KindError, "k=1.5", "whole number"),
    "nearest({man}, k=true)": (errors.KindError, "k=true", "whole number"),
    'nearest("man")': (errors.KindError, '"man"', "braces"),
    '{man} | ["king"]': (errors.KindError, '["king"]', "span("),
    "{man} + {king}": (errors.KindError, "{man} + {king}", "sets combine with"),
    "{man} in {king}": (errors.KindError, "{man} in {king}", "A <= B"),
    "rank(soft({man}))": (errors.KindError, "rank(soft({man}))", "graded"),
    'assert "man" in {king}': (errors.KindError, '"man" in {king}', "true or false"),
    "assert 2 < 1": (errors.AssertionFailed, "2 < 1", "2 < 1 is false"),
}


@pytest.mark.parametrize("source", VALUES)
def test_value(ev, source):
    assert ev.eval(source) == VALUES[source]


@pytest.mark.parametrize("source", ERRORS)
def test_error(ev, source):
    kind, place, advice = ERRORS[source]
    with pytest.raises(errors.SetlangError) as caught:
        ev.eval(source)
    assert (type(caught.value), caught.value.place.text) == (kind, place)
    assert advice in "\n".join([caught.value.message, *caught.value.hints])


def test_a_whole_message():
    with pytest.raises(errors.SetlangError) as caught:
        setlang.Evaluator({"王様": [1, 0], "queen": [0, 1]}).eval("1\n\tA = {王様, quen}")
    assert str(caught.value).splitlines() == [
        'unknown word "quen" in the dict',
        " --> <input>:2:11",
        "2 |  A = {王様, quen}",
        "  |             ^^^^",
        'hint: for "quen", did you mean queen?',
        "hint: setlang train can add the words of your own texts",
    ]


def test_bare_text_in_braces_is_a_word_and_printing_undoes_parsing():
    ev = setlang.Evaluator({word: [1, at] for at, word in enumerate(ODD_WORDS)})
    typed = ev.eval(r"""{in, 3.5, c++, c#, don't, brother-in-law, 王様, "New York", $5, a;b, use, "say \"hi\""}""")
    assert ev.store.keys_at(ev.store.lookup(typed.words)) == ODD_WORDS
    combined = ~(typed | ev.eval("{c#}")).strict(5) & ev.eval("{in}").soft()
    assert ev.eval(plan_text(typed.plan, {}, most_words=99)).plan is typed.plan
    assert ev.eval(plan_text(combined.plan, {typed.plan: "$T"}), {"T": typed}).plan is combined.plan


@pytest.mark.parametrize(("source", "advice"), [("{1,000}", '"1,000"'), ("Male = {1}; {Male}", "span.Male")])
def test_likely_slips_warn(source, advice):
    with pytest.warns(setlang.SetlangWarning, match=advice):
        setlang.Evaluator({"1": [1, 0], "000": [0, 1], "male": [1, 1]}).eval(source)


def test_parameters_are_never_code(ev):
    assert ev.eval("words({$one, $many, boy})", {"one": "king", "many": ("man", "queen")}) == [
        "king",
        "man",
        "queen",
        "boy",
    ]
    with pytest.warns(setlang.SetlangWarning, match=r'2 words.*"man} \| {boy", "zzzz"') as caught:
        assert ev.eval("rank({$seeds})", {"seeds": ["king", "man} | {boy", "zzzz"]}) == 1
    assert len(caught) == 1
    for source in ("{$seeds}", "{$seeds, king, qqqq}"):
        with pytest.raises(errors.UnknownWordError):
            ev.eval(source, {"seeds": ["zzzz"]})


def test_nothing_runs_unless_everything_parses(ev):
    with pytest.raises(errors.ParseError):
        ev.eval("A = 1\n)")
    assert "A" not in ev


def test_paths_are_relative_to_their_script_and_sets_follow_use(ev):
    Path("a/b").mkdir(parents=True)
    Path("a/main.setq").write_text('Pair = {king, man}\ninclude "b/other.setq"\nrank(Pair)')
    Path("a/b/other.setq").write_text('use "flat.txt"')
    Path("a/b/flat.txt").write_text("king 1.0 2.0\nman 2.0 4.0\n")
    assert ev.run_file("a/main.setq") == 1
    assert ev.eval('use "starter"; rank(Pair)') == 2


def test_a_script_cannot_include_itself(ev):
    Path("loop.setq").write_text('include "loop.setq"')
    with pytest.raises(errors.SetlangError, match="includes itself"):
        ev.run_file("loop.setq")


@pytest.mark.parametrize(
    ("source", "note"),
    [
        ("nearest({red, blue, pink} & {apple, grape, strawberry})", "degrees apart"),
        ("nearest({dog, cat} & {algebra, theorem})", "86 degrees apart; that is wide, so expand"),
        ("nearest({king} & ~{queen, prince, kings})", "of what is wanted, so expand"),
        ("nearest({king} & ~{king, man})", "covers all of it"),
        ("nearest(strict({king} & {queen}))", "try plain &"),
        ("nearest(soft({king}) & strict({dog} & {algebra}))", "the set is empty"),
        ("expand({king} & {})", "the set is empty"),
        ("nearest(~{king})", "bare complement"),
        ("nearest(span(nearest({king}, k=150)))", "try soft"),
    ],
)
def test_notes_say_what_happened(ev, source, note):
    assert note in " ".join(ev.eval(source).notes)


def test_explain_scores_each_clause(ev):
    ev.eval("A = {king, man}; B = {queen}")
    tree = ev.eval('explain(A & ~B, "boy")')
    assert [child.label for child in tree.children] == ["A = {king, man}", "~B"]
    assert tree.facts == {"rank": 2, "angle": round(ev.eval("angles(A, B)")[0], 1), "score": ev.eval('"boy" in A - B')}
    assert tree.children[1].children[0].facts["score"] == ev.eval('"boy" in B')


def test_equal_plans_are_one_object_and_rewrites_are_applied(ev):
    a, b = plans.words(["king"]), plans.words(["man"])
    assert ev.eval("~~({king} | {king}) & {man}").plan is plans.combined(plans.Intersection, a, b)
    assert (ev.eval("{king}") - ev.eval("{man}")).plan is ev.eval("{king} & ~{man}").plan


def test_defining_does_no_linear_algebra(ev, monkeypatch):
    monkeypatch.setattr("numpy.linalg.svd", None)
    assert ev.eval("A = soft({king} & ~{man}) | strict({boy})").words == ["king", "man", "boy"]


def test_the_memo_is_bounded_and_keeps_what_is_used():
    memo = Memo(len, budget=100_000)
    for number in range(1000):
        memo.put(number, bytes(10_000))
        assert memo.get(0) is not None
    assert sum(memo.get(number) is not None for number in range(1000)) < 10


def test_nodes_know_their_text():
    (statement,) = parse("  A = f(~{a, b}, k=2)  # note")
    assert statement.place.text == "A = f(~{a, b}, k=2)"
    assert (statement.value.arguments[0].place.text, statement.value.keywords[0].place.column) == ("~{a, b}", 18)
