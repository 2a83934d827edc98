"""Results as HTML for notebooks. All text is escaped."""

from html import escape
from typing import Any

from setlang.results.terminal import as_text, cell_text
from setlang.results.values import Table, displayed, notes_of

_MOST_ROWS = 200
# This class stops Jupyter from typesetting the text between two dollar signs.
_PLAIN = 'class="tex2jax_ignore mathjax_ignore"'


def as_html(value: Any) -> str:
    value = displayed(value)
    body = (
        _table(value)
        if isinstance(value, Table)
        else f'<pre style="white-space:pre-wrap">{escape(as_text(value))}</pre>'
    )
    notes = "".join(f"<p><i>note: {escape(note)}</i></p>" for note in notes_of(value))
    return f"<div {_PLAIN}>{body}{notes}</div>"


def _cell(value: Any, with_bar: bool) -> str:
    style = "text-align:right" if isinstance(value, int | float) else "text-align:left"
    if with_bar and value:
        share, tint = f"{min(abs(value), 1):.0%}", "#2a9dc555" if value > 0 else "#d1495b55"
        style += f";min-width:10em;background:linear-gradient(90deg,{tint} {share},transparent {share})"
    return f'<td style="{style}">{escape(cell_text(value))}</td>'


def _table(table: Table) -> str:
    header = "".join(f'<th style="text-align:left">{escape(name)}</th>' for name in table.columns)
    rows = "".join(
        f"<tr>{''.join(_cell(value, name == table.bars) for name, value in record.items())}</tr>"
        for record in table[:_MOST_ROWS].to_records()
    )
    more = f"<p>... and {len(table) - _MOST_ROWS:,} more rows</p>" if len(table) > _MOST_ROWS else ""
    return f"<table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>{more}"
