"""What the measures share.

A batch is an array of pairs x tokens x dimensions. The first `split` tokens are one text's and
the rest are the other's. Rows of zeros are padding, and never affect a score.
"""

from typing import NamedTuple

import numpy as np

from setlang import limits
from setlang.algebra.arrays import Floats, row_lengths
from setlang.errors import LimitError
from setlang.parallel import parallel_map


class Match(NamedTuple):
    """How well each text is covered by the other, from 0 to 1, and each token's part in that."""

    recall: Floats
    precision: Floats
    memberships: Floats
    weights: Floats


def sides(split: int) -> tuple[slice, slice]:
    return slice(0, split), slice(split, None)


def averaged(memberships: Floats, weights: Floats, split: int) -> Match:
    shares = [weights[:, side] / weights[:, side].sum(axis=1, keepdims=True) for side in sides(split)]
    recall, precision = (np.vecdot(memberships[:, side], share) for side, share in zip(sides(split), shares))
    return Match(recall, precision, memberships, np.concatenate(shares, axis=1))


def units_and_lengths(batch: Floats) -> tuple[Floats, Floats]:
    rows = batch.astype(np.float64)
    lengths = row_lengths(rows)
    rows *= (1 / np.where(lengths > 0, lengths, 1))[..., None]
    return rows, lengths


def best_products(batch: Floats, side: slice, floor: float) -> Floats:
    """Each token's largest product with a token of one text, in pieces so that long texts fit in memory."""
    if batch.shape[1] > limits.MATCHED_TOKENS:
        raise LimitError(
            f"these texts have more than the limit of {limits.MATCHED_TOKENS:,} tokens for matching one by one",
            "the default method takes texts of any length",
        )
    present = np.expand_dims(batch[:, side].any(axis=2), 1)
    pieces = np.array_split(batch, 1 + batch.shape[1] // 1024, axis=1)
    best = parallel_map(lambda piece: (piece @ batch[:, side].mT).max(axis=2, where=present, initial=floor), pieces)
    return np.concatenate(best, axis=1)


def f_score(match: Match) -> Floats:
    total = match.precision + match.recall
    scores: Floats = 2 * match.precision * match.recall / np.where(total == 0, 1, total)
    return scores
