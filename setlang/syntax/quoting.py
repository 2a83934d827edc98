"""Strings and words as source text, and back."""

import re

_BARE_WORD = re.compile(r'[^\s,{}"#$][^\s,{}"]*')
_ESCAPE = re.compile(r'\\(["\\]|u[0-9a-fA-F]{4})')


def unquote(literal: str) -> str:
    r"""The value of a string literal. Only \", \\ and \uXXXX are escapes, so C:\new\table.txt is safe."""
    return _ESCAPE.sub(lambda m: chr(int(m[1][1:], 16)) if len(m[1]) > 1 else m[1], literal[1:-1])


def quote(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() or c > "\uffff" else f"\\u{ord(c):04x}" for c in escaped) + '"'


def as_member(word: str) -> str:
    """The word as it is typed inside braces."""
    return word if word.isprintable() and _BARE_WORD.fullmatch(word) else quote(word)
