"""Tells the formats of tables apart, without loading Arrow."""

import re

from setlang.formats.archives import in_archive
from setlang.formats.entries import Entry

PARQUET = b"PAR1\x15"
ARROW_FILE = b"ARROW1\0\0"
FEATHER_1 = b"FEA1\0"
_ARROW_STREAM = b"\xff\xff\xff\xff"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin"}
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_RECORD_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')


def is_json(entry: Entry) -> bool:
    return entry.suffix in _JSON_SUFFIXES or bool(_RECORD_START.match(entry.head))


def is_columnar(entry: Entry) -> bool:
    return entry.head.startswith((PARQUET, ARROW_FILE, FEATHER_1, _ARROW_STREAM))


def is_workbook(entry: Entry) -> bool:
    if entry.head.startswith(_OLD_EXCEL):
        return True
    if not entry.head.startswith(b"PK\x03\x04"):
        return False
    with in_archive(entry) as members:
        is_excel = not _WORKBOOK_PARTS.isdisjoint(str(member.path) for member in members)
    return is_excel or b"opendocument.spreadsheet" in entry.head[:100]
