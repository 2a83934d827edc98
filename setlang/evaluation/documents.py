"""Document search on labelled collections: how well each method finds the texts for combinations of labels."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from setlang import progress
from setlang.algebra.arrays import Floats, unit_rows
from setlang.documents.embedding import from_texts
from setlang.documents.index import DocumentIndex
from setlang.engine.columns import StoreColumns
from setlang.errors import SetlangError
from setlang.evaluator import Evaluator
from setlang.formats.options import Options
from setlang.formats.tables.reading import read_table
from setlang.parallel import one_blas_thread
from setlang.results.values import Table

MOST_TASKS = 60
EXAMPLES = 5
# Each label is asked about with this many draws of examples.
_DRAWS = 3
_DISCOUNTS = 1 / np.log2(np.arange(2, 12))

Mask = NDArray[np.bool_]


class Shape(NamedTuple):
    source: str
    sentence: str
    # Combines memberships, and so truth values too.
    combine: Callable[..., Any]
    excludes: bool = False


SHAPES = [
    Shape("{$a}", "{}", lambda a: a),
    Shape("{$a} | {$b}", "{} or {}", np.maximum),
    Shape("{$a} & {$b}", "{} and {}", np.multiply),
    Shape("{$a} & ~{$b}", "{}, not {}", lambda a, b: a * (1 - b), excludes=True),
    Shape("({$a} | {$b}) & ~{$c}", "{} or {}, not {}", lambda a, b, c: np.maximum(a, b) * (1 - c), excludes=True),
]


def evaluate(paths: Sequence[Path], options: Options, **embedding: Any) -> Table:
    """`embedding` has the arguments of `from_texts`."""
    records = []
    for path in paths:
        collection = _Collection(path, options, embedding)
        with one_blas_thread:
            found = {"phrases": collection.by_phrases(), "examples": collection.by_examples()}
        for asked, results in found.items():
            for method, (gain, precision, leak) in results.items():
                records.append((path.stem, asked, method, gain, precision, None if np.isnan(leak) else leak))
    names = "collection", "from", "method", "nDCG@10", "MAP", "excluded"
    note = "means within each shape of query, and then over the shapes; excluded is the top ten's % with that label"
    return Table(dict(zip(names, map(list, zip(*records)))), notes=[note], decimals=1)


def _tasks(has: dict[str, Mask]) -> list[list[tuple[str, ...]]]:
    """For each shape, tuples of labels that share enough texts to be worth asking about."""

    def can_intersect(a: str, b: str) -> bool:
        return bool((has[a] & has[b]).sum() >= 15 and min((has[a] & ~has[b]).sum(), (has[b] & ~has[a]).sum()) >= 10)

    def can_exclude(a: str, b: str) -> bool:
        return bool((has[a] & has[b]).sum() >= max(10, has[a].sum() / 10) and (has[a] & ~has[b]).sum() >= 15)

    pairs = list(combinations(has, 2))
    differences = [pair for pair in permutations(has, 2) if can_exclude(*pair)]
    triples = [(a, b, c) for a, c in differences for b in has if b not in (a, c)]
    others: list[list[Any]] = [pairs, [pair for pair in pairs if can_intersect(*pair)], differences, triples]
    return [
        [(label,) for label in has],
        *(random.Random(0).sample(some, min(len(some), MOST_TASKS)) for some in others),
    ]


def _judged(scores: Floats, relevant: Mask, excluded: Mask | None) -> tuple[float, float, float]:
    order = np.argsort(-scores, kind="stable")
    ranks = np.flatnonzero(relevant[order]) + 1
    gain = relevant[order[:10]] @ _DISCOUNTS[: len(order)] / _DISCOUNTS[: len(ranks)].sum()
    leak = np.nan if excluded is None else excluded[order[:10]].mean()
    return 100 * gain, 100 * float(np.mean(np.arange(1, len(ranks) + 1) / ranks)), 100 * leak


def _means(groups: Sequence[Sequence[dict[str, tuple[float, float, float]]]]) -> dict[str, list[float]]:
    """For each method: the mean of the groups' means."""
    groups = [group for group in groups if group]
    by_group = np.array([np.mean([list(task.values()) for task in group], axis=0) for group in groups])
    means = np.ma.masked_invalid(by_group).mean(axis=0).filled(np.nan).tolist() if groups else []
    return dict(zip(groups[0][0] if groups else (), means))


