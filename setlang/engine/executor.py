"""Executes plans over one store: from a plan to the score that ranks its rows."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Literal

from setlang.engine import grading
from setlang.engine import plan as plans
from setlang.engine.geometry import Geometry
from setlang.engine.grading import Feedback
from setlang.engine.memo import Memo, Recipe, solve
from setlang.engine.plan import Complement, Intersection, Plan, Soft, Strict, Union, Words
from setlang.engine.subspaces import Subspaces
from setlang.engine.vocabulary import Embed, Vocabulary, distinct
from setlang.parallel import one_blas_thread
from setlang.scan.scores import Combination, Graded, Membership, Score, Term
from setlang.stores.protocol import Store

# A plan, the soft() or strict() around it, and whether an odd number of complements is around it.
Task = tuple[Plan, Plan | None, bool]


class Executor:
    def __init__(self, store: Store, embed: Embed | None) -> None:
        self.store, self._embed = store, embed
        self._forget(None)

    def _forget(self, version: Hashable) -> None:
        self._version = version
        self.vocabulary = Vocabulary(self.store, self._embed)
        self.subspaces = Subspaces(self.vocabulary)
        self._scores: Memo[Plan, Score] = Memo(lambda score: score.nbytes)
        self._lists: Memo[Words, Graded] = Memo(lambda term: term.main.nbytes + term.sides.nbytes)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with self.store.snapshot() as version, one_blas_thread:
            if version != self._version:
                self._forget(version)
            yield

    def score(self, plan: Plan, feedback: Feedback | None = None) -> Score:
        if feedback is not None:
            return _Compiler(self, feedback).score(plan)
        if (score := self._scores.get(plan)) is None:
            score = _Compiler(self, None).score(plan) if plan.graded else Score(self.membership(plan))
            self._scores.put(plan, score)
        return score

    def membership(self, plan: Plan) -> Membership:
        return Membership(self.subspaces.outcome(plan).subspace)

    def graded(self, listed: Words, feedback: Feedback | None) -> Graded | None:
        """None for a list with nothing in it."""
        if feedback is None and (known := self._lists.get(listed)) is not None:
            return known
        seeds = self.vocabulary.units(distinct(self.vocabulary.members([listed])))
        if listed.rank == 0 or not (len(seeds) or (feedback and len(feedback.accepted))):
            return None
        geometry = self.store.derived(_geometry_of)
        term = grading.graded(geometry, seeds, min(listed.rank or grading.DIRECTIONS, grading.DIRECTIONS), feedback)
        if feedback is None:
            self._lists.put(listed, term)
        return term


def _geometry_of(store: Store) -> Geometry:
    return Geometry(store.sample())


class _Compiler:
    """Writes a graded plan out as the steps of a score. Parts that are subspaces become single terms."""

    def __init__(self, executor: Executor, feedback: Feedback | None) -> None:
        self._executor, self._feedback = executor, feedback
        self._steps: list[Term | Combination] = []
        self._lists: dict[tuple[Words, bool], Graded | None] = {}

    def score(self, plan: Plan) -> Score:
        goal: Task = (plan, None, False)
        last = solve(goal, self._recipe)
        return Score(*self._steps[: last + 1])

    def _add(self, step: Term | Combination) -> int:
        self._steps.append(step)
        return len(self._steps) - 1

    def _combine(self, operator: Literal["|", "&", "~"], inputs: list[int]) -> int:
        empty = [at for at in inputs if isinstance(step := self._steps[at], Membership) and not step.subspace.rank]
        if operator != "~" and empty and (operator == "&" or empty == inputs):
            return empty[0]
        return inputs[0] if len(inputs) == 1 and operator != "~" else self._add(Combination(operator, tuple(inputs)))

    def _graded(self, listed: Words, negated: bool) -> Graded | None:
        if (listed, negated) not in self._lists:
            self._lists[listed, negated] = self._executor.graded(listed, None if negated else self._feedback)
        return self._lists[listed, negated]

    def _recipe(self, task: Task) -> Recipe[Task, int]:
        plan, marker, negated = task
        if isinstance(plan, Soft | Strict):
            return [(plan.operands[0], plan, negated)], lambda inputs: inputs[0]
        if not plan.graded and not isinstance(marker, Soft):
            return [], lambda _: self._add(self._executor.membership(plans.under(marker, plan)))
        if isinstance(plan, Words):
            return [], lambda _: self._add(self._graded(plan, negated) or self._executor.membership(plans.words(())))
        if isinstance(plan, Complement):
            return [(plan.operands[0], marker, not negated)], lambda inputs: self._combine("~", inputs)
        if isinstance(plan, Intersection) and isinstance(marker, Soft):
            return self._clause(plan, marker, negated)

        operands = [leaf for leaf, _ in plans.signed_leaves(plan, (type(plan),), ())]
        if not isinstance(marker, Soft) and (crisp := [operand for operand in operands if not operand.graded]):
            operands = [
                plans.combined(type(plan), *crisp),
                *(operand for operand in operands if operand.graded),
            ]
        operator: Literal["|", "&"] = "|" if isinstance(plan, Union) else "&"
        return [(operand, marker, negated) for operand in operands], lambda inputs: self._combine(operator, inputs)

    def _clause(self, plan: Plan, marker: Soft, negated: bool) -> Recipe[Task, int]:
        """A chain of & under soft(), whose excluded lists are judged against its wanted ones."""
        leaves = plans.signed_leaves(plan, (Intersection, Complement), (Union, Complement))
        unwanted = [leaf for leaf, against in leaves if against and isinstance(leaf, Words)]
        others = [(leaf, against) for leaf, against in leaves if not (against and isinstance(leaf, Words))]

        def finish(inputs: list[int]) -> int:
            parts = [
                part
                for leaf, against in others
                if unwanted and not against
                for part, _ in plans.signed_leaves(leaf, (Union,), ())
            ]
            wanted = [term for part in parts if isinstance(part, Words) and (term := self._graded(part, negated))]
            terms = [term for leaf in unwanted if (term := self._graded(leaf, not negated))]
            inputs += [self._combine("~", [self._add(grading.excluded(term, wanted))]) for term in terms]
            return self._combine(
                "&", inputs or [self._add(self._executor.membership(plans.complement(plans.words(()))))]
            )

        return [(plans.complement(leaf) if against else leaf, marker, negated) for leaf, against in others], finish
