"""Executes plans over one store: from a plan to the score that ranks its rows."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

import numpy as np

from setlang.algebra.arrays import Floats
from setlang.engine.geometry import Geometry
from setlang.engine.graded_sets import ScoreWriter
from setlang.engine.grading import list_fit
from setlang.engine.memo import Memo
from setlang.engine.subspaces import Subspaces
from setlang.engine.vocabulary import Embed, Vocabulary, distinct
from setlang.parallel import one_blas_thread
from setlang.plans.normal_form import Form, Listed
from setlang.plans.plan import Plan, Words
from setlang.plans.rewriting import normal_form
from setlang.scan.scores import Fit, Score
from setlang.stores.protocol import Store


class Executor:
    def __init__(self, store: Store, embed: Embed | None) -> None:
        self.store, self.embed = store, embed
        self._forget(None)

    def _forget(self, version: Hashable) -> None:
        self._version = version
        self.vocabulary = Vocabulary(self.store, self.embed)
        self.subspaces = Subspaces(self.vocabulary)
        self._scores: Memo[Form, Score] = Memo(lambda score: score.nbytes)
        self._fits: Memo[Listed, Fit] = Memo(lambda fit: fit.direction.nbytes + fit.sides.nbytes)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with self.store.snapshot() as version, one_blas_thread:
            if version != self._version:
                self._forget(version)
            yield

    @property
    def geometry(self) -> Geometry:
        return self.store.derived(Geometry)

    def score(self, plan: Plan) -> Score:
        form = normal_form(plan)
        if (score := self._scores.get(form)) is None:
            score = self.score_with(form, self.fit)
            self._scores.put(form, score)
        return score

    def score_with(self, form: Form, fit_of: Callable[[Listed], Fit | None]) -> Score:
        """The score of a form whose graded lists have these fits."""
        return ScoreWriter(fit_of, lambda part: self.subspaces.outcome(part).subspace).score(form)

    def fit(self, listed: Listed) -> Fit | None:
        """None for a list with nothing in it."""
        if (fit := self._fits.get(listed)) is None and len(seeds := self.seeds(listed.words)):
            fit = list_fit(self.geometry, seeds)
            self._fits.put(listed, fit)
        return fit

    def seeds(self, words: Words) -> Floats:
        """The distinct unit rows that a graded list is made from."""
        units = self.vocabulary.units(distinct(self.vocabulary.members([words])))
        units = np.concatenate([units, self.vocabulary.points([words])])
        return units[:0] if words.rank == 0 else units
