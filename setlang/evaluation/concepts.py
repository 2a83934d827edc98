"""Concept-set retrieval: from a few seeds, how high do a set's other words rank?"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from setlang import progress
from setlang.algebra.arrays import Floats, unit_rows
from setlang.engine import plan as plans
from setlang.engine.executor import Executor
from setlang.engine.expansion import expansion_query
from setlang.engine.plan import Intersection, Plan, Union
from setlang.engine.ranking import NO_WORDS
from setlang.engine.vocabulary import Members
from setlang.errors import SetlangError, counted
from setlang.evaluation.tasks import LEAST_OVERLAP, Task, make_tasks, read_sets
from setlang.language.session import Session
from setlang.results.values import Table
from setlang.tables.reading import read_table

_TOP = 20
_COLUMNS = ("query", "method", "tasks", "R@10", "R@100", "R@1k", "median", "MAP", "B in top 20")


def evaluate(
    session: Session,
    paths: Sequence[Path],
    split: str | None = None,
    seeds: int = 5,
    candidates: Path | None = None,
) -> Table:
    sets, words = read_sets(paths, split)
    lists = (
        [candidates] if candidates else [vocab for path in paths if (vocab := path.with_suffix(".vocab.txt")).exists()]
    )
    words.update(word for path in lists for column in read_table(path).values() for word in column)
    with session.reading() as executor:
        ordered = sorted(words)
        rows = executor.store.lookup(ordered)
        pool = Members([word for word, row in zip(ordered, rows) if row >= 0], rows[rows >= 0])
        tasks = make_tasks(sets, set(pool.words), seeds)
        if not tasks["A"]:
            raise SetlangError(f"no set has {seeds} seeds, some of them known, and a few more words to find")
        retrieval = _Retrieval(executor, pool, len(words))
        results = []
        with progress.task("retrieving", sum(map(len, tasks.values())), "task") as advance:
            for query, listed in tasks.items():
                found: dict[str, list[Any]] = {}
                for task in listed:
                    for method, scores in retrieval.scores(query, task).items():
                        found.setdefault(method, []).append(retrieval.judge(task, scores))
                    advance(1)
                results += [(query, method, *_summary(judged, query == "A & ~B")) for method, judged in found.items()]
    notes = [f"{counted(len(words), 'candidate')}, of which {len(words) - len(pool.words):,} are unknown and rank last"]
    if not tasks["A & B"]:
        notes.append(f"no two sets share {LEAST_OVERLAP} words, so there are no intersections or differences")
    return Table(dict(zip(_COLUMNS, map(list, zip(*results)))), notes=notes, decimals=1)


def _plan(query: str, task: Task) -> Plan:
    first, second = plans.words(task.first), plans.words(task.second)
    if query == "A":
        return first
    return plans.combined(
        Union if "|" in query else Intersection, first, plans.complement(second) if "~" in query else second
    )


class _Retrieval:
    def __init__(self, executor: Executor, pool: Members, candidates: int) -> None:
        self._executor, self._pool, self._candidates = executor, pool, candidates
        self._vectors = executor.vocabulary.vectors(pool)
        self._units = unit_rows(self._vectors)
        self._places = {word: place for place, word in enumerate(pool.words)}

    def _at(self, words: Any) -> list[int]:
        return [self._places[word] for word in words if word in self._places]

    def scores(self, query: str, task: Task) -> dict[str, Floats]:
        """Every candidate's score under each method."""
        plan, executor = _plan(query, task), self._executor
        first, second = (self._units @ self._units[self._at(seeds)].T for seeds in (task.first, task.second))
        closest, other = first.max(axis=1), second.max(axis=1, initial=-1)
        combine: Callable[[Floats, Floats], Floats] = (
            np.subtract if "~" in query else np.minimum if "&" in query else np.maximum
        )
        scores = {
            "mean of vectors": first.sum(axis=1) + (-1 if "~" in query else 1) * second.sum(axis=1),
            "nearest seed": combine(closest, other),
            "strict": executor.score(plans.strict(plan)).exact(self._vectors),
            "plain": executor.score(plan).exact(self._vectors),
            "soft": executor.score(plans.soft(plan)).exact(self._vectors),
            "expand": expansion_query(executor, plan, NO_WORDS, NO_WORDS, self._pool).score.exact(self._vectors),
        }
        if "~" in query:
            scores["soft, ignoring B"] = executor.score(plans.soft(plans.words(task.first))).exact(self._vectors)
        return scores

    def judge(self, task: Task, scores: Floats) -> tuple[Floats, int]:
        """The targets' ranks in order, and how many unwanted words are at the top. Ties count against a method."""
        scores[self._at([*task.first, *task.second])] = -np.inf
        ordered = np.sort(scores)

        def ranks(words: Any) -> Floats:
            found: Floats = len(ordered) - np.searchsorted(ordered, scores[self._at(words)]).astype(float)
            return found

        known = np.sort(ranks(task.targets))
        return np.append(known, [self._candidates] * (len(task.targets) - len(known))), int(
            np.sum(ranks(task.unwanted) <= _TOP)
        )


def _summary(judged: list[tuple[Floats, int]], with_leaks: bool) -> tuple[Any, ...]:
    pooled = np.concatenate([ranks for ranks, _ in judged])
    recalls = [100 * float(np.mean(pooled <= k)) for k in (10, 100, 1000)]
    precision = np.mean([np.mean(np.arange(1, len(ranks) + 1) / ranks) for ranks, _ in judged if len(ranks)])
    leaks = float(np.mean([leaks for _, leaks in judged])) if with_leaks else None
    return len(judged), *recalls, float(np.median(pooled)), 100 * float(precision), leaks
