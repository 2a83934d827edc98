"""Results as aligned text.

Laid out here because table libraries take minutes over a ranking of the whole vocabulary.
"""

import textwrap
from collections.abc import Iterator
from typing import Any

from setlang.escaping import printable
from setlang.results.values import Summary, Table, Tree, displayed
from setlang.syntax.quoting import quote

BOLD, DIM, CYAN, RED, YELLOW = "1", "2", "36", "31", "33"
_EIGHTHS = " ▏▎▍▌▋▊▉"
_BAR_WIDTH, _LEAST_BAR_WIDTH, _LEAST_TEXT_WIDTH = 20, 5, 8
_GAP = "  "


def styled(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if colour and text else text


def cell_text(value: Any, decimals: int = 3) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.{decimals}f}"
    return ", ".join(map(cell_text, value)) if isinstance(value, list) else printable(str(value))


def value_text(value: Any) -> str:
    """A plain value, as it would be typed."""
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, list):
        return f"[{', '.join(map(value_text, value))}]"
    if isinstance(value, float):
        return f"{value:.6g}"
    value = displayed(value)
    return printable(value.lines[0]) if isinstance(value, Summary) else cell_text(value) or "none"


def as_text(value: Any, width: int | None = None, colour: bool = False, most_rows: int | None = None) -> str:
    """Text is cut or wrapped only to fit a given `width`."""
    value = displayed(value)
    if isinstance(value, Table):
        more = len(value) - len(shown := value[:most_rows])
        return "\n".join([*_table_lines(shown, width, colour), *[f"... and {more:,} more rows"] * bool(more)])
    if isinstance(value, list) and any(isinstance(item, Table | Tree) for item in value):
        return "\n\n".join(as_text(item, width, colour, most_rows) for item in value)
    if isinstance(value, Tree):
        return "\n".join(_tree_lines(value, "", "", colour))
    if isinstance(value, dict):
        margin = max((len(str(name)) for name in value), default=0)
        lines = [
            f"{name!s:{margin}}{_GAP}{item if isinstance(item, str) else value_text(item)}"
            for name, item in value.items()
        ]
    else:
        lines = value.lines if isinstance(value, Summary) else [value_text(value)]
    lines = [printable(line) for line in lines]
    return "\n".join(
        textwrap.fill(line, width, subsequent_indent=" ", break_on_hyphens=False) if width else line for line in lines
    )


def text_width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return int(wcswidth(text))


def _fitted(text: str, width: int, right: bool) -> str:
    if text_width(text) > width:
        text = text[: 2 * width]
        while text_width(text) >= width:
            text = text[:-1]
        text += "…"
    padding = " " * (width - text_width(text))
    return padding + text if right else text + padding


def _bar(share: float, width: int) -> str:
    whole, part = divmod(round(min(share, 1) * width * 8), 8)
    return "█" * whole + _EIGHTHS[part].strip()


def _table_lines(table: Table, width: int | None, colour: bool) -> Iterator[str]:
    columns = [
        [printable(name), *(cell_text(cell, table.decimals) for cell in cells)] for name, cells in table.columns.items()
    ]
    numeric = [any(isinstance(cell, int | float) for cell in cells[:100]) for cells in table.columns.values()]
    widths = [max(map(text_width, column)) for column in columns]
    bar_width = _BAR_WIDTH if width and table.bars else 0
    if width:
        spare = width - 1 - sum(widths) - len(_GAP) * len(widths)
        bar_width = min(bar_width, spare) if spare >= _LEAST_BAR_WIDTH else 0
        widths = _narrowed(widths, numeric, -spare - len(_GAP))

    fitted = [[_fitted(text, size, right) for text in column] for column, size, right in zip(columns, widths, numeric)]
    header, *lines = map(_GAP.join, zip(*fitted))
    yield styled(header.rstrip(), BOLD, colour)
    scores = table.columns[table.bars] if table.bars and bar_width else [None] * len(lines)
    for line, score in zip(lines, scores):
        bar = styled(_bar(abs(score), bar_width), CYAN if score > 0 else RED, colour) if score else ""
        yield f"{line}{_GAP}{bar}".rstrip(" ")


def _narrowed(widths: list[int], numeric: list[bool], excess: int) -> list[int]:
    """Take the excess from the widest columns of text; numbers are never cut."""
    texts = [size for size, right in zip(widths, numeric) if not right]
    cap = min(max(texts, default=0), sum(widths) - excess)
    while cap > _LEAST_TEXT_WIDTH and sum(max(size - cap, 0) for size in texts) < excess:
        cap -= 1
    return [size if right else min(size, max(cap, _LEAST_TEXT_WIDTH)) for size, right in zip(widths, numeric)]


def _tree_lines(tree: Tree, first: str, rest: str, colour: bool) -> Iterator[str]:
    facts = ", ".join(f"{name} {cell_text(fact, 1 if name == 'angle' else 3)}" for name, fact in tree.facts.items())
    yield f"{first}{printable(tree.label)}{_GAP}{styled(facts, CYAN, colour)}".rstrip()
    for child in tree.children:
        branch, trunk = ("└─ ", "   ") if child is tree.children[-1] else ("├─ ", "│  ")
        yield from _tree_lines(child, rest + branch, rest + trunk, colour)
