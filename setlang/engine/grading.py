"""Turns a word list into the fit that grades every row. docs/soft.md gives the formulas and what each is for."""

import numpy as np

from setlang.algebra.arrays import Floats, directions_of
from setlang.algebra.subspace import main_directions
from setlang.engine.geometry import Geometry
from setlang.scan.scores import Fit

WHITENING_POWER = 0.3
CENTRING = 1.6
RIDGE = 0.3
# From this many seeds on, no single one can lift a word far, so resembling just one goes unpunished.
MANY_SEEDS = 10
# With fewer effective dimensions than this, any word resembles some seed by chance, and is punished less.
MANY_DIMENSIONS = 200
LEAST_SEED_FIT = 0.5
MOST_GAIN = 2.5
_NEGLIGIBLE = 1e-6


def list_fit(geometry: Geometry, units: Floats) -> Fit:
    """From one or more unit seeds."""
    count = len(units)
    # Whitening magnifies what is peculiar to each seed, which only averages out over several.
    whiten = geometry.whitening(WHITENING_POWER * (1 - 1 / count))
    # The longer the mean, the more of each row it is, and the more of it has to go.
    centring = min(1, CENTRING * float(np.linalg.norm(geometry.mean))) * (1 - 0.5 / count)
    seeds = directions_of(whiten(units - centring * geometry.mean))

    direction = _shared_direction(seeds)
    # A word that resembles one seed alone, such as its plural, lies in the seeds' span but beside their direction.
    weight = (1 / count - 1 / MANY_SEEDS) * min(1, whiten.effective_dim / MANY_DIMENSIONS)
    sides = seeds[:0]
    if weight > 0:
        sides = weight**0.5 * main_directions(seeds - np.outer(seeds @ direction, direction), _NEGLIGIBLE)

    # Folding the centring and the whitening into the directions lets the scan read plain unit rows.
    directions = whiten(np.concatenate([direction[None], sides]))
    direction, sides = directions[0], directions[1:]
    shifts = sides @ geometry.mean
    fit = Fit(direction + 2 * shifts @ sides, sides, offset=0)
    # A row must beat both the mean row and the mean common word to count for anything.
    at_mean, at_common = fit.exact(np.array([geometry.mean, geometry.common_row])).tolist()
    background = max(at_mean, at_common)
    # The seeds of a long or a mixed list are far from its direction, but they belong to it.
    # Their own sides do not count against them.
    along = float((units.mean(axis=0) - geometry.mean) @ direction)
    seed_fit = along + at_mean - background
    gain = LEAST_SEED_FIT / float(np.clip(seed_fit, LEAST_SEED_FIT / MOST_GAIN, LEAST_SEED_FIT))
    return Fit(gain * fit.direction, gain**0.5 * sides, -gain * background)


def _shared_direction(seeds: Floats) -> Floats:
    """The ridge regression of 1 on the seeds. Unlike their mean, it does not let near-repeats outvote the rest."""
    count, dim = seeds.shape
    if count > dim:
        return directions_of(np.linalg.solve(seeds.T @ seeds + RIDGE * count * np.eye(dim), seeds.sum(axis=0)))
    return directions_of(np.linalg.solve(seeds @ seeds.T + RIDGE * count * np.eye(count), np.ones(count)) @ seeds)
