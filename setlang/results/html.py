"""Results as HTML for notebooks. All text is escaped."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from setlang.results.layout import MOST_ROWS, shown_cell

# This class stops Jupyter from typesetting the text between two dollar signs.
_PLAIN = 'class="tex2jax_ignore mathjax_ignore"'


def text(content: str, notes: Sequence[str]) -> str:
    return _with_notes(f'<pre style="white-space:pre-wrap">{escape(content)}</pre>', notes)


def table(columns: Mapping[str, list[Any]], bars: str | None, notes: Sequence[str]) -> str:
    header = "".join(f'<th style="text-align:left">{escape(name)}</th>' for name in columns)
    cells = [[_cell(value, name == bars) for value in values[:MOST_ROWS]] for name, values in columns.items()]
    rows = "".join(f"<tr>{''.join(row)}</tr>" for row in zip(*cells))
    hidden = max(map(len, columns.values())) - MOST_ROWS
    more = f"<p>... and {hidden:,} more rows</p>" if hidden > 0 else ""
    return _with_notes(f"<table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>{more}", notes)


def _with_notes(body: str, notes: Sequence[str]) -> str:
    remarks = "".join(f"<p><i>note: {escape(note)}</i></p>" for note in notes)
    return f"<div {_PLAIN}>{body}{remarks}</div>"


def _cell(value: Any, with_bar: bool) -> str:
    style = "text-align:right" if isinstance(value, int | float) else "text-align:left"
    if with_bar and value:
        share, tint = f"{min(abs(value), 1):.0%}", "#2a9dc555" if value > 0 else "#d1495b55"
        style += f";min-width:10em;background:linear-gradient(90deg,{tint} {share},transparent {share})"
    return f'<td style="{style}">{escape(shown_cell(value))}</td>'
