"""A score: the small description of a query that is all a store needs to rank its rows.

A score is built from terms. Each term can be computed exactly from unit rows, and can be
bounded from bounds on the readings of its projections, which is what lets a scan skip rows.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate
from typing import NamedTuple, Protocol

import numpy as np

from setlang.algebra.arrays import Floats, Rows, row_lengths, unit_rows
from setlang.algebra.subspace import Subspace
from setlang.parallel import parallel_map, slices
from setlang.scan.operators import FALLS_WITH, FUNCTIONS, Operator

# Scores are rounded so that rows which differ only by arithmetic noise tie, on any BLAS.
DECIMALS = 12

_FLOAT32_MARGIN = 1e-5
_VALUES_IN_BLOCK = 400_000

# 1 asks for an upper bound and -1 for a lower one.
Side = int
Fetch = Callable[[Rows], Floats]


class Projection(NamedTuple):
    """Reads a unit row: the length of its products with the directions or, if `signed`, the one product."""

    directions: Floats
    signed: bool = False

    def of(self, rows: Floats) -> Floats:
        products = rows @ self.directions.T
        return products[:, 0] if self.signed else row_lengths(products)

    @property
    def float32_slack(self) -> float:
        """How far off a reading can be if it is summed in float32."""
        return float(2 * (self.directions.shape[1] + 2) * np.linalg.norm(self.directions) * np.finfo(np.float32).eps)

    def in_float32(self) -> "Projection":
        return self._replace(directions=self.directions.astype(np.float32))


# Bounds one projection, given by its index, over a block of rows.
Reader = Callable[[int, Side], Floats]


class Term(Protocol):
    @property
    def projections(self) -> Sequence[Projection]: ...

    def exact(self, units: Floats) -> Floats: ...

    def bound(self, read: Reader, side: Side) -> Floats: ...


class Cosine(NamedTuple):
    direction: Floats

    @property
    def projections(self) -> Sequence[Projection]:
        return [Projection(self.direction[None], signed=True)]

    def exact(self, units: Floats) -> Floats:
        return units @ self.direction

    def bound(self, read: Reader, side: Side) -> Floats:
        return read(0, side)


class Membership:
    def __init__(self, subspace: Subspace) -> None:
        if 2 * len(subspace.directions) > subspace.dim:
            # Past half the space, what is missing is quicker to read than what is there.
            missing = ~subspace.spanning(subspace.directions)
            subspace = Subspace(missing.basis(), subspace.precision, not subspace.complemented)
        self.subspace = subspace

    @property
    def projections(self) -> Sequence[Projection]:
        return [Projection(self.subspace.directions)]

    def exact(self, units: Floats) -> Floats:
        return self.subspace.membership(units)

    def bound(self, read: Reader, side: Side) -> Floats:
        if not self.subspace.complemented:
            return read(0, side)
        cosines: Floats = np.sqrt(1 - read(0, -side).clip(0, 1) ** 2)
        return cosines


class Fit(NamedTuple):
    """How well a row suits a graded list: its product with a direction, less its squared products with the sides."""

    direction: Floats
    sides: Floats
    offset: float

    @property
    def projections(self) -> Sequence[Projection]:
        return [Projection(self.direction[None], signed=True), *([Projection(self.sides)] if len(self.sides) else [])]

    def exact(self, units: Floats) -> Floats:
        return self.of_products(self.directions @ units.T)

    @property
    def directions(self) -> Floats:
        return np.concatenate([self.direction[None], self.sides])

    def of_products(self, products: Floats) -> Floats:
        fits: Floats = products[0] - np.square(products[1:]).sum(axis=0) + self.offset
        return fits

    def bound(self, read: Reader, side: Side) -> Floats:
        fit = read(0, side)
        fit += self.offset + side * _FLOAT32_MARGIN
        if len(self.sides):
            fit -= np.maximum(read(1, -side), 0) ** 2
        return fit


class Combination(NamedTuple):
    """An operator of graded sets, over the results of earlier steps."""

    operator: Operator
    inputs: tuple[int, ...]

    def apply(self, values: Sequence[Floats]) -> Floats:
        return FUNCTIONS[self.operator](*values)

    def needed_bounds(self, side: Side) -> list[tuple[int, Side]]:
        """Which bound of each input gives this bound of the result."""
        falling = FALLS_WITH.get(self.operator)
        return [(step, -side if place == falling else side) for place, step in enumerate(self.inputs)]


class Score:
    """Steps in dependency order; the last one is the result. Being flat, any depth is fine."""

    def __init__(self, *steps: Term | Combination) -> None:
        self.steps = steps
        self.terms = {index: step for index, step in enumerate(steps) if not isinstance(step, Combination)}

    @property
    def projections(self) -> list[Projection]:
        return [projection for term in self.terms.values() for projection in term.projections]

    @property
    def nbytes(self) -> int:
        return sum(projection.directions.nbytes for projection in self.projections)

    @property
    def subspace(self) -> Subspace | None:
        """The subspace, if the score is plain membership in one."""
        return self.steps[-1].subspace if isinstance(self.steps[-1], Membership) else None

    @property
    def is_empty(self) -> bool:
        return self.subspace is not None and not self.subspace.rank

    def exact(self, vectors: Floats) -> Floats:
        """The float64 score of each vector."""
        return self.exact_at(np.arange(len(vectors)), vectors.__getitem__, vectors.shape[1])

    def exact_at(self, rows: Rows, vectors_at: Fetch, dim: int) -> Floats:
        """The same for rows that are fetched a block at a time."""
        parts = slices(len(rows), max(64, _VALUES_IN_BLOCK // dim))
        scores = parallel_map(lambda part: self.of_units(unit_rows(vectors_at(rows[part]))), parts)
        # Adding zero turns -0.0 into 0.0.
        return np.concatenate([np.empty(0), *scores]).round(DECIMALS) + 0.0

    def of_units(self, units: Floats, products: Iterator[Floats] | None = None) -> Floats:
        """Unrounded. `products`, if given, has the rows' products with the directions of each `Fit` in turn."""
        values: list[Floats] = []
        for step in self.steps:
            if isinstance(step, Combination):
                values.append(step.apply([values[index] for index in step.inputs]))
            elif isinstance(step, Fit) and products is not None:
                values.append(step.of_products(next(products)))
            else:
                values.append(step.exact(units))
        return values[-1]

    def upper_bound(self, read: Reader) -> Floats:
        """An upper bound for a block of rows, given a reader of the `projections`."""
        if len(self.steps) == 1:
            return self.terms[0].bound(read, 1)
        bounds: dict[tuple[int, Side], Floats] = {}
        for index, side in self._needed_bounds:
            step = self.steps[index]
            if isinstance(step, Combination):
                bound = step.apply([bounds[needed] for needed in step.needed_bounds(side)])
                is_membership = step.operator in ("~", "membership")
            else:
                bound = step.bound(partial(_read_from, read, self._first_projections[index]), side)
                is_membership = isinstance(step, Membership)
            # Arithmetic near 1 in float32 loses small memberships altogether.
            bounds[index, side] = (bound + side * _FLOAT32_MARGIN).clip(0, 1) if is_membership else bound
        return bounds[len(self.steps) - 1, 1]

    @cached_property
    def _first_projections(self) -> dict[int, int]:
        return dict(zip(self.terms, accumulate((len(term.projections) for term in self.terms.values()), initial=0)))

    @cached_property
    def _needed_bounds(self) -> list[tuple[int, Side]]:
        needed = {(len(self.steps) - 1, 1)}
        for index, step in reversed(list(enumerate(self.steps))):
            for side in (1, -1):
                if isinstance(step, Combination) and (index, side) in needed:
                    needed.update(step.needed_bounds(side))
        return sorted(needed)


def _read_from(read: Reader, first: int, projection: int, side: Side) -> Floats:
    return read(first + projection, side)


class Scores:
    """Several scores, whose fits all come from one product of matrices."""

    def __init__(self, scores: Sequence[Score]) -> None:
        self._scores = scores
        self._blocks = [step.directions for score in scores for step in score.steps if isinstance(step, Fit)]

    def of_units(self, units: Floats) -> Floats:
        """A column for each score."""
        directions = np.concatenate([units[:0], *self._blocks])
        products = iter(np.split(directions @ units.T, np.cumsum([len(block) for block in self._blocks], dtype=int)))
        return np.array([score.of_units(units, products) for score in self._scores]).T
