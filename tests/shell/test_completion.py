from pathlib import Path

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from pygments.lexers import get_lexer_for_filename
from pygments.token import Comment, Error, String

from setlang.shell.repl.completion import SetlangCompleter


@pytest.mark.parametrize(
    ("typed", "offered", "not_offered"),
    [
        ("{nea", "near", "nearest("),
        ("{a, brother-in", "brother-in-law", None),
        ("A = {c#, b}\nnea", "nearest(", "near"),
        ('"neph', "nephew", None),
        ("{king} | Ma", "Male", "Man"),
        ("nearest(Male, am", "among=", None),
        ("nearest(Male, k=3, ", "min=", "k="),
        ("nearest(Male, among=ma", "Male", "max="),
        ("nearest(am", None, "among="),
        ("nearest(span(Male, ra", "rank=", None),
        ("nearest(span(Male), ra", "rank(", "rank="),
        ('use "see', "seeds.txt", "seem"),
        ('use "en_', "en_core_web_lg", None),
        ('use "x", mem', "member=", None),
        ('read("see', "seeds.txt", "seem"),
        ('plot(Male, file="see', "seeds.txt", "seem"),
        ('vec("see', "seem", "seeds.txt"),
        ('similarity("a", "b", method="dyn', "dynamax", "dynamic"),
        ("{$s", "seeds", None),
        ("# nea", None, "nearest("),
        (":sa", "save", None),
        (":save see", "seeds.txt", None),
        (":help we", "weat", None),
        (":review Ma", "Male", None),
    ],
)
def test_completion_knows_its_position(ev, typed, offered, not_offered):
    Path("seeds.txt").touch()
    ev.eval("Male = {man}")
    completer = SetlangCompleter(ev.session, {"seeds": []})
    completer.prefixes.builder.join()
    found = completer.get_completions(Document(typed), CompleteEvent(completion_requested=True))
    texts = [one.display_text for one in found]
    assert offered is None or offered in texts
    assert not_offered not in texts


def test_pygments_finds_the_lexer():
    tokens = list(get_lexer_for_filename("x.setq").get_tokens('राजा = {c#, in} ∪ ¬B # note\n"a" in $x'))
    assert {(String.Symbol, "c#"), (String.Symbol, "in"), (Comment.Single, "# note")} <= set(tokens)
    assert Error not in dict(tokens)


def test_a_long_name_beyond_ascii_does_not_stall_the_lexer():
    assert next(get_lexer_for_filename("x.setq").get_tokens("王" * 500))[1] == "王" * 500
