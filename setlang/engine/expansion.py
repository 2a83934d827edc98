"""Grows a lexicon from seeds, with what has been accepted and rejected so far."""

import numpy as np

from setlang.engine import plan as plans
from setlang.engine.executor import Executor
from setlang.engine.grading import Feedback
from setlang.engine.plan import Plan
from setlang.engine.ranking import NO_WORDS, Query, rank
from setlang.engine.vocabulary import Members

# A store's statistics miss the hubs of a narrower vocabulary. Among this many candidates or
# more, the best few hundred of a first search reveal them. Over a whole store, that only hurts.
MANY_CANDIDATES = 10_000
CROWD = 300


def expansion_query(
    executor: Executor, plan: Plan, accepted: Members, rejected: Members, among: Members | None
) -> Query:
    vocabulary, plan = executor.vocabulary, plans.soft(plan)
    known = (vocabulary.seeds(plan), accepted, rejected)
    hidden = Members(
        [word for members in known for word in members.words],
        np.concatenate([members.rows for members in known]),
    )
    feedback = Feedback(*(vocabulary.units(members) for members in (accepted, rejected, NO_WORDS)))
    if among is not None and MANY_CANDIDATES <= len(among.rows) < len(executor.store) / 2:
        (first,) = rank(vocabulary, [Query(executor.score(plan, feedback))], CROWD, among)
        feedback = feedback._replace(crowd=vocabulary.units(vocabulary.find(first.words)))
    return Query(executor.score(plan, feedback), hidden)
