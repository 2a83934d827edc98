"""A filter on rows, as the language holds it."""

from dataclasses import dataclass

from setlang.algebra.arrays import Rows
from setlang.engine.columns import StoreColumns
from setlang.engine.filters import Combined, Test, columns_in, passing
from setlang.language.values import Value
from setlang.results.values import Summary
from setlang.stores import Store


@dataclass(frozen=True, repr=False)
class Filter(Value):
    """A test of the cells in the columns of a store or a table."""

    kind = "a filter"

    test: Test

    def __and__(self, other: "Filter") -> "Filter":
        return Filter(Combined("&", (self.test, other.test)))

    def __or__(self, other: "Filter") -> "Filter":
        return Filter(Combined("|", (self.test, other.test)))

    def __invert__(self) -> "Filter":
        return Filter(Combined("~", (self.test,)))

    def rows_in(self, store: Store) -> Rows:
        columns = store.derived(StoreColumns)
        return columns.rows[passing(self.test, columns.cells)]

    def summary(self) -> Summary:
        text = f"a filter on {', '.join(columns_in(self.test))}"
        return Summary([text], text)
