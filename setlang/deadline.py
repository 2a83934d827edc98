"""A limit on the time of one run. Long work asks between its pieces, so nothing is stopped half done."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from setlang.errors import TimeLimitError

# When the run must end, and the seconds that it was given.
_deadline: ContextVar[tuple[float, float]] = ContextVar("deadline", default=(math.inf, math.inf))


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """An inner run cannot outlast an outer one."""
    previous = _deadline.set(min(_deadline.get(), (time.monotonic() + seconds, seconds)))
    try:
        yield
    finally:
        _deadline.reset(previous)


def seconds_left() -> float:
    return _deadline.get()[0] - time.monotonic()


def check() -> None:
    if seconds_left() <= 0:
        raise TimeLimitError(f"this took longer than the timeout of {_deadline.get()[1]:g} s")
