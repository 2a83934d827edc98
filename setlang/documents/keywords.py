"""Keyword evidence: BM25 over stemmed words."""

import hashlib
import logging
import shutil
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from setlang import deadline, progress
from setlang.algebra.arrays import Floats
from setlang.data import stop_words
from setlang.files.partials import partial_beside
from setlang.files.paths import cache_folder, digest
from setlang.texts.splitting import Split, chunks, split_texts
from setlang.texts.stems import stem_of
from setlang.texts.words import Kind, atoms, kind_of_word, stem_and_ending

_CHARACTERS_AT_ONCE = 10_000_000
_CHARACTERS_WORTH_KEEPING = 1_000_000
# Raise this when the terms of a text change, so that kept indexes are made again.
_TERMS_VERSION = "1"
_TEXTS_WORTH_A_BAR = 20_000


def _terms(word: str) -> list[str]:
    if kind_of_word(word) == Kind.PUNCTUATION:
        return []
    return [stem_of(atom) for atom in atoms(stem_and_ending(word.lower())[0]) if atom not in stop_words()]


def _as_terms(texts: Sequence[str]) -> Split:
    split = split_texts(texts)
    return split.cut(list(map(_terms, split.words)))


def shared_words(text: str, phrases: Sequence[str]) -> list[str]:
    """The words of a text that are keywords of some phrases."""
    terms = set(_as_terms(phrases).words)
    return list(dict.fromkeys(word.lower() for word in split_texts([text]).words if terms.intersection(_terms(word))))


class Keywords:
    def __init__(self, texts: Sequence[str], home: str) -> None:
        """The index of many texts is kept in the cache. It replaces the last one with the same `home`."""
        import bm25s

        # It turns its own debugging messages on.
        logging.getLogger("bm25s").setLevel(logging.WARNING)
        self._count = len(texts)
        if sum(map(len, texts)) < _CHARACTERS_WORTH_KEEPING:
            self._index = _index_of(texts)
            return
        content = hashlib.sha256()
        for text in (bm25s.__version__, _TERMS_VERSION, *texts):
            content.update(text.encode(errors="replace") + b"\xff")
        folder = cache_folder() / "keywords" / digest(home) / content.hexdigest()[:32]
        try:
            self._index = bm25s.BM25.load(folder)
        except (OSError, ValueError, EOFError):
            self._index = _index_of(texts)
            _keep(self._index, folder)

    def scores(self, phrases: Sequence[str]) -> Floats:
        """Each text's BM25 for the words of the phrases, over the best text's."""
        terms = self._index.vocab_dict
        if not (numbers := [terms[term] for term in _as_terms(phrases).words if term in terms]):
            return np.zeros(self._count, np.float32)
        scores: Floats = self._index.get_scores_from_ids(numbers)
        scores /= scores.max()
        return scores


def _index_of(texts: Sequence[str]) -> Any:
    import bm25s

    terms: dict[str, int] = {}
    documents: list[list[int]] = []
    with progress.bar("indexing", len(texts), "text", least=_TEXTS_WORTH_A_BAR) as advance:
        for part in chunks(map(len, texts), _CHARACTERS_AT_ONCE):
            deadline.check()
            split = _as_terms(texts[part])
            numbers = np.array([terms.setdefault(term, len(terms)) for term in split.words], object)
            tokens, ends = numbers[split.numbers].tolist(), split.owners.searchsorted(range(split.texts + 1))
            documents += [tokens[start:end] for start, end in pairwise(ends.tolist())]
            advance(split.texts)
    index = bm25s.BM25()
    # bm25s needs at least one term, and no word has this one.
    corpus = (documents, terms) if terms else ([[0]], {"": 0})
    index.index(corpus, create_empty_token=False, show_progress=False)
    return index


def _keep(index: Any, folder: Path) -> None:
    """A cache that cannot be written only costs time."""
    shutil.rmtree(folder.parent, ignore_errors=True)
    with suppress(OSError):
        folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with partial_beside(folder, is_folder=True) as partial:
            index.save(partial)
            partial.rename(folder)
