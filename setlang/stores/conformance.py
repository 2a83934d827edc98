"""Tests that every store must pass. Subclass `StoreTests` in a pytest file, and write `make_store`."""

from abc import ABC, abstractmethod
from pathlib import Path

import numpy as np

from setlang.algebra.arrays import Floats, unit_rows
from setlang.algebra.subspace import span
from setlang.errors import UnknownWordError
from setlang.scan.scores import Combination, Cosine, Membership, Score
from setlang.scan.search import Search
from setlang.stores.arrays import from_array
from setlang.stores.protocol import Store

_ODD_KEYS = [
    "Otter",
    "otter",
    "new_york",
    "sea otter",
    "川獺",
    "café",
    "42",
    "NA",
    "o'clock",
    '"',
    "%s",
    "a\\b",
    "';--",
]
WORDS = [*_ODD_KEYS, *(f"word{number}" for number in range(500))]
VECTORS = np.random.default_rng(0).normal(size=(len(WORDS), 7)).astype(np.float32)
# Equal directions, so that ties show, and lengths whose squares leave float32's range.
VECTORS[[100, 301, 402]] = VECTORS[20] * np.array([[1], [2.0**80], [2.0**-80]])


def _searches() -> list[Search]:
    first, second = (span(unit_rows(VECTORS[rows]), 1e-7) for rows in ([20, 21], [22]))
    scores = [
        Score(Membership(first)),
        Score(Membership(~first)),
        Score(Cosine(unit_rows(VECTORS[20]))),
        Score(Membership(first), Membership(second), Combination("~", (1,)), Combination("&", (0, 2))),
    ]
    return [Search(score, *wanted) for score in scores for wanted in ((1,), (3,), (40,), (1000,), (1000, 0.8))]


class StoreTests(ABC):
    @abstractmethod
    def make_store(self, words: list[str], vectors: Floats, folder: Path) -> Store:
        """A store of these rows, in this order. Any files can go in the folder."""

    def test_size_and_order(self, tmp_path: Path) -> None:
        store = self.make_store(WORDS, VECTORS, tmp_path)
        assert (len(store), store.dim) == VECTORS.shape
        assert store.words == WORDS

    def test_rows_come_as_asked_for(self, tmp_path: Path) -> None:
        store = self.make_store(WORDS, VECTORS, tmp_path)
        for positions in ([402, 3, 3, 0, 301], [], list(range(len(WORDS)))):
            rows = store.rows_at(np.array(positions, np.int64))
            assert store.keys_at(rows) == [WORDS[position] for position in positions]
            assert np.array_equal(store.vectors_at(rows), VECTORS[positions])
            assert store.vectors_at(rows).dtype == VECTORS.dtype

    def test_find_is_exact(self, tmp_path: Path) -> None:
        store = self.make_store(WORDS, VECTORS, tmp_path)
        assert store.keys_at(store.find(_ODD_KEYS[::-1])) == _ODD_KEYS[::-1]
        assert list(store.find(["OTTER", "", "word", "%", "\0"])) == [-1] * 5
        assert len(store.find([])) == 0

    def test_other_spellings_are_found(self, tmp_path: Path) -> None:
        store = self.make_store(WORDS, VECTORS, tmp_path)
        assert store.keys_at(store.lookup(["OTTER", "New York", "cafe\u0301"])) == [
            "otter",
            "new_york",
            "café",
        ]

    def test_unknown_words_are_named(self, tmp_path: Path) -> None:
        try:
            self.make_store(WORDS, VECTORS, tmp_path).vectors(["otter", "ottre"])
        except UnknownWordError as error:
            assert error.words == ["ottre"]
        else:
            raise AssertionError("an unknown word must be an error")

    def test_the_caller_cannot_change_the_store(self, tmp_path: Path) -> None:
        store = self.make_store(WORDS, VECTORS.copy(), tmp_path)
        vectors = store.vectors(["otter"])
        if vectors.flags.writeable:
            vectors[:] = 0
        assert np.array_equal(store.vectors(["otter"]), VECTORS[1:2])

    def test_searches_match_the_reference(self, tmp_path: Path) -> None:
        store, reference = self.make_store(WORDS, VECTORS, tmp_path), from_array(WORDS, VECTORS)
        for positions in (None, np.arange(0, len(WORDS), 2), np.arange(0)):
            among = None if positions is None else store.rows_at(positions)
            for found, expected in zip(
                store.search(_searches(), among), reference.search(_searches(), positions), strict=True
            ):
                assert store.keys_at(found.rows) == reference.keys_at(expected.rows)
                assert np.allclose(found.scores, expected.scores, rtol=0, atol=1e-11)
