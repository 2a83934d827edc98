"""Finds the documents for a set of phrases and examples. docs/documents.md gives the method."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from setlang import limits
from setlang.algebra.arrays import Floats, Rows, directions_of, unit_rows
from setlang.documents.index import DocumentIndex
from setlang.documents.phrases import PhraseVectors
from setlang.engine.executor import Executor
from setlang.engine.vocabulary import distinct
from setlang.errors import LimitError
from setlang.parallel import slices
from setlang.plans.normal_form import AllOf, AnyOf, Form, Listed, Not
from setlang.plans.plan import Plan, Words, word_lists
from setlang.plans.rewriting import normal_form
from setlang.plans.traversal import Recipe, solve
from setlang.scan.search import Hits, top_places

# A phrase is shorter than a document, and has less of what all documents share.
PHRASE_CENTRING = 0.5
KEYWORD_WEIGHT = 3
FEEDBACK_ROWS, FEEDBACK_WEIGHT = 15, 1.5
# In a small collection, only this share of the rows can be taken for matches.
FEEDBACK_SHARE = 0.02
# The evidence at which a membership is a half.
MIDPOINT = 3
_DECIMALS = 6
_LISTS_AT_ONCE = 16


class Evidence(NamedTuple):
    """For one list and every row: standard scores of meaning, and keywords' scores from 0 to 1."""

    meaning: Floats
    keywords: Floats
    total: Floats


