"""Making sets, and asking about them."""

from typing import Annotated

from setlang.algebra.subspace import principal_angles
from setlang.errors import SetlangError, quoted, warn
from setlang.language.filters import Filter
from setlang.language.functions import Count, Range, builtin
from setlang.language.session import Session
from setlang.language.sets import WordSet, listed_set
from setlang.language.vectors import Vector
from setlang.plans import plan as plans


def tidy(words: list[str]) -> list[str]:
    """The words of a column, without its blank cells or the spaces typed around them."""
    return [word.strip(" \t\xa0") or word for word in words if word]


@builtin('span(["red", "green", "blue", "pink"], rank=2)')
def span(
    session: Session, words: WordSet | Filter | Vector | list[str] | list[str | Vector], rank: Count | None = None
) -> WordSet:
    """The set of the words or vectors in a list, or of the rows that pass a filter. `rank` keeps its main directions.

    Words with no vector add no direction, with a warning, but `score` and `save` keep them.
    A wildcard such as worr* stands for all the words that it matches.
    """
    if isinstance(words, WordSet):
        return listed_set(session, words.entries, words.entries, rank, vectors=words.vectors)
    if isinstance(words, Filter):
        with session.reading() as executor:
            if not (keys := executor.store.keys_at(words.rows_in(executor.store))):
                raise SetlangError("no row passes the filter", argument="words")
            if unmet := words.unmet_choices(executor.store):
                warn(f"no row has {quoted(unmet)}")
        return WordSet(plans.words(keys, keys, rank, examples=words.rows_in), session)
    items = [words] if isinstance(words, Vector) else words
    members = tidy([item for item in items if isinstance(item, str)])
    return listed_set(session, members, members, rank, vectors=[item for item in items if isinstance(item, Vector)])


@builtin("strict({king, queen, man} & {queen, man, girl}) == {man, queen}", reads=None)
def strict(S: WordSet, angle: Annotated[float, Range(0, 89)] = 0) -> WordSet:
    """S with every & inside it keeping only the directions that both sides share, within `angle` degrees."""
    return S.derived(plans.strict(S.plan, angle))


@builtin("nearest(soft({anxiety, worry, fear} & ~{disorder, symptoms, therapy}), k=5)", reads=None)
def soft(S: WordSet) -> WordSet:
    """S as a graded set: each list grades words by what its seeds have in common, however long it is."""
    return S.soft()


@builtin("rank({king, queen} | {queen, prince})")
def rank(S: WordSet) -> int:
    """The number of dimensions of a set."""
    return S.rank


@builtin("angles({red, blue, green}, {apple, grape})")
def angles(A: WordSet, B: WordSet) -> list[float]:
    """The principal angles between two sets, in degrees, smallest first."""
    found: list[float] = principal_angles(A.subspace, B.subspace).tolist()
    return found


@builtin("words({king, queen} | {prince})")
def words(S: WordSet | list[str]) -> list[str]:
    """The known words that a set was built from, those of a ranking, or those of a column without its blanks."""
    return S.words if isinstance(S, WordSet) else [word for word in S if word]


@builtin('entries({rent} | span(["worr*", "debt"]))')
def entries(S: WordSet) -> list[str]:
    """A set as it is scored and saved: its written list, with its wildcards and the words that have no vectors."""
    return S.entries
