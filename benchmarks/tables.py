"""The tables to measure on, each as setlang and its peers hold it, and what a NumPy user would write."""

import random
from functools import cached_property
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

import setlang
from setlang.formats.batch import Batch
from setlang.stores import native
from setlang.stores.feed import Feed
from setlang.stores.starter import frequent_words

generator = random.Random(2027)
COMMON = [word for word in frequent_words()[200:20_000] if word.isalpha()]


def seeds(count):
    return generator.sample(COMMON, count)


def braces(words):
    return "{" + ", ".join(words) + "}"


def sentence():
    words = frequent_words()
    return " ".join(words[int(20_000 ** generator.random()) - 1] for _ in range(generator.randint(5, 18)))


class Table:
    def __init__(self, source):
        self.source, self.ev = source, setlang.Evaluator(source, io=True)
        self.words = self.ev.store.words
        self.index = {word: row for row, word in enumerate(self.words)}
        self.units = np.empty((len(self.words), self.ev.store.dim), np.float32)
        for rows in self.ev.store.row_blocks():
            vectors = self.ev.store.vectors_at(rows)
            self.units[rows] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    @cached_property
    def gensim(self):
        keyed = KeyedVectors(self.units.shape[1])
        keyed.vectors, keyed.index_to_key, keyed.key_to_index = self.units, self.words, self.index
        keyed.fill_norms()
        return keyed

    def of(self, words):
        return self.units[[self.index[word] for word in words]]

    def basis(self, words):
        return np.linalg.qr(self.of(words).T)[0]

    def top(self, scores, k=10, rows=None):
        best = np.argpartition(-scores, k)[:k] if k < len(scores) else np.arange(len(scores))
        best = best[np.argsort(-scores[best])]
        return [self.words[row] for row in (best if rows is None else rows[best]).tolist()], scores[best].tolist()

    def nearest(self, words, k=10, sign=1, among=None):
        """A float32 product on unit rows, then argpartition."""
        rows = None if among is None else np.array([self.index[word] for word in among])
        units, basis = self.units if rows is None else self.units[rows], self.basis(words)
        if basis.shape[1] == 1:
            return self.top(sign * np.abs(units @ basis[:, 0]), k, rows)
        products = units @ basis
        return self.top(sign * np.einsum("ij,ij->i", products, products), k, rows)


def noisy_copies(source, path, copies):
    """The table, followed by copies of it under other keys with noise added."""
    store, noise = setlang.stores.open(source), np.random.default_rng(0)

    def batches():
        for copy in range(copies):
            for rows in store.row_blocks():
                vectors = store.vectors_at(rows)
                if copy:
                    vectors += vectors.std() * noise.standard_normal(vectors.shape, np.float32)
                yield Batch([f"{key}#{copy}" if copy else key for key in store.keys_at(rows)], vectors)

    if not Path(path).exists():
        native.write(Feed("copies", batches(), unique=False), Path(path))
    return path


def random_batches(rows, dim):
    """Gaussian rows, the first of them keyed by the common words."""
    noise = np.random.default_rng(0)
    for start in range(0, rows, 20_000):
        keys = [COMMON[row] if row < len(COMMON) else f"row{row}" for row in range(start, min(start + 20_000, rows))]
        yield Batch(keys, noise.standard_normal((len(keys), dim), np.float32))
