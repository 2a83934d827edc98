"""A store over arrays, in memory or mapped from a file, searched with the tuned scan."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from setlang.algebra.arrays import Floats, Rows
from setlang.errors import StoreError
from setlang.formats.batch import Batch
from setlang.scan.quantised import QuantisedRows, quantise
from setlang.scan.search import Hits, Search, scan
from setlang.stores.feed import Feed, warn_of_remarks
from setlang.stores.keys import Arrays, KeyIndex, index_arrays
from setlang.stores.protocol import Store, Traits


class ArrayStore(Store):
    is_fixed = True

    def __init__(
        self,
        name: str,
        keys: KeyIndex,
        vectors: Floats,
        quantised: QuantisedRows,
        traits: Traits,
        cells: Sequence[Sequence[str]] = (),
    ) -> None:
        self.name, self.traits, self._cells = name, traits, cells
        self._keys, self._vectors, self._quantised = keys, vectors, quantised

    @property
    def dim(self) -> int:
        return int(self._vectors.shape[1])

    def __len__(self) -> int:
        return len(self._keys)

    def find(self, keys: Sequence[str]) -> Rows:
        return self._keys.find(keys)

    def keys_at(self, rows: Rows) -> list[str]:
        return self._keys.at(rows)

    def vectors_at(self, rows: Rows) -> Floats:
        return self._vectors.take(rows, axis=0)

    def aliases_at(self, rows: Rows) -> list[list[str]]:
        return self._keys.aliases_at(rows)

    def column_at(self, name: str, rows: Rows) -> list[str]:
        column = self.traits.columns.index(name)
        return [self._cells[row][column] for row in rows.tolist()]

    def search(self, searches: Sequence[Search], among: Rows | None = None) -> list[Hits]:
        return scan(searches, self.vectors_at, self._quantised, among)

    def vocabulary(self) -> Sequence[str]:
        return self.words

    @property
    def words(self) -> list[str]:
        with self.snapshot():
            return self.keys_at(np.arange(len(self)))


class KeyCollector:
    """Gathers the keys and aliases of batches, to index them once all have come."""

    def __init__(self) -> None:
        self.keys: list[str] = []
        self._aliases: list[str] = []
        self._alias_rows: list[int] = []

    def add(self, batch: Batch) -> None:
        for row, aliases in enumerate(batch.aliases or (), len(self.keys)):
            self._aliases += aliases
            self._alias_rows += [row] * len(aliases)
        self.keys += batch.keys

    def arrays(self) -> Arrays:
        return index_arrays(self.keys, self._aliases, self._alias_rows)


def in_memory(feed: Feed, *, quiet: bool = False) -> ArrayStore:
    """A store with its own copy of the feed's rows."""
    keys, blocks = KeyCollector(), []
    cells: list[list[str]] = []
    for batch in feed:
        keys.add(batch)
        blocks.append(batch.vectors)
        cells += batch.cells or ()
    vectors = np.ascontiguousarray(np.concatenate(blocks))
    if not quiet:
        warn_of_remarks(feed.name, feed.traits)
    return ArrayStore(feed.name, KeyIndex(keys.arrays()), vectors, quantise(vectors), feed.traits, cells)


def batch_of(words: Iterable[Any], matrix: ArrayLike) -> Batch:
    """Check what a caller passes as words and vectors."""
    keys: list[str] = []
    for word in words:
        if not isinstance(word, str | int | np.integer):
            raise StoreError(f"word {len(keys) + 1} is {word!r:.40}, but words must be strings or integers")
        keys.append(str(word))
    try:
        return Batch(keys, np.asarray(matrix))
    except ValueError:
        raise StoreError("the vectors are not all of one length") from None


def from_array(words: Iterable[str], matrix: ArrayLike, *, name: str = "the array") -> ArrayStore:
    """A store of the words and a copy of the matrix, which has one row for each."""
    return in_memory(Feed(name, [batch_of(words, matrix)]))
