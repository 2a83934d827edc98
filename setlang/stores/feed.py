"""Rows on their way from any source into any store, and the checks that they all pass."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from setlang import limits
from setlang.algebra.arrays import Floats
from setlang.errors import LimitError, SetlangError, StoreError, counted, quoted, warn
from setlang.formats.batch import Batch
from setlang.formats.remarks import Remarks
from setlang.stores.protocol import Store, Traits


class Feed:
    """Batches fit for a store: finite, non-zero vectors of one width and, if `unique`, distinct keys."""

    def __init__(
        self,
        name: str,
        batches: Iterable[Batch],
        *,
        remarks: Remarks | None = None,
        traits: Traits = Store.traits,
        limit: int | None = None,
        unique: bool = True,
    ) -> None:
        self.name, self.count = name, 0
        self.last_keys: list[str] = []
        self.remarks = remarks or Remarks()
        self._batches, self._traits, self._limit = batches, traits, limit
        self._seen: set[str] | None = set() if unique else None

    @property
    def traits(self) -> Traits:
        """Whole only once the batches have been read."""
        return self._traits._replace(remarks=self.remarks.messages())

    def __iter__(self) -> Iterator[Batch]:
        first = None
        for raw in _as_store_errors(self._batches):
            if raw.columns:
                self._traits = self._traits._replace(columns=raw.columns)
            batch = raw._replace(vectors=as_floats(raw.vectors))
            first = batch.vectors[:0].copy() if first is None else first
            self._check_shape(batch, first)
            batch = self._usable(batch._replace(vectors=batch.vectors.astype(first.dtype, copy=False)))
            if self._limit is not None:
                batch = batch.select(slice(self._limit - self.count))
            if batch.keys:
                self.count, self.last_keys = self.count + len(batch.keys), batch.keys
                yield batch
            if self.count == self._limit:
                break
        if not self.count:
            raise StoreError(f"{self.name} has no usable vectors: {'; '.join(self.traits.remarks) or 'it is empty'}")

    def _check_shape(self, batch: Batch, first: Floats) -> None:
        shape = batch.vectors.shape
        if len(shape) != 2 or not shape[1]:
            raise StoreError(f"{self.name} must be a matrix with one vector a row, but its shape is {shape}")
        if shape[0] != len(batch.keys):
            raise StoreError(f"{self.name} has {counted(len(batch.keys), 'word')} for {counted(shape[0], 'vector')}")
        if shape[1] > limits.DIMENSIONS:
            raise LimitError(f"{self.name} has {shape[1]:,} dimensions, past the limit of {limits.DIMENSIONS:,}")
        if shape[1] != first.shape[1]:
            raise StoreError(
                f"{self.name} changes from {first.shape[1]} to {shape[1]} dimensions at {quoted(batch.keys[:1])}"
            )
        if batch.vectors.itemsize > first.itemsize:
            self.remarks.add(f"rounded later rows to {first.dtype}, the precision of the first")

    def _usable(self, batch: Batch) -> Batch:
        peaks = np.maximum(batch.vectors.max(axis=1), -batch.vectors.min(axis=1))
        keep = np.isfinite(peaks) & (peaks > 0)
        for place in np.flatnonzero(~keep).tolist():
            fault = "zero vectors, which have no direction" if peaks[place] == 0 else "vectors with NaN or infinity"
            self.remarks.add(f"dropped {fault}", batch.keys[place])
        if self._seen is not None:
            repeats = []
            for place in np.flatnonzero(keep).tolist():
                if batch.keys[place] in self._seen:
                    repeats.append(place)
                self._seen.add(batch.keys[place])
            if repeats:
                keep[repeats] = False
                self.remarks.add(
                    "dropped duplicate keys, keeping the first of each", *(batch.keys[at] for at in repeats)
                )
        return batch if keep.all() else batch.select(np.flatnonzero(keep).tolist())


def _as_store_errors(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Readers serve texts too, so only here is it known that what failed was vectors."""
    try:
        yield from batches
    except SetlangError as error:
        if type(error) is not SetlangError:
            raise
        raise StoreError(error.message, *error.hints, argument=error.argument) from error


def as_floats(values: NDArray[Any]) -> Floats:
    """Floats keep their precision, and integers get one that holds them."""
    if values.dtype.kind not in "fiub":
        raise StoreError(f"vectors must hold real numbers, not values of type {values.dtype}")
    wanted = values.dtype if values.dtype.kind == "f" else np.promote_types(values.dtype, np.float32)
    return values.astype(f"<f{min(wanted.itemsize, 8)}", copy=False)


def feed_of(store: Store, limit: int | None = None) -> Feed:
    """The rows of a store, for copying into another."""
    if store.subword_vectors([]) is not None:
        warn_of_lost_subwords(store.name)

    def batches() -> Iterator[Batch]:
        with store.snapshot():
            # A copy gets checksums of its own, which would vouch for any damage.
            store.verify()
            for rows in store.row_blocks():
                columns = [store.column_at(name, rows) for name in store.traits.columns]
                cells = [list(row) for row in zip(*columns)] or None
                yield Batch(
                    store.keys_at(rows), store.vectors_at(rows), store.aliases_at(rows), cells, store.traits.columns
                )

    return Feed(store.name, batches(), traits=store.traits, limit=limit, unique=False)


def warn_of_lost_subwords(source: object) -> None:
    warn(f"only {source} itself has vectors for unknown words, and not its copy")


def warn_of_remarks(name: str, traits: Traits) -> None:
    for remark in traits.remarks:
        warn(f"{name}: {remark}")
