"""The values that are particular to setlang: sets, vectors, columns and filters."""

import numbers
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, overload

import numpy as np

from setlang import limits
from setlang.algebra.arrays import Floats
from setlang.algebra.subspace import Subspace
from setlang.engine import word_lists
from setlang.engine.filtering import Condition
from setlang.errors import KindError, LimitError, SetlangError, Span, counted
from setlang.language.session import Session
from setlang.plans import plan as plans
from setlang.plans.plan import Intersection, Plan, Union
from setlang.plans.printing import plan_text
from setlang.plans.rewriting import normal_form
from setlang.results.values import Displayed, Ranking, Summary, Table, Tree

_WORDS_SHOWN = 40
_LIST_DEPTH = 8


class WordSet(Displayed):
    """A set of words. It is lazy, and is read in whatever vectors its evaluator has when it is used."""

    def __init__(self, plan: Plan, session: Session) -> None:
        self.plan, self.session = plan, session

    def derived(self, plan: Plan) -> "WordSet":
        return WordSet(plan, self.session)

    def __or__(self, other: "WordSet") -> "WordSet":
        return self.derived(plans.combined(Union, self.plan, _plan_of(other, "|")))

    def __and__(self, other: "WordSet") -> "WordSet":
        return self.derived(plans.combined(Intersection, self.plan, _plan_of(other, "&")))

    def __sub__(self, other: "WordSet") -> "WordSet":
        return self & self.derived(plans.complement(_plan_of(other, "-")))

    def __invert__(self) -> "WordSet":
        return self.derived(plans.complement(self.plan))

    def __le__(self, other: "WordSet") -> bool:
        return self.derived(_plan_of(other, "<=")).subspace.contains(self.subspace)

    def __ge__(self, other: "WordSet") -> bool:
        return self.derived(_plan_of(other, ">=")) <= self

    def __lt__(self, other: "WordSet") -> bool:
        return self <= other and not self >= other

    def __gt__(self, other: "WordSet") -> bool:
        return self >= other and not self <= other

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WordSet) and self <= other and self >= other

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
    ) -> Ranking:
        """The k words of highest membership, as the builtin `nearest` gives them."""
        found: Ranking = self._call("nearest", k=k, among=among, min=min, seeds=seeds, show=show)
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
                vectors = item.direction(executor.store.dim)[None]
            elif words is not None:
                vectors = executor.vocabulary.vectors(executor.vocabulary.find(words))
            else:
                hint = "to test inclusion, write A <= B" if isinstance(item, WordSet) else "a word takes double quotes"
                raise KindError(f"only a word, a list of words or a vector has a membership, not {kind_of(item)}", hint)
            scores = executor.score(self.plan).exact(vectors).tolist()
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
    def notes(self) -> list[str]:
        """How any `&` was answered, or why the set is empty."""
        with self.session.reading() as executor:
            return [] if self.plan.graded else executor.subspaces.outcome(normal_form(self.plan)).notes

    @property
    def label(self) -> str:
        names = self.session.plan_names()
        return names.get(self.plan) or plan_text(self.plan, names, most_words=3)

    def summary(self) -> Summary:
        words, rank = self.words, None if self.plan.graded else self.rank
        text = plan_text(self.plan, self.session.plan_names(), _WORDS_SHOWN)
        lines = [text, f"{'graded' if rank is None else f'rank {rank}'}, from {counted(len(words), 'word')}"]
        if self.plan.operands and words:
            lines[1] += ": " + ", ".join(words[:_WORDS_SHOWN]) + ", ..." * (len(words) > _WORDS_SHOWN)
        return Summary(lines, {"set": text, "rank": rank, "words": words}, self.notes)


def _plan_of(value: object, operator: str) -> Plan:
    if not isinstance(value, WordSet):
        raise KindError(
            f"{operator} needs a set on each side, not {kind_of(value)}", "make one with Evaluator.set(words)"
        )
    return value.plan


def listed_set(
    session: Session,
    words: Sequence[str],
    skippable: Iterable[str],
    rank: int | None = None,
    span: Span | None = None,
) -> WordSet:
    """Define a set: its words are looked up, and no linear algebra is done."""
    plan = plans.words(words, skippable, rank)
    with session.reading() as executor:
        executor.vocabulary.check(plan, span)
    return WordSet(plan, session)


