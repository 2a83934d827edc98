"""A filter on a store's rows, as the language holds it."""

from dataclasses import dataclass

from setlang.engine.filters import Condition
from setlang.language.values import Value
from setlang.results.values import Summary


@dataclass(frozen=True, repr=False)
class Filter(Value):
    """Conditions on the store's other columns, all of which a row must meet."""

    kind = "a filter"

    conditions: tuple[Condition, ...]

    def summary(self) -> Summary:
        text = f"a filter on {', '.join(condition.column for condition in self.conditions)}"
        return Summary([text], text)
