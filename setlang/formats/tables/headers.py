"""Finds where a table starts: past any titles, at a header if it has one."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import mean, median_high
from typing import NamedTuple

from setlang.formats.remarks import Remarks
from setlang.formats.tables.cells import count_numbers, count_values, counts_rows, has_decimals, is_number

# What people call a column of words, and one of texts.
WORD_NAMES = ("word", "words", "keyword", "keywords", "term", "terms", "token", "tokens", "lemma", "entry")
TEXT_NAMES = ("text", "texts", "sentence", "title", "comment", "review", "tweet", "answer", "response", "content")
_OTHER_NAMES = ("id", "key", "keys", "name", "label", "vocab", "set", "timestamp", "left", "right")
# At the top of a list of words, these are surely its header. Any other name could be one of the words.
_SURE_NAMES = ("word", "words", "keyword", "keywords")
_MOST_TITLES = 10
_ROWS_JUDGED = 30
_could_be_a_name = re.compile(r"\s*([^\W\d](?!.*\d[.,]\d).*)?").fullmatch


class Record(NamedTuple):
    line: int
    cells: list[str]


class Start(NamedTuple):
    header: list[str] | None
    # The place of the first record of data.
    first: int


def folded(cell: str) -> str:
    return cell.strip().strip('"').casefold()


def is_known_name(cell: str) -> bool:
    return re.sub(r"[_ ]?(\d+|(?<=_)[ab])$", "", folded(cell)) in (*WORD_NAMES, *TEXT_NAMES, *_OTHER_NAMES)


def are_words(cells: Sequence[str]) -> bool:
    """Whether the cells are words and short phrases, and not texts."""
    filled = [cell for cell in cells if cell.strip()] or [""]
    # Bytes are a fairer measure than characters, since Chinese and Japanese have no spaces to count.
    sizes = [len(cell.encode(errors="replace")) for cell in filled]
    return mean(len(cell.split()) for cell in filled) < 2 and mean(sizes) < 24


def usual_width(records: Sequence[Record]) -> int:
    widths = Counter(len(cells) for _, cells in records)
    return max(widths, key=lambda width: (widths[width], width), default=1)


def find_start(
    records: Sequence[Record],
    remarks: Remarks,
    header: bool | None = None,
    wanted: Sequence[str | int] = (),
) -> Start:
    """`header` settles whether there is one. A caller that picks `wanted` columns by number expects none."""
    if header is False or not records:
        return Start(None, 0)
    names = [name for name in wanted if isinstance(name, str)]
    is_sure, by_number = header or bool(names), len(names) < len(wanted)
    place = _place_of_names(records, set(map(folded, names))) if names else None
    if place is None and max(len(cells) for _, cells in records) == 1:
        return _start_of_one_column(records, remarks, is_sure)
    if place is None:
        start = _start_of_columns(records, remarks, is_sure, by_number)
    else:
        start = Start(records[place].cells, place + 1)
    return start._replace(first=start.first + _qualtrics_rows(start, records))


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _has_gap(records: Sequence[Record], place: int) -> bool:
    """Whether there is a blank line above the record."""
    return records[place].line > records[place - 1].line + 1


def _place_of_names(records: Sequence[Record], names: set[str]) -> int | None:
    fullest = 0
    for place, (_, cells) in enumerate(records[:_MOST_TITLES]):
        # Only a title stands above a header, so a name in a row of data is no header.
        if names <= set(map(folded, cells)) and (_filled(cells) > fullest or len(cells) == 1 == usual_width(records)):
            return place
        fullest = max(fullest, _filled(cells))
    return None


def _qualtrics_rows(start: Start, records: Sequence[Record]) -> int:
    """Under its header, Qualtrics writes each question's text and, in a CSV, its import settings."""
    below = [cells for _, cells in records[start.first : start.first + 2]]
    if not start.header or not below:
        return 0
    if below[-1][0].startswith('{"ImportId"'):
        return len(below)
    labels = set(zip(start.header, below[0]))
    return 0 if labels.isdisjoint({("StartDate", "Start Date"), ("ResponseId", "Response ID")}) else 1


