"""Works out what the writer meant when the parser stops."""

import re

from setlang.errors import IncompleteInput, ParseError, Place, Source, did_you_mean
from setlang.escaping import printable

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_ENDS_A_VALUE = {"NAME", "WORD", "STRING", "NUMBER", "TRUE", "FALSE", "PARAMETER", "RPAR", "RSQB", "RBRACE"}
_NEXT_PIECE = re.compile(r'"(?:\\.|[^"\\\n])*+"|[^\s,;(){}\[\]"|&~=<>]+|[<>=!]=|[\s\S]')
_STARTS_A_VALUE = re.compile(r'[\w"${(\[~]')
_BORROWED = {
    "and": "write & for and",
    "or": "write | for or",
    "not": "write ~ for not",
    "!": "write ~ for not",
    "\\": "write A - B for a difference",
    "^": "the set operators are |, &, ~ and -",
}

Tokens = list[tuple[str, Place]]


def diagnose(position: int, accepted: Tokens, source: Source) -> ParseError:
    """The error for a parser that stopped at `position`, after the `accepted` tokens."""
    breaks = [index for index, (kind, _) in enumerate(accepted) if kind == "_END"]
    tokens = accepted[breaks[-1] + 1 :] if breaks else accepted
    opened: list[Place] = []
    for kind, place in tokens:
        if kind in ("LPAR", "LSQB", "LBRACE"):
            opened.append(place)
        elif kind in ("RPAR", "RSQB", "RBRACE"):
            opened.pop()
    bracket = opened[-1] if opened else None

    piece = _NEXT_PIECE.match(source.text, position)
    if piece is None:
        return _unfinished(tokens[-1][1], bracket)
    here = Place(source, *piece.span())
    if here.text == '"':
        return ParseError("this string is never closed", 'end it with " on the same line', place=here)
    if bracket and bracket.text == "{":
        return _in_braces(here, tokens[-1], bracket)
    if tokens and tokens[0][0] in ("USE", "INCLUDE") and not any(kind == "STRING" for kind, _ in tokens):
        keyword = tokens[0][1].text
        return ParseError(f"{keyword} takes a path in double quotes", f'write {keyword} "PATH"', place=here)
    return _unexpected(here, tokens, bracket)


def _unfinished(last: Place, bracket: Place | None) -> ParseError:
    if bracket is None:
        return IncompleteInput(f"the statement is unfinished after {last.text[:40]}", place=last)
    commented = bracket.text == "{" and "#" in last.source.text[last.end :]
    return IncompleteInput(
        f"this {bracket.text} is never closed",
        f"add {_CLOSERS[bracket.text]}",
        '# starts a comment; a word that begins with it needs quotes: "#word"' if commented else "",
        place=bracket,
    )


def _in_braces(here: Place, last: tuple[str, Place], brace: Place) -> ParseError:
    kind, before = last
    if here.text == ",":
        return ParseError("a word is missing before this comma", 'the comma as a word is written ","', place=here)
    if here.text == "{":
        return ParseError("braces hold words, not sets", "join sets with |, as in {a, b} | {c}", place=here)
    if here.text[0] in "=|&~" or (kind == "WORD" and before.text.endswith(")")):
        return ParseError("this { is never closed", "add } after the last word", place=brace)
    first, second = before.text[:40], here.text[:40]
    phrase = f', or "{first} {second}" for one phrase' if kind == "WORD" and second[0] != '"' else ""
    return ParseError("a comma is missing between words", f"write {first}, {second}{phrase}", place=here)


def _unexpected(here: Place, tokens: Tokens, bracket: Place | None) -> ParseError:
    text = here.text
    kind, before = tokens[-1] if tokens else ("", None)
    shown = "end of line" if text == "\n" else printable(text[:40])
    hint = _BORROWED.get(text.lower() if text.isalpha() else text[0], "")
    if before and not hint and kind == "NAME":
        hint = _BORROWED.get(before.text.lower(), "")
    if hint:
        pass
    elif text.startswith("'"):
        hint = 'strings take double quotes: "like this"'
    elif text in _CLOSERS.values() and bracket is None:
        hint = "nothing is open for it to close"
    elif text in _CLOSERS.values() and bracket and text != _CLOSERS[bracket.text]:
        hint = f"the {bracket.text} at line {bracket.line}, column {bracket.column} needs {_CLOSERS[bracket.text]}"
    elif before is None:
        hint = "to continue a statement, end the line before with the operator" if text in "|&∪∩" else ""
    elif kind not in _ENDS_A_VALUE:
        hint = f"write a single {text}" if text == before.text else f"a value must follow {before.text}"
    elif text == "=":
        hint = "only a name can be defined with =; to compare, write =="
    elif text in ("in", "∈") or text[0] in "<>=!⊆":
        hint = 'put parentheses around each test, as in ("a" in A) - ("b" in A)'
    elif _STARTS_A_VALUE.match(text):
        if bracket and here.line == before.line:
            return ParseError("a comma or an operator is missing", f"add one before {shown}", place=here)
        if bracket:
            closer = _CLOSERS[bracket.text]
            hint = f"add a comma, or the {closer} that closes the {bracket.text} on line {bracket.line}"
        else:
            keyword = len(tokens) == 1 and did_you_mean(before.text, ["assert", "def", "include", "use"])
            hint = keyword or "join values with an operator, call with f(...), and put text in double quotes"
    elif text == ",":
        hint = "words go in braces: {a, b}"
    return ParseError(f"unexpected {shown}", hint, place=here)
