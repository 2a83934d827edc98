"""Lays cells out as aligned text.

It is done here because table libraries take minutes over a ranking of the whole vocabulary.
"""

import textwrap
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Any

from setlang.errors import shortened
from setlang.escaping import printable

BOLD, DIM, CYAN, RED, YELLOW = "1", "2", "36", "31", "33"
_EIGHTHS = " ▏▎▍▌▋▊▉"
_BAR_WIDTH, _LEAST_BAR_WIDTH, _LEAST_TEXT_WIDTH = 20, 5, 8
GAP = "  "
# Characters of a cell, and rows or items, that people are shown. JSON, CSV and saved files have them all.
LONGEST_CELL, MOST_ROWS = 200, 200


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


def cut_short(text: str) -> str:
    return text if len(text) <= LONGEST_CELL else text[: LONGEST_CELL - 3] + "..."


def shown_cell(value: Any, decimals: int = 3) -> str:
    return cut_short(cell_text(value[: LONGEST_CELL + 1] if isinstance(value, str) else value, decimals))


def paragraphs(lines: Iterable[str], width: int | None) -> str:
    """Lines are wrapped only to fit a given `width`."""
    lines = map(printable, lines)
    if width:
        lines = (textwrap.fill(line, width, subsequent_indent=" ", break_on_hyphens=False) for line in lines)
    return "\n".join(lines)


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


def table_lines(
    table: Mapping[str, list[Any]], bars: str | None, decimals: int, width: int | None, colour: bool
) -> Iterator[str]:
    columns = [[printable(name), *(shown_cell(cell, decimals) for cell in cells)] for name, cells in table.items()]
    numeric = [any(isinstance(cell, int | float) for cell in cells[:100]) for cells in table.values()]
    widths = [max(map(text_width, column)) for column in columns]
    bar_width = _BAR_WIDTH if width and bars else 0
    hidden = 0
    if width:
        least = accumulate(
            (size if right else min(size, _LEAST_TEXT_WIDTH)) + len(GAP) for size, right in zip(widths, numeric)
        )
        count = max(1, sum(total <= width + 1 for total in least))
        hidden, columns, widths, numeric = len(columns) - count, columns[:count], widths[:count], numeric[:count]
        spare = width - 1 - sum(widths) - len(GAP) * len(widths)
        bar_width = min(bar_width, spare) if spare >= _LEAST_BAR_WIDTH else 0
        widths = _narrowed(widths, numeric, -spare - len(GAP))

    fitted = [[_fitted(text, size, right) for text in column] for column, size, right in zip(columns, widths, numeric)]
    header, *lines = map(GAP.join, zip(*fitted))
    yield styled(header.rstrip(), BOLD, colour)
    scores = table[bars] if bars and bar_width else [None] * len(lines)
    for line, score in zip(lines, scores):
        bar = styled(_bar(abs(score), bar_width), CYAN if score > 0 else RED, colour) if score else ""
        yield f"{line}{GAP}{bar}".rstrip(" ")
    if hidden:
        yield paragraphs([f"... and {hidden:,} more columns: {shortened(list(table)[-hidden:], 8)}"], width)


def _narrowed(widths: list[int], numeric: list[bool], excess: int) -> list[int]:
    """Take the excess from the widest columns of text; numbers are never cut."""
    texts = [size for size, right in zip(widths, numeric) if not right]
    cap = min(max(texts, default=0), sum(widths) - excess)
    while cap > _LEAST_TEXT_WIDTH and sum(max(size - cap, 0) for size in texts) < excess:
        cap -= 1
    return [size if right else min(size, max(cap, _LEAST_TEXT_WIDTH)) for size, right in zip(widths, numeric)]
