"""Single vectors, for analogies and odd ones out."""

import numpy as np

from setlang.algebra.arrays import row_lengths, unit_rows
from setlang.engine.vocabulary import distinct
from setlang.errors import SetlangError
from setlang.language.builtins.sets import tidy
from setlang.language.functions import builtin
from setlang.language.session import Session
from setlang.language.sets import WordSet
from setlang.language.vectors import Vector
from setlang.results.values import Ranking, ranking


@builtin('nearest(vec("king") - vec("man") + vec("woman"), k=3)')
def vec(session: Session, word: str, unit: bool = True) -> Vector:
    """A word's vector: at length 1, as analogies want it, or as it is stored if `unit` is false."""
    with session.reading() as executor:
        vectors = executor.vocabulary.vectors(executor.vocabulary.find([word]))
    return Vector((unit_rows(vectors) if unit else vectors.astype(np.float64))[0], (word,), session.store.space)


@builtin('nearest(project(vec("bank"), ~{money, loan, credit}), k=3)')
def project(v: Vector, S: WordSet) -> Vector:
    """The part of a vector that lies in a set."""
    subspace = S.subspace
    projected = subspace.project(v.within(subspace.dim, S.session.store.space))
    if np.abs(projected).max() <= subspace.tolerance * np.abs(v.values).max():
        # What is left is rounding, and has no direction worth ranking by.
        projected = np.zeros_like(projected)
    return Vector(projected, (v.origin, *S.words), S.session.store.space)


@builtin("outliers({breakfast, cereal, dinner, lunch})")
def outliers(session: Session, S: list[str]) -> Ranking:
    """A set's own words, worst fit first. A word's fit is its cosine with the mean of the others."""
    with session.reading() as executor:
        members = distinct(executor.vocabulary.find(tidy(S), skippable=True))
        units = executor.vocabulary.units(members)
    if len(units) < 2:
        raise SetlangError("outliers needs at least two words", argument="S")
    others = units.sum(axis=0) - units
    fits = (np.vecdot(units, others) / np.maximum(row_lengths(others), 1e-12)).round(12)
    order = np.argsort(fits, kind="stable")
    return ranking([members.words[place] for place in order], fits[order].tolist())
