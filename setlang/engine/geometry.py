"""The shape of a store's vectors as a whole, which graded sets are measured against."""

from typing import NamedTuple

import numpy as np

from setlang.algebra.arrays import Floats, unit_rows
from setlang.stores.frequency import common_words
from setlang.stores.protocol import Store

# Added to each variance, as a share of their mean, so that weak directions are not blown up.
VARIANCE_FLOOR = 0.5


class Whitening(NamedTuple):
    """A symmetric matrix that scales each axis by `base` plus its `extra`, and all other directions by `base`.

    Centred rows come out of it with a mean squared length of 1.
    """

    axes: Floats
    base: float
    extra: Floats
    # How many dimensions of equal variance the whitened rows are worth.
    effective_dim: float

    def __call__(self, rows: Floats) -> Floats:
        whitened: Floats = rows * self.base + (rows @ self.axes * self.extra) @ self.axes.T
        return whitened


class Geometry:
    """The mean and the principal axes of a sample of a store's unit rows."""

    def __init__(self, store: Store) -> None:
        sample = store.sample()
        count, dim = sample.shape
        parts = np.array_split(sample, 1 + count // 512)
        centred = np.concatenate([unit_rows(part).astype(np.float32) for part in parts])
        # Counting one more row, at the origin, leaves even a store of equal rows some variance.
        self.mean: Floats = centred.sum(axis=0, dtype=np.float64) / (count + 1)
        centred -= self.mean.astype(np.float32)
        if count > dim:
            energies, self._axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))
        else:
            self._axes, strengths, _ = np.linalg.svd(centred.T.astype(np.float64), full_matrices=False)
            energies = strengths**2
        self._variances = energies.clip(0) / count
        # The last share is for the directions that the sample does not reach.
        shares = np.append(self._variances, 0) * dim / self._variances.sum()
        # A small sample says little, so it is blended with `dim` rows that have no structure.
        self._shares = (count * shares + dim) / (count + dim)
        # In a large store, frequent words are nearer to each other than to most rows, whatever they mean.
        self.common_row = self.mean if store.traits.encoder else unit_rows(common_words(store).vectors).mean(axis=0)

    def whitening(self, power: float) -> Whitening:
        """A power of 0 only scales the rows, and one of 0.5 nearly evens out their variances."""
        gains = (self._shares + VARIANCE_FLOOR) ** -power
        variances = self._variances * gains[:-1] ** 2
        total = variances.sum()
        gains /= np.sqrt(total)
        return Whitening(self._axes, gains[-1], gains[:-1] - gains[-1], total**2 / (variances @ variances))
