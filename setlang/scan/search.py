"""Exact top-k search: bound every row cheaply, then rescore only those that could still win."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from setlang.algebra.arrays import Floats, Rows
from setlang.parallel import parallel_map
from setlang.scan.quantised import QuantisedRows
from setlang.scan.scores import DECIMALS, Fetch, Score
from setlang.scan.upper_bounds import tight_upper_bounds, upper_bounds

# Below this many values, scoring them all exactly beats setting up a scan.
_FEW_VALUES = 100_000
_MANY_ROWS = 1500
# A row that ties only after rounding still counts.
_TIE = 10.0**-DECIMALS
# A pass over the rows is shared by this many directions, and may hold this many bounds.
_DIRECTIONS_IN_PASS = 40
_BOUNDS_IN_PASS = 32_000_000


class Search(NamedTuple):
    """Asks for the best `k` rows that score `least` or more."""

    score: Score
    k: int
    least: float = -np.inf


class Hits(NamedTuple):
    """Rows and their scores. A store leaves `words` empty, and the engine fills it in."""

    rows: Rows
    scores: Floats
    words: Sequence[str] = ()
    # How many better rows were hidden for being seeds.
    hidden: int = 0

    def select(self, places: Rows) -> "Hits":
        return Hits(self.rows[places], self.scores[places], [self.words[place] for place in places.tolist()])

    def first(self, k: int) -> "Hits":
        if len(self.rows) <= k:
            return self
        return Hits(self.rows[:k], self.scores[:k], self.words[:k], self.hidden)


NO_HITS = Hits(np.empty(0, np.int64), np.empty(0))


def best_of(search: Search, found: Iterable[Hits]) -> Hits:
    """The search's answer among scored rows: best first, ties by row."""
    parts = [NO_HITS, *found]
    rows, scores = np.concatenate([part.rows for part in parts]), np.concatenate([part.scores for part in parts])
    kept = scores >= max(search.least, _kth_largest(scores, search.k))
    rows, scores = rows[kept], scores[kept]
    order = np.argsort(-scores)
    ordered = scores[order]
    # A stable sort is several times slower, so only the runs of equal scores are sorted again.
    equal = np.diff(ordered, prepend=np.nan, append=np.nan) == 0
    places = np.flatnonzero(equal[1:] | equal[:-1])
    tied = order[places]
    order[places] = tied[np.lexsort((rows[tied], -scores[tied]))]
    return Hits(rows[order[: search.k]], ordered[: search.k])


def top_places(scores: Floats, k: int) -> Rows:
    """The places of the k highest scores: best first, ties by place."""
    places = np.flatnonzero(scores >= _high_bound(scores, k)) if k else np.empty(0, np.int64)
    return places[np.argsort(-scores[places], kind="stable")[:k]]


def scan(searches: Sequence[Search], vectors_at: Fetch, quantised: QuantisedRows, among: Rows | None) -> list[Hits]:
    """Answer the searches over all rows, or those in `among`, sharing passes over the quantised rows."""
    count, width = len(quantised.codes if among is None else among), quantised.codes.shape[1]

    def answer(search: Search, bounds: Floats | None) -> Hits:
        def rescored(rows: Rows) -> Hits:
            return Hits(rows, search.score.exact_at(rows, vectors_at, width))

        def promising(rows: Rows) -> Rows:
            """Those that could be among the best of them, judged more closely if they are many."""
            if len(rows) < _MANY_ROWS + 4 * search.k:
                return rows
            tight = tight_upper_bounds(search.score, rows, vectors_at, width)
            leaders = rescored(rows[np.argpartition(tight, -search.k)[-search.k :]])
            return rows[tight >= _bar(search, leaders)]

        if bounds is None:
            return best_of(search, [rescored(np.arange(count) if among is None else among)])
        # The rows with the highest bounds set a bar, and then all that might reach it are rescored.
        hopeful = max(_high_bound(bounds, search.k), _just_under(search.least - _TIE))
        places = np.flatnonzero(bounds >= hopeful)
        first = rescored(promising(places if among is None else among[places]))
        places = np.flatnonzero(bounds >= _just_under(_bar(search, first)))
        places = places[bounds[places] < hopeful]
        return best_of(search, [first, rescored(promising(places if among is None else among[places]))])

    if count * width <= _FEW_VALUES or all(_wants_most(search, count) for search in searches):
        return [answer(search, None) for search in searches]
    hits: list[Hits] = []
    for group in _passes(searches, count):
        bounds = upper_bounds([search.score for search in group], quantised, among)
        hits += parallel_map(lambda pair: answer(*pair), list(zip(group, bounds)))
    return hits


def _bar(search: Search, scored: Hits) -> float:
    """What a row's bound must reach for it to have a chance."""
    return max(search.least, _kth_largest(scored.scores, search.k)) - _TIE


def _wants_most(search: Search, count: int) -> bool:
    return 2 * search.k > count and search.least == -np.inf


def _passes(searches: Sequence[Search], count: int) -> Iterator[list[Search]]:
    group: list[Search] = []
    width = 0
    for search in searches:
        group.append(search)
        width += sum(len(projection.directions) for projection in search.score.projections)
        if width >= _DIRECTIONS_IN_PASS or len(group) * count >= _BOUNDS_IN_PASS:
            yield group
            group, width = [], 0
    if group:
        yield group


def _kth_largest(values: Floats, k: int) -> float:
    return float(np.partition(values, -k)[-k]) if len(values) >= k else -np.inf


def _high_bound(bounds: Floats, k: int) -> float:
    """A value that at least k bounds reach, and seldom many more: far quicker than the k-th largest."""
    groups = max(2048, 4 * k)
    if len(bounds) >= 2 * groups:
        bounds = bounds[: len(bounds) // groups * groups].reshape(-1, groups).max(axis=0)
    return _kth_largest(bounds, k)


def _just_under(score: float) -> float:
    """For bounds in float32."""
    return float(np.float32(max(score - 1e-6 * abs(score), -2)))
