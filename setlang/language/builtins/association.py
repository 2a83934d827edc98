"""Measuring how words lean between two lists, as audits of bias do."""

import math
from itertools import combinations
from typing import Annotated

import numpy as np

from setlang import limits
from setlang.algebra.arrays import Floats
from setlang.engine.vocabulary import Members, Vocabulary, distinct
from setlang.errors import SetlangError
from setlang.language.builtins.sets import tidy
from setlang.language.functions import Count, Range, builtin
from setlang.language.session import Session
from setlang.results.values import Ranking, ranking

_VALUES_AT_ONCE = 1_000_000


def _members(vocabulary: Vocabulary, words: list[str], argument: str) -> Members:
    members = vocabulary.find(tidy(words), skippable=True)
    if not members.words:
        raise SetlangError(f"{argument} has no words", argument=argument)
    return members


def _axis(vocabulary: Vocabulary, first: list[str], second: list[str]) -> Floats:
    # A mean cosine does not grow with its list, as a span's membership would.
    a, b = (
        vocabulary.units(distinct(_members(vocabulary, *named))).mean(axis=0) for named in ((first, "A"), (second, "B"))
    )
    axis: Floats = a - b
    return axis


@builtin("contrast({nurse, engineer, teacher}, {she, woman, her}, {he, man, his})")
def contrast(session: Session, words: list[str], A: list[str], B: list[str]) -> Ranking:
    """Each word's mean cosine with A's words, less its mean cosine with B's. Neither list gains by being longer."""
    with session.reading() as executor:
        members = _members(executor.vocabulary, words, "words")
        leanings = executor.vocabulary.units(members) @ _axis(executor.vocabulary, A, B)
    return ranking(list(members.words), leanings.tolist())


@builtin("weat({rose, tulip, daisy, lily}, {ant, flea, wasp, moth}, {love, peace, joy}, {filth, grief, ugly})")
def weat(
    session: Session,
    X: list[str],
    Y: list[str],
    A: list[str],
    B: list[str],
    permutations: Annotated[int, Range(1, limits.PERMUTATIONS)] = 10_000,
    seed: Count = 0,
) -> dict[str, float]:
    """The word embedding association test: whether X leans to A, and away from B, more than Y does.

    The effect size is the difference of the mean contrasts over the standard deviation of them all.
    The p-value is one-sided. It is exact if there are at most `permutations` ways to split the
    words, and is otherwise estimated from that many random splits.
    """
    with session.reading() as executor:
        vocabulary = executor.vocabulary
        axis = _axis(vocabulary, A, B)
        x, y = (vocabulary.units(distinct(_members(vocabulary, *named))) @ axis for named in ((X, "X"), (Y, "Y")))
    pooled = np.concatenate([x, y])
    if pooled.std() < 1e-12:
        raise SetlangError(
            "every word leans alike, so there is no effect size", "A and B must differ, and so must X and Y"
        )
    # With the sizes fixed, the sum over X orders the splits just as the difference of means does.
    bar = x.sum() - 1e-12
    if (splits := math.comb(len(pooled), len(x))) <= permutations:
        p_value = sum(sum(split) >= bar for split in combinations(pooled.tolist(), len(x))) / splits
    else:
        generator, step, extreme, splits = (
            np.random.default_rng(seed),
            1 + _VALUES_AT_ONCE // len(pooled),
            0,
            permutations,
        )
        for start in range(0, permutations, step):
            shuffled = generator.permuted(np.tile(pooled, (min(step, permutations - start), 1)), axis=1)
            extreme += int(np.count_nonzero(shuffled[:, : len(x)].sum(axis=1) >= bar))
        p_value = (extreme + 1) / (permutations + 1)
    difference = float(x.mean() - y.mean())
    return {
        "effect_size": difference / float(pooled.std()),
        "p_value": float(p_value),
        "difference": difference,
        "permutations": splits,
    }
