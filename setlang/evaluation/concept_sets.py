"""Reads published sets of words, and splits them into a part to tune on and a part to report."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from setlang.errors import SetlangError, quoted
from setlang.formats.options import Options
from setlang.formats.tables.reading import read_table

HALVES = ("dev", "test")


def read_sets(
    paths: Sequence[Path], split: str | None, options: Options | None = None
) -> tuple[list[list[str]], set[str]]:
    """The sets of the chosen split, each in file order, and the words of all the sets."""
    chosen: list[list[str]] = []
    unsplit: list[list[str]] = []
    every_word: set[str] = set()
    wanted = (split or "test").split(",")
    for path in paths:
        table = read_table(path, ["set", "word"], options)
        names, words = ([cell.strip() for cell in table.texts(table.named(name))] for name in ("set", "word"))
        splits = next((table.texts(name) for name in table.names if name.lower() == "split"), None)
        available = set(HALVES if splits is None else splits)
        if not available.issuperset(wanted):
            raise SetlangError(f"{path} has no split {quoted(wanted)}", f"it has {quoted(sorted(available))}")
        every_word.update(filter(None, words))
        sets: dict[str, dict[str, None]] = {}
        for row, (name, word) in enumerate(zip(names, words)):
            if word and (splits is None or splits[row] in wanted):
                sets.setdefault(name, {})[word] = None
        (unsplit if splits is None else chosen).extend(map(list, sets.values()))
    if split and unsplit:
        unsplit = [words for words, half in zip(unsplit, halves(unsplit)) if half in wanted]
    return chosen + unsplit, every_word


def halves(sets: Sequence[Sequence[str]]) -> list[str]:
    """The half that each set is in. Two sets stay together if they share half of the smaller one's words."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    sizes = np.array([len(words) for words in sets])
    _, columns = np.unique([word for words in sets for word in words], return_inverse=True)
    incidence = csr_array((np.ones(len(columns)), (np.arange(len(sets)).repeat(sizes), columns)))
    shared = (incidence @ incidence.T).toarray()
    _, groups = connected_components(2 * shared >= np.minimum.outer(sizes, sizes))

    # Dealing the largest groups first keeps the halves level.
    group_sizes = np.bincount(groups)
    totals = dict.fromkeys(HALVES, 0)
    half_of = {}
    for group in np.argsort(-group_sizes, kind="stable"):
        half_of[group] = min(HALVES, key=totals.__getitem__)
        totals[half_of[group]] += group_sizes[group]
    return [half_of[group] for group in groups]