@dataclass(frozen=True, eq=False, repr=False)
class Vector(Displayed):
    """`numpy.asarray` gives its values. `words` are those that it was computed from."""

    values: Floats
    words: tuple[str, ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vector) and np.array_equal(self.values, other.values)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.values, dtype)

    def within(self, dim: int) -> Floats:
        if len(self.values) != dim:
            raise SetlangError(f"this vector has {len(self.values)} dimensions, where {dim} are needed")
        return self.values

    def direction(self, dim: int) -> Floats:
        if not self.within(dim).any():
            raise SetlangError("this vector is zero, so it has no direction")
        return self.values

    def summary(self) -> Summary:
        origin = f", from {', '.join(self.words[:_WORDS_SHOWN])}" if self.words else ""
        length = np.hypot.reduce(self.values, initial=0)
        return Summary(
            [f"a vector of {len(self.values)} dimensions and length {length:.4g}{origin}"],
            self.values.tolist(),
        )


class Column(list[str]):
    """One column of a file, as a list. It remembers the table, so that `score` can keep the rest."""

    def __init__(self, table: Mapping[str, list[str]], name: str) -> None:
        super().__init__(table[name])
        self.table, self.name = {other: cells for other, cells in table.items() if len(cells) == len(self)}, name


@dataclass(frozen=True)
class Filter:
    """Conditions on the store's other columns, all of which a row must meet."""

    conditions: tuple[Condition, ...]

    def summary(self) -> Summary:
        text = f"a filter on {', '.join(condition.column for condition in self.conditions)}"
        return Summary([text], text)


KIND_NAMES: dict[type, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "a string",
    list: "a list",
    WordSet: "a set",
    Vector: "a vector",
    Ranking: "a ranking",
    Table: "a table",
    Filter: "a filter",
    Tree: "an explanation",
    type(None): "nothing",
}


def as_words(value: Any) -> list[str] | None:
    """Wherever words are wanted, anything that has words will do."""
    if isinstance(value, WordSet | Ranking):
        return value.members if isinstance(value, WordSet) else value.words
    if isinstance(value, str):
        return [value]
    return value if isinstance(value, list) and all(issubclass(kind, str) for kind in set(map(type, value))) else None


def kind_of(value: object) -> str:
    return next((name for kind, name in KIND_NAMES.items() if isinstance(value, kind)), f"a {type(value).__name__}")


def adopt(value: Any, session: Session, depth: int = 0) -> Any:
    """A value from Python, as the language holds it."""
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and not value.ndim):
        value = value.item()
    if value is None or isinstance(value, str | bool | Vector | Table | Column | dict):
        return value
    if isinstance(value, WordSet):
        return WordSet(value.plan, session)
    if isinstance(value, numbers.Real):
        return finite(value)
    if isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind in "fiu":
        return Vector(finite(value.astype(np.float64)))
    if isinstance(value, bytes) or not isinstance(value, Iterable):
        return None if _is_missing(value) else str(value) if hasattr(value, "__fspath__") else value
    if hasattr(value, "columns"):
        raise KindError("a DataFrame is not a list", 'pass one of its columns, as in frame["word"]')
    if depth > _LIST_DEPTH:
        raise LimitError(f"lists nest deeper than the limit of {_LIST_DEPTH}")
    items = sorted(value, key=str) if isinstance(value, set | frozenset) else list(value)
    if (kinds := set(map(type, items))) <= {str}:
        return items
    return ["" if str in kinds and _is_missing(item) else adopt(item, session, depth + 1) for item in items]


def _is_missing(value: object) -> bool:
    """How Python and pandas write a gap among texts."""
    return value is None or type(value).__name__ == "NAType" or (isinstance(value, float) and value != value)


def finite(value: Any) -> Any:
    """A number or an array that arithmetic can go on with."""
    if isinstance(value, int) and abs(value) < 2**63:
        return value
    if not np.all(abs(value) < 1e300):
        raise SetlangError("a number is too large, or is not a number at all")
    return value if isinstance(value, np.ndarray | float) else float(value)


def bounded_list(items: list[Any]) -> list[Any]:
    """Refuse a list that doubling has made too large or too deep to show."""
    level, count = [items], 0
    for _ in range(_LIST_DEPTH):
        count += sum(map(len, level))
        if count > limits.LIST_ITEMS:
            raise LimitError(f"this list has more than the limit of {limits.LIST_ITEMS:,} items")
        if not (level := [item for inner in level for item in inner if isinstance(item, list)]):
            return items
    raise LimitError(f"lists nest deeper than the limit of {_LIST_DEPTH}")
