"""Any value as people see it: in a terminal, a message or a notebook."""

from typing import Any

from setlang.escaping import printable
from setlang.results import html
from setlang.results.layout import GAP, MOST_ROWS, cell_text, cut_short, paragraphs
from setlang.results.values import Displayed, Summary, Table, Tree, displayed, notes_of
from setlang.syntax.quoting import quote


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
    if isinstance(value, Displayed):
        return value.as_text(width, colour, most_rows)
    if isinstance(value, list) and any(isinstance(item, Table | Tree) for item in value):
        return "\n\n".join(as_text(item, width, colour, most_rows) for item in value)
    if isinstance(value, list) and most_rows is not None:
        # Words are far shorter than rows, so more of them fit.
        shown = value[: 10 * most_rows]
        items = [value_text(cut_short(item) if isinstance(item, str) else item) for item in shown]
        more = [f"... and {len(value) - len(shown):,} more"] * (len(value) > len(shown))
        return paragraphs([f"[{', '.join(items + more)}]"], width)
    if not isinstance(value, dict):
        return paragraphs([value_text(value)], width)
    margin = max((len(str(name)) for name in value), default=0)
    texts = {name: item if isinstance(item, str) else value_text(item) for name, item in value.items()}
    return paragraphs([f"{name!s:{margin}}{GAP}{text}" for name, text in texts.items()], width)


def as_html(value: Any) -> str:
    """For a notebook. What has no table is shown as its text."""
    value = displayed(value)
    return (
        value.as_html()
        if isinstance(value, Displayed)
        else html.text(as_text(value, most_rows=MOST_ROWS), notes_of(value))
    )
