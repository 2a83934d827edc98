"""A filter on rows, as the language holds it."""

from dataclasses import dataclass

import numpy as np

from setlang.algebra.arrays import Rows
from setlang.engine.columns import Cells, StoreColumns
from setlang.engine.filters import Combined, Condition, Test, columns_in, passing
from setlang.language.values import Value
from setlang.results.values import Summary
from setlang.stores import Store
from setlang.texts.splitting import numbered

_FEW_CHOICES = 100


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
        return columns.rows[passing(self.test, columns.cells, columns.documents)]

    def unmet_choices(self, store: Store) -> list[str]:
        """Those of a short list of values, such as ids, that no row has."""
        if not isinstance(test := self.test, Condition) or not 1 < len(choices := test.choices or ()) <= _FEW_CHOICES:
            return []
        cells = store.derived(StoreColumns).cells(test.column)
        met = Cells(*numbered(cells.at(np.flatnonzero(test.mask(cells)))))
        return [str(choice) for choice in choices if not Condition(test.column, (choice,)).mask(met).any()]

    def summary(self) -> Summary:
        text = f"a filter on {', '.join(columns_in(self.test))}"
        return Summary([text], text)
