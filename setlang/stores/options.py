"""Choices about what to read from a source of vectors."""

from dataclasses import dataclass, fields

from setlang.errors import StoreError, did_you_mean


@dataclass(frozen=True)
class Options:
    member: str | None = None
    key_column: str | None = None
    vector_column: str | None = None
    words: str | None = None
    limit: int | None = None


HELP = {
    "member": "the file to read from an archive or folder",
    "key_column": "the column or array that holds the keys",
    "vector_column": "the column, column prefix, array or tensor that holds the vectors",
    "words": "the word list for a bare matrix",
    "limit": "keep only this many rows, from the top",
}


def options_from(given: dict[str, object]) -> Options:
    names = [field.name for field in fields(Options)]
    for name, value in given.items():
        if name not in names:
            hint = did_you_mean(name, names) or f"the options are {', '.join(names)}"
            raise StoreError(f"vectors have no option {name}", hint, argument=name)
        if name == "limit" and value is not None and (type(value) is not int or value < 1):
            raise StoreError("limit must be a whole number, 1 or more", argument=name)
    text = {name: str(value) for name, value in given.items() if value is not None and name != "limit"}
    return Options(**text, limit=given.get("limit"))  # type: ignore[arg-type]
