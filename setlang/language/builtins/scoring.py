"""Measuring texts against sets, dictionaries and scales."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from setlang import limits
from setlang.algebra.arrays import Floats, unit_rows
from setlang.documents.passages import mean_of_passages
from setlang.documents.phrases import PhraseVectors
from setlang.engine import word_lists
from setlang.engine.executor import Executor
from setlang.engine.vocabulary import distinct
from setlang.errors import KindError, LimitError, SetlangError, counted, quoted, warn
from setlang.formats.liwc import weights_of
from setlang.formats.tables.cell_text import GAPS, text_of
from setlang.language.builtins.sets import tidy
from setlang.language.coercion import adopt, as_words
from setlang.language.columns import Frame, as_table
from setlang.language.dictionaries import Dictionary
from setlang.language.functions import builtin
from setlang.language.session import Session
from setlang.language.sets import WordSet
from setlang.language.values import kind_of
from setlang.language.vectors import Vector
from setlang.plans import plan as plans
from setlang.results.values import Table, joined, with_gaps
from setlang.scoring.measures import Category, Measure, Method, Scored, score_words
from setlang.scoring.whole_texts import score_whole_texts

_Named = tuple[str, WordSet | Vector | list[str]]
_SMALL_SHARE = 0.05
_NEGLIGIBLE = 1e-9


@builtin("nearest(axis({hot, warm, boiling}, {cold, cool, freezing}), k=3)")
def axis(session: Session, A: WordSet | list[str], B: WordSet | list[str]) -> Vector:
    """A scale: the unit vector from the mean of B's words to the mean of A's."""
    with session.reading_texts() as executor:
        poles = [_pole(executor, words, argument) for argument, words in (("A", A), ("B", B))]
        difference = poles[0][1] - poles[1][1]
        if np.linalg.norm(difference) < _NEGLIGIBLE:
            raise SetlangError("the two poles are the same, so no direction leads from one to the other")
        labels = [pole.label if isinstance(pole, WordSet) else words[0] for pole, (words, _) in zip((A, B), poles)]
        words = tuple(dict.fromkeys([*poles[0][0], *poles[1][0]]))
        return Vector(unit_rows(difference), words, executor.store.space, poles=(labels[0], labels[1]))


def _pole(executor: Executor, pole: WordSet | list[str], argument: str) -> tuple[list[str], Floats]:
    words = word_lists.members(executor.vocabulary, pole.plan) if isinstance(pole, WordSet) else tidy(pole)
    members = distinct(executor.vocabulary.find(words, skippable=True))
    if not members.words:
        raise SetlangError(f"{argument} has no words", argument=argument)
    return list(members.words), executor.vocabulary.units(members).mean(axis=0)


@builtin('score(["I got laid off and can\'t pay rent", "We walked to the lake"], {layoffs, rent, debt, bills})')
def score(session: Session, texts: Frame | list[str] | Table, S: Any, method: Method = "soft") -> Table:
    """Measure each text against a set, a scale from `axis`, a whole dictionary from `read`, or a list of these.

    A set scores the share of the text that is listed in it or is like its words, from 0 to 1. With
    `method="count"`, only listed entries count, by any weights that they have, over all the text's words, as in LIWC.
    A scale scores from -1 to 1, and reads negation. One measure gives `score` and the `words` behind it, and several
    give a column each.

    `known` is the share of the text that was understood. A text with under half known, and no entry in it,
    has no score. A column from `read` keeps its table's other columns.
    """
    table = as_table(texts)
    if table.text_column is None:
        hint = 'choose one with read(table, column="NAME")'
        raise KindError(
            f"cannot tell which column has the texts: {quoted(list(table.columns))}", hint, argument="texts"
        )
    named = list(_named_measures(session, S))
    if not named:
        raise SetlangError("there is nothing to score the texts against", argument="S")
    if len(table) * len(named) > limits.SCORED_CELLS:
        raise LimitError(
            f"{len(table):,} texts by {len(named):,} measures is past the limit of {limits.SCORED_CELLS:,}"
        )
    # R and spreadsheets write a missing answer as NA.
    answers = ["" if text in GAPS else text for text in map(text_of, table[table.text_column])]
    scored = _scored(session, answers, [measure for _, measure in named], method)

    is_one = isinstance(S, WordSet | Vector) or (as_words(S) is not None and not isinstance(S, Dictionary))
    names = ["score"] if is_one else [name for name, _ in named]
    columns = table.columns
    for name, cells in zip(names, map(with_gaps, scored.scores)):
        columns = joined(columns, {name: cells})
    score_columns = list(columns)[len(table.columns) :]
    columns = joined(columns, {**({"words": scored.evidence} if is_one else {}), "known": scored.known.tolist()})
    # In long texts, shares are small.
    is_small = any(0 < np.fmax.reduce(np.abs(scores), initial=0) < _SMALL_SHARE for scores in scored.scores)
    result = Table(columns, bars=score_columns[0] if is_one else None, decimals=4 if is_small else 3)
    result.text_column, result.score_columns, result.labels = table.text_column, score_columns, table.labels
    result.originals = table.originals
    return result


def _named_measures(session: Session, value: Any) -> Iterator[_Named]:
    if isinstance(value, WordSet | Vector):
        yield value.label, value
    elif isinstance(value, Dictionary):
        yield from value.categories.items()
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from ((str(name), measure) for _, measure in _named_measures(session, adopt(item, session)))
    elif (words := as_words(value)) is not None:
        yield next(iter(words), "score"), words if weights_of(words) else tidy(words)
    elif isinstance(value, list):
        for item in value:
            yield from _named_measures(session, item)
    else:
        raise KindError(
            f"S of score must be a set, a vector, a dictionary or a list of them, not {kind_of(value)}", argument="S"
        )


def _scored(session: Session, texts: list[str], measures: list[WordSet | Vector | list[str]], method: Method) -> Scored:
    vectors = [measure for measure in measures if isinstance(measure, Vector)]
    if method == "count" and len(vectors) == len(measures):
        raise SetlangError("a scale has no entries to count", "leave out method=", argument="method")
    with session.reading_texts(*vectors, as_words=method == "count") as executor:
        resolved = [_resolved(executor, measure, method) for measure in measures]
        if isinstance(executor.embed, PhraseVectors):
            return score_whole_texts(executor, partial(mean_of_passages, executor.embed.of_documents), texts, resolved)
        scored = score_words(executor, texts, resolved, method)
    unscored = np.flatnonzero(np.isnan(scored.scores).any(axis=0)).tolist()
    if count := sum(bool(texts[place].strip()) for place in unscored):
        hint = "for another language, use an encoder, or its own vectors from setlang fetch"
        warn(
            f"{counted(count, 'text')} had no known word, or under half, and so no score",
            hint if 2 * count > len(texts) else "",
        )
    return scored


def _resolved(executor: Executor, measure: WordSet | Vector | list[str], method: Method) -> Measure:
    if isinstance(measure, Vector):
        return measure.direction(executor.store)
    plan = measure.plan if isinstance(measure, WordSet) else plans.words(measure, measure)
    if isinstance(measure, list) and method == "count":
        return Category(plan, measure)
    if isinstance(measure, list) and min(weights_of(measure).values(), default=0) < 0:
        raise SetlangError(
            "a category with negative weights holds opposites, so no word is like it as a whole",
            'pass method="count" to add up the weights, or make a scale with axis',
            argument="S",
        )
    # An entry counts whether or not it has a vector, so there is nothing to complain of.
    executor.vocabulary.admit(words for words, _ in plans.word_lists(plan))
    return Category(plan, word_lists.entries(executor.vocabulary, plan))
