"""Reads a file of words or texts as named columns of strings."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from setlang.errors import SetlangError, did_you_mean, quoted
from setlang.files import open_text
from setlang.tables.delimited import USUAL_NAMES, Columns, read_delimited


def read_table(
    path: Path,
    wanted: Sequence[str] = (),
    *,
    header: bool | None = None,
    delimited: bool = False,
    quoting: bool = True,
) -> Columns:
    """CSV, TSV, JSON, JSON Lines or plain lines. Naming `wanted` columns helps to find the header.

    `delimited` expects columns whatever the file is called. Unless `quoting`, quotes in a TSV are ordinary characters.
    """
    with open_text(path, newline="") as stream:
        text = stream.read()
    if "\0" in text[:4096]:
        raise SetlangError(f"cannot read {path}: it is not UTF-8 text", "save it again as CSV UTF-8")
    suffix = path.suffix.lower()
    if suffix in (".json", ".jsonl", ".ndjson"):
        return _from_json(path, text)
    if suffix in (".csv", ".tsv", ".tab") or wanted or delimited:
        return read_delimited(path, text, wanted, header, quoting)
    lines = (line.strip() for line in re.split(r"\r\n?|\n", text))
    return {"text": [line for line in lines if line]}


def column_named(table: Columns, wanted: str | int | None, path: Path) -> str:
    """The table's own name for a column, given in any letter case or by its number from 1."""
    names = list(table)
    folded = [name.casefold() for name in names]
    if isinstance(wanted, int) and 1 <= wanted <= len(names):
        return names[wanted - 1]
    if wanted in table:
        return str(wanted)
    if wanted is None:
        usual = [name for name in names if name.casefold() in USUAL_NAMES]
        if len(names) == 1 or len(usual) == 1 or "text" in usual:
            return "text" if "text" in usual else (usual or names)[0]
        raise SetlangError(
            f"{path} has several columns: {quoted(names)}", 'choose one with column="NAME", or --column NAME'
        )
    if (key := str(wanted).strip().casefold()) in folded:
        return names[folded.index(key)]
    hint = did_you_mean(str(wanted), names) or f"its columns are {quoted(names)}"
    raise SetlangError(f'{path} has no column "{wanted}"', hint, argument="column")


def _from_json(path: Path, text: str) -> Columns:
    """One array, or one value after another, as in JSON Lines."""
    decoder, blanks = json.JSONDecoder(), re.compile(r"\s*")
    records, place = [], len(text) - len(text.lstrip())
    try:
        while place < len(text):
            record, place = decoder.raw_decode(text, place)
            records.append(record)
            place += len(blanks.match(text, place)[0])  # type: ignore[index]
    except (ValueError, RecursionError) as error:
        raise SetlangError(f"{path} is not valid JSON: {error}") from None
    if len(records) == 1 and path.suffix.lower() == ".json":
        (whole,) = records
        parts = whole if isinstance(whole, dict) else {"text": whole if isinstance(whole, list) else [whole]}
        tables = [
            part for part in parts.values() if isinstance(part, list) and any(isinstance(one, dict) for one in part)
        ]
        if len(tables) == 1:
            records = tables[0]
        elif parts and all(isinstance(part, list | dict) for part in parts.values()):
            # pandas writes each column as an object, keyed by row.
            return {
                name: list(map(_json_cell, part.values() if isinstance(part, dict) else part))
                for name, part in parts.items()
            }
    rows = [record if isinstance(record, dict) else {"text": record} for record in records]
    names = dict.fromkeys(name for row in rows for name in row) or ["text"]
    return {name: [_json_cell(row.get(name)) for row in rows] for name in names}


def _json_cell(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