class Search:
    """One set, judged against every document."""

    def __init__(self, executor: Executor, plan: Plan) -> None:
        self._executor, self._plan = executor, plan
        self.index = executor.store.derived(DocumentIndex)
        self.evidence: dict[Words, Evidence] = {}
        lists = list(dict.fromkeys(words for words, _ in word_lists(plan)))
        self._examples = {words: words.examples(executor.store) for words in lists if words.examples}
        if len(lists) * len(self.index.rows) > limits.SEARCHED_CELLS:
            raise LimitError(
                f"{len(lists):,} lists over {len(self.index.rows):,} rows are past the limit of "
                f"{limits.SEARCHED_CELLS:,} for their product",
                "put phrases that mean one thing in one list",
            )
        for part in slices(len(lists), _LISTS_AT_ONCE):
            self._weigh(lists[part])
        self._passages = {words: evidence.total for words, evidence in self.evidence.items()}
        self._documents = {words: self._by_document(total) for words, total in self._passages.items()}

    def _weigh(self, lists: Sequence[Words]) -> None:
        index = self.index
        directions = {words: direction for words in lists if (direction := self._direction(words)) is not None}
        if not directions:
            return
        keywords = [index.keywords.scores(words.words) for words in directions]
        bonuses = [KEYWORD_WEIGHT * scores for scores in keywords]
        asked = np.array(list(directions.values()))
        meanings = index.standard_scores(asked)
        if count := min(FEEDBACK_ROWS, int(FEEDBACK_SHARE * len(index.rows))):
            best = [top_places(meaning + bonus, count) for meaning, bonus in zip(meanings, bonuses)]
            feedback = directions_of(np.array([index.whitened_at(places).sum(axis=0) for places in best]))
            meanings = index.standard_scores(asked + FEEDBACK_WEIGHT * feedback)
        for words, meaning, scores, bonus in zip(directions, meanings, keywords, bonuses):
            self.evidence[words] = Evidence(meaning, scores, meaning + bonus)

    def unknown_phrases(self) -> list[str]:
        """Those that neither the encoder nor any document has a word of, in lists that found no keyword."""
        if not isinstance(embed := self._executor.embed, PhraseVectors):
            return []
        lists = [words for words, evidence in self.evidence.items() if not evidence.keywords.any()]
        phrases = self._executor.vocabulary.members(lists).words if lists else []
        return [phrase for phrase in phrases if not embed.encoder.knows(phrase)]

    def _direction(self, words: Words) -> Floats | None:
        vocabulary, embed = self._executor.vocabulary, self._executor.embed
        members = vocabulary.members([words])
        if words.examples is not None:
            units = self.index.whitened(unit_rows(self._executor.store.vectors_at(self._examples[words])))
        elif embed is None:
            units = self.index.whitened(vocabulary.units(distinct(members)))
        else:
            # Even a phrase that is some document's whole text is read as a query.
            units = self.index.whitened(unit_rows(embed(members.words)), PHRASE_CENTRING)
        units = np.concatenate([units, self.index.whitened(vocabulary.points([words]), PHRASE_CENTRING)])
        return directions_of(units.sum(axis=0)) if len(units) and words.rank != 0 else None

    def _by_document(self, evidence: Floats) -> Floats:
        """A document is about whatever its best passage is about."""
        if (documents := self.index.documents) is None:
            return evidence
        best = np.full(documents.max() + 1, -np.inf, np.float32)
        np.maximum.at(best, documents, evidence)
        return best

    def of_documents(self, plan: Plan, chosen: Rows | slice = slice(None)) -> Floats:
        """The memberships of some documents in the set, or in a part of it."""
        count = len(self.index.rows) if self.index.documents is None else int(self.index.documents.max()) + 1
        missing = np.broadcast_to(np.float32(-np.inf), count)
        return _memberships(plan, lambda words: self._documents.get(words, missing)[chosen])

    def best_passages(self, documents: Rows, allowed: NDArray[np.bool_] | None = None) -> Rows:
        """The place of each document's passage that fits the set best."""
        if (owners := self.index.documents) is None:
            return documents
        places = np.flatnonzero(np.isin(owners, documents) & (True if allowed is None else allowed))
        missing = np.broadcast_to(np.float32(-np.inf), len(owners))
        fits = _memberships(self._plan, lambda words: self._passages.get(words, missing)[places])
        best_first = places[np.argsort(-fits, kind="stable")]
        found, firsts = np.unique(owners[best_first], return_index=True)
        passages: Rows = best_first[firsts][found.searchsorted(documents)]
        return passages

    def best(self, k: int, among: Rows | None) -> Hits:
        """Each document's best passage. The examples themselves are left out."""
        rows, owners = self.index.rows, self.index.documents
        scores = self.of_documents(self._plan)

        def documents_of(chosen: Rows) -> Rows:
            places = rows.searchsorted(chosen)
            return places if owners is None else owners[places]

        if among is not None:
            scores[np.isin(np.arange(len(scores)), documents_of(among), invert=True, kind="table")] = -1
        for examples in self._examples.values():
            scores[documents_of(examples)] = -1
        documents = top_places(scores, k)
        documents = documents[scores[documents] >= 0]
        allowed = None if among is None or owners is None else np.isin(rows, among)
        found = rows[self.best_passages(documents, allowed)]
        return Hits(found, scores[documents].astype(np.float64).round(_DECIMALS), self._executor.store.keys_at(found))


def _memberships(plan: Plan, evidence_for: Callable[[Words], Floats]) -> Floats:
    """Or is the larger membership, and is the product, and not is what is left of 1."""

    def logistic(evidence: Floats) -> Floats:
        with np.errstate(over="ignore"):
            memberships: Floats = 1 / (1 + np.exp(MIDPOINT - evidence))
        return memberships

    def recipe(form: Form) -> Recipe[Form, Floats]:
        if isinstance(form, Listed):
            return [], lambda _: logistic(evidence_for(form.words))
        if isinstance(form, Not):
            return [form.operand], lambda inputs: 1 - inputs[0]
        if isinstance(form, AnyOf):
            return form.operands, lambda inputs: reduce(np.maximum, inputs)
        assert isinstance(form, AllOf)
        count = len(form.wanted)

        def finish(inputs: list[Floats]) -> Floats:
            wanted = reduce(np.multiply, inputs[:count])
            return wanted * (1 - reduce(np.maximum, inputs[count:])) if form.excluded else wanted

        return [*form.wanted, *form.excluded], finish

    return solve(normal_form(plan, all_soft=True), recipe)
