"""What a table's cell means, given its text: a number, several items or an object."""

import json
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from setlang.formats.tables.cell_text import text_of

_UNITS = " \t\xa0$€£¥%"
_FULL_WIDTH = re.compile("[\uff01-\uff5e\uffe5]+")
_is_plain_number = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", re.ASCII | re.IGNORECASE).fullmatch
_has_thousands = re.compile(r"[-+]?[1-9]\d{0,2}([, \xa0\u202f']\d{3})+(\.\d+)?", re.ASCII).fullmatch
_has_decimal_comma = re.compile(r"[-+]?(\d+|[1-9]\d{0,2}([. \xa0\u202f]\d{3})+),\d+", re.ASCII).fullmatch
_has_point_thousands = re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+", re.ASCII).fullmatch
# How pandas writes a list of strings into a CSV.
_PRINTED_ITEM = "'[^']*'|\"[^\"]*\""
_is_printed_list = re.compile(rf"\[(\s*({_PRINTED_ITEM}),?)+\s*\]").fullmatch


def number_in(text: str, *, decimal_comma: bool = False) -> Decimal | None:
    """Exact, so that long ids stay apart. "1,200", "$1200" and "1.200,00" are one number."""
    if text.isascii() and text.isdecimal():
        return Decimal(text)
    text = _bare(text)
    if _has_thousands(text) and not (decimal_comma and _has_decimal_comma(text)):
        text = re.sub(r"[^-\d.]", "", text)
    elif _has_decimal_comma(text) or (_has_point_thousands(text) and (decimal_comma or text.count(".") > 1)):
        text = re.sub(r"[^-\d,]", "", text).replace(",", ".")
    return Decimal(text) if _is_plain_number(text) else None


def numbers_in(cells: Sequence[str]) -> list[Decimal | None]:
    """Whether "1.200" and "1,200" are over a thousand is told by the cells that can be read in only one way."""
    marked = [_bare(cell) for cell in cells if "," in cell or "." in cell]
    has_commas = any(
        (_has_decimal_comma(cell) and not _has_thousands(cell)) or (cell.count(".") > 1 and _has_point_thousands(cell))
        for cell in marked
    )
    decimal_comma = has_commas and not any(
        "." in cell and (_is_plain_number(cell) or _has_thousands(cell)) and not _has_point_thousands(cell)
        for cell in marked
    )
    return [number_in(cell, decimal_comma=decimal_comma) for cell in cells]


def _bare(text: str) -> str:
    if not text.isascii():
        text = _FULL_WIDTH.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text).replace("\u2212", "-")
    return text.strip(_UNITS)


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
