"""The operators of graded sets. Each is monotone in every input, so bounds pass through it as values do.

A fit is how well a row suits a list: about 0 for an unrelated row, and about 0.7 for a seed.
A membership is from 0 to 1.
"""

from collections.abc import Callable
from functools import reduce
from typing import Literal

import numpy as np

from setlang.algebra.arrays import Floats

Operator = Literal["|", "&", "~", "both", "unless", "membership"]

# The fit whose membership is a half, and how far from it the curve flattens.
MIDPOINT = 0.3
WIDTH = 0.2
# A fit this far below 0 is no more than chance, and rules a row out of an intersection.
CHANCE = 0.15
# Two lists often overlap, so a row's excluded fit is free up to an allowance plus a share of its wanted fit.
ALLOWANCE = 0.06
EXCUSED_SHARE = 0.2
EXCLUSION = 0.8


def both(*fits: Floats) -> Floats:
    """The geometric mean, which is on the scale of a single list's fit."""
    roots = (np.maximum(fit + CHANCE, 0) ** (1 / len(fits)) for fit in fits)
    mean: Floats = reduce(np.multiply, roots)
    return mean - CHANCE


def unless(wanted: Floats, excluded: Floats) -> Floats:
    excess = np.maximum(excluded - EXCUSED_SHARE * wanted - ALLOWANCE, 0)
    return wanted - EXCLUSION * excess


def complement(membership: Floats) -> Floats:
    return 1 - membership


def membership_of(fit: Floats) -> Floats:
    """An S-curve whose tails are long enough that high fits never round to a tie."""
    distance = (fit - MIDPOINT) / WIDTH
    membership: Floats = 0.5 + 0.5 * distance / np.sqrt(1 + distance * distance)
    return membership


def fit_of(membership: Floats) -> Floats:
    """The inverse of `membership_of`."""
    sine = 2 * membership - 1
    fit: Floats = MIDPOINT + WIDTH * sine / np.sqrt(np.maximum(1 - sine * sine, 1e-12))
    return fit


FUNCTIONS: dict[Operator, Callable[..., Floats]] = {
    "|": lambda *values: reduce(np.maximum, values),
    "&": lambda *memberships: reduce(np.multiply, memberships),
    "~": complement,
    "both": both,
    "unless": unless,
    "membership": membership_of,
}
# For the operators that fall as an input rises, the place of that input.
FALLS_WITH: dict[Operator, int] = {"~": 0, "unless": 1}
