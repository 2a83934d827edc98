"""Progress of long jobs. The library stays silent unless a shell asks for bars."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

visible: ContextVar[bool] = ContextVar("visible", default=False)

Advance = Callable[[int], object]


@contextmanager
def bar(description: str, total: int | None, unit: str, least: int = 0) -> Iterator[Advance]:
    """Yield a function to call with each amount of work done. A total under `least` is too quick for a bar."""
    if not visible.get() or (total or least) < least:
        yield lambda amount: None
        return
    from tqdm import tqdm

    from setlang.escaping import printable

    with tqdm(desc=printable(description), total=total, unit=unit, unit_scale=True, leave=False) as bar:
        yield bar.update
