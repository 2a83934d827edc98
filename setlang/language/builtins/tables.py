"""Ordering, choosing and summarising the rows of a table."""

import numpy as np

from setlang.engine.columns import NamedColumns
from setlang.engine.dates import has_year_last
from setlang.engine.filters import Condition, passing
from setlang.errors import KindError, SetlangError, did_you_mean, quoted
from setlang.formats.tables.cell_text import text_of
from setlang.language.columns import Frame, as_table
from setlang.language.filters import Filter
from setlang.language.functions import Count, builtin
from setlang.results.values import Table

Rows = Table | Frame | list[str]
_SCORED = 'score(["rent is due", "a lake", "more debt"], {rent, debt})'


@builtin('where("price", max=50) & ~where("colour", ["red", "blue"])', reads=None)
def where(
    column: str,
    equals: bool | int | float | list[str | int | float] | str | list[str] | None = None,
    min: int | float | str | None = None,
    max: int | float | str | None = None,
    contains: str | None = None,
) -> Filter:
    """A filter for `among`, `keep` or `span`: the rows whose cell in a column meets all that is given.

    `equals` takes a value or a list of them. `min` and `max` are included, and may be numbers, text, or dates
    such as "2024-01-31". Letter case is ignored, and a list passes if one of its items does. Filters take &, | and ~.
    """
    if equals is None and min is None and max is None and contains is None:
        raise SetlangError("where needs a value to equal, a min, a max or a text to contain")
    for argument, bound in (("min", min), ("max", max)):
        if isinstance(bound, str) and has_year_last(bound):
            raise SetlangError(f'"{bound}" could be two dates', 'write the year first: "2024-01-31"', argument=argument)
    choices = None if equals is None else tuple(equals) if isinstance(equals, list) else (equals,)
    return Filter(Condition(column, choices, min, max, contains))


@builtin(f"sort({_SCORED}, k=2)", reads=None)
def sort(table: Rows, by: list[str] | None = None, descending: bool = True, k: Count | None = None) -> Table:
    """The rows in order of one column or several, by default the score. `k` keeps only the first. Gaps come last."""
    from setlang.results.verbs import sorted_rows

    table = as_table(table)
    names = _columns(table, by or _measures(table, "by")[:1], "by")
    return table.taking(sorted_rows(table, names, descending=descending)[:k])


@builtin(f'keep({_SCORED}, where("score", min=0.3))', reads=None)
def keep(table: Rows, filter: Filter) -> Table:
    """The rows that pass a `where` filter, in their order."""
    rows = as_table(table)
    mask = passing(filter.test, _named(rows).cells)
    return rows.taking(np.flatnonzero(mask).tolist())


@builtin(f"summary({_SCORED})", reads=None)
def summary(table: Rows, by: list[str] | None = None, of: list[str] | None = None) -> Table:
    """For each group of rows that agree in the columns `by`: the count, the mean and its 95% interval.

    `of` names the columns to average, by default those that `score` made. Rows with no value are left out.
    `plot` draws the result.
    """
    from setlang.results.verbs import group_means

    table = as_table(table)
    return group_means(table, _columns(table, by or [], "by"), _columns(table, of or _measures(table, "of"), "of"))


def _named(table: Table) -> NamedColumns:
    return NamedColumns("the table", list(table.columns), lambda name: list(map(text_of, table[name])))


def _measures(table: Table, argument: str) -> list[str]:
    usual: list[str] = ["score", "mean"]
    if found := table.score_columns or [name for name in usual if name in table.columns][:1]:
        return found
    raise KindError(
        f"this table has no score, so name a column with {argument}=", f"it has {quoted(list(table.columns))}"
    )


def _columns(table: Table, names: list[str], argument: str) -> list[str]:
    columns = _named(table)
    for name in names:
        if columns.own_name(name) is None:
            hint = did_you_mean(name, table.columns) or f"its columns are {quoted(list(table.columns))}"
            raise SetlangError(f'the table has no column "{name}"', hint, argument=argument)
    return list(dict.fromkeys(filter(None, map(columns.own_name, names))))
