"""What a few lines of NumPy make of a retrieval task."""

import numpy as np

from setlang.algebra.arrays import Floats, directions_of, unit_rows
from setlang.algebra.whitening import PrincipalAxes

GENSIM = "mean of vectors"
FORMULA = "whitened mean"


class Baselines:
    """Scores the unit rows `candidates`. A `sample` of the store's vectors gives the statistics for whitening."""

    def __init__(self, candidates: Floats, sample: Floats) -> None:
        self._candidates = candidates
        units = unit_rows(sample)
        self._mean = units.mean(axis=0)
        # As with `soft`, one more row at the origin leaves a store of equal rows some variance.
        centred = units - self._mean * len(units) / (len(units) + 1)
        self._whitener = PrincipalAxes(centred).whitening(power=0.1, floor=0.05).matrix()

    def scores(self, shape: str, first: Floats, second: Floats) -> dict[str, Floats]:
        """Every candidate's score under each baseline, from the unit seeds of A and of B."""
        lists = [first] if shape == "A" else [first, second]
        directions = np.array([self._direction(seeds) for seeds in lists])
        products = np.concatenate([first, second, directions]).astype(np.float32) @ self._candidates.T
        of_first, of_second, along = np.split(products, [len(first), len(first) + len(second)])
        readings = along - (directions @ self._mean).astype(np.float32)[:, None]

        total, other_total = of_first.sum(axis=0), of_second.sum(axis=0)
        closest, other_closest = of_first.max(axis=0), of_second.max(axis=0, initial=-1)
        a, b = readings[0], readings[-1]
        if shape == "A & ~B":
            found = total - other_total, closest - other_closest, a - 1.5 * (b - 0.6 * a).clip(0)
        elif shape == "A & B":
            found = total + other_total, np.minimum(closest, other_closest), a.clip(0) * b.clip(0)
        else:
            found = total + other_total, np.maximum(closest, other_closest), np.maximum(a, b)
        return dict(zip((GENSIM, "nearest seed", FORMULA), found))

    def _direction(self, seeds: Floats) -> Floats:
        whitened = directions_of((seeds - self._mean / 2) @ self._whitener)
        direction: Floats = self._whitener @ directions_of(whitened.sum(axis=0))
        return direction
