"""A file's bytes as text."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from setlang.errors import SetlangError
from setlang.formats.entries import Entry

_READABLE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252")
# Nearly any bytes are valid Windows-1252, so Shift-JIS has to be in the running to be told from it.
_SHIFT_JIS = "cp932"
_SAMPLE_BYTES = 16 << 20


@contextmanager
def open_as_text(entry: Entry) -> Iterator[TextIO]:
    """With line endings as they are, and without any byte-order mark."""
    encoding = entry.context.options.encoding or _encoding_of(entry)
    with entry.open() as stream:
        try:
            # ASCII so far may go on as UTF-8.
            codec = "utf-8-sig" if re.fullmatch(r"ascii|utf[-_]?8", encoding, re.IGNORECASE) else encoding
            text = io.TextIOWrapper(stream, codec, newline="")
        except (LookupError, ValueError):
            raise SetlangError(f'there is no text encoding called "{encoding}"', argument="encoding") from None
        try:
            yield text
        except UnicodeError as error:
            raise SetlangError(f"{entry.label} is not all valid {encoding}", _hint("cp1252")) from error


def _hint(encoding: str) -> str:
    return f'name its encoding, as in encoding="{encoding}" or --encoding {encoding}'


def _encoding_of(entry: Entry) -> str:
    import chardet

    with entry.open() as stream:
        sample = stream.read(_SAMPLE_BYTES)
    candidates = [*_READABLE, _SHIFT_JIS]
    found = chardet.detect(sample, max_bytes=_SAMPLE_BYTES, include_encodings=candidates, compat_names=False)[
        "encoding"
    ]
    if found == _SHIFT_JIS:
        raise SetlangError(f"{entry.label} looks like Shift-JIS", _hint(_SHIFT_JIS))
    if found is None and b"\0" in sample:
        raise SetlangError(
            f"{entry.label} is not text, nor in any other format that setlang reads",
            f"if it is text, {_hint('utf-16-le')}",
        )
    if found == "cp1252" and not sample.isascii():
        entry.context.remarks.add("read it as Windows-1252; if its letters look wrong, pass encoding=")
    # chardet names no encoding for text that has many control characters.
    return found or "utf-8"
