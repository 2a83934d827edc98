"""The word embedding association test (Caliskan and others, 2017), on unit rows."""

from itertools import combinations, islice

import numpy as np

from setlang import deadline, limits
from setlang.algebra.arrays import Floats
from setlang.errors import LimitError, SetlangError
from setlang.parallel import slices

_VALUES_AT_ONCE = 1_000_000
_SUMS_AT_ONCE = 100_000
_ROUNDING = 1e-12


def contrasts(words: Floats, a: Floats, b: Floats) -> Floats:
    """Each word's mean cosine with A, less that with B. Unlike membership in a span, it does not grow with a list."""
    leanings: Floats = words @ (a.mean(axis=0) - b.mean(axis=0))
    return leanings


def weat(x: Floats, y: Floats, permutations: int, seed: int) -> dict[str, float]:
    """From the contrasts of the words of X and of Y."""
    pooled = np.concatenate([x, y])
    if pooled.std() < _ROUNDING:
        raise SetlangError(
            "every word leans alike, so there is no effect size", "A and B must differ, and so must X and Y"
        )
    splits = _splits_up_to(permutations + 1, len(pooled), min(len(x), len(y)))
    if min(splits, permutations) * len(pooled) > limits.PERMUTED_WORDS:
        raise LimitError(
            f"{permutations:,} permutations of {len(pooled):,} words are past the limit of "
            f"{limits.PERMUTED_WORDS:,} for their product",
            f"pass permutations={limits.PERMUTED_WORDS // len(pooled)} or fewer",
        )
    if splits <= permutations:
        # The splits that favour X are those that disfavour Y, and the smaller side is quicker to list.
        p_value = (_splits_reaching(x, y) if len(x) <= len(y) else _splits_reaching(-y, -x)) / splits
    else:
        p_value = (_random_splits_reaching(x, y, permutations, seed) + 1) / (permutations + 1)
    difference = float(x.mean() - y.mean())
    return {
        "effect_size": difference / float(pooled.std(ddof=1)),
        "p_value": float(p_value),
        "difference": difference,
        "permutations": min(splits, permutations),
    }


def _splits_up_to(most: int, words: int, size: int) -> int:
    """The binomial coefficient, given up once it reaches `most`. `size` is at most half of the words."""
    splits = 1
    for taken in range(size):
        if (splits := splits * (words - taken) // (taken + 1)) >= most:
            return most
    return splits


def _splits_reaching(x: Floats, y: Floats) -> int:
    # With the sizes fixed, the sum over X orders the splits just as the difference of means does.
    sums = map(sum, combinations([*x.tolist(), *y.tolist()], len(x)))
    count = 0
    while len(block := np.fromiter(islice(sums, _SUMS_AT_ONCE), np.float64)):
        deadline.check()
        count += int(np.count_nonzero(block >= x.sum() - _ROUNDING))
    return count


def _random_splits_reaching(x: Floats, y: Floats, permutations: int, seed: int) -> int:
    pooled, generator = np.concatenate([x, y]), np.random.default_rng(seed)
    count = 0
    for part in slices(permutations, 1 + _VALUES_AT_ONCE // len(pooled)):
        deadline.check()
        copies = np.tile(pooled, (part.stop - part.start, 1))
        sums = generator.permuted(copies, axis=1)[:, : len(x)].sum(axis=1)
        count += int(np.count_nonzero(sums >= x.sum() - _ROUNDING))
    return count
