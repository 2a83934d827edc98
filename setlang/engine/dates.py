"""Dates and times in a table's cells, as text that sorts."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from setlang.errors import SetlangError, quoted

_MONTH = re.compile(r"(\d{4})[-/](0?[1-9]|1[0-2])")
_DAY = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(.*)")
_YEAR_LAST = re.compile(r"\s*(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)\b", re.ASCII)
_names_a_month = re.compile(
    r"(?=.*\b\d{4}\b|\d\d?-[a-z]{3}-\d\d\b).*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.IGNORECASE
).match
_LONGEST_DATE = 50
_MONTHS = 12


def moment_in(text: str, *, in_utc: bool = False) -> str | None:
    """A month, a day or a time with the year first, as text that sorts. A time zone is dropped, or else undone."""
    text = text.strip()
    if month := _MONTH.fullmatch(text):
        return f"{month[1]}-{month[2]:0>2}"
    if day := _DAY.fullmatch(text):
        time = re.sub(r" ?(UTC|GMT)$", "Z", day[4])
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}{time}")
            moment = (moment.astimezone(UTC) if in_utc and moment.tzinfo else moment).replace(tzinfo=None)
            return moment.isoformat() if day[4] else moment.date().isoformat()
    return None


def moments_in(cells: Sequence[str], *, in_utc: bool = False) -> list[str | None]:
    """A column's dates may also name their month, or have the year last if they show which of the rest is the day."""
    day_first = _is_day_first(cells)
    return [moment_in(_with_year_first(cell, day_first), in_utc=in_utc) for cell in cells]


def ambiguous_in(cells: Sequence[str]) -> list[str]:
    """The dates with the year last, if the cells do not show how to read them."""
    return list(filter(has_year_last, cells)) if _is_day_first(cells) is None else []


def _is_day_first(cells: Sequence[str]) -> bool | None:
    """None if the cells leave it open, or disagree."""
    # A cell such as 99/99/9999 is no date either way.
    dates = [date for date in map(_YEAR_LAST.match, cells) if date and min(int(date[1]), int(date[3])) <= _MONTHS]
    day_first, month_first = (any(int(date[place]) > _MONTHS for date in dates) for place in (1, 3))
    if month_first:
        return None if day_first else False
    # 24/01/31 could begin with the year, but days vary more than years do. With hyphens, the year often comes first.
    firsts, lasts = ({date[place] for date in dates} for place in (1, 4))
    varies_as_days = len(firsts) > len(lasts) and all(date[2] != "-" for date in dates)
    ends_with_year = any(len(last) == 4 for last in lasts) or varies_as_days or not dates
    # Where dates are written with points, the day comes first.
    return (ends_with_year and (day_first or all(date[2] == "." for date in dates))) or None


def _with_year_first(cell: str, day_first: bool | None) -> str:
    if len(cell) > _LONGEST_DATE or not (day_first is not None if has_year_last(cell) else _names_a_month(cell)):
        return cell
    from dateutil import parser

    with suppress(ValueError, OverflowError):
        # The default fills in the day of a bare month. A zone that has only a name is dropped.
        moment = parser.parse(
            cell,
            default=datetime(2000, 1, 1),
            dayfirst=day_first or not has_year_last(cell),
            tzinfos=lambda _, offset: offset,
        )
        return moment.isoformat()
    return cell


def has_year_last(text: str) -> bool:
    """Such as 1/2/2021, which by itself could be in January or in February."""
    return bool(_YEAR_LAST.match(text))


def has_zone(text: str) -> bool:
    return bool(re.search(r"\d:\d\d[\d:.]*(Z|[-+]\d[\d:]*)$", text.strip()))


def not_dates(column: str, cells: Sequence[str]) -> SetlangError:
    cause = "does not show which part of its dates is the day" if has_year_last(cells[0]) else "has no dates"
    return SetlangError(f'"{column}" {cause}: {quoted(cells, 3)}', 'save them with the year first: "2024-01-31"')
