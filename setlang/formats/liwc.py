"""LIWC's dictionaries.

A .dic has numbered categories between two % lines, and then each entry with its numbers.
A .dicx is a table with a column of entries, and one of marks or weights for each category.
"""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from setlang.errors import SetlangError, quoted, warn
from setlang.formats.options import Options
from setlang.formats.tables.cells import is_number
from setlang.formats.tables.writing import free_name

_CATEGORY = re.compile(r"(\d+)\s+(.+?)(?:\s+\(.*\))?")
_ENTRY = re.compile(r"([^\t]+?)\s*\t(.*)|(.+?)((?:\s+\d+)+)")
# As in "(53) like*", which is "like" after any word of category 53.
_AFTER_CATEGORY = re.compile(r"\(\d+\)")
_UNMARKED = {"", "-", ".", "false", "f", "no", "n", "na", "n/a", "#n/a", "nan", "null", "none"}


class Weighted(list[str]):
    """A category's entries, which do not all count as 1."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        super().__init__(weights)
        self.weights = dict(weights)


def weights_of(entries: Sequence[str]) -> Mapping[str, float]:
    """Empty if each counts as 1."""
    return entries.weights if isinstance(entries, Weighted) else {}


def is_dictionary(path: Path) -> bool:
    return bool(re.search(r"\.dicx?(\.(gz|bz2|xz|zip))?$", path.name, re.IGNORECASE))


def read_dictionary(path: Path, options: Options) -> dict[str, list[str]]:
    """Each category's entries, with any closing * still on them."""
    from setlang.formats.decoding import open_as_text
    from setlang.formats.tables.reading import read_table, user_file

    if ".dicx" in path.name.lower():
        options.allow(f"the dictionary {path}", "encoding", "delimiter")
        table = read_table(path, options=replace(options, header=True))
        words, *categories = sorted(table.names, key=lambda name: name.lower() != "dicterm")
        return {name: _marked(table.texts(words), table.texts(name), f'"{name}" in {path}') for name in categories}
    options.allow(f"the dictionary {path}", "encoding")
    with user_file(path, options) as entry, open_as_text(entry) as stream:
        return _numbered(path, [(number, line.strip()) for number, line in enumerate(stream, 1) if line.strip()])


def _marked(words: list[str], marks: list[str], label: str) -> list[str]:
    """A mark such as X or TRUE is worth 1."""
    marked = {word: mark for word, mark in zip(words, marks) if word and mark.strip().lower() not in _UNMARKED}
    weights = {word: _number(mark) for word, mark in marked.items()}
    if set(weights.values()) <= {0, 1, None}:
        return [word for word, weight in weights.items() if weight != 0]
    for word, weight in weights.items():
        if weight is None and marked[word].upper() != "X":
            raise SetlangError(f'{label} holds weights, but that of "{word}" is {quoted([marked[word]])}')
    return Weighted({word: weight or 1 for word, weight in weights.items() if weight != 0})


def _number(mark: str) -> float | None:
    number = float(mark.replace(",", ".").replace("−", "-")) if is_number(mark) and "n" not in mark.lower() else None
    return number if number is not None and math.isfinite(number) else None


def _numbered(path: Path, lines: list[tuple[int, str]]) -> dict[str, list[str]]:
    marks = [place for place, (_, line) in enumerate(lines) if line == "%"]
    if len(marks) < 2:
        raise SetlangError(f"{path} is not a LIWC dictionary: it needs its categories between two lines of %")
    names: dict[str, str] = {}
    for number, line in lines[marks[0] + 1 : marks[1]]:
        if not (category := _CATEGORY.fullmatch(line)):
            raise SetlangError(f"line {number} of {path} is not a category's number and name")
        names[category[1].lstrip("0")] = free_name(category[2], names.values())
    entries: dict[str, list[str]] = {name: [] for name in names.values()}
    conditional = []
    for number, line in lines[marks[1] + 1 :]:
        if not (entry := _ENTRY.fullmatch(line)):
            raise SetlangError(f'line {number} of {path} gives "{line[:40]}" no category')
        word, codes = entry[1] or entry[3], entry[2] or entry[4] or ""
        plain, conditions = re.subn(r"[(<][^)>]*[)>]\S*", " ", codes)
        if _AFTER_CATEGORY.match(word):
            plain, conditions = "", 1
        if conditions:
            conditional.append(word)
        for code in plain.replace(",", " ").split():
            if code.lstrip("0") not in names:
                raise SetlangError(
                    f"line {number} of {path} names the category {code[:20]}, which is not listed at the top"
                )
            entries[names[code.lstrip("0")]].append(word)
    if conditional:
        warn(f"{path}: left out the categories that depend on a neighbouring word, for {quoted(conditional)}")
    return entries


def distinctly_named(categories: Iterable[tuple[str, list[str]]]) -> dict[str, list[str]]:
    """With names that read back as they are written, and that stay apart."""
    named: dict[str, list[str]] = {}
    for name, entries in categories:
        # A reader takes what is in brackets after a space for a description.
        named[free_name(" ".join(name.split()).replace(" (", "_(") or "category", named)] = entries
    return named


def dictionary_rows(categories: Mapping[str, Sequence[str]]) -> list[list[object]]:
    """The table of a .dicx."""
    marks: list[Mapping[str, object]] = [weights_of(one) or dict.fromkeys(one, "X") for one in categories.values()]
    entries = dict.fromkeys(entry for entries in categories.values() for entry in entries)
    return [["DicTerm", *categories], *([entry, *(one.get(entry, "") for one in marks)] for entry in entries)]


def dictionary_text(categories: Mapping[str, Sequence[str]]) -> str:
    numbers: dict[str, list[int]] = {}
    for number, words in enumerate(categories.values(), 1):
        for word in dict.fromkeys(words):
            numbers.setdefault(word, []).append(number)
    header = [f"{number}\t{name}" for number, name in enumerate(categories, 1)]
    body = ["\t".join([word, *map(str, codes)]) for word, codes in numbers.items()]
    return "\n".join(["%", *header, "%", *body, ""])
