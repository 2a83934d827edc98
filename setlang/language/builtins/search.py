"""Ranking the vocabulary."""

import math
from collections.abc import Sequence

import numpy as np

from setlang import deadline
from setlang.algebra.arrays import Rows, unit_rows
from setlang.documents.search import Search
from setlang.engine.columns import StoreColumns
from setlang.engine.executor import Executor
from setlang.engine.top_words import NO_WORDS, Query, top_words
from setlang.engine.vocabulary import Members
from setlang.errors import quoted, warn
from setlang.language.bounds import check_rankings
from setlang.language.builtins.sets import tidy
from setlang.language.filters import Filter
from setlang.language.functions import Count, builtin
from setlang.language.session import Session
from setlang.language.sets import WordSet
from setlang.language.vectors import Vector
from setlang.lexicon import expansion
from setlang.results.values import Ranking, ranking
from setlang.scan.scores import Cosine, Score
from setlang.scan.search import Hits
from setlang.stores import Store
from setlang.stores.protocol import fold

# In a span with this share of the dimensions, an unrelated word already scores about 0.6.
_LARGE_SHARE = 0.3
_FEWEST_DIMENSIONS = 20
_ROUNDING = 1e-6
_HIDDEN = "rows whose text is a member of the set, in any letter case, are hidden; seeds=true shows them"
_ID_NAMES = ("id", "path", "langchain_id", "node_id")
_EMPTY = "the set is empty: a list that it needs has no words, or an & inside it has no directions"


@builtin("nearest({king, man, boy} & ~{king, queen, royal}, k=5)")
def nearest(
    session: Session,
    S: WordSet | Vector | list[WordSet | Vector],
    k: Count = 10,
    among: Filter | list[str] | None = None,
    min: float | None = None,
    seeds: bool = False,
    show: list[str] | None = None,
) -> Ranking | list[Ranking]:
    """The exact top k words by membership in a set, or by cosine with a vector. Ties go by row order.

    The words that S was built from are hidden, unless `seeds` is true. `among` limits the search
    to a list, a set's words or a `where` filter. `min` is the lowest score wanted, and `show`
    names further columns of the store. A list of sets gives a list of rankings, in shared passes.
    """
    subjects = S if isinstance(S, list) else [S]
    with session.reading() as executor:
        candidates = _candidates(executor, among)
        check_rankings(len(subjects), k, executor.store if candidates is None else candidates)
        queries = [_query(executor, subject, seeds) for subject in subjects]
        found = top_words(executor.vocabulary, queries, k, candidates, -math.inf if min is None else min)
        rankings = [
            _presented(executor.store, hits, show, _notes(subject, query.score))
            for subject, query, hits in zip(subjects, queries, found)
        ]
        for hits, found_one in zip(found, rankings):
            if executor.embed is not None and hits.hidden:
                found_one.notes.append(_HIDDEN)
            if len(hits.scores) > 1 and np.abs(hits.scores).max() < _ROUNDING:
                found_one.notes.append("every score is 0 but for rounding, so the order means nothing")
    return rankings if isinstance(S, list) else rankings[0]


@builtin("expand({layoffs, debt, rent, unemployment}, k=5, reject={landlord})")
def expand(
    session: Session,
    S: WordSet,
    k: Count = 100,
    reject: list[str] | None = None,
    accept: list[str] | None = None,
    among: Filter | list[str] | None = None,
) -> Ranking:
    """A lexicon of k new words grown from seeds. Every list in S is read as soft reads it.

    The best words by membership are ranked again, in favour of those that are like the seeds in form and frequency.
    Words in `accept` count as further seeds. Words in `reject` are hidden, and their likes pushed down.
    """
    with session.reading() as executor:
        accepted, rejected = (
            executor.vocabulary.find(tidy(words), skippable=True) if words and any(words) else NO_WORDS
            for words in (accept, reject)
        )
        hits = expansion.expand(executor, S.plan, k, accepted, rejected, _candidates(executor, among))
        notes = executor.vocabulary.notes_on(executor.vocabulary.seeds(S.plan))
        return ranking([], [], notes=[_EMPTY]) if hits is None else _presented(executor.store, hits, None, notes)


