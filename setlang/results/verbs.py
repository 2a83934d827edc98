"""Sorting a table, and the means of its groups."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from setlang.engine.cells import number_in, numbers_in
from setlang.engine.dates import has_year_last, moments_in, not_dates
from setlang.errors import KindError
from setlang.formats.tables.values import array_of, is_string
from setlang.results.values import GroupMeans, Table, joined, with_gaps

CONFIDENCE = 0.95


def _keys(table: Table, by: Sequence[str]) -> dict[str, Any]:
    """Under names of our own, which cannot clash with Arrow's. A list is ordered and grouped as its text."""
    keys = {}
    for place, name in enumerate(by):
        cells = [", ".join(map(str, cell)) if isinstance(cell, list) else cell for cell in table[name]]
        key = array_of([None if cell == "" else cell for cell in cells])
        if getattr(table.originals.get(name), "ordered", False):
            codes = table.originals[name].codes
            keys[f"order{place}"] = pa.array(codes, mask=codes < 0)
        elif is_string(key.type):
            distinct = pc.unique(key).drop_null()
            if values := _values_of(distinct.to_pylist()):
                keys[f"order{place}"] = pa.array(values).take(pc.index_in(key, distinct))
        keys[f"key{place}"] = key
    return keys


def _values_of(texts: list[str]) -> list[Any]:
    """What texts such as "1,200" or "31/01/2024" are ordered by, if all are numbers or all are dates."""
    if texts and number_in(texts[0]) is not None and None not in (numbers := numbers_in(texts)):
        return [float(number or 0) for number in numbers]
    could_be_dates = texts and (has_year_last(texts[0]) or moments_in(texts[:1])[0])
    return moments if could_be_dates and all(moments := moments_in(texts, in_utc=True)) else []


def sorted_rows(table: Table, by: Sequence[str], *, descending: bool) -> list[int]:
    """Equal rows keep their order, and gaps come last."""
    keys = pa.table(_keys(table, by))
    for place, name in enumerate(by):
        if f"order{place}" not in keys.column_names and _are_unclear_dates(table[name]):
            raise not_dates(name, list(filter(None, table[name])))
    order = [(name, "descending" if descending else "ascending") for name in keys.column_names]
    rows: list[int] = pc.sort_indices(keys, order).to_pylist()
    return rows


def _are_unclear_dates(cells: list[Any]) -> bool:
    """With points, they may be versions."""
    return any(cells) and all(
        isinstance(cell, str) and "." not in cell and has_year_last(cell) for cell in cells if cell
    )


def group_means(table: Table, by: Sequence[str], of: Sequence[str]) -> GroupMeans:
    """A row for each column and group. Gaps are left out, and the interval is Student's."""
    from scipy.special import stdtrit

    keys = _keys(table, by)
    statistics = [("value", "count"), ("value", "mean"), ("value", "stddev", pc.VarianceOptions(ddof=1))]
    parts = []
    for name in of:
        groups = pa.table({**keys, "value": _numbers(table, name)}).group_by(list(keys), use_threads=False)
        means = groups.aggregate(statistics)
        parts.append(means.sort_by([(key, "ascending") for key in keys]) if keys else means)
    found = pa.concat_tables(parts)

    counts, means, spreads = (np.array(found[f"value_{name}"].to_pylist(), float) for _, name, *_ in statistics)
    with np.errstate(invalid="ignore", divide="ignore"):
        margins = stdtrit(counts - 1, (1 + CONFIDENCE) / 2) * spreads / np.sqrt(counts)
    labels = {name: found[f"key{place}"].to_pylist() for place, name in enumerate(by)}
    measures = {"measure": [name for name, part in zip(of, parts) for _ in range(len(part))]} if len(of) > 1 else {}
    numbers = {"mean": means, "low": means - margins, "high": means + margins}
    columns = {name: with_gaps(cells) for name, cells in numbers.items()}
    result = GroupMeans(joined(labels, {**measures, "count": counts.astype(int).tolist(), **columns}), decimals=4)
    result.by, result.measures = list(by), list(of)
    return result


def _numbers(table: Table, name: str) -> Any:
    values = array_of(table[name])
    if not any(
        test(values.type)
        for test in (
            pa.types.is_integer,
            pa.types.is_floating,
            pa.types.is_decimal,
            pa.types.is_boolean,
            pa.types.is_null,
        )
    ):
        raise KindError(f'the column "{name}" does not hold numbers, so it has no mean', argument="of")
    return values.cast(pa.float64(), safe=False)
