"""Whitening: shrinks the strong directions of some rows, so that those do not drown the rest."""

from typing import NamedTuple

import numpy as np

from setlang.algebra.arrays import Floats


class Whitening(NamedTuple):
    """A symmetric matrix that scales each axis by `base` plus its `extra`, and all other directions by `base`.

    The rows that it was fitted to come out of it with a mean squared length of 1.
    """

    axes: Floats
    base: float
    extra: Floats
    # How many dimensions of equal variance the whitened rows are worth.
    effective_dim: float

    def __call__(self, rows: Floats) -> Floats:
        whitened: Floats = rows * self.base + (rows @ self.axes * self.extra) @ self.axes.T
        return whitened

    def matrix(self) -> Floats:
        return self(np.eye(len(self.axes)))


class PrincipalAxes:
    """The eigenvectors and eigenvalues of some rows' second moment. Centre the rows first for their covariance."""

    def __init__(self, rows: Floats, weights: Floats | None = None) -> None:
        count, dim = rows.shape
        if weights is not None:
            rows = rows * np.sqrt(weights / weights.mean())[:, None]
        if count > dim:
            energies, self._axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))
        else:
            self._axes, strengths, _ = np.linalg.svd(rows.T.astype(np.float64), full_matrices=False)
            energies = strengths**2
        self._variances = energies.clip(0) / count

    def whitening(self, power: float, floor: float) -> Whitening:
        """A power of 0 only scales, and 0.5 evens the variances out. Each first gains `floor` times their mean."""
        mean_variance = self._variances.sum() / len(self._axes)
        gains = (self._variances / mean_variance + floor) ** -power
        variances = self._variances * gains**2
        total = variances.sum()
        base, gains = floor**-power / np.sqrt(total), gains / np.sqrt(total)
        return Whitening(self._axes, base, gains - base, total**2 / (variances @ variances))
