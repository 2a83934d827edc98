"""Measuring how words lean between two lists, as audits of bias do."""

from typing import Annotated

import numpy as np

from setlang import limits
from setlang.algebra.arrays import Floats, unit_rows
from setlang.auditing import association
from setlang.engine.vocabulary import Members, Vocabulary, distinct
from setlang.errors import SetlangError, warn
from setlang.language.builtins.sets import tidy
from setlang.language.functions import Count, Range, builtin
from setlang.language.session import Session
from setlang.results.values import Ranking, ranking, with_gaps


def _members(vocabulary: Vocabulary, words: list[str], argument: str) -> Members:
    members = vocabulary.find(tidy(words), skippable=True)
    if not members.words:
        raise SetlangError(f"{argument} has no words", argument=argument)
    # A misspelt word would otherwise sway an audit unseen.
    made = [word for word, row in zip(members.words, members.rows.tolist()) if row < 0 and " " not in word]
    for note in vocabulary.notes_on(Members(made, np.full(len(made), -1))):
        warn(note)
    return members


def _units(vocabulary: Vocabulary, **lists: list[str]) -> list[Floats]:
    return [vocabulary.units(distinct(_members(vocabulary, words, argument))) for argument, words in lists.items()]


@builtin("contrast({nurse, engineer, teacher}, {she, woman, her}, {he, man, his})")
def contrast(session: Session, words: list[str], A: list[str], B: list[str]) -> Ranking:
    """Each word's mean cosine with A's words, less its mean cosine with B's. Neither list gains by being longer.

    `low` and `high` are a 95% interval, which shows how much that depends on the choice of A's and B's words.
    """
    with session.reading() as executor:
        members = _members(executor.vocabulary, words, "words")
        a, b = _units(executor.vocabulary, A=A, B=B)
        leanings = executor.vocabulary.measured(members, lambda words: association.contrasts(unit_rows(words), a, b))
        margins = executor.vocabulary.measured(
            members, lambda words: association.contrast_margins(unit_rows(words), a, b)
        )
    ends = {"low": with_gaps(leanings - margins), "high": with_gaps(leanings + margins)}
    return ranking(list(members.words), leanings.tolist(), ends)


@builtin("weat({rose, tulip, daisy, lily}, {ant, flea, wasp, moth}, {love, peace, joy}, {filth, grief, ugly})")
def weat(
    session: Session,
    X: list[str],
    Y: list[str],
    A: list[str],
    B: list[str],
    permutations: Annotated[int, Range(1, limits.PERMUTATIONS)] = 10_000,
    seed: Count = 0,
) -> dict[str, float | None]:
    """The word embedding association test: whether X leans to A, and away from B, more than Y does.

    The effect size is the difference of the mean contrasts over the sample standard deviation of them all.
    The p-value is one-sided. It is exact if there are at most `permutations` ways to split the
    words, and is otherwise estimated from that many random splits. `low` and `high` are the effect size's 95% interval,
    from resampling the words of all four lists.
    """
    with session.reading() as executor:
        x, y, a, b = _units(executor.vocabulary, X=X, Y=Y, A=A, B=B)
    test = association.weat(association.contrasts(x, a, b), association.contrasts(y, a, b), permutations, seed)
    return {**test, **association.effect_interval(x, y, a, b, seed)}