def _start_of_one_column(records: Sequence[Record], remarks: Remarks, is_sure: bool) -> Start:
    cells = [cells[0] for _, cells in records]
    # Only a blank line or a # tells a title from a phrase of the list.
    for place in range(1, min(len(records), _MOST_TITLES)):
        above = [cell for cell in cells[:place] if cell]
        if not all(" " in cell.strip() for cell in above):
            break
        is_set_apart = not cells[place - 1] or _has_gap(records, place) or all(cell[0] == "#" for cell in above)
        if is_known_name(cells[place]) and is_set_apart:
            return Start([cells[place]], place + 1)

    first, rest = cells[0].strip(), cells[1:]
    name = folded(first)
    heads_texts = not are_words(rest) and name not in WORD_NAMES
    if is_sure or name in _SURE_NAMES or (is_known_name(name) and heads_texts):
        return Start([first], 1)
    if name in (*WORD_NAMES, "text", "texts"):
        remarks.add(f'took "{first}" for a header; if it is a row, pass header=false')
        return Start([first], 1)
    is_short_alone = bool(rest) and all(len(cell.split()) > 2 for cell in rest)
    if is_known_name(name) or (" " not in first and (is_short_alone or _is_capital_alone(first, rest))):
        remarks.add(f'took "{first[:40]}" for a row; if it is a header, pass header=true')
    return Start(None, 0)


def _is_capital_alone(first: str, rest: list[str]) -> bool:
    return first[:1].isupper() and len(rest) > 1 and all(map(str.islower, rest))


def _start_of_columns(records: Sequence[Record], remarks: Remarks, is_sure: bool, by_number: bool) -> Start:
    body = records[len(records) // 2 :][:_ROWS_JUDGED]
    width = usual_width(body)
    values = median_high(count_values(cells) for _, cells in body)
    is_wide = median_high(_filled(cells) for _, cells in body) > 1

    def is_data(cells: list[str]) -> bool:
        # A damaged first row must count as data, so that it is reported and not skipped.
        enough = values - 1 if values > 2 else values
        if has_decimals(cells):
            enough = (values + 1) // 2
        return values > 0 and count_values(cells) >= enough

    def is_title(cells: list[str], below: list[str]) -> bool:
        # R names every column but the first.
        is_aligned = len(cells) >= width or (len(cells) == width - 1 and not count_numbers(cells))
        is_alone = is_wide and not _filled(cells[1:])
        is_above_header = _filled(cells) < _filled(below) and not is_data(below) and any(map(is_known_name, below))
        return not is_aligned or is_alone or is_above_header

    for place, (line, cells) in enumerate(records[:_MOST_TITLES]):
        later = records[place + 1 :]
        if is_data(cells):
            if is_sure or _numbers_are_names(line, cells, later[:_ROWS_JUDGED], remarks):
                return Start(cells, place + 1)
            return _without_header(records, place, width, values, remarks)
        if later and is_title(cells, later[0].cells):
            continue
        # Above a single column of numbers, one spoilt number would look like a name.
        is_over_values = values > 1 or (values == 1 and all(map(_could_be_a_name, cells)))
        if is_sure or is_over_values or any(map(is_known_name, cells)):
            return Start(cells, place + 1)
        if values or (not by_number and all(len(cell.split()) <= 2 for cell in cells)):
            remarks.add(f"took line {line} for a header; if it is a row, pass header=false")
            return Start(cells, place + 1)
        if _is_capital_alone(cells[0], [others[0] for _, others in later]):
            remarks.add(f"took line {line} for a row; if it is a header, pass header=true")
        break
    return Start(records[0].cells, 1) if is_sure else Start(None, 0)


def _numbers_are_names(line: int, cells: list[str], later: Sequence[Record], remarks: Remarks) -> bool:
    """Whether a row with numbers in it is a header, as pandas' 0, 1, 2 and a row of years are."""
    if not later or has_decimals(cells):
        return False
    names = [cell for cell in cells if cell.strip() and not is_number(cell)]
    are_known = all(map(is_known_name, names))
    is_numbering = counts_rows(list(filter(is_number, cells)))
    if is_numbering and are_known and len(cells) > count_numbers(cells):
        return True
    over_decimals = any(has_decimals(cells) for _, cells in later)
    if (is_numbering and over_decimals) or (names and are_known):
        if names:
            remarks.add(f"took line {line} for a header, though it has numbers; if it is a row, pass header=false")
        return True
    if is_numbering:
        remarks.add(f"took line {line} for a row, though it could be a header that numbers the columns")
    return False


def _without_header(records: Sequence[Record], first: int, width: int, values: int, remarks: Remarks) -> Start:
    """With no header under them, rows that look like titles may as well be data, unless they cannot be."""
    fit_the_table = all(len(cells) == width for _, cells in records[:first])
    if values < 2 and fit_the_table and not _has_gap(records, first):
        return Start(None, 0)
    for line, cells in records[:first]:
        remarks.add(f'skipped line {line} as a title: "{" ".join(cells).strip()[:60]}"')
    return Start(None, first)
