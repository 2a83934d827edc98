"""Chooses a picture by what it is given, and gathers the numbers for it."""

from collections.abc import Sized
from pathlib import Path
from typing import Annotated

import numpy as np

from setlang.algebra.arrays import Floats
from setlang.errors import KindError, SetlangError
from setlang.extras import require
from setlang.language.builtins.search import score_of
from setlang.language.builtins.sets import tidy
from setlang.language.coercion import as_words
from setlang.language.functions import Range, builtin
from setlang.language.session import Session
from setlang.language.sets import WordSet
from setlang.language.vectors import Vector
from setlang.results.pictures.picture import Picture
from setlang.results.values import GroupMeans, Ranking

_MOST_WORDS = 200
_MOST_SETS = 30
_SEEDS_ON_MAP = 15
_DECIMALS = 5


@builtin('plot(nearest({tea, coffee}), file="drinks.png")')
def plot(
    session: Session,
    data: Ranking | GroupMeans | WordSet | list[WordSet] | list[str],
    A: WordSet | Vector | list[WordSet | Vector] | None = None,
    B: WordSet | Vector | None = None,
    file: Path | None = None,
    title: str = "",
    k: Annotated[int, Range(0, 50)] = 6,
) -> Picture:
    """Draw a picture: to a .png or .svg `file`, or else in a window or a notebook.

    `plot(ranking)` draws bars, and `plot(summary)` means with their intervals. `plot(words, A, B)` places words by
    their membership in two sets, or their cosine with two axes. `plot(words, [A, B, C])` is a heat map.
    `plot([A, B, C])` maps sets with k neighbours each.
    """
    require("plot")
    from setlang.results.pictures import charts, means

    sets = [one for one in [*(A if isinstance(A, list) else [A]), B] if one is not None]
    if isinstance(data, GroupMeans):
        if sets:
            raise KindError("a summary is drawn by itself, with no sets", argument="A")
        picture = means.group_means(data, title)
    elif isinstance(data, Ranking) and not sets:
        _check_size(data.words, sets)
        picture = charts.bars(data.words, data.scores, "score", title, _margins(data))
    elif not sets:
        groups = [one for one in (data if isinstance(data, list) else [data]) if isinstance(one, WordSet)]
        if not groups:
            raise KindError(
                "words alone give nothing to draw",
                "write plot(words, A, B), plot(words, [A, B, C]) or plot([A, B])",
            )
        picture = _map(session, groups, k, title)
    else:
        parts = data if isinstance(data, list) else [data]
        listed = tidy([word for part in parts for word in as_words(part) or ()])
        picture = _placed(session, listed, sets, isinstance(A, list), title)
    if file is not None:
        picture.save(file)
    return picture


def _margins(ranking: Ranking) -> Floats | None:
    """Those of a `contrast`."""
    highs = ranking.columns.get("high", [None])
    return np.subtract(highs, ranking.scores) if all(isinstance(high, float) for high in highs) else None


def _check_size(words: list[str], sets: Sized) -> None:
    if not words:
        raise SetlangError("there are no words to draw")
    if len(words) > _MOST_WORDS or len(sets) > _MOST_SETS:
        raise SetlangError(
            f"a picture has room for {_MOST_WORDS} words and {_MOST_SETS} sets, not {len(words):,} and {len(sets)}"
        )


def _placed(
    session: Session, listed: list[str], measures: list[WordSet | Vector], as_grid: bool, title: str
) -> Picture:
    from setlang.results.pictures import charts

    vectors = [one for one in measures if isinstance(one, Vector)]
    with session.reading_texts(*vectors) if vectors else session.reading() as executor:
        members = executor.vocabulary.find(list(dict.fromkeys(listed)), skippable=True)
        words = list(members.words)
        _check_size(words, measures)
        stored = executor.vocabulary.vectors(members)
        scores = np.array([score_of(executor, one).exact(stored) for one in measures]).T
    # Along a direction that has been projected out, the axis would stretch rounding over the whole picture.
    scores = scores.round(_DECIMALS)
    labels, captions = [one.label for one in measures], list(map(_caption, measures))
    if as_grid:
        return charts.heat_map(words, labels, scores, title, signed=bool(vectors))
    if len(measures) == 1:
        return charts.bars(words, scores[:, 0].tolist(), captions[0], title)
    return charts.quadrants(words, captions, scores, title) if vectors else charts.scatter(words, labels, scores, title)


def _caption(measure: WordSet | Vector) -> str:
    if isinstance(measure, WordSet):
        return f"membership in {measure.label}"
    if measure.poles is None:
        return f"cosine with {measure.label}"
    return f"← {measure.poles[1]}      {measure.poles[0]} →"


def _map(session: Session, sets: list[WordSet], k: int, title: str) -> Picture:
    from setlang.results.pictures import charts

    marks: dict[str, tuple[int, bool]] = {}
    with session.reading() as executor:
        for group, one in enumerate(sets):
            marks = dict.fromkeys(one.members[:_SEEDS_ON_MAP], (group, True)) | marks
        for group, one in enumerate(sets):
            marks = dict.fromkeys(one.nearest(k).words, (group, False)) | marks
        _check_size(list(marks), sets)
        units = executor.vocabulary.units(executor.vocabulary.find(list(marks)))
    return charts.word_map(marks, units, [one.label for one in sets], title)
