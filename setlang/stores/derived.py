"""Stores whose rows are a linear map of another's. Rows are worked out as they are read, so nothing is copied."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager
from functools import cached_property

import numpy as np

from setlang.algebra.arrays import Floats, Rows, row_lengths, unit_rows
from setlang.algebra.subspace import Subspace
from setlang.errors import LimitError, StoreError
from setlang.formats.remarks import Remarks
from setlang.parallel import parallel_map, slices
from setlang.scan.quantised import QuantisedRows, blank_rows, quantise
from setlang.scan.scores import Membership, Score
from setlang.scan.search import Hits, Search, scan
from setlang.stores.arrays import in_memory
from setlang.stores.feed import feed_of, warn_of_remarks
from setlang.stores.protocol import Store, Traits

# Of a unit row with less than this left, the direction is mostly rounding.
_LEAST_LENGTH = 2e-3
_VALUES_IN_CACHE = 300_000
# What a scan reads, in bytes, besides one for each value.
_BYTES_A_ROW = 32

Mapping = Callable[[Floats], Floats]


class DerivedStore(Store):
    is_fixed = True

    def __init__(self, name: str, base: Store, mapping: Mapping, traits: Traits, dropped: Rows) -> None:
        """`mapping` keeps the precision that it is given. The `dropped` rows of the base are left out."""
        self.name, self.traits, self.files = name, traits, base.files
        self._base, self._mapping = base, mapping
        self._rows = np.delete(np.arange(len(base)), dropped)
        self._dim: int = mapping(np.ones((1, base.dim))).shape[1]

    @property
    def dim(self) -> int:
        return self._dim

    def __len__(self) -> int:
        return len(self._rows)

    def find(self, keys: Sequence[str]) -> Rows:
        rows = self._base.find(keys)
        places = self._rows.searchsorted(rows)
        return np.where(self._rows.take(places, mode="clip") == rows, places, -1)

    def keys_at(self, rows: Rows) -> list[str]:
        return self._base.keys_at(self._rows[rows])

    def aliases_at(self, rows: Rows) -> list[list[str]]:
        return self._base.aliases_at(self._rows[rows])

    def column_at(self, name: str, rows: Rows) -> list[str]:
        return self._base.column_at(name, self._rows[rows])

    def vectors_at(self, rows: Rows) -> Floats:
        # In float64, so that a row comes out the same whatever it is read with.
        vectors = self._base.vectors_at(self._rows[rows])
        return self._mapping(vectors.astype(np.float64)).astype(np.promote_types(vectors.dtype, np.float32))

    def subword_vectors(self, words: Sequence[str]) -> Floats | None:
        vectors = self._base.subword_vectors(words)
        if vectors is None:
            return None
        # A word that was dropped must not come back from its letters.
        vectors[self._base.lookup(words) >= 0] = 0
        mapped = np.zeros((len(words), self.dim), vectors.dtype)
        is_spelt = vectors.any(axis=1)
        mapped[is_spelt] = self._mapping(vectors[is_spelt])
        return mapped

    def snapshot(self) -> AbstractContextManager[Hashable]:
        return self._base.snapshot()

    def verify(self) -> None:
        self._base.verify()

    def vocabulary(self) -> Sequence[str]:
        return self.words

    def search(self, searches: Sequence[Search], among: Rows | None = None) -> list[Hits]:
        return scan(searches, self.vectors_at, self._quantised, among)

    @cached_property
    def _quantised(self) -> QuantisedRows:
        check_memory(self.name, len(self) * (self.dim + _BYTES_A_ROW))
        whole = blank_rows(len(self), self.dim)
        self._base.verify()

        def fill(part: slice) -> None:
            vectors = self._base.vectors_at(self._rows[part])
            # Float32 is exact enough for bounds, which allow for its rounding.
            block = quantise(self._mapping(vectors.astype(np.promote_types(vectors.dtype, np.float32), copy=False)))
            for section, values in zip(whole, block):
                section[part] = values

        parallel_map(fill, slices(len(self), _VALUES_IN_CACHE // self.dim + 1))
        return whole


def check_memory(name: str, needed: int) -> None:
    import psutil

    if needed > (free := psutil.virtual_memory().available):
        raise LimitError(
            f"{name} needs {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free",
            "setlang import writes a local copy, or with --limit a smaller one, that is read from disk",
            'a derived store can be written to disk without being searched: save(Store, "name.setv")',
        )


def _fixed(store: Store) -> Store:
    """Rows that can change, or that threads cannot share, are copied."""
    if store.is_fixed:
        return store
    check_memory(f"a copy of {store.name}", len(store) * (5 * store.dim + _BYTES_A_ROW))
    return in_memory(feed_of(store))


def without(store: Store, subspace: Subspace, label: str) -> Store:
    """The store's unit rows with a subspace projected out. Rows that lie in it have nothing left, and are dropped."""
    base, rest = _fixed(store), ~subspace
    if not rest.rank:
        raise StoreError(f"{label} is the whole space, so nothing is left without it")
    inside = Search(Score(Membership(subspace)), len(base), (1 - _LEAST_LENGTH**2) ** 0.5)
    dropped = base.search([inside])[0].rows
    if len(dropped) == len(base):
        raise StoreError(f"every vector of {base.name} lies in {label}, so nothing is left without it")

    def mapping(vectors: Floats) -> Floats:
        with np.errstate(over="ignore"):
            lengths = row_lengths(vectors)[:, None]
        is_ordinary = lengths.min(initial=1) > 1e-15 and lengths.max(initial=1) < 1e15
        units = vectors / lengths if is_ordinary else unit_rows(vectors).astype(vectors.dtype)
        return rest._replace(directions=rest.directions.astype(units.dtype)).project(units)

    remarks = Remarks()
    if len(dropped):
        remarks.add(f"dropped the words that lie in {label}, which have nothing left", *base.keys_at(np.sort(dropped)))
    traits = base.traits._replace(space=base.space.landmarks, remarks=remarks.messages())
    derived = DerivedStore(f"{base.name} without {label}", base, mapping, traits, dropped)
    derived.live_encoder = base.live_encoder
    warn_of_remarks(derived.name, traits)
    return derived


def rotated(store: Store, rotation: Floats, into: Store) -> Store:
    """The store's rows times a matrix, in the space of another store."""
    base = _fixed(store)
    traits = base.traits._replace(space=into.space.landmarks, encoder=into.traits.encoder, remarks=())
    matrices: dict[int, Floats] = {4: rotation.astype(np.float32), 8: rotation}
    name = f"{base.name} aligned with {into.name}"
    return DerivedStore(name, base, lambda vectors: vectors @ matrices[vectors.itemsize], traits, np.empty(0, np.int64))
