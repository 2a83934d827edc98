"""Why one document matched a search as it did."""

from typing import Any

import numpy as np

from setlang.documents.keywords import shared_words
from setlang.documents.search import Search
from setlang.engine.executor import Executor
from setlang.plans.plan import Plan, Words


class Match:
    def __init__(self, executor: Executor, plan: Plan, row: int) -> None:
        """`row` is any of the document's."""
        self._search, self._store = Search(executor, plan), executor.store
        index = self._search.index
        place = index.rows.searchsorted([row])
        self._document = place if index.documents is None else index.documents[place]
        self._places = place if index.documents is None else np.flatnonzero(index.documents == self._document)
        (self.passage,) = self._store.keys_at(index.rows[self._search.best_passages(self._document)])

    def facts(self, clause: Plan) -> dict[str, Any]:
        """A list is judged on whichever passage has the most evidence for it."""
        facts: dict[str, Any] = {"match": float(self._search.of_documents(clause, self._document)[0])}
        if isinstance(clause, Words) and (evidence := self._search.evidence.get(clause)):
            place = self._places[evidence.total[self._places].argmax()]
            facts["meaning"] = float(evidence.meaning[place])
            if evidence.keywords[place]:
                (passage,) = self._store.keys_at(self._search.index.rows[place, None])
                facts["keywords"] = " ".join(shared_words(passage, clause.words))
        return facts
