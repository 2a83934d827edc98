"""Tests that every store must pass. Subclass `StoreTests` in a pytest file, and write `make_store`."""

from abc import ABC, abstractmethod
from pathlib import Path

import numpy as np

from setlang.algebra.arrays import Floats, Rows, unit_rows
from setlang.algebra.subspace import span
from setlang.errors import UnknownWordError
from setlang.scan.scores import Combination, Cosine, Fit, Membership, Score
from setlang.scan.search import Search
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
# Enough values that a store which scans does not just score every row.
WORDS = [*_ODD_KEYS, *(f"word{number}" for number in range(3000))]
VECTORS = np.random.default_rng(0).normal(size=(len(WORDS), 71)).astype(np.float32)
# Equal directions, so that ties show, and lengths whose squares leave float32's range.
VECTORS[[100, 301, 402]] = VECTORS[20] * np.array([[1], [2.0**80], [2.0**-80]])


# A tight cluster, whose order is lost in rows of one byte a value.
VECTORS[500:560] = VECTORS[21] + VECTORS[500:560] / 1000


def _searches() -> list[Search]:
    units = unit_rows(VECTORS[20:26])
    first, second = span(units[:2], 1e-7), span(units[2:3], 1e-7)
    fits = Fit(units[1], units[3:5] / 2, 0.1), Fit(units[5], units[:0], 0)
    scores = [
        Score(Membership(first)),
        Score(Membership(~first)),
        Score(Cosine(units[0])),
        Score(Membership(first), Membership(second), Combination("~", (1,)), Combination("&", (0, 2))),
        Score(*fits, Combination("unless", (0, 1)), Combination("membership", (2,))),
    ]
    return [Search(score, *wanted) for score in scores for wanted in ((1,), (3,), (40,), (5000,), (5000, 0.8))]


def _brute_force(search: Search, positions: Rows) -> tuple[list[str], Floats]:
    scores = search.score.exact(VECTORS[positions])
    order = np.argsort(-scores, kind="stable")
    best = order[scores[order] >= search.least][: search.k]
    return [WORDS[position] for position in positions[best]], scores[best]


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

    def test_searches_match_brute_force(self, tmp_path: Path) -> None:
        store, everything = self.make_store(WORDS, VECTORS, tmp_path), np.arange(len(WORDS))
        for positions in (everything, everything[::2], everything[:0]):
            among = None if positions is everything else store.rows_at(positions)
            for search in _searches():
                words, scores = _brute_force(search, positions)
                # Beside a search for the best row, one that wants every row is scanned too.
                for searches in ([search], [search, search._replace(k=1)]):
                    found = store.search(searches, among)[0]
                    assert store.keys_at(found.rows) == words
                    assert np.allclose(found.scores, scores, rtol=0, atol=1e-11)
