"""Parses source text with Lark, and builds the syntax tree as each rule is reduced."""

import unicodedata
from collections.abc import Iterator
from contextvars import ContextVar
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import setlang_grammar
from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken
from lark.lark import PostLex

from setlang import deadline, limits
from setlang.errors import LimitError, ParseError, Place, Source
from setlang.syntax import nodes
from setlang.syntax.quoting import unquote

_SHORT_TEXT = 2000
_OPENING = {"LPAR", "LSQB", "LBRACE"}
_CLOSING = {"RPAR", "RSQB", "RBRACE"}
_OPERATORS = {"OR", "AND", "NOT", "PLUS", "MINUS", "TIMES", "IN", "COMPARE", "EQUALS", "_COMMA"}
ALIASES = {"¬": "~", "∩": "&", "∪": "|", "∈": "in", "⊆": "<="}

# Lark gives its callbacks no context, and one parser serves every thread.
_source: ContextVar[Source] = ContextVar("source")


def parse(text: str, name: str = "<input>") -> tuple[nodes.Statement, ...]:
    # Programs run the same short text over and over with other parameters.
    return (_remembered if len(text) < _SHORT_TEXT else _parse)(text, name)


def _parse(text: str, name: str) -> tuple[nodes.Statement, ...]:
    if len(text) > limits.SOURCE_CHARACTERS:
        raise LimitError(
            f"{name} is longer than the limit of {limits.SOURCE_CHARACTERS:,} characters",
            "keep long word lists in files, and read() them",
        )
    source = Source(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), name)
    previous = _source.set(source)
    try:
        statements: Any = _parser().parse(source.text)
        return tuple(statements)
    except (UnexpectedToken, UnexpectedCharacters) as error:
        from setlang.syntax.diagnosis import diagnose

        raise diagnose(*_stopping_point(source, error)) from None
    finally:
        _source.reset(previous)


_remembered = lru_cache(maxsize=256)(_parse)


def _stopping_point(
    source: Source, error: UnexpectedToken | UnexpectedCharacters
) -> tuple[int, list[tuple[str, Place]], Source]:
    """Where parsing stopped, and the tokens that it had accepted by then."""
    at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    position = len(source.text) if at_end else error.pos_in_stream or 0
    parser = _parser().parse_interactive(source.text[:position])
    return position, [(token.type, _place(token)) for token in parser.iter_parse()], source


@cache
def _parser() -> Lark:
    # Lark's own cache is not used: it unpickles a predictably named file in the shared temp folder.
    grammar = Path(setlang_grammar.__file__).with_name("setlang.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", postlex=_LineJoiner(), transformer=_Builder())


