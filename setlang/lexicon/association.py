"""The word embedding association test (Caliskan and others, 2017), on unit rows."""

import math
from itertools import combinations

import numpy as np

from setlang.algebra.arrays import Floats
from setlang.errors import SetlangError

_VALUES_AT_ONCE = 1_000_000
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
    # With the sizes fixed, the sum over X orders the splits just as the difference of means does.
    bar = x.sum() - _ROUNDING
    splits = math.comb(len(pooled), len(x))
    if splits <= permutations:
        p_value = sum(sum(split) >= bar for split in combinations(pooled.tolist(), len(x))) / splits
    else:
        p_value = (_random_splits_reaching(bar, pooled, len(x), permutations, seed) + 1) / (permutations + 1)
    difference = float(x.mean() - y.mean())
    return {
        "effect_size": difference / float(pooled.std()),
        "p_value": float(p_value),
        "difference": difference,
        "permutations": min(splits, permutations),
    }


def _random_splits_reaching(bar: float, pooled: Floats, size: int, permutations: int, seed: int) -> int:
    generator = np.random.default_rng(seed)
    step = 1 + _VALUES_AT_ONCE // len(pooled)
    count = 0
    for start in range(0, permutations, step):
        copies = np.tile(pooled, (min(step, permutations - start), 1))
        sums = generator.permuted(copies, axis=1)[:, :size].sum(axis=1)
        count += int(np.count_nonzero(sums >= bar))
    return count
