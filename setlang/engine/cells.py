"""What a table's cell means, given its text: a number, several items or an object."""

import json
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from setlang.errors import quoted, warn
from setlang.formats.tables.cell_text import text_of

_UNITS = " \t\xa0$€£¥%"
_CODES = "USD|EUR|GBP|JPY|CHF|CAD|AUD|CNY|INR"
_CURRENCY = re.compile(rf"^(?:{_CODES})\s|\s(?:{_CODES})$|(?<=^-)[$€£¥]")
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
    decimal_comma = _has_decimal_commas(cells)
    return [number_in(cell, decimal_comma=decimal_comma) for cell in cells]


def _has_decimal_commas(cells: Sequence[str]) -> bool:
    marked = {cell: _bare(cell) for cell in cells if "," in cell or "." in cell}
    if any(_shows_decimal_point(cell, bare) for cell, bare in marked.items()):
        return False
    signs = [cell for cell, bare in marked.items() if _shows_decimal_comma(bare)]
    if not signs:
        # Beside 950 €, 1.299 € is no price of a litre of petrol.
        has_hundreds = bool(marked) and any(len(bare := _bare(cell)) > 2 and bare.isdecimal() for cell in cells)
        return has_hundreds and any("€" in cell and _has_point_thousands(bare) for cell, bare in marked.items())
    doubtful = [cell for cell, bare in marked.items() if _has_thousands(bare) and _has_decimal_comma(bare)]
    if len(signs) < len(doubtful):
        warn(f"took the comma in {quoted(doubtful, 3)} for a decimal point, since it is one in {quoted(signs, 3)}")
    return True


def _shows_decimal_point(cell: str, bare: str) -> bool:
    if cell.lstrip().startswith(("$", "£")) and "," in bare and _has_thousands(bare):
        return True
    return "." in bare and bool(_is_plain_number(bare) or _has_thousands(bare)) and not _has_point_thousands(bare)


def _shows_decimal_comma(bare: str) -> bool:
    has_millions = bare.count(".") > 1 and _has_point_thousands(bare)
    return bool(has_millions or (_has_decimal_comma(bare) and not _has_thousands(bare)))


def _bare(text: str) -> str:
    if not text.isascii():
        text = _FULL_WIDTH.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text).replace("\u2212", "-")
    return _CURRENCY.sub("", text).strip(_UNITS)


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
