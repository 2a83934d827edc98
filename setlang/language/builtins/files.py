"""Word lists and texts in, results out."""

from pathlib import Path
from typing import Any

from setlang.errors import KindError, SetlangError, warn
from setlang.files.guard import Replace
from setlang.files.writing import write_text
from setlang.formats.liwc import (
    dictionary_rows,
    dictionary_text,
    distinctly_named,
    is_dictionary,
    read_dictionary,
    weights_of,
)
from setlang.formats.options import options_from
from setlang.formats.tables.writing import csv_text, marked_for_excel
from setlang.language.coercion import as_words
from setlang.language.columns import Column, Frame
from setlang.language.dictionaries import Dictionary, Entries
from setlang.language.functions import builtin
from setlang.language.session import Session
from setlang.language.sets import WordSet
from setlang.language.values import kind_of
from setlang.results.formats import FORMATS, formatted
from setlang.results.values import Ranking
from setlang.stores import Store, native
from setlang.stores.feed import feed_of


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
    """The lines of a text file, a column of a table in any format, or a LIWC .dic or .dicx.

    `column` is a name, or a number from 1. The other options settle what a file leaves open; most files need none.
    A dictionary is read whole, for `score`, unless `column` names one of its categories.
    Its wildcards are listed as the words that they match, but `span`, `score` and `save` keep them as written.
    """
    from setlang.formats.tables.columns import column_named
    from setlang.formats.tables.reading import read_table

    options = options_from({"header": header, "delimiter": delimiter, "encoding": encoding, "sheet": sheet})
    if isinstance(file, Path) and is_dictionary(file):
        categories = read_dictionary(file, options)
        with session.reading() as executor:
            if column is None:
                return Dictionary(categories, executor.vocabulary.matches_of)
            return Entries(
                categories[column_named(list(categories), column, str(file))], executor.vocabulary.matches_of
            )
    source = file.frame if isinstance(file, Frame) else file
    table = read_table(source, [] if column is None else [column], options)
    cells = Column(table, table.named(column))
    cells.labels = getattr(source, "index", None)
    if not cells:
        warn(f"{table.label} has no rows")
    return cells


@builtin('save(nearest({tea, coffee}), "drinks.csv")')
def save(value: Any, file: Path, replace: bool = False) -> None:
    """Write a value as .csv, .tsv, .json, .txt (one word a line), or a LIWC .dic or .dicx.

    A set is saved as its written list, in which | unites, & intersects and ~ removes.
    In a dictionary, each set of a list becomes a category of the same name.
    A store is saved as .setv, .parquet, .feather or word2vec text.
    A file that was read, and not written here, is replaced only if `replace` is true.
    """
    policy = Replace.INPUTS if replace else Replace.OUTPUTS
    if isinstance(value, Store):
        _save_store(value, file, policy)
        return
    if isinstance(value, WordSet):
        is_emptied = bool(value.words or value.vectors)
        if not (value := value.entries) and is_emptied:
            warn("no listed word is in this set, so none is saved", "to save the words near it, use expand or nearest")
    write_text(file, _file_text(value, file), policy)


def _save_store(store: Store, file: Path, policy: Replace) -> None:
    from setlang.formats.vectors.export import export

    if file.suffix.lower() == native.SUFFIX:
        native.write(feed_of(store), file, policy)
    else:
        export(feed_of(store), file, policy, store.traits.portable)


def _file_text(value: Any, file: Path) -> str:
    suffix = file.suffix.lower()
    if suffix != ".dicx" and _has_weights(value):
        warn(f"a {suffix} file holds no weights, so only the entries are saved", "a .dicx keeps them")
    if suffix == ".json":
        return formatted(value, "json")
    if suffix[1:] in FORMATS:
        if isinstance(value, Dictionary) and len(value.categories) > 1:
            value = [
                ["word", "category"],
                *([word, name] for name, words in value.categories.items() for word in words),
            ]
        elif not isinstance(value, Ranking) and (words := as_words(value)) is not None:
            value = ["word", *words]
        return marked_for_excel(formatted(value, suffix[1:]))
    if suffix == ".txt":
        return "".join(f"{word}\n" for word in _lines_of(value, suffix))
    if suffix in (".dic", ".dicx"):
        categories = distinctly_named((name, _lines_of(words, suffix)) for name, words in _categories(value, file.stem))
        if suffix == ".dic":
            return dictionary_text(categories)
        return marked_for_excel(csv_text(dictionary_rows(categories), ","))
    raise SetlangError(
        f"cannot tell a format from the name {file.name}",
        "end it in .csv, .tsv, .json, .txt, .dic or .dicx",
        argument="file",
    )


def _has_weights(value: Any) -> bool:
    lists = (words.entries if isinstance(words, Entries) else words for _, words in _categories(value, ""))
    return any(map(weights_of, lists))


def _categories(value: Any, name: str) -> list[tuple[str, Any]]:
    """A single list of words takes the `name`."""
    if isinstance(value, Dictionary | dict):
        return list((value.categories if isinstance(value, Dictionary) else value).items())
    if isinstance(value, list) and value and all(isinstance(item, WordSet | Dictionary) for item in value):
        return [pair for item in value for pair in _categories(item, getattr(item, "label", name))]
    return [(name, value)]


def _lines_of(value: Any, suffix: str) -> list[str]:
    if (words := value.entries if isinstance(value, WordSet) else as_words(value)) is None:
        raise KindError(
            f"a {suffix} file holds words, not {kind_of(value)}", "save it as .csv or .json", argument="value"
        )
    for word in words:
        is_not_a_line = "\n" in word or "\r" in word or word.startswith("# ")
        if is_not_a_line or (suffix == ".dic" and "\t" in word):
            raise SetlangError(
                f'a {suffix} file cannot hold "{word[:40]}" as one word',
                "save it as .csv or .json",
                argument="value",
            )
    return words
