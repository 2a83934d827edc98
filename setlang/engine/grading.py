"""Turns a word list into a graded set. docs/soft.md gives the formulas and how they were chosen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from setlang.algebra.arrays import Floats, row_lengths
from setlang.engine.geometry import Geometry
from setlang.scan.scores import Graded

DIRECTIONS = 4
RIDGE = 0.5
CROWD_WEIGHT = 0.25
REJECT_WEIGHT = 0.8
TYPICAL_SEED = 0.8
# For an excluded list: how much of the wanted lists' reading excuses a word, and how much more is allowed.
EXCUSE = 0.6
ALLOWANCE = 0.25


class Feedback(NamedTuple):
    """Unit rows that change how a wanted list is graded."""

    accepted: Floats
    rejected: Floats
    # The best candidates of a first search, which stand for the hubs among the candidates.
    crowd: Floats


def _unit(rows: Floats) -> Floats:
    # Opposite seeds can cancel, and then there is no direction to keep.
    return rows / np.maximum(row_lengths(rows), 1e-9)[..., None]


def graded(geometry: Geometry, seeds: Floats, directions: int, feedback: Feedback | None) -> Graded:
    """From one or more unit seeds."""
    if feedback is not None:
        seeds = np.concatenate([seeds, feedback.accepted])
    count, whitened = len(seeds), _unit(geometry.whiten(seeds))

    # Ridge regression finds the direction on which the seeds agree, without letting near-repeats outvote the rest.
    axes, strengths, mixes = np.linalg.svd(whitened.T, full_matrices=False)
    main = _unit(axes @ (strengths / (strengths**2 + RIDGE * count) * mixes.sum(axis=1)))
    along = whitened @ main
    axes, spreads, _ = np.linalg.svd((whitened - np.outer(along, main)).T, full_matrices=False)
    kept = min(directions, count) - 1
    sides = axes.T[:kept] * (np.minimum(spreads[:kept] / max(np.linalg.norm(along), 1e-9), 1) ** 2)[:, None]

    # Hubs are near everything, so leaning away from the crowd around the direction favours what is particular to it.
    for crowd in (geometry.crowd(main), *([feedback.crowd] if feedback else [])):
        if len(crowd):
            main = _unit(main - CROWD_WEIGHT * _unit(geometry.whiten(crowd.mean(axis=0))))
    if feedback is not None and len(feedback.rejected):
        main = _unit(main - REJECT_WEIGHT * _unit(geometry.whiten(feedback.rejected)).mean(axis=0))

    # Folding the centring and whitening into the directions lets the ordinary scan read plain rows.
    main, sides = geometry.stretch(main), geometry.stretch(sides)
    shifts = sides @ geometry.mean
    raw = Graded(main - 2 * shifts @ sides, sides, float(shifts @ shifts - main @ geometry.mean))
    midpoint = (0.55 - 0.2 / count) * float(np.clip(raw.reading(seeds).mean() / TYPICAL_SEED, 0.1, 1))
    return Graded(raw.main / midpoint, raw.sides / midpoint**0.5, raw.offset / midpoint)


def excluded(unwanted: Graded, wanted: Sequence[Graded]) -> Graded:
    """A list under ~, judged by what sets it apart from the wanted lists, since it often resembles them."""
    if not wanted:
        return unwanted
    main, offset = (
        np.mean([one.main for one in wanted], axis=0),
        float(np.mean([one.offset for one in wanted])),
    )
    return Graded(unwanted.main - EXCUSE * main, unwanted.sides, unwanted.offset - EXCUSE * offset + 1 - ALLOWANCE)
