"""The default similarity, which holds up for texts of any length."""

from typing import NamedTuple

import numpy as np

from setlang.algebra.arrays import Floats, Rows
from setlang.similarity.batches import Match, averaged, sides

# At this many tokens, all of the membership that chance would give is discounted.
LONG_TEXT = 200
_TINY = 1e-30


class UnknownTokens(NamedTuple):
    """For each token of a batch: its word's number, and its weight in that word's own dimension if it has one."""

    numbers: Rows
    weights: Floats

    def scatter_in(self, side: slice) -> Floats:
        """For each token, the weight that one text has in its dimension."""
        pairs = np.arange(len(self.numbers))[:, None]
        _, dimensions = np.unique(pairs * (self.numbers.max() + 1) + self.numbers, return_inverse=True)
        dimensions = dimensions.reshape(self.numbers.shape)
        totals = np.bincount(dimensions[:, side].ravel(), self.weights[:, side].ravel(), dimensions.size)
        return totals.astype(np.float32)[dimensions]


def soft_span_memberships(batch: Floats, split: int, weighted: bool, unknown: UnknownTokens | None = None) -> Match:
    """Membership in spans whose weak directions count less, so that a long text does not span everything.

    A text with scatter S has the soft projector S / (S + mean eigenvalue). A token's membership in
    the other text is taken relative to that in its own, and a long text's chance level is removed.
    """
    _, count, dim = batch.shape
    gram = batch @ batch.mT if count <= dim else None
    energies = np.vecdot(batch, batch) if gram is None else gram.diagonal(axis1=1, axis2=2)
    has_vector = energies > 0
    if unknown is not None:
        energies = energies + unknown.weights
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
        squares = squares.clip(0) / energies.clip(_TINY)
        if unknown is not None:
            own_scatter = unknown.scatter_in(side)
            squares += own_scatter / (own_scatter + ridge[:, 0])
        chance = np.sqrt(np.einsum("bij,bij->b", inverse, scatter) / dim)
        ramp = np.minimum(1, present[:, side].sum(axis=1) / LONG_TEXT)
        return np.sqrt(squares), (ramp * chance)[:, None] * has_vector

    (in_first, first_chance), (in_second, second_chance) = map(inside, sides(split))
    is_first = np.arange(count) < split
    own = np.where(is_first, in_first, in_second).clip(1e-9)
    weights = (energies if weighted else present).astype(np.float64)
    found = averaged(np.minimum(1, np.where(is_first, in_second, in_first) / own), weights, split)
    luck = averaged(np.minimum(1, np.where(is_first, second_chance, first_chance) / own), weights, split)
    recall, precision = (
        (1 - (1 - got) / (1 - chance).clip(1e-6)).clip(0, 1) for got, chance in zip(found[:2], luck[:2])
    )
    return found._replace(recall=recall, precision=precision)


def mean_coverage(match: Match) -> Floats:
    return (match.precision + match.recall) / 2