class _LineJoiner(PostLex):
    """Drops the line breaks that continue a statement."""

    always_accept = ("_END",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        depth, previous = 0, ""
        for token in stream:
            deadline.check()
            if token == "\n" and (depth or previous in _OPERATORS):
                continue
            previous = token.type
            depth += (previous in _OPENING) - (previous in _CLOSING)
            if depth > limits.NESTING:
                raise LimitError(f"brackets nest deeper than the limit of {limits.NESTING}", place=_place(token))
            yield token


def _place(first: Token | nodes.Node, last: Token | nodes.Node | None = None) -> Place:
    place = Place(_source.get(), first.start_pos or 0, first.end_pos or 0) if isinstance(first, Token) else first.place
    return place if last is None else place.to(_place(last))


def _identifier(token: Token) -> str:
    name = unicodedata.normalize("NFC", token.removeprefix("$"))
    if not name.replace("\u200c", "").replace("\u200d", "").isidentifier():
        curly = any(quote in name for quote in "“”„‘’«»")
        hint = 'strings take straight double quotes: "like this"' if curly else "text goes in double quotes"
        raise ParseError(f"{name[:40]} cannot be a name", hint, place=_place(token))
    return name


def _split_arguments(
    items: list[nodes.Node] | None,
) -> tuple[tuple[nodes.Node, ...], tuple[nodes.Keyword, ...]]:
    arguments: list[nodes.Node] = []
    keywords: dict[str, nodes.Keyword] = {}
    for item in items or ():
        if not isinstance(item, nodes.Keyword):
            if keywords:
                raise ParseError("an argument without a name cannot follow one with a name", place=item.place)
            arguments.append(item)
        elif keywords.setdefault(item.name, item) is not item:
            raise ParseError(f"{item.name} is given twice", place=item.place)
    return tuple(arguments), tuple(keywords.values())


class _Builder:
    """One method for each rule of the grammar. Working bottom-up, it needs no recursion."""

    def start(self, children: list[Any]) -> list[Any]:
        return children

    formals = members = arguments = start

    def assignment(self, children: list[Any]) -> nodes.Node:
        name, _, value = children
        return nodes.Assignment(_place(name, value), _identifier(name), value)

    def definition(self, children: list[Any]) -> nodes.Node:
        keyword, name, _, formals, _, _, body = children
        return nodes.Definition(_place(keyword, body), _identifier(name), _split_arguments(formals)[1], body)

    def assertion(self, children: list[Any]) -> nodes.Node:
        return nodes.Assertion(_place(*children), children[1])

    def use(self, children: list[Any]) -> nodes.Node:
        return nodes.Use(_place(children[0], children[-1]), children[1], _split_arguments(children[2:])[1])

    def include(self, children: list[Any]) -> nodes.Node:
        return nodes.Include(_place(*children), children[1])

    def show(self, children: list[Any]) -> nodes.Node:
        return nodes.Show(children[0].place, children[0])

    def keyword(self, children: list[Any]) -> nodes.Node:
        name, *rest = children
        return nodes.Keyword(_place(name, children[-1]), _identifier(name), rest[-1] if rest else None)

    formal = keyword

    def expression(self, children: list[Any]) -> nodes.Infix:
        operators = tuple(ALIASES.get(token, str(token)) for token in children[1::2])
        return nodes.Infix(_place(children[0], children[-1]), operators, tuple(children[::2]))

    membership = product = union = intersection = expression

    def sum(self, children: list[Any]) -> nodes.Node:
        node = self.expression(children)
        for operand in node.operands if "-" in node.operators else ():
            if isinstance(operand, nodes.Infix) and (other := operand.operators[0]) in ("&", "|"):
                raise ParseError(
                    f"mixing - with {other} needs parentheses",
                    f"write (A {other} B) - C or A {other} (B - C)",
                    place=node.place,
                )
        return node

    def prefix(self, children: list[Any]) -> nodes.Node:
        operator, operand = children
        return nodes.Prefix(_place(operator, operand), ALIASES.get(operator, str(operator)), operand)

    def word_list(self, children: list[Any]) -> nodes.Node:
        opening, members, closing = children
        return nodes.WordList(_place(opening, closing), tuple(members or ()))

    def call(self, children: list[Any]) -> nodes.Node:
        name, _, arguments, closing = children
        return nodes.Call(_place(name, closing), self.name([name]), *_split_arguments(arguments))

    def group(self, children: list[Any]) -> nodes.Node:
        opening, inner, closing = children
        return nodes.Group(_place(opening, closing), inner)

    def name(self, children: list[Any]) -> nodes.Name:
        return nodes.Name(_place(children[0]), _identifier(children[0]))

    def literal(self, children: list[Any]) -> nodes.Node:
        (token,) = children
        place = _place(token)
        match token.type:
            case "WORD":
                return nodes.Literal(place, token.value)
            case "STRING":
                return nodes.Literal(place, unquote(token.value))
            case "PARAMETER":
                return nodes.Parameter(place, _identifier(token))
            case "NUMBER":
                if float(token) == float("inf"):
                    raise ParseError("this number is too large", place=place)
                return nodes.Literal(place, int(token) if token.isdigit() and len(token) < 20 else float(token))
        return nodes.Literal(place, token.type == "TRUE")

    def bracketed(self, children: list[Any]) -> nodes.Node:
        opening, contents, closing = children
        items, keywords = _split_arguments(contents)
        if keywords:
            raise ParseError("the items of a list have no names", place=keywords[0].place)
        return nodes.List(_place(opening, closing), items)
