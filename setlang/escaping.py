"""Keeps users' text inert in terminals and spreadsheets, and their passwords out of sight."""

import re

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*(?![-+]?[\d.]+(?:[eE][-+]?\d+)?$)[-+=@])")
_PASSWORD = re.compile(
    # Up to the last "@", since people paste passwords without percent-encoding them.
    r'postgres\w{0,9}://[^\s:/"]*+(:(?:[^"\\\n]|\\.)*)@'
    r'|://[^\s:/"]*+(:[^\s/"]*)@'
    # A URL that was cut off in its password.
    r'|postgres\w{0,9}://[^\s:/"]*+(:(?!\d+\b)[^\s"/@]+)(?=["\s]|$)'
    r'|(?<=[?&])((?:ssl)?password=[^&"\n]*&?)',
    re.IGNORECASE,
)


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would otherwise obey."""
    if text.isprintable():
        return text
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def guard_cell(text: str) -> str:
    """Put a quote before text that a spreadsheet would run as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def unguard_cell(text: str) -> str:
    """Undo `guard_cell`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def without_passwords(text: str, end: int | None = None) -> str:
    """The text, or its part before `end`, with the password of every URL cut out."""
    kept, position = [], 0
    end = len(text) if end is None else end
    for match in _PASSWORD.finditer(text) if "://" in text else ():
        start, stop = match.span(match.lastindex or 0)
        kept.append(text[position : min(start, end)])
        position = stop
    return "".join(kept) + text[position:end]
