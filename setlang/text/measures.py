"""Similarities of batches of text pairs.

A batch is an array of pairs x tokens x dimensions. The first `split` tokens are one text's and
the rest are the other's. Rows of zeros are padding, and never affect a score.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from setlang.algebra.arrays import Floats, row_lengths

# At this many tokens, all of the membership that chance would give is discounted.
LONG_TEXT = 200
# Tokens that differ by less than 1e-6 of their length add no dimension to a span.
_DEPENDENT = 1e-12
_TINY = 1e-30


class Match(NamedTuple):
    """How well each text is covered by the other, from 0 to 1, and each token's part in that."""

    recall: Floats
    precision: Floats
    memberships: Floats
    weights: Floats


def _sides(split: int) -> tuple[slice, slice]:
    return slice(0, split), slice(split, None)


def _averaged(memberships: Floats, weights: Floats, split: int) -> Match:
    shares = [weights[:, side] / weights[:, side].sum(axis=1, keepdims=True) for side in _sides(split)]
    recall, precision = (np.vecdot(memberships[:, side], share) for side, share in zip(_sides(split), shares))
    return Match(recall, precision, memberships, np.concatenate(shares, axis=1))


def soft_spans(batch: Floats, split: int, weighted: bool) -> Match:
    """Membership in spans whose weak directions count less, so that a long text does not span everything.

    A text with scatter S has the soft projector S / (S + mean eigenvalue). A token's membership in
    the other text is taken relative to that in its own, and a long text's chance level is removed.
    """
    _, count, dim = batch.shape
    gram = batch @ batch.mT if count <= dim else None
    energies = np.vecdot(batch, batch) if gram is None else gram.diagonal(axis1=1, axis2=2)
    present = energies > 0

    def inside(side: slice) -> tuple[Floats, Floats]:
        """Every token's membership in one text's span, and that of a random vector."""
        scatter = batch[:, side].mT @ batch[:, side] if gram is None else gram[:, side, side]
        ridge = energies[:, side].sum(axis=1)[:, None, None] / dim
        inverse = np.linalg.inv(scatter + ridge * np.eye(scatter.shape[1], dtype=batch.dtype))
        if gram is None:
            squares = np.vecdot(batch @ (inverse @ scatter), batch)
        else:
            squares = np.einsum("btn,btn->bn", inverse @ gram[:, side], gram[:, side])
        chance = np.sqrt(np.einsum("bij,bij->b", inverse, scatter) / dim)
        ramp = np.minimum(1, present[:, side].sum(axis=1) / LONG_TEXT)
        return np.sqrt(squares.clip(0) / energies.clip(_TINY)), (ramp * chance)[:, None]

    (in_first, first_chance), (in_second, second_chance) = map(inside, _sides(split))
    is_first = np.arange(count) < split
    own = np.where(is_first, in_first, in_second).clip(1e-9)
    weights = (energies if weighted else present).astype(np.float64)
    found = _averaged(np.minimum(1, np.where(is_first, in_second, in_first) / own), weights, split)
    luck = _averaged(np.minimum(1, np.where(is_first, second_chance, first_chance) / own), weights, split)
    recall, precision = (
        (1 - (1 - got) / (1 - chance).clip(1e-6)).clip(0, 1) for got, chance in zip(found[:2], luck[:2])
    )
    return found._replace(recall=recall, precision=precision)


def _units(batch: Floats) -> tuple[Floats, Floats]:
    rows = batch.astype(np.float64)
    lengths = row_lengths(rows)
    rows *= (1 / np.where(lengths > 0, lengths, 1))[..., None]
    return rows, lengths


def spans(batch: Floats, split: int, weighted: bool) -> Match:
    """The paper's measure: each token's membership in the span of the other text."""
    units, lengths = _units(batch)
    _, count, dim = batch.shape
    gram = units @ units.mT if count <= dim else None

    def inside(tokens: slice, side: slice) -> Floats:
        if gram is None:
            _, strengths, bases = np.linalg.svd(units[:, side], full_matrices=False)
            return row_lengths(units[:, tokens] @ (bases * (strengths**2 > _DEPENDENT)[..., None]).mT)
        # The Cholesky factor's lower left block holds the tokens in an orthonormal basis of the span.
        order, size = np.r_[np.arange(count)[side], np.arange(count)[tokens]], len(range(count)[side])
        ridge = np.diag(np.where(np.arange(count) < size, _DEPENDENT, 1))
        return row_lengths(np.linalg.cholesky(gram[:, order[:, None], order] + ridge)[:, size:, :size])

    first, second = _sides(split)
    memberships = np.concatenate([inside(first, second), inside(second, first)], axis=1).clip(0, 1)
    return _averaged(memberships, lengths if weighted else np.sign(lengths), split)


def _best_products(batch: Floats, side: slice, floor: float) -> Floats:
    """Each token's largest product with a token of one text, in pieces so that long texts fit in memory."""
    present = np.expand_dims(batch[:, side].any(axis=2), 1)
    pieces = np.array_split(batch, 1 + batch.shape[1] // 1024, axis=1)
    return np.concatenate(
        [(piece @ batch[:, side].mT).max(axis=2, where=present, initial=floor) for piece in pieces], axis=1
    )


def nearest_tokens(batch: Floats, split: int, weighted: bool) -> Match:
    """BERTScore's measure: each token's cosine with the closest token of the other text."""
    units, lengths = _units(batch)
    in_first, in_second = (_best_products(units, side, -1) for side in _sides(split))
    best = np.where(np.arange(batch.shape[1]) < split, in_second, in_first)
    return _averaged(best, lengths if weighted else np.sign(lengths), split)


def mean_cosine(batch: Floats, split: int) -> Floats:
    first, second = (batch[:, side].sum(axis=1, dtype=np.float64) for side in _sides(split))
    cosines: Floats = np.vecdot(first, second) / (row_lengths(first) * row_lengths(second)).clip(1e-300)
    return cosines


def dynamax(batch: Floats, split: int) -> Floats:
    """The fuzzy Jaccard index of Zhelezniak and others, over the tokens of both texts."""
    first, second = (_best_products(batch.astype(np.float64), side, 0) for side in _sides(split))
    ratios: Floats = np.minimum(first, second).sum(axis=1) / np.maximum(first, second).sum(axis=1)
    return ratios


def johnson(first: set[str], second: set[str]) -> float:
    return len(first & second) * (1 / len(first) + 1 / len(second))


def jaccard(first: set[str], second: set[str]) -> float:
    return len(first & second) / len(first | second)


def f_score(match: Match) -> Floats:
    total = match.precision + match.recall
    scores: Floats = 2 * match.precision * match.recall / np.where(total == 0, 1, total)
    return scores


class Matching(NamedTuple):
    """A method that matches token by token, and how it makes one score of the two directions."""

    match: Callable[[Floats, int, bool], Match]
    combine: Callable[[Match], Floats]
    weighted: bool = True


MATCHINGS = {
    "subspace": Matching(soft_spans, lambda match: (match.precision + match.recall) / 2),
    "subspace_johnson": Matching(spans, lambda match: match.precision + match.recall),
    "subspace_bertscore": Matching(spans, f_score),
    "bertscore": Matching(nearest_tokens, f_score, weighted=False),
}
POOLINGS = {"dynamax": dynamax, "mean_cosine": mean_cosine}
OVERLAPS = {"johnson": johnson, "jaccard": jaccard}