class _Collection:
    def __init__(self, path: Path, options: Options, embedding: dict[str, Any]) -> None:
        table = read_table(path, ["text", "labels"], options)
        rows = [row for row in zip(*(table.texts(table.named(name)) for name in ("text", "labels"))) if row[0].strip()]
        labels = [set(map(str.strip, cell.split("|"))) - {""} for _, cell in rows]
        self._phrases = {label: label for label in sorted(set().union(*labels))}
        if (beside := path.with_suffix(f".labels{path.suffix}")).exists():
            given = read_table(beside, ["label", "phrase"], options)
            pairs = zip(*(given.texts(given.named(name)) for name in ("label", "phrase")))
            self._phrases = {label: phrase for label, phrase in pairs if label in self._phrases}
        if not self._phrases:
            raise SetlangError(f"no text of {path} has a label that there is a phrase for")
        self._has = {label: np.array([label in some for some in labels]) for label in self._phrases}

        self._count = len(rows)
        store = from_texts([text for text, _ in rows], columns={"number": range(self._count)}, **embedding)
        self._ev, self._keywords = Evaluator(store), store.derived(DocumentIndex).keywords
        self._units = unit_rows(store.vectors_at(np.arange(len(store))))
        self._owners = store.derived(StoreColumns).cells("number").numbers

    def _of_texts(self, of_rows: Floats) -> Floats:
        """A text scores as its best passage does."""
        best = np.full(self._count, -np.inf)
        np.maximum.at(best, self._owners, of_rows)
        return best

    def _searched(self, source: str, parameters: dict[str, Any]) -> Floats:
        found = self._ev.eval(f'search({source}, k={self._count}, show="number")', parameters)
        scores = np.full(self._count, -np.inf)
        scores[list(map(int, found["number"]))] = -np.arange(len(found))
        return scores

    def _soft(self, source: str, parameters: dict[str, Any]) -> Floats:
        with self._ev.session.reading() as executor:
            return executor.score(self._ev.eval(f"soft({source})", parameters).plan).of_units(self._units)

    def _phrase_scores(self, shape: Shape, phrases: list[str]) -> dict[str, Floats]:
        parameters = dict(zip("abc", phrases))
        with self._ev.session.reading() as executor:
            assert executor.embed is not None
            *vectors, sentence = executor.embed([*phrases, shape.sentence.format(*phrases)])
        wanted = np.mean(vectors[: len(vectors) - shape.excludes], axis=0)
        keywords = [self._keywords.scores([phrase]) for phrase in phrases]
        of_rows = {
            "soft": self._soft(shape.source, parameters),
            "product of cosines": shape.combine(*(vectors @ self._units.T).clip(0)),
            "Boolean BM25": shape.combine(
                *keywords[: len(keywords) - shape.excludes], *[keywords[-1] > 0] * shape.excludes
            ),
            "average vector": self._units @ (2 * wanted - vectors[-1] if shape.excludes else wanted),
            "one text query": self._units @ sentence,
        }
        baselines = {name: self._of_texts(scores) for name, scores in of_rows.items()}
        return {"search": self._searched(shape.source, parameters), **baselines}

    def by_phrases(self) -> dict[str, list[float]]:
        tasks = _tasks(self._has)
        with progress.bar("searching", sum(map(len, tasks)), "query") as advance:

            def judged(shape: Shape, labels: tuple[str, ...]) -> dict[str, tuple[float, float, float]]:
                relevant = shape.combine(*(self._has[label].astype(int) for label in labels)) > 0
                excluded = self._has[labels[-1]] if shape.excludes else None
                scores = self._phrase_scores(shape, [self._phrases[label] for label in labels])
                advance(1)
                return {method: _judged(found, relevant, excluded) for method, found in scores.items()}

            return _means([[judged(shape, labels) for labels in listed] for shape, listed in zip(SHAPES, tasks)])

    def by_examples(self) -> dict[str, list[float]]:
        return _means([list(self._example_tasks())])

    def _example_tasks(self) -> Iterator[dict[str, tuple[float, float, float]]]:
        generator, source = random.Random(0), 'span(where("number", $examples))'
        for relevant in [has for has in self._has.values() if has.sum() >= 2 * EXAMPLES] * _DRAWS:
            examples = generator.sample(np.flatnonzero(relevant).tolist(), EXAMPLES)
            scores = {
                "search": self._searched(source, {"examples": examples}),
                "soft": self._of_texts(self._soft(source, {"examples": examples})),
                "average vector": self._of_texts(
                    self._units @ self._units[np.isin(self._owners, examples)].mean(axis=0)
                ),
            }
            others = np.delete(np.arange(self._count), examples)
            yield {method: _judged(found[others], relevant[others], None) for method, found in scores.items()}
