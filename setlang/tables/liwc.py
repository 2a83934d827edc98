"""LIWC's .dic format: numbered categories between two % lines, then each word with its numbers."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from setlang.errors import SetlangError, quoted, warn
from setlang.files import open_text

_CATEGORY = re.compile(r"(\d+)\s+(.+?)(?:\s+\(.*\))?")
_ENTRY = re.compile(r"([^\t]+?)\s*\t(.*)|(.+?)((?:\s+\d+)+)")


def read_dictionary(path: Path) -> dict[str, list[str]]:
    """Each category's entries, with any closing * still on them."""
    with open_text(path) as stream:
        lines = [(number, line.strip()) for number, line in enumerate(stream, 1) if line.strip()]
    marks = [place for place, (_, line) in enumerate(lines) if line == "%"]
    if len(marks) < 2:
        raise SetlangError(f"{path} is not a LIWC dictionary: it needs its categories between two lines of %")
    names: dict[str, str] = {}
    for number, line in lines[marks[0] + 1 : marks[1]]:
        if not (category := _CATEGORY.fullmatch(line)):
            raise SetlangError(f"line {number} of {path} is not a category's number and name")
        names[category[1].lstrip("0")] = category[2]
    entries: dict[str, list[str]] = {name: [] for name in names.values()}
    conditional = []
    for number, line in lines[marks[1] + 1 :]:
        if not (entry := _ENTRY.fullmatch(line)):
            raise SetlangError(f'line {number} of {path} gives "{line[:40]}" no category')
        word, codes = entry[1] or entry[3], entry[2] or entry[4] or ""
        plain, conditions = re.subn(r"[(<][^)>]*[)>]\S*", " ", codes)
        conditional += [word] * bool(conditions)
        for code in plain.replace(",", " ").split():
            if code.lstrip("0") not in names:
                raise SetlangError(
                    f"line {number} of {path} names the category {code[:20]}, which is not listed at the top"
                )
            entries[names[code.lstrip("0")]].append(word)
    if conditional:
        warn(f"{path}: left out the categories that depend on a neighbouring word, for {quoted(conditional)}")
    return entries


def dictionary_text(categories: Mapping[str, Sequence[str]]) -> str:
    numbers: dict[str, list[int]] = {}
    for number, words in enumerate(categories.values(), 1):
        for word in dict.fromkeys(words):
            numbers.setdefault(word, []).append(number)
    header = [f"{number}\t{'_'.join(name.split())}" for number, name in enumerate(categories, 1)]
    body = ["\t".join([word, *map(str, codes)]) for word, codes in numbers.items()]
    return "\n".join(["%", *header, "%", *body, ""])
