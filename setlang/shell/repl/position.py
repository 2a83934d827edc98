"""Works out what kind of thing belongs at the cursor, from the text before it."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from pygments.token import Comment, Keyword, Name, Operator, Punctuation, String, Text

from setlang.shell.lexer import SetlangLexer

_LEXER = SetlangLexer()


@dataclass
class OpenCall:
    """A call whose bracket is not yet closed. `use` and `include` count as calls, and `[` as one with no name."""

    function: str
    index: int = 0
    keywords: list[str] = field(default_factory=list)
    # The name before the = in the argument being typed.
    keyword: str | None = None
    fresh: bool = True


class Position(NamedTuple):
    kind: Literal["word", "string", "name", "parameter", "nothing"]
    prefix: str = ""
    call: OpenCall | None = None
    in_braces: bool = False


def position_after(text: str) -> Position:
    calls: list[OpenCall] = []
    in_braces, before = False, ""
    tokens: list[tuple[Any, str]] = [(kind, value) for _, kind, value in _LEXER.get_tokens_unprocessed(text)]
    last_kind, last = tokens[-1] if tokens else (Text, "")
    typing = last_kind in Name or last_kind in Keyword or last_kind in String or last in ("in", "$")
    for kind, value in tokens[:-1] if typing else tokens:
        if kind is Punctuation and value in "{}":
            in_braces = value == "{"
        elif in_braces or kind in Comment:
            continue
        elif value.isspace() or value == ";":
            if ("\n" in value or value == ";") and before != ",":
                calls = [call for call in calls if call.function not in ("use", "include")]
            continue
        elif (kind is Punctuation and value in "([") or (kind is Keyword and value in ("use", "include")):
            function = before if value == "(" and before.isidentifier() else ""
            calls.append(OpenCall(value if kind is Keyword else function))
            before = value
            continue
        elif kind is Punctuation and value in ")]":
            del calls[-1:]
        elif calls and value == ",":
            calls[-1].index, calls[-1].keyword, calls[-1].fresh, before = (
                calls[-1].index + 1,
                None,
                True,
                value,
            )
            continue
        elif calls and kind is Operator and value == "=":
            calls[-1].keyword = before
            calls[-1].keywords.append(before)
        before = value
        if calls:
            calls[-1].fresh = False

    call = next((call for call in reversed(calls) if call.function), None)
    if call is not None and call is not calls[-1]:
        call.fresh = False
    if last_kind is String.Double:
        closed = len(last) > 1 and last.endswith('"') and not last.endswith('\\"')
        return Position("nothing", call=call) if closed else Position("string", last[1:], call, in_braces)
    if last.startswith("$") and (last == "$" or last_kind is Name.Variable):
        return Position("parameter", last[1:], call)
    if last_kind in Comment:
        return Position("nothing", call=call)
    return Position("word" if in_braces else "name", last if typing else "", call, in_braces)
