"""A set of words, as the language and Python hold it."""

from collections.abc import Iterable, Sequence
from typing import Any, NoReturn, cast, overload

import numpy as np

from setlang.algebra.arrays import Floats, unit_rows
from setlang.algebra.subspace import Subspace
from setlang.engine import word_lists
from setlang.errors import KindError, Place, counted, shortened
from setlang.language.coercion import adopt, as_words
from setlang.language.session import Session
from setlang.language.values import WORDS_SHOWN, Value, kind_of
from setlang.language.vectors import Vector
from setlang.plans import plan as plans
from setlang.plans.normal_form import Not
from setlang.plans.plan import Intersection, Plan, Points, Union
from setlang.plans.printing import plan_text
from setlang.plans.rewriting import normal_form
from setlang.results.values import Ranking, Summary, Tree
from setlang.stores import Store
from setlang.stores.spaces import check_spaces


class WordSet(Value):
    """A set of words. It is lazy, and is read in whatever vectors its evaluator has when it is used."""

    kind = "a set"

    def __init__(self, plan: Plan, session: Session, name: str | None = None) -> None:
        self.plan, self.session, self.name = plan, session, name

    def derived(self, plan: Plan) -> "WordSet":
        return WordSet(plan, self.session)

    def adopted_by(self, session: Session) -> "WordSet":
        return WordSet(self.plan, session, self.name)

    def named(self, name: str) -> "WordSet":
        return WordSet(self.plan, self.session, name)

    def as_words(self) -> list[str]:
        return self.members

    def __or__(self, other: "WordSet") -> "WordSet":
        return self.derived(plans.combined(Union, self.plan, _plan_of(other, "|")))

    def __and__(self, other: "WordSet") -> "WordSet":
        return self.derived(plans.combined(Intersection, self.plan, _plan_of(other, "&")))

    def __sub__(self, other: "WordSet") -> "WordSet":
        return self & self.derived(plans.complement(_plan_of(other, "-")))

    def __invert__(self) -> "WordSet":
        return self.derived(plans.complement(self.plan))

    def __le__(self, other: "WordSet") -> bool:
        _plan_of(other, "<=")
        check_spaces(other.session.store.space, self.session.store.space, "set")
        return other.subspace.contains(self.subspace)

    def __ge__(self, other: "WordSet") -> bool:
        _plan_of(other, ">=")
        return other <= self

    def __lt__(self, other: "WordSet") -> bool:
        return self <= other and not self >= other

    def __gt__(self, other: "WordSet") -> bool:
        return self >= other and not self <= other

    def __eq__(self, other: object) -> bool:
        is_comparable = isinstance(other, WordSet) and self.session.store.space.matches(other.session.store.space)
        return is_comparable and self <= cast(WordSet, other) <= self

    def __contains__(self, word: object) -> NoReturn:
        raise KindError("Python's `in` would turn any score into True", "use a_set.membership(word)")

    def __deepcopy__(self, memo: object) -> "WordSet":
        return self

    def __bool__(self) -> NoReturn:
        raise KindError("a set is neither true nor false", "use a_set.membership(word), or a_set.rank for emptiness")

    def _call(self, builtin: str, *arguments: Any, **keywords: Any) -> Any:
        values = {name: adopt(value, self.session) for name, value in keywords.items() if value is not None}
        return self.session.builtins[builtin](self.session, self, *arguments, **values)

    def nearest(
        self,
        k: int = 10,
        *,
        among: Any = None,
        min: float | None = None,
        seeds: bool = False,
        show: Sequence[str] | None = None,
        vectors: Store | None = None,
    ) -> Ranking:
        """The k words of highest membership, as the builtin `nearest` gives them."""
        found: Ranking = self._call("nearest", k=k, among=among, min=min, seeds=seeds, show=show, vectors=vectors)
        return found

    def strict(self, angle: float = 0) -> "WordSet":
        return self.derived(self._call("strict", angle).plan)

    def soft(self) -> "WordSet":
        return self.derived(plans.soft(self.plan))

    def explain(self, word: str | None = None) -> Tree:
        tree: Tree = self._call("explain", word=word)
        return tree

    @overload
    def membership(self, item: "str | Vector") -> float: ...  # type: ignore[overload-overlap]
    @overload
    def membership(self, item: Iterable[str]) -> list[float]: ...
    def membership(self, item: Any) -> Any:
        """From 0 to 1, for a word or a vector; for a list of words, a list."""
        item = adopt(item, self.session)
        words = None if isinstance(item, WordSet) else as_words(item)
        with self.session.reading() as executor:
            if isinstance(item, Vector):
                scores = executor.score(self.plan).exact(item.direction(executor.store)[None]).tolist()
            elif words is not None:
                members = executor.vocabulary.find(words)
                scores = executor.vocabulary.measured(members, executor.score(self.plan).exact).tolist()
            else:
                hint = "to test inclusion, write A <= B" if isinstance(item, WordSet) else "a word takes double quotes"
                raise KindError(f"only a word, a list of words or a vector has a membership, not {kind_of(item)}", hint)
        return scores[0] if isinstance(item, str | Vector) else scores

    @property
    def subspace(self) -> Subspace:
        if self.plan.graded:
            raise KindError("a soft set is graded, so it has no rank, basis, angles or inclusion", "leave out soft()")
        with self.session.reading() as executor:
            return executor.subspaces.outcome(normal_form(self.plan)).subspace

    @property
    def rank(self) -> int:
        return self.subspace.rank

    @property
    def basis(self) -> Floats:
        """Orthonormal rows that span the set."""
        return self.subspace.basis().copy()

    @property
    def words(self) -> list[str]:
        """The words that the set was built from."""
        with self.session.reading() as executor:
            return list(executor.vocabulary.seeds(self.plan).words)

    @property
    def members(self) -> list[str]:
        """The set as a list of words: `|` unites, `&` intersects and `~` removes."""
        with self.session.reading() as executor:
            return word_lists.members(executor.vocabulary, self.plan)

    @property
    def entries(self) -> list[str]:
        """The same list as it was written, with its wildcards and the words that have no vectors."""
        if isinstance(normal_form(self.plan), Not):
            return self.members
        with self.session.reading() as executor:
            return word_lists.entries(executor.vocabulary, self.plan)

    @property
    def vectors(self) -> list[Vector]:
        """The unit vectors that it lists besides its words."""
        with self.session.reading() as executor:
            units = executor.vocabulary.points(listed for listed, negated in plans.word_lists(self.plan) if not negated)
            return [Vector(unit, space=executor.store.space) for unit in units]

    @property
    def notes(self) -> list[str]:
        """How any `&` was answered, why the set is empty, and what stands in for words with no vector."""
        with self.session.reading() as executor:
            notes = [] if self.plan.graded else executor.subspaces.outcome(normal_form(self.plan)).notes
            return notes + executor.vocabulary.notes_on(executor.vocabulary.seeds(self.plan))

    @property
    def label(self) -> str:
        names = self.session.plan_names()
        return self.name or names.get(self.plan) or plan_text(self.plan, names, most_words=3)

    def summary(self) -> Summary:
        words, rank = self.words, None if self.plan.graded else self.rank
        text = plan_text(self.plan, self.session.plan_names(), WORDS_SHOWN)
        lines = [text, f"{'graded' if rank is None else f'rank {rank}'}, from {counted(len(words), 'word')}"]
        if vectors := sum(len(listed.points.units) for listed, _ in plans.word_lists(self.plan) if listed.points):
            lines[1] = lines[1].replace(" 0 words", "") + " and" * bool(words) + f" {counted(vectors, 'vector')}"
        if self.plan.operands and words:
            lines[1] += f": {shortened(words, WORDS_SHOWN)}"
        return Summary(lines, {"set": text, "rank": rank, "words": words}, self.notes)


def _plan_of(value: object, operator: str) -> Plan:
    if not isinstance(value, WordSet):
        raise KindError(
            f"{operator} needs a set on each side, not {kind_of(value)}", "make one with Evaluator.set(words)"
        )
    return value.plan


def _points(session: Session, vectors: Sequence[Vector]) -> Points | None:
    """A zero vector spans nothing."""
    store = session.store if vectors else None
    if store is None or not (values := [one.values for one in vectors if one.within(store.dim, store.space).any()]):
        return None
    home = next((one for one in vectors if one.space), vectors[0])
    return Points(unit_rows(np.array(values)), lambda asked: home.within(asked.dim, asked.space))


def listed_set(
    session: Session,
    words: Sequence[str],
    skippable: Iterable[str],
    rank: int | None = None,
    place: Place | None = None,
    vectors: Sequence[Vector] = (),
) -> WordSet:
    """Define a set: its words are looked up, and no linear algebra is done."""
    plan = plans.words(words, skippable, rank, _points(session, vectors))
    # An encoder reads any word, so it is an error only once the store is asked for it.
    if not session.embeds_texts_alone:
        with session.reading() as executor:
            executor.vocabulary.check(plan, place)
    return WordSet(plan, session)
