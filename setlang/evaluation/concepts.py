"""Concept-set retrieval: from a few seeds, how high do a set's other words rank?"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from setlang import progress
from setlang.algebra.arrays import Floats, Rows, unit_rows
from setlang.engine.executor import Executor
from setlang.engine.top_words import NO_WORDS, Query, top_words
from setlang.engine.vocabulary import Members, distinct
from setlang.errors import SetlangError, counted
from setlang.evaluation.baselines import GENSIM, Baselines
from setlang.evaluation.concept_sets import read_sets
from setlang.evaluation.tasks import LEAST_OVERLAP, Task, make_tasks
from setlang.formats.options import Options
from setlang.formats.tables.reading import read_table
from setlang.language.session import Session
from setlang.lexicon.expansion import expand
from setlang.plans import plan as plans
from setlang.plans.plan import Intersection, Plan, Union
from setlang.results.values import Table
from setlang.stores.protocol import fold

# Each method is asked for this many words. A target that is not among them is a miss.
DEPTH = 1000
_TOP = 20


class _Judgement(NamedTuple):
    # In order, with infinity for a miss.
    target_ranks: Floats
    # How many of the top words are unwanted ones.
    leaks: int


def evaluate(
    session: Session,
    paths: Sequence[Path],
    split: str | None = None,
    seeds: int = 5,
    candidates: Path | None = None,
    whole_store: bool = False,
    options: Options | None = None,
) -> Table:
    sets, words = read_sets(paths, split, options)
    if not whole_store:
        words |= _further_candidates(paths, candidates)
    with session.reading() as executor:
        ordered = sorted(words)
        rows = executor.store.lookup(ordered)
        known = Members([word for word, row in zip(ordered, rows) if row >= 0], rows[rows >= 0])
        if whole_store:
            sets = _as_keys(sets, dict(zip(known.words, executor.vocabulary.keys(known))))
        tasks = make_tasks(sets, {*known.words, *executor.vocabulary.keys(known)}, seeds)
        if not tasks["A"]:
            raise SetlangError(f"no set has {seeds} seeds, some of them known, and a few more words to find")
        records = _records(_Retrieval(executor, None if whole_store else distinct(known)), tasks)
        unknown = len(words) - len(known.words)
        if whole_store:
            notes = [f"{counted(len(executor.store), 'candidate')}; the sets' {unknown:,} unknown words are left out"]
        else:
            notes = [f"{counted(len(words), 'candidate')}, of which {unknown:,} are unknown and count as missed"]
    if not tasks["A & B"]:
        notes.append(f"no two sets share {LEAST_OVERLAP} words, so there are no intersections or differences")
    return Table({name: [record[name] for record in records] for name in records[0]}, notes=notes, decimals=2)


def _further_candidates(paths: Sequence[Path], candidates: Path | None) -> set[str]:
    beside = [path.with_suffix(".vocab.txt") for path in paths]
    lists = [candidates] if candidates else filter(Path.exists, beside)
    return {word for table in map(read_table, lists) for word in table.texts(table.named(None)) if word}


def _as_keys(sets: list[list[str]], key_of: dict[str, str]) -> list[list[str]]:
    return [list(dict.fromkeys(key_of[word] for word in words if word in key_of)) for words in sets]


def _plan(shape: str, task: Task) -> Plan:
    first, second = plans.words(task.first), plans.words(task.second)
    if shape == "A":
        return first
    kind = Union if shape == "A | B" else Intersection
    return plans.combined(kind, first, plans.complement(second) if shape == "A & ~B" else second)


class _Retrieval:
    """Runs every method on a task, among some words or over the whole store."""

    def __init__(self, executor: Executor, among: Members | None) -> None:
        self._executor, self._among = executor, None if among is None else among.rows
        store = executor.store
        blocks = list(store.row_blocks(None if among is None else np.sort(among.rows)))
        self._rows = np.concatenate(blocks)
        self._folded_keys = np.array([fold(key) for rows in blocks for key in store.keys_at(rows)], object)
        units = np.concatenate([unit_rows(store.vectors_at(rows)).astype(np.float32) for rows in blocks])
        self._baselines = Baselines(units, store.sample())

    def rankings(self, shape: str, task: Task) -> dict[str, Rows]:
        """Each method's best rows, without the seeds. setlang's are those that `nearest` and `expand` give."""
        executor, vocabulary = self._executor, self._executor.vocabulary
        plan = _plan(shape, task)
        seeds = vocabulary.seeds(plan)
        first, second = (vocabulary.units(vocabulary.find(words)) for words in (task.first, task.second))
        hidden = set(map(fold, vocabulary.keys(seeds)))
        found = {
            name: self._best(scores, hidden) for name, scores in self._baselines.scores(shape, first, second).items()
        }

        readings = {"strict": plans.strict(plan), "plain": plan, "soft": plans.soft(plan)}
        if shape == "A & ~B":
            readings["soft, ignoring B"] = plans.soft(plans.words(task.first))
        queries = [Query(executor.score(reading), seeds) for reading in readings.values()]
        found |= {name: hits.rows for name, hits in zip(readings, top_words(vocabulary, queries, DEPTH, self._among))}
        expanded = expand(executor, plan, DEPTH, NO_WORDS, NO_WORDS, self._among)
        return found | {"expand": NO_WORDS.rows if expanded is None else expanded.rows}

    def _best(self, scores: Floats, hidden: set[str]) -> Rows:
        # Each seed may have several letter cases.
        count = min(len(scores), DEPTH + 8 * len(hidden))
        best = np.sort(np.argpartition(scores, -count)[-count:])
        best = best[np.argsort(-scores[best], kind="stable")]
        return self._rows[best[[key not in hidden for key in self._folded_keys[best]]][:DEPTH]]

    def rows_of(self, words: Collection[str]) -> Rows:
        return self._executor.store.lookup(list(words))


def _records(retrieval: _Retrieval, tasks: dict[str, list[Task]]) -> list[dict[str, Any]]:
    records = []
    with progress.bar("retrieving", sum(map(len, tasks.values())), "task") as advance:
        for shape, listed in tasks.items():
            judged = defaultdict(list)
            for task in listed:
                targets, unwanted = retrieval.rows_of(task.targets), retrieval.rows_of(task.unwanted)
                for method, rows in retrieval.rankings(shape, task).items():
                    judged[method].append(_judge(rows, targets, unwanted))
                advance(1)
            records += [_record(shape, method, judged[method], judged[GENSIM]) for method in judged]
    return records


def _judge(ranking: Rows, targets: Rows, unwanted: Rows) -> _Judgement:
    found = np.flatnonzero(np.isin(ranking, targets)) + 1.0
    ranks = np.pad(found, (0, len(targets) - len(found)), constant_values=np.inf)
    return _Judgement(ranks, int(np.isin(ranking[:_TOP], unwanted).sum()))


def _mean_average_precision(judged: list[_Judgement]) -> float:
    precisions = [np.mean(np.arange(1, len(ranks) + 1) / ranks) for ranks, _ in judged if len(ranks)]
    return 100 * float(np.mean(precisions or 0))


def _record(shape: str, method: str, judged: list[_Judgement], of_gensim: list[_Judgement]) -> dict[str, Any]:
    pooled = np.concatenate([ranks for ranks, _ in judged])
    median = float(np.median(pooled))
    precision, baseline = _mean_average_precision(judged), _mean_average_precision(of_gensim)
    return {
        "query": shape,
        "method": method,
        "tasks": len(judged),
        **{f"R@{name}": 100 * float(np.mean(pooled <= k)) for name, k in (("10", 10), ("100", 100), ("1k", 1000))},
        "median": median if median <= DEPTH else None,
        "MAP": precision,
        "over gensim": precision / baseline if baseline else None,
        "B in top 20": float(np.mean([leaks for _, leaks in judged])) if shape == "A & ~B" else None,
    }
