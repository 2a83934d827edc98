"""Choices about what to read from a source, and how."""

from dataclasses import dataclass

from setlang.errors import SetlangError, StoreError, did_you_mean

HELP = {
    "member": "the file to read from an archive or folder",
    "key_column": "the column or array that holds the keys",
    "vector_column": "the column, column prefix, array or tensor that holds the vectors",
    "words": "the word list for a bare matrix",
    "limit": "keep only this many rows, from the top",
    "header": "whether a table's first row names its columns (default: judged from it)",
    "delimiter": "the character between a table's cells, or tab (default: judged from it)",
    "encoding": "the encoding of a table that is not in UTF-8, UTF-16 or Windows-1252",
    "sheet": "the sheet of a workbook, by name or number",
}
# Those that say how a table is written, whatever it holds.
TABLE_OPTIONS = ("header", "delimiter", "encoding", "sheet")


@dataclass(frozen=True)
class Options:
    member: str | None = None
    key_column: str | None = None
    vector_column: str | None = None
    words: str | None = None
    limit: int | None = None
    header: bool | None = None
    delimiter: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    def refuse(self, source: str, *names: str, kind: type[SetlangError] = SetlangError) -> None:
        """Fail if any of the named options was given, since the source has no use for them."""
        for name in names:
            if getattr(self, name) is not None:
                raise kind(f"the option {name} does not apply to {source}", "leave it out", argument=name)

    def allow(self, source: str, *names: str, kind: type[SetlangError] = SetlangError) -> None:
        """Fail if any other option was given. `limit` applies to everything."""
        self.refuse(source, *(name for name in HELP if name not in (*names, "limit")), kind=kind)


def options_from(given: dict[str, object]) -> Options:
    chosen = {name: value for name, value in given.items() if value is not None}
    for name in given:
        if name not in HELP:
            hint = did_you_mean(name, HELP) or f"the options are {', '.join(HELP)}"
            raise StoreError(f"vectors have no option {name}", hint, argument=name)
    limit, header = chosen.pop("limit", None), chosen.pop("header", None)
    if limit is not None and (type(limit) is not int or limit < 1):
        raise StoreError("limit must be a whole number, 1 or more", argument="limit")
    if header is not None and not isinstance(header, bool):
        raise StoreError("header must be true or false", argument="header")
    texts = {name: str(value) for name, value in chosen.items()}
    if texts.get("delimiter") in ("tab", "\\t"):
        # Neither a shell nor a setlang string has an easy way to write one.
        texts["delimiter"] = "\t"
    if len(delimiter := texts.get("delimiter", ",")) != 1 or delimiter in '"\r\n\0':
        raise SetlangError('delimiter must be one character other than a quote, or "tab"', argument="delimiter")
    return Options(**texts, limit=limit, header=header)
