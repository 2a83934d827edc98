"""Highlighting for Pygments, which the REPL also colours and completes with."""

from typing import Any, ClassVar

from pygments.lexer import RegexLexer, include
from pygments.token import (
    Comment,
    Generic,
    Keyword,
    Name,
    Number,
    Operator,
    Punctuation,
    String,
    Text,
    Whitespace,
)

_NAME = r"(?!\d)(?:\w|[^\x00-\x7f\s¬∩∪∈⊆])++"


class SetlangLexer(RegexLexer):
    name = "setlang"
    aliases = ["setlang", "setq"]  # noqa: RUF012
    filenames = ["*.setq"]  # noqa: RUF012

    tokens: ClassVar[dict[str, Any]] = {
        "anywhere": [
            (r"\s+", Whitespace),
            (r"#.*", Comment.Single),
            (r'"(\\.|[^"\\\n])*"?', String.Double),
            (rf"\${_NAME}", Name.Variable),
        ],
        "root": [
            (r"\A:\w*", Generic.Prompt),
            include("anywhere"),
            (r"\{", Punctuation, "words"),
            (r"(def|assert|use|include)\b(?!\s*=)", Keyword),
            (r"(true|false)\b", Keyword.Constant),
            (r"in\b", Operator.Word),
            (rf"{_NAME}(?=[ \t]*\()", Name.Function),
            (_NAME, Name),
            (r"(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", Number),
            (r"[<>=!]=|[-+*/|&~<>=¬∩∪∈⊆]", Operator),
            (r"[()\[\],;]", Punctuation),
            (r".", Text),
        ],
        "words": [
            include("anywhere"),
            (r"\}", Punctuation, "#pop"),
            (r"[,{]", Punctuation),
            (r'[^\s,{}"]+', String.Symbol),
        ],
    }