@builtin('search({"coffee"} & ~{"tea"}, k=3)')
def search(
    session: Session,
    S: WordSet,
    k: Count = 10,
    among: Filter | list[str] | None = None,
    show: list[str] | None = None,
) -> Ranking:
    """The k best documents for a set of phrases or examples, each once, with its id or path and its best passage.

    Each list in S is matched by meaning and by keywords, and then again with the help of its best matches.
    Examples come from `span(where("id", [...]))`, and are left out of the result.
    `among` and `show` are as in `nearest`.
    """
    with session.reading() as executor:
        store = executor.store
        found = Search(executor, S.plan)
        hits = found.best(k, _candidates(executor, among))
        if unknown := found.unknown_phrases():
            warn(f"neither the encoder nor any document knows {quoted(unknown)}, so what matches it does so by chance")
        shown = [*id_columns(store)[:1], *(store.traits.shown if show is None else show)]
        return _presented(store, hits, shown, executor.vocabulary.notes_on(executor.vocabulary.seeds(S.plan)))


def id_columns(store: Store) -> list[str]:
    """Those that name documents, likeliest first."""
    names = [*map(store.derived(StoreColumns).own_name, _ID_NAMES), store.traits.id_column]
    return [name for name in dict.fromkeys(names) if name]


def score_of(executor: Executor, subject: WordSet | Vector) -> Score:
    """Membership in a set, or the cosine with a vector."""
    if isinstance(subject, WordSet):
        return executor.score(subject.plan)
    return Score(Cosine(unit_rows(subject.direction(executor.store))))


def _query(executor: Executor, subject: WordSet | Vector, seeds: bool) -> Query:
    deadline.check()
    score = score_of(executor, subject)
    if seeds:
        return Query(score)
    if isinstance(subject, WordSet):
        return Query(score, executor.vocabulary.seeds(subject.plan))
    return Query(score, Members(subject.words, executor.store.lookup(subject.words)))


def _notes(subject: WordSet | Vector, score: Score) -> list[str]:
    if isinstance(subject, Vector):
        return []
    if subject.plan.graded:
        return [_EMPTY] if score.is_empty else subject.notes
    subspace, notes = subject.subspace, subject.notes
    if subspace.complemented and subspace.rank:
        notes.append("a bare complement holds nearly everything, so its top words are just unrelated; try A & ~B")
    elif subspace.dim >= _FEWEST_DIMENSIONS and subspace.rank >= _LARGE_SHARE * subspace.dim:
        notes.append(
            f"this set spans {subspace.rank} of {subspace.dim} dimensions, so every word scores high; "
            "try soft(...), expand(...), or span(..., rank=10)"
        )
    return notes


def _candidates(executor: Executor, among: Filter | list[str] | None) -> Rows | None:
    if among is None:
        return None
    if not isinstance(among, Filter):
        store, vocabulary = executor.store, executor.vocabulary
        rows = vocabulary.find(tidy(among), skippable=True, keys_only=True).rows
        if not vocabulary.has_encoder:
            return rows
        # Several documents can have one text.
        places = [place for key in store.keys_at(rows) for place in vocabulary.key_index.places_of_folded(fold(key))]
        return store.rows_at(np.array(places, np.int64))
    if not len(rows := among.rows_in(executor.store)):
        warn("no row passes the filter")
    return rows


def _presented(store: Store, hits: Hits, show: Sequence[str] | None, notes: list[str]) -> Ranking:
    columns = store.derived(StoreColumns)
    names = store.traits.shown if show is None else [columns.own_name(name) or name for name in show]
    return ranking(list(hits.words), hits.scores.tolist(), {name: columns.at(name, hits.rows) for name in names}, notes)
