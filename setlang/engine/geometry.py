"""The shape of a store's vectors as a whole, which graded sets are measured against."""

import numpy as np

from setlang.algebra.arrays import Floats, unit_rows
from setlang.scan.scores import Cosine, Score
from setlang.scan.search import Search, scan
from setlang.scan.sketch import sketch_of

WHITENING_POWER = 0.15
# One sampled row in this many counts as close to a direction.
CROWD_RARITY = 600


class Geometry:
    """Centring and partial whitening, from a sample of rows.

    Both are shrunk as if the sample had `dim` more rows with no structure, so that in a
    tiny store they leave the vectors nearly as they are.
    """

    def __init__(self, sample: Floats) -> None:
        count, dim = sample.shape
        self._sample, self._sketch = sample, sketch_of(sample)
        centred = np.concatenate(
            [unit_rows(part).astype(np.float32) for part in np.array_split(sample, 1 + count // 512)]
        )
        self.mean: Floats = centred.sum(axis=0, dtype=np.float64) / (count + dim)
        centred -= self.mean.astype(np.float32)
        if count > dim:
            variances, self._axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))
        else:
            self._axes, strengths, _ = np.linalg.svd(centred.T.astype(np.float64), full_matrices=False)
            variances = strengths**2
        # The last gain is for the directions that the sample does not reach.
        shares = np.append(variances.clip(0), 0) * dim / variances.sum()
        gains = ((count * shares + dim) / (count + dim)) ** -WHITENING_POWER
        gains /= np.sqrt(variances @ gains[:-1] ** 2 / count)
        self._base, self._extra = gains[-1], gains[:-1] - gains[-1]

    def stretch(self, rows: Floats) -> Floats:
        """Apply the whitening matrix, which is symmetric."""
        stretched: Floats = rows * self._base + (rows @ self._axes * self._extra) @ self._axes.T
        return stretched

    def whiten(self, units: Floats) -> Floats:
        return self.stretch(units - self.mean)

    def crowd(self, direction: Floats) -> Floats:
        """The sampled rows that lie furthest along a whitened direction, at unit length."""
        count = len(self._sample) // CROWD_RARITY
        if not count or not direction.any():
            return np.empty((0, len(direction)))
        search = Search(Score(Cosine(unit_rows(self.stretch(direction)))), count)
        return unit_rows(self._sample[scan([search], self._sample.__getitem__, self._sketch, None)[0].rows])
