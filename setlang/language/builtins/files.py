"""Word lists and texts in, results out."""

from bisect import bisect_left
from pathlib import Path
from typing import Any

from setlang.errors import KindError, SetlangError, warn
from setlang.files.guard import Replace
from setlang.files.writing import write_text
from setlang.formats.liwc import dictionary_text, is_dictionary, read_dictionary
from setlang.formats.options import options_from
from setlang.formats.tables.writing import marked_for_excel
from setlang.language.coercion import as_words
from setlang.language.columns import Column, Frame
from setlang.language.functions import builtin
from setlang.language.session import Session
from setlang.language.sets import WordSet
from setlang.language.values import kind_of
from setlang.results.formats import FORMATS, formatted
from setlang.results.values import Ranking


@builtin('save({rent, debt}, "seeds.txt"); span(read("seeds.txt"))')
def read(
    session: Session,
    file: Path | Frame,
    column: str | int | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> list[str]:
    """The lines of a text file, a column of a table in any format, or a category of a LIWC .dic or .dicx.

    `column` is a name, or a number from 1. The other options settle what a file leaves open; most files need none.
    An entry of a dictionary that ends in * gives all the words that begin so.
    """
    from setlang.formats.tables.columns import column_named
    from setlang.formats.tables.reading import read_table

    options = options_from({"header": header, "delimiter": delimiter, "encoding": encoding, "sheet": sheet})
    if isinstance(file, Path) and is_dictionary(file):
        categories = read_dictionary(file, options)
        return _without_wildcards(session, categories[column_named(list(categories), column, str(file))])
    source = file.frame if isinstance(file, Frame) else file
    table = read_table(source, [] if column is None else [column], options)
    cells = Column(table, table.named(column))
    if not cells:
        warn(f"{table.label} has no rows")
    return cells


def _without_wildcards(session: Session, entries: list[str]) -> list[str]:
    vocabulary = sorted(session.store.words) if any(entry.endswith("*") for entry in entries) else []

    def matches(entry: str) -> list[str]:
        if len(entry) < 2 or not entry.endswith("*"):
            return []
        return vocabulary[bisect_left(vocabulary, entry[:-1]) : bisect_left(vocabulary, entry[:-1] + chr(0x10FFFF))]

    return list(dict.fromkeys(word for entry in entries for word in matches(entry) or [entry]))


@builtin('save(nearest({tea, coffee}), "drinks.csv")')
def save(session: Session, value: Any, file: Path, replace: bool = False) -> None:
    """Write a value as .csv, .tsv, .json, .txt (one word a line) or a LIWC .dic, replacing the file atomically.

    A set is saved as its list of words, in which | unites, & intersects and ~ removes.
    In a .dic, each set of a list becomes a category.
    A file that was read, and not written here, is replaced only if `replace` is true.
    """
    if isinstance(value, WordSet) and value.words and not value.members:
        warn("no listed word is in this set, so none is saved", "to save the words near it, use expand or nearest")
    suffix = file.suffix.lower()
    if suffix == ".json":
        text = formatted(value.members if isinstance(value, WordSet) else value, "json")
    elif suffix[1:] in FORMATS:
        words = None if isinstance(value, Ranking) else as_words(value)
        text = marked_for_excel(formatted(value if words is None else ["word", *words], suffix[1:]))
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
    write_text(file, text, Replace.INPUTS if replace else Replace.OUTPUTS)


def _lines_of(value: Any, suffix: str) -> list[str]:
    if (words := as_words(value)) is None:
        raise KindError(
            f"a {suffix} file holds words, not {kind_of(value)}", "save it as .csv or .json", argument="value"
        )
    for word in words:
        is_not_a_line = "\n" in word or "\r" in word or word.startswith("# ")
        is_not_an_entry = "\t" in word or word.endswith("*")
        if is_not_a_line or (suffix == ".dic" and is_not_an_entry):
            raise SetlangError(
                f'a {suffix} file cannot hold "{word[:40]}" as one word',
                "save it as .csv or .json",
                argument="value",
            )
    return words
