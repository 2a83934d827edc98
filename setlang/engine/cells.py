"""What a table's cell means, given its text: a number, a moment, several items or an object."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from setlang.formats.tables.cell_text import text_of

_UNITS = " \t\xa0$€£¥%"
_is_plain_number = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", re.ASCII | re.IGNORECASE).fullmatch
_has_thousands = re.compile(r"[-+]?[1-9]\d{0,2}([, \xa0\u202f']\d{3})+(\.\d+)?", re.ASCII).fullmatch
_has_decimal_comma = re.compile(r"[-+]?(\d+|[1-9]\d{0,2}([. \xa0\u202f]\d{3})+),\d+", re.ASCII).fullmatch
_MONTH = re.compile(r"(\d{4})[-/](0?[1-9]|1[0-2])")
_DAY = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(.*)")
# How pandas writes a list of strings into a CSV.
_PRINTED_ITEM = "'[^']*'|\"[^\"]*\""
_is_printed_list = re.compile(rf"\[(\s*({_PRINTED_ITEM}),?)+\s*\]").fullmatch


def number_in(text: str) -> Decimal | None:
    """Exact, so that long ids stay apart. "1,200", "$1200" and "1.200,00" are one number."""
    if text.isascii() and text.isdecimal():
        return Decimal(text)
    text = text.strip(_UNITS)
    if _has_thousands(text):
        text = re.sub(r"[^-\d.]", "", text)
    elif _has_decimal_comma(text):
        text = re.sub(r"[^-\d,]", "", text).replace(",", ".")
    return Decimal(text) if _is_plain_number(text) else None


def moment_in(text: str, *, in_utc: bool = False) -> str | None:
    """A month, a day or a time with the year first, as text that sorts. A time zone is dropped, or else undone."""
    text = text.strip()
    if month := _MONTH.fullmatch(text):
        return f"{month[1]}-{month[2]:0>2}"
    if day := _DAY.fullmatch(text):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}{day[4]}")
            moment = (moment.astimezone(UTC) if in_utc and moment.tzinfo else moment).replace(tzinfo=None)
            return moment.isoformat() if day[4] else moment.date().isoformat()
    return None


def has_zone(text: str) -> bool:
    return bool(re.search(r"\d:\d\d[\d:.]*(Z|[-+]\d[\d:]*)$", text.strip()))


def is_ambiguous_date(text: str) -> bool:
    """Such as 1/2/2021, which is in January or in February."""
    return bool(re.match(r"\s*\d\d?[-/.]\d\d?[-/.]\d{2,4}\b", text))


def items_in(cell: str) -> list[str]:
    """Those of a list, or else the cell itself."""
    if isinstance(items := _parsed(cell, "["), list):
        return [text_of(item) for item in items]
    return [item[1:-1] for item in re.findall(_PRINTED_ITEM, cell)] if _is_printed_list(cell) else [cell]


def fields_in(cell: str) -> dict[str, Any]:
    """Those of a JSON object, or else none."""
    return fields if isinstance(fields := _parsed(cell, "{"), dict) else {}


def _parsed(cell: str, opening: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(cell) if cell.startswith(opening) else None
    return None
