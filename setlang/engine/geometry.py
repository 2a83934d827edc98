"""The shape of a store's vectors as a whole, which graded sets are measured against."""

import numpy as np

from setlang.algebra.arrays import Floats, unit_rows
from setlang.algebra.whitening import PrincipalAxes, Whitening
from setlang.stores.frequency import common_words
from setlang.stores.protocol import Store

# Added to each variance, as a share of their mean, so that weak directions are not blown up.
VARIANCE_FLOOR = 0.5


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
        self._axes = PrincipalAxes(centred)
        # A small sample says little, so it is blended with `dim` rows that have no structure.
        self._floor = (VARIANCE_FLOOR * (count + dim) + dim) / count
        # In a large store, frequent words are nearer to each other than to most rows, whatever they mean.
        self.common_row = self.mean if store.traits.encoder else unit_rows(common_words(store).vectors).mean(axis=0)

    def whitening(self, power: float) -> Whitening:
        return self._axes.whitening(power, self._floor)
