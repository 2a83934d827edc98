"""The normal form of a set, which subspaces, graded sets and word lists all read.

A form is a list, an `AnyOf`, an `AllOf` of wanted and excluded operands, or the `Not` of one of
those. So `Not` is only ever outermost. Chains are flat, and their operands are distinct and in a
fixed order. Expressions that differ by order, grouping, repetition, double negation or De Morgan's
laws therefore have equal forms.
"""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from operator import attrgetter
from typing import NamedTuple

from setlang.plans.plan import Words


class Mode(NamedTuple):
    """How operators are read: plainly, as soft() reads them, or as strict() does at an angle."""

    soft: bool = False
    angle: float | None = None

    @property
    def is_associative(self) -> bool:
        return not self.angle


PLAIN = Mode()
SOFT = Mode(soft=True)


class Form:
    """Forms compare by a digest of their parts, which takes constant time however deep they are."""

    def __init__(self, mode: Mode, operands: Sequence["Form"], details: object) -> None:
        self.mode = mode
        # Whether it has graded memberships and no subspace, and whether that is so of every list in it.
        self.graded: bool = mode.soft or any(operand.graded for operand in operands)
        self.wholly_graded: bool = mode.soft and all(operand.wholly_graded for operand in operands)
        description = ascii((type(self).__name__, *mode, details)).encode()
        parts = [description, *(operand.digest for operand in operands)]
        self.digest: bytes = blake2b(b"".join(parts), digest_size=16).digest()

    def __hash__(self) -> int:
        return hash(self.digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.digest == other.digest


class Listed(Form):
    def __init__(self, words: Words, mode: Mode) -> None:
        points = words.points and words.points.identity
        super().__init__(
            SOFT if mode.soft else PLAIN, (), (sorted(words.words), words.rank, points, bool(words.examples))
        )
        self.words = words


class AnyOf(Form):
    """Under a strict angle, directions within that angle of each other count once."""

    def __init__(self, operands: Sequence[Form], mode: Mode) -> None:
        super().__init__(mode, operands, None)
        self.operands = operands


class AllOf(Form):
    """What is in every wanted operand, of which there is at least one, and in no excluded one."""

    def __init__(self, wanted: Sequence[Form], excluded: Sequence[Form], mode: Mode) -> None:
        super().__init__(mode, [*wanted, *excluded], len(wanted))
        self.wanted, self.excluded = wanted, excluded


class Not(Form):
    def __init__(self, operand: Form) -> None:
        super().__init__(operand.mode, [operand], None)
        self.operand = operand


def negation(form: Form) -> Form:
    return form.operand if isinstance(form, Not) else Not(form)


def conjunction(operands: Iterable[Form], mode: Mode) -> Form:
    """The form of `&` over one or more forms."""
    wanted: list[Form] = []
    excluded: list[Form] = []
    for operand in operands:
        if isinstance(operand, Not):
            excluded += _alternatives(operand.operand, mode)
        elif isinstance(operand, AllOf) and _joins_chain(operand, mode):
            wanted += operand.wanted
            excluded += operand.excluded
        else:
            wanted.append(operand)
    wanted, excluded = _in_order(wanted), _in_order(excluded)
    if len(wanted) + len(excluded) == 1:
        return wanted[0] if wanted else Not(excluded[0])
    if all(operand.wholly_graded for operand in [*wanted, *excluded]):
        mode = SOFT
    return AllOf(wanted, excluded, mode) if wanted else Not(AnyOf(excluded, _mode_of_sum(mode)))


def disjunction(operands: Iterable[Form], mode: Mode) -> Form:
    """The form of `|`, by De Morgan's law."""
    return negation(conjunction(map(negation, operands), mode))


def _alternatives(form: Form, mode: Mode) -> Sequence[Form]:
    return form.operands if isinstance(form, AnyOf) and _joins_chain(form, _mode_of_sum(mode)) else [form]


def _joins_chain(form: Form, mode: Mode) -> bool:
    return form.wholly_graded or (form.mode == mode and mode.is_associative)


def _mode_of_sum(mode: Mode) -> Mode:
    """Plain and strict sets have the same sum space."""
    return PLAIN if mode.angle == 0 else mode


def _in_order(forms: list[Form]) -> list[Form]:
    return sorted(dict.fromkeys(forms), key=attrgetter("digest"))
