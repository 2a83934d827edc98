"""The words that score highest, with the seeds hidden."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from setlang.algebra.arrays import Floats, Rows
from setlang.engine.vocabulary import Members, Vocabulary
from setlang.scan.scores import Score
from setlang.scan.search import Hits, Search, best_of
from setlang.stores.protocol import ROW_NUMBERS, fold

NO_WORDS = Members([], np.empty(0, np.int64))
# Text that the encoder embedded is numbered from here, after every stored row.
EMBEDDED = ROW_NUMBERS
# Room for the seeds' other letter cases, which saves most stores a second scan.
_SPARE_ROWS = 12


class Query(NamedTuple):
    score: Score
    hidden: Members = NO_WORDS


class Ranked(NamedTuple):
    words: list[str]
    scores: Floats
    rows: Rows


def rank(
    vocabulary: Vocabulary,
    queries: Sequence[Query],
    k: int,
    among: Members | None = None,
    least: float = -np.inf,
) -> list[Ranked]:
    """The exact top k of each query, in as few passes over the store as it takes."""
    store = vocabulary.store
    seed_keys = iter(
        store.keys_at(np.concatenate([NO_WORDS.rows, *(q.hidden.rows[q.hidden.rows >= 0] for q in queries)]))
    )
    hidden = [
        {fold(word) for word in [*query.hidden.words, *(next(seed_keys) for row in query.hidden.rows if row >= 0)]}
        for query in queries
    ]
    results = dict.fromkeys(range(len(queries)), Ranked([], np.empty(0), NO_WORDS.rows))
    wanted = {
        at: k + len(hidden[at]) + min(_SPARE_ROWS, 2 * len(hidden[at]))
        for at, query in enumerate(queries)
        if k and not query.score.is_empty
    }
    while wanted:
        searches = [Search(queries[at].score, count, least) for at, count in wanted.items()]
        unfinished = {}
        for (at, count), found in zip(wanted.items(), _search(vocabulary, searches, among)):
            words, scores, rows = found
            dropped = _places_of(hidden[at], words)
            if len(words) == count and count - len(dropped) < k:
                unfinished[at] = 2 * count
            for place in reversed(dropped):
                del words[place]
            results[at] = Ranked(words[:k], np.delete(scores, dropped)[:k], np.delete(rows, dropped)[:k])
        wanted = unfinished
    return list(results.values())


def _places_of(folded: set[str], words: list[str]) -> list[int]:
    # Folding ASCII is just lower-casing, which is worth doing in line for a ranking of every word.
    return [at for at, word in enumerate(words) if (word.lower() if word.isascii() else fold(word)) in folded]


def _search(vocabulary: Vocabulary, searches: list[Search], among: Members | None) -> list[Ranked]:
    store = vocabulary.store
    rows = None if among is None else np.unique(among.rows[among.rows >= 0])
    if rows is None and all(_ties_everywhere(search.score) for search in searches):
        rows = store.rows_at(np.arange(min(len(store), max(search.k for search in searches))))
    found = store.search(searches, rows)

    texts = list(dict.fromkeys(among.words[at] for at in np.flatnonzero(among.rows < 0).tolist())) if among else []
    if texts:
        vectors = vocabulary.vectors(Members(texts, np.full(len(texts), -1)))
        numbers = EMBEDDED + np.arange(len(texts))
        found = [
            best_of(search, [hits, Hits(numbers, search.score.exact(vectors))]) for search, hits in zip(searches, found)
        ]

    every_row = np.concatenate([hits.rows for hits in found])
    words = store.keys_at(every_row[every_row < EMBEDDED])
    for place in np.flatnonzero(every_row >= EMBEDDED):
        words.insert(place, texts[every_row[place] - EMBEDDED])
    ends = np.cumsum([len(hits.rows) for hits in found]).tolist()
    return [Ranked(words[end - len(hits.rows) : end], hits.scores, hits.rows) for hits, end in zip(found, ends)]


def _ties_everywhere(score: Score) -> bool:
    return score.subspace is not None and score.subspace.rank == score.subspace.dim
