"""The paper's SubspaceJohnson and SubspaceBERTScore."""

import numpy as np

from setlang.algebra.arrays import Floats, row_lengths
from setlang.similarity.batches import Match, averaged, f_score, sides, units_and_lengths

# Tokens that differ by less than 1e-6 of their length add no dimension to a span.
_DEPENDENT = 1e-12


def span_memberships(batch: Floats, split: int, weighted: bool) -> Match:
    """Each token's membership in the span of the other text."""
    units, lengths = units_and_lengths(batch)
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

    first, second = sides(split)
    memberships = np.concatenate([inside(first, second), inside(second, first)], axis=1).clip(0, 1)
    return averaged(memberships, lengths if weighted else np.sign(lengths), split)


def subspace_johnson(match: Match) -> Floats:
    return match.recall + match.precision


def subspace_bertscore(match: Match) -> Floats:
    return f_score(match)
