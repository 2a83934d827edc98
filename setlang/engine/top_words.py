"""The words that score highest, with the seeds hidden."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from setlang.algebra.arrays import Rows
from setlang.engine.vocabulary import Members, Vocabulary
from setlang.scan.scores import Score
from setlang.scan.search import NO_HITS, Hits, Search
from setlang.stores.protocol import fold

NO_WORDS = Members([], np.empty(0, np.int64))
# Room for the seeds' other letter cases, which saves most stores a second scan.
_SPARE_ROWS = 12
# In a ranking of most of a large store, finding the hidden words beats testing every word.
_MANY_WORDS = 20_000


class Query(NamedTuple):
    score: Score
    hidden: Members = NO_WORDS


def top_words(
    vocabulary: Vocabulary,
    queries: Sequence[Query],
    k: int,
    among: Rows | None = None,
    least: float = -np.inf,
) -> list[Hits]:
    """The exact top k of each query, in as few passes over the store as it takes."""
    hidden = _hidden_keys(vocabulary, queries)
    results = [NO_HITS] * len(queries)
    counts = {
        at: k + len(hidden[at]) + min(_SPARE_ROWS, 2 * len(hidden[at]))
        for at, query in enumerate(queries)
        if k and not query.score.is_empty
    }
    while counts:
        searches = [Search(queries[at].score, count, least) for at, count in counts.items()]
        unfinished = {}
        for (at, count), hits in zip(counts.items(), _search(vocabulary, searches, among)):
            shown = _without(hits, _places_of(vocabulary, hidden[at], hits), k)
            if len(hits.rows) == count and len(shown.rows) < k:
                unfinished[at] = 2 * count
            results[at] = shown.first(k)
        counts = unfinished
    return results


def _hidden_keys(vocabulary: Vocabulary, queries: Sequence[Query]) -> list[set[str]]:
    """For each query, its hidden words as they were typed and as they are stored, folded."""
    # One lookup serves all the queries.
    words = [word for query in queries for word in query.hidden.words]
    rows = np.concatenate([NO_WORDS.rows, *(query.hidden.rows for query in queries)])
    key_of = dict(zip(words, vocabulary.keys(Members(words, rows))))
    forms = {word: [word, key_of[word]] for word in words}
    if not vocabulary.has_encoder:
        # A phrase that stands in as the mean of its words would otherwise find those first.
        forms.update({word: [word, *word.split()] for word, row in zip(words, rows.tolist()) if row < 0})
    return [{fold(form) for word in query.hidden.words for form in forms[word]} for query in queries]


def _without(hits: Hits, dropped: list[int], k: int) -> Hits:
    words = list(hits.words)
    above = sum(place - earlier < k for earlier, place in enumerate(dropped))
    for place in reversed(dropped):
        del words[place]
    return Hits(np.delete(hits.rows, dropped), np.delete(hits.scores, dropped), words, above)


def _places_of(vocabulary: Vocabulary, folded: set[str], hits: Hits) -> list[int]:
    store = vocabulary.store
    if not store.is_fixed or len(hits.words) < max(_MANY_WORDS, len(store) // 2):
        return [at for at, word in enumerate(hits.words) if fold(word) in folded]
    rows = [row for word in folded for row in vocabulary.key_index.places_of_folded(word)]
    return np.flatnonzero(np.isin(hits.rows, rows)).tolist()


def _search(vocabulary: Vocabulary, searches: list[Search], among: Rows | None) -> list[Hits]:
    store = vocabulary.store
    rows = None if among is None else _distinct(among)
    if rows is None and all(_ties_everywhere(search.score) for search in searches):
        rows = store.rows_at(np.arange(min(len(store), max(search.k for search in searches))))
    found = store.search(searches, rows)

    words = store.keys_at(np.concatenate([hits.rows for hits in found]))
    if len(found) == 1:
        return [found[0]._replace(words=words)]
    ends = np.cumsum([len(hits.rows) for hits in found]).tolist()
    return [hits._replace(words=words[end - len(hits.rows) : end]) for hits, end in zip(found, ends)]


def _distinct(rows: Rows) -> Rows:
    """Several times quicker than `np.unique`, which hashes."""
    ordered = np.sort(rows)
    return ordered[np.diff(ordered, prepend=-1) > 0]


def _ties_everywhere(score: Score) -> bool:
    return score.subspace is not None and score.subspace.rank == score.subspace.dim
