"""Writes docs/functions.md from the builtins' records."""

from pathlib import Path

from setlang.language.builtins import BUILTINS
from setlang.language.functions import describe

PAGE = Path(__file__).parent.parent / "docs/functions.md"


def reference() -> str:
    parts = [
        "# Functions",
        "In the REPL, `:help NAME` shows the same text. Wherever a list of words is wanted, a set, a ranking or one "
        "word\nwill do. `scripts/write_reference.py` writes this page.",
        " · ".join(f"[{name}](#{name})" for name in sorted(BUILTINS)),
    ]
    for name, function in sorted(BUILTINS.items()):
        arguments = "\n".join(f"- `{formal.name}`: {describe(formal.annotation)}" for formal in function.formals)
        parts += [
            f"## {name}",
            f"`{function.usage}`",
            function.description,
            arguments,
            f"```setq\n{function.example}\n```",
        ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
