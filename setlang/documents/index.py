"""A store's documents as `search` reads them: whitened, quantised, and indexed by their words.

It is built in memory from the rows alone, so every backend ranks alike.
"""

from functools import cached_property

import numpy as np

from setlang.algebra.arrays import Floats, Rows, directions_of, unit_rows
from setlang.algebra.whitening import PrincipalAxes
from setlang.documents.keywords import Keywords
from setlang.engine.columns import StoreColumns
from setlang.parallel import parallel_map, slices
from setlang.scan.quantised import blank_rows, quantise
from setlang.scan.readings import QuantisedProjections
from setlang.scan.scores import Projection
from setlang.stores.derived import check_memory
from setlang.stores.protocol import Store

WHITENING_POWER = 0.15
_VARIANCE_FLOOR = 0.05
_ROWS_IN_BLOCK, _ROWS_IN_SCAN = 512, 25_000
# About what the keywords of a passage take.
_BYTES_A_ROW = 2000


class DocumentIndex:
    """Its places are the positions of the store's rows."""

    def __init__(self, store: Store) -> None:
        check_memory(f"searching {store.name}", len(store) * (store.dim + _BYTES_A_ROW))
        self._store, self.rows = store, store.rows_at(np.arange(len(store)))
        sample = unit_rows(store.sample())
        count, dim = sample.shape
        # A few rows say little, so they are blended with `dim` rows that have no structure.
        self._mean = sample.sum(axis=0) / (count + 1)
        self._trust = count / (count + dim / 10)
        floor = _VARIANCE_FLOOR + dim / count
        self._whitener = (
            PrincipalAxes(sample - self._mean).whitening(WHITENING_POWER, floor).matrix().astype(np.float32)
        )
        whitened = self.whitened(sample)
        self._centre = whitened.mean(axis=0)
        covariance = (whitened - self._centre).T @ (whitened - self._centre) / count
        self._covariance = self._trust * covariance + (1 - self._trust) * np.eye(dim, dtype=np.float32) / dim

        self._quantised, start = blank_rows(len(self.rows), dim), 0
        for rows in store.row_blocks():
            vectors = store.vectors_at(rows)
            parts = slices(len(rows), _ROWS_IN_BLOCK)
            blocks = parallel_map(lambda part: quantise(self.whitened(unit_rows(vectors[part]))), parts)  # noqa: B023
            for section, values in zip(self._quantised, zip(*blocks)):
                section[start : start + len(rows)] = np.concatenate(values)
            start += len(rows)

    def whitened(self, units: Floats, centring: float = 1) -> Floats:
        return directions_of((units - centring * self._mean).astype(np.float32) @ self._whitener)

    def whitened_at(self, places: Rows) -> Floats:
        rows: Floats = self._quantised.codes[places, : len(self._mean)] * self._quantised.scales[places, None]
        return rows

    def standard_scores(self, directions: Floats) -> Floats:
        """For each direction, how many standard deviations each row's cosine with it is above the mean."""
        directions = directions / np.sqrt(np.vecdot(directions @ self._covariance, directions) + 1e-12)[:, None]
        projections = [Projection(direction[None], signed=True) for direction in directions]
        rounded, means = QuantisedProjections(projections, self._quantised.codes.shape[1]), directions @ self._centre
        scores = np.empty((len(directions), len(self.rows)), np.float32)

        def fill(part: slice) -> None:
            np.subtract(rounded.read(self._quantised, part), means[:, None], scores[:, part])

        parallel_map(fill, slices(len(self.rows), _ROWS_IN_SCAN))
        return scores

    @cached_property
    def keywords(self) -> Keywords:
        return Keywords(self._store.words, next(iter(self._store.files), self._store.name))

    @cached_property
    def documents(self) -> Rows | None:
        """The number of each row's document, unless every row is one."""
        return self._store.derived(StoreColumns).documents
