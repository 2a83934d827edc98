"""Stores as values: opening them, removing a subspace, and comparing two."""

from pathlib import Path

import numpy as np

from setlang.algebra.arrays import Rows, unit_rows
from setlang.auditing.alignment import aligned
from setlang.auditing.drift import changes
from setlang.engine.top_words import Query, top_words
from setlang.engine.vocabulary import Members, Vocabulary
from setlang.errors import SetlangError, counted, quoted, warn
from setlang.language.builtins.sets import span, tidy
from setlang.language.functions import Count, builtin
from setlang.language.paths import StoreSource
from setlang.language.session import Session
from setlang.language.sets import WordSet
from setlang.language.vectors import Vector
from setlang.parallel import one_blas_thread
from setlang.results.values import Table
from setlang.scan.scores import DECIMALS, Cosine, Score
from setlang.stores import Store, derived

_NEIGHBOURS = 5


@builtin('nearest({tea}, k=3, vectors=open("starter", limit=5000))', reads=None)
def open(
    session: Session,
    source: StoreSource,
    member: str | None = None,
    key_column: str | int | None = None,
    vector_column: str | int | None = None,
    words: Path | None = None,
    limit: int | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> Store:
    """A store, from whatever `use` takes. Pass it to `use`, or as `vectors=` to any function that reads vectors."""
    columns = {"key_column": key_column, "vector_column": vector_column, "words": words}
    table = {"header": header, "delimiter": delimiter, "encoding": encoding, "sheet": sheet}
    return session.open(source.location, member=member, limit=limit, **columns, **table)


@builtin('nearest({nurse}, k=3, vectors=without(span([vec("she") - vec("he")])))')
def without(session: Session, S: WordSet | Vector) -> Store:
    """A store of the vectors in use, each at length 1, with a set or a vector projected out."""
    removed = S if isinstance(S, WordSet) else span(session, S)
    with session.reading() as executor:
        return derived.without(executor.store, removed.subspace, S.label)


@builtin('nearest(vec("tea"), k=3, vectors=align(open("starter", limit=9000), open("starter")))', reads=None)
def align(New: Store, Old: Store) -> Store:
    """New, rotated into Old's space by orthogonal Procrustes on up to 5,000 frequent words that they share."""
    return aligned(New, Old)


@builtin('drift(open("starter"), without(axis({she}, {he})), k=3)', reads="Old")
def drift(Old: Store, New: Store, k: Count = 20, among: list[str] | None = None) -> Table:
    """The k words whose meaning differs most between two stores, with their nearest neighbours in each.

    `change` is how much lower a word's cosine is, once the stores are aligned, than is usual for a word as frequent.
    It counts for less if the word was seldom seen, or is a name. `among` names the words to rank, and is read in Old.
    """
    with Old.snapshot(), New.snapshot(), one_blas_thread:
        wanted = None if among is None else tidy(among)
        shared, change = changes(Old, New, wanted)
        if missing := [word for word in wanted or () if word not in Old or word not in New]:
            if not shared.words:
                raise SetlangError(f"none of these words is in both stores: {quoted(missing)}", argument="among")
            warn(f"skipped {counted(len(missing), 'word')} not in both stores: {quoted(missing)}")
        change = change.round(DECIMALS) + 0.0
        order = np.argsort(-change, kind="stable")[:k]
        top = shared.select(order)
        neighbours = {"old": _neighbours(Old, top.words, top.old), "new": _neighbours(New, top.words, top.new)}
    table = Table({"word": top.words, "change": change[order].tolist(), **neighbours}, bars="change")
    table.text_column, table.score_columns = "word", ["change"]
    return table


def _neighbours(store: Store, words: list[str], rows: Rows) -> list[list[str]]:
    units = unit_rows(store.vectors_at(rows))
    queries = [Query(Score(Cosine(unit)), Members([word], row[None])) for word, row, unit in zip(words, rows, units)]
    return [list(hits.words) for hits in top_words(Vocabulary(store, None), queries, _NEIGHBOURS)]
