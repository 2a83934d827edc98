"""The word embedding association test (Caliskan and others, 2017), on unit rows."""

from itertools import combinations, islice

import numpy as np

from setlang import deadline, limits
from setlang.algebra.arrays import Floats, row_lengths
from setlang.errors import LimitError, SetlangError
from setlang.parallel import slices

RESAMPLES = 1000
_VALUES_AT_ONCE = 1_000_000
_SUMS_AT_ONCE = 100_000
_ROUNDING = 1e-12


def contrasts(words: Floats, a: Floats, b: Floats) -> Floats:
    """Each word's mean cosine with A, less that with B. Unlike membership in a span, it does not grow with a list."""
    leanings: Floats = words @ (a.mean(axis=0) - b.mean(axis=0))
    return leanings


def contrast_margins(words: Floats, a: Floats, b: Floats) -> Floats:
    """Half the width of each contrast's 95% interval, which is Welch's, taking A and B for samples of their topics."""
    from scipy.special import stdtrit

    if min(len(a), len(b)) < 2:
        return np.full(len(words), np.nan)
    # The triangle of a QR has the seeds' scatter in no more rows than there are dimensions.
    scatters = [
        row_lengths(words @ np.asarray(np.linalg.qr(seeds - seeds.mean(axis=0), mode="r")).T) ** 2 for seeds in (a, b)
    ]
    variances = [np.maximum(scatter / (len(seeds) - 1) / len(seeds), 1e-40) for scatter, seeds in zip(scatters, (a, b))]
    total = variances[0] + variances[1]
    freedom = total**2 / sum(variance**2 / (len(seeds) - 1) for variance, seeds in zip(variances, (a, b)))
    margins: Floats = stdtrit(freedom, 0.975) * np.sqrt(total)
    return margins


def effect_interval(x: Floats, y: Floats, a: Floats, b: Floats, seed: int) -> dict[str, float | None]:
    """The middle 95% of the effect sizes from resampling the unit rows of all four lists."""
    generator, pooled = np.random.default_rng(seed), np.concatenate([x, y])
    effects = []
    for part in slices(RESAMPLES, 1 + _VALUES_AT_ONCE // (len(pooled) + len(a) + len(b))):
        deadline.check()
        in_x, in_y, in_a, in_b = (_resampled(generator, len(rows), part.stop - part.start) for rows in (x, y, a, b))
        leanings = (in_a @ a / len(a) - in_b @ b / len(b)) @ pooled.T
        uses = np.hstack([in_x, in_y])
        leanings -= np.vecdot(uses, leanings)[:, None] / len(pooled)
        spreads = np.sqrt(np.vecdot(uses, leanings**2) / (len(pooled) - 1))
        differences = np.vecdot(np.hstack([in_x / len(x), -in_y / len(y)]), leanings)
        effects.append(differences / np.maximum(spreads, _ROUNDING))
    low, high = np.percentile(np.concatenate(effects), [2.5, 97.5]).tolist()
    # A single word cannot be resampled.
    return {"low": low, "high": high} if min(len(x), len(y)) > 1 else {"low": None, "high": None}


def _resampled(generator: "np.random.Generator", size: int, samples: int) -> Floats:
    """How often each item is drawn in each sample."""
    draws = generator.integers(size, size=(samples, size)) + size * np.arange(samples)[:, None]
    return np.bincount(draws.ravel(), minlength=samples * size).reshape(samples, size).astype(np.float64)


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
