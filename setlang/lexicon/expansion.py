"""Grows a lexicon from seeds, with what has been accepted and rejected so far."""

import numpy as np

from setlang.algebra.arrays import Rows
from setlang.engine.executor import Executor
from setlang.engine.grading import list_fit
from setlang.engine.top_words import Query, top_words
from setlang.engine.vocabulary import Members, distinct, joined
from setlang.lexicon import reranking
from setlang.plans.normal_form import SOFT, Listed
from setlang.plans.plan import Plan, word_lists
from setlang.plans.rewriting import normal_form
from setlang.scan.operators import fit_of, membership_of
from setlang.scan.scores import DECIMALS, Fit, Score
from setlang.scan.search import Hits

# This many of the best words by membership are ranked again, however many are asked for.
CANDIDATES = 500
# An accepted word joins each wanted list that it fits within this much of the one that it fits best.
FIT_MARGIN = 0.2


def expand(
    executor: Executor, plan: Plan, k: int, accepted: Members, rejected: Members, among: Rows | None
) -> Hits | None:
    """None if the set is empty."""
    vocabulary = executor.vocabulary
    wanted = [Listed(words, SOFT) for words, negated in word_lists(plan) if not negated]
    score = _score(executor, plan, wanted, accepted)
    if score.is_empty:
        return None
    hidden = joined([vocabulary.seeds(plan), accepted, rejected])
    (hits,) = top_words(vocabulary, [Query(score, hidden)], max(k, CANDIDATES), among)

    seeds = distinct(joined([vocabulary.members(listed.words for listed in wanted), accepted]))
    if seeds.words and hits.words:
        hits = _reranked(executor, hits, seeds, rejected)
    return hits.first(k)


def _score(executor: Executor, plan: Plan, wanted: list[Listed], accepted: Members) -> Score:
    form = normal_form(plan, all_soft=True)
    if not wanted or not accepted.words:
        return executor.score_with(form, executor.fit)

    # Under |, a word that was accepted for one topic says nothing of the others.
    units = executor.vocabulary.units(distinct(accepted))
    fits = np.array([fit.exact(units) if (fit := executor.fit(one)) else np.zeros(len(units)) for one in wanted])
    joins = dict(zip(wanted, fits >= fits.max(axis=0) - FIT_MARGIN))

    def fit_with_accepted(listed: Listed) -> Fit | None:
        if listed not in joins or not joins[listed].any():
            return executor.fit(listed)
        return list_fit(executor.geometry, np.concatenate([executor.seeds(listed.words), units[joins[listed]]]))

    return executor.score_with(form, fit_with_accepted)


def _reranked(executor: Executor, hits: Hits, seeds: Members, rejected: Members) -> Hits:
    vocabulary, geometry = executor.vocabulary, executor.geometry
    fits, candidates, rows = fit_of(hits.scores), hits.words[:CANDIDATES], hits.rows[:CANDIDATES]
    units = vocabulary.units(Members(candidates, rows))
    seed_keys = vocabulary.keys(seeds)
    # Documents have no word forms or frequencies, and their hubs are the answers.
    are_words = not executor.store.traits.encoder

    changes = np.zeros(len(candidates))
    if are_words:
        changes += reranking.leanings(units, geometry)
        changes -= fits[:CANDIDATES].std() * reranking.word_penalties(candidates, seed_keys)
        changes -= changes.mean()
    if rejected.words:
        changes -= reranking.rejections(units, vocabulary.units(seeds), vocabulary.units(rejected), geometry)
    # Later words keep their order, behind all the candidates.
    fits += np.pad(changes, (0, len(fits) - len(changes)), constant_values=changes.min())

    order = np.argsort(-fits, kind="stable")
    if are_words:
        order[:CANDIDATES] = reranking.different_words_first(candidates, order[:CANDIDATES], seed_keys)
    # A word that was moved down scores as the word before it does.
    scores = membership_of(np.minimum.accumulate(fits[order])).round(DECIMALS)
    return hits.select(order)._replace(scores=scores)
