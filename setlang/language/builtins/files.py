"""Word lists and texts in, results out."""

from bisect import bisect_left
from pathlib import Path
from typing import Any

from setlang.errors import KindError, SetlangError, warn
from setlang.files import write_text
from setlang.language.functions import builtin
from setlang.language.session import Session
from setlang.language.values import Column, WordSet, as_words, kind_of
from setlang.results.formats import as_csv, as_json
from setlang.results.values import Ranking
from setlang.tables.liwc import dictionary_text, read_dictionary
from setlang.tables.reading import column_named, read_table


@builtin('save({rent, debt}, "seeds.txt"); span(read("seeds.txt"))')
def read(session: Session, file: Path, column: str | int | None = None) -> list[str]:
    """The lines of a text file, a column of a CSV, TSV, JSON or JSON Lines file, or a category of a LIWC .dic.

    `column` is a name or, in a file with no header, a number from 1.
    An entry of a .dic that ends in * gives all the words that begin so.
    """
    if file.suffix.lower() == ".dic":
        categories = read_dictionary(file)
        return _without_wildcards(session, categories[column_named(categories, column, file)])
    table = read_table(
        file, [column] if isinstance(column, str) else [], header=False if isinstance(column, int) else None
    )
    cells = Column(table, column_named(table, column, file))
    if file.suffix.lower() == ".txt" and column is None:
        cells = Column({cells.name: [line for line in cells if not line.startswith("# ")]}, cells.name)
    if not cells:
        warn(f"{file} has no rows")
    return cells


def _without_wildcards(session: Session, entries: list[str]) -> list[str]:
    vocabulary = sorted(session.store.words) if any(entry.endswith("*") for entry in entries) else []

    def matches(entry: str) -> list[str]:
        if len(entry) < 2 or not entry.endswith("*"):
            return []
        return vocabulary[bisect_left(vocabulary, entry[:-1]) : bisect_left(vocabulary, entry[:-1] + chr(0x10FFFF))]

    return list(dict.fromkeys(word for entry in entries for word in matches(entry) or [entry]))


@builtin('save(nearest({tea, coffee}), "drinks.csv")')
def save(session: Session, value: Any, file: Path) -> None:
    """Write a value as .csv, .tsv, .json, .txt (one word a line) or a LIWC .dic, replacing the file atomically.

    A set is saved as its list of words, in which | unites, & intersects and ~ removes.
    In a .dic, each set of a list becomes a category.
    """
    if file.exists() and any(Path(source).exists() and file.samefile(source) for source in session.store.files):
        raise SetlangError(f"{file} holds the vectors in use, so it is not replaced", argument="file")
    if isinstance(value, WordSet) and value.words and not value.members:
        warn("no listed word is in this set, so none is saved", "to save the words near it, use expand or nearest")
    suffix = file.suffix.lower()
    if suffix == ".json":
        text = as_json(value.members if isinstance(value, WordSet) else value) + "\n"
    elif suffix in (".csv", ".tsv"):
        words = None if isinstance(value, Ranking) else as_words(value)
        text = as_csv(value if words is None else ["word", *words], "," if suffix == ".csv" else "\t", marked=True)
    elif suffix == ".txt":
        text = "".join(f"{word}\n" for word in _lines_of(value, suffix))
    elif suffix == ".dic":
        several = isinstance(value, list) and bool(value) and all(isinstance(item, WordSet) for item in value)
        named = [(item.label, item) for item in value] if several else [(file.stem, value)]
        text = dictionary_text({name: _lines_of(item, suffix) for name, item in named})
    else:
        raise SetlangError(
            f"cannot tell a format from the name {file.name}",
            "end it in .csv, .tsv, .json, .txt or .dic",
            argument="file",
        )
    write_text(file, text)


def _lines_of(value: Any, suffix: str) -> list[str]:
    if (words := as_words(value)) is None:
        raise KindError(
            f"a {suffix} file holds words, not {kind_of(value)}", "save it as .csv or .json", argument="value"
        )
    for word in words:
        if (
            "\n" in word
            or "\r" in word
            or word.startswith("# ")
            or (suffix == ".dic" and ("\t" in word or word.endswith("*")))
        ):
            raise SetlangError(
                f'a {suffix} file cannot hold "{word[:40]}" as one word',
                "save it as .csv or .json",
                argument="value",
            )
    return words
