"""A subspace, with spans, sums, complements, inclusion and principal angles."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from setlang.algebra.arrays import Floats, row_lengths

# Float64 arithmetic alone blurs results this much, however exactly the vectors were stored.
_ARITHMETIC_NOISE = 1e-12
# A basis is less certain than the vectors it came from, by their condition number.
_BASIS_NOISE = 8


def precision_of(dtype: np.dtype[Any]) -> float:
    """How far a unit vector stored in this type may be from the one that was meant."""
    return max(float(np.finfo(dtype).eps), _ARITHMETIC_NOISE)


class Subspace(NamedTuple):
    """The span of orthonormal `directions` or, if `complemented`, all that is orthogonal to them.

    Keeping a complement implicit makes it as cheap to scan as the set that it negates.
    """

    directions: Floats
    precision: float
    complemented: bool = False

    @property
    def dim(self) -> int:
        return int(self.directions.shape[1])

    @property
    def rank(self) -> int:
        return self.dim - len(self.directions) if self.complemented else len(self.directions)

    @property
    def tolerance(self) -> float:
        """Angles below this many radians are rounding."""
        return _BASIS_NOISE * self.precision

    def __invert__(self) -> "Subspace":
        return self._replace(complemented=not self.complemented)

    def spanning(self, directions: Floats) -> "Subspace":
        return Subspace(directions, self.precision)

    def basis(self) -> Floats:
        """Orthonormal rows that span the subspace, written out even for a complement."""
        if not self.complemented:
            return self.directions
        whole = np.linalg.qr(self.directions.T, mode="complete").Q
        return whole.T[len(self.directions) :]

    def project(self, vectors: Floats) -> Floats:
        along = vectors @ self.directions.T @ self.directions
        return vectors - along if self.complemented else along

    def membership(self, units: Floats) -> Floats:
        """The cosine of the angle between each unit row and the subspace."""
        lengths = row_lengths(units @ self.directions.T)
        if not self.complemented:
            return lengths
        cosines: Floats = np.sqrt(np.maximum(1 - lengths**2, 0))
        # Near zero the subtraction has lost half the digits; the residual keeps them.
        small = cosines < 0.05
        cosines[small] = row_lengths(self.project(units[small]))
        return cosines

    def contains(self, other: "Subspace") -> bool:
        if other.rank > self.rank:
            return False
        return bool(((~self).membership(other.basis()) <= self.tolerance).all())


def main_directions(rows: Floats, floor: float) -> Floats:
    """The right singular vectors whose singular values exceed the floor, strongest first."""
    if len(rows) > 2 * rows.shape[1]:
        rows = np.asarray(np.linalg.qr(rows, mode="r"))
    # LAPACK is faster on tall matrices.
    directions, strengths, _ = np.linalg.svd(rows.T, full_matrices=False)
    return np.ascontiguousarray(directions.T[strengths > floor])


def span(units: Floats, precision: float) -> Subspace:
    """The span of unit rows. Repeated and dependent rows add no dimension."""
    count, dim = units.shape
    return Subspace(main_directions(units, precision * max(1, (count / dim) ** 0.5)), precision)


def sum_space(parts: Sequence[Subspace]) -> Subspace:
    """The sum of one or more uncomplemented subspaces."""
    largest, *others = sorted(parts, key=lambda part: -part.rank)
    if not others:
        return largest
    # Only what the others add is decomposed, so a set that grows a word at a time stays quick.
    stacked = np.concatenate([part.directions for part in others])
    added = span((~largest).project(stacked), largest.tolerance * 2**0.5).directions
    # A direction that was barely there has picked up rounding along the largest part.
    added = main_directions((~largest).project(added), 0.5)
    return largest.spanning(np.concatenate([largest.directions, added]))


def principal_angles(first: Subspace, second: Subspace) -> Floats:
    """In degrees, smallest first: as many as the smaller subspace has dimensions."""
    smaller, larger = sorted((first, second), key=lambda subspace: subspace.rank)
    basis = smaller.basis()
    inside = larger.project(basis)
    # Cosines alone cannot tell small angles apart, nor sines those near 90 degrees.
    cosines = np.linalg.svd(inside, compute_uv=False)
    sines = np.linalg.svd(basis - inside, compute_uv=False)[::-1]
    sines[sines <= first.tolerance] = 0
    cosines[cosines <= first.tolerance] = 0
    angles: Floats = np.degrees(np.arctan2(sines, cosines))
    return angles
