"""The means of groups, with their intervals: a panel for each measure."""

from datetime import date, datetime
from itertools import cycle, groupby
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from setlang.engine.dates import moments_in
from setlang.errors import SetlangError
from setlang.escaping import printable
from setlang.results.layout import cell_text
from setlang.results.pictures.charts import COLOURS, short
from setlang.results.pictures.picture import Picture, house_style
from setlang.results.values import GroupMeans

_MOST_PANELS, _MOST_SERIES, _MOST_GROUPS = 12, 14, 100
_PANELS_IN_COLUMN = 4
# With more points than this, a line's intervals are drawn as a band.
_FEW_POINTS = 12


class _Point(NamedTuple):
    measure: str
    group: Any
    series: str
    mean: float
    low: float
    high: float


def _label(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else cell_text(value) or "(blank)"


def _is_ordered(values: list[Any]) -> bool:
    """Whether they are numbers or dates."""
    return {
        isinstance(value, int | float | date) and not isinstance(value, bool) for value in values if value is not None
    } == {True}


def _as_dates(cells: list[Any]) -> list[Any]:
    """Text such as 2020-01 or 2020-01-31T12:00Z as dates, if all of it is."""
    texts = list({cell for cell in cells if isinstance(cell, str)})
    moments = dict(zip(texts, moments_in(texts, in_utc=True)))
    if not all(moments.get(cell) for cell in cells if cell is not None):
        return cells
    full = {cell: f"{moment}-01" if str(moment).count("-") == 1 else str(moment) for cell, moment in moments.items()}
    return [cell and datetime.fromisoformat(full[cell]) for cell in cells]


def _points(table: GroupMeans, along: str | None) -> list[_Point]:
    names = list(table.columns)
    blank = [""] * len(table)
    measures = table[names[-5]] if len(table.measures) > 1 else table.measures * len(table)
    others = [map(_label, table[name]) for name in table.by if name != along]
    series = [", ".join(labels) for labels in zip(*others)] if others else blank
    numbers = np.array([table[name] for name in names[-3:]], float).reshape(3, -1).tolist()
    points = map(_Point, measures, table[along] if along else ["all"] * len(table), series, *numbers)
    return [point for point in points if not np.isnan(point.mean)]


@house_style(quiet=True)
def group_means(table: GroupMeans, title: str) -> Picture:
    """Lines run along the first grouping that is of numbers or dates. Any other groupings choose the colour."""
    table = table[:]
    table.columns.update({name: _as_dates(table[name]) for name in table.by})
    ordered = [name for name in table.by if _is_ordered(table[name])]
    along = next(iter(ordered or table.by), None)
    points = [point for point in _points(table, along) if point.group is not None or not ordered]
    measures, series = (list(dict.fromkeys(getattr(one, name) for one in points)) for name in ("measure", "series"))
    groups = list(dict.fromkeys(point.group for point in points))
    if not points:
        raise SetlangError("there are no means to draw")
    if len(measures) > _MOST_PANELS or len(series) > _MOST_SERIES or (len(groups) > _MOST_GROUPS and not ordered):
        raise SetlangError(
            f"a picture has room for {_MOST_PANELS} measures, {_MOST_GROUPS} groups and {_MOST_SERIES} colours",
            "choose fewer with of= and by=, or with keep",
        )

    columns = -(-len(measures) // _PANELS_IN_COLUMN) if ordered else min(len(measures), _PANELS_IN_COLUMN)
    rows = -(-len(measures) // columns)
    width, height = (7, 2.0) if ordered else (2.8, 0.7 + 0.16 * len(groups) * (1 + len(series)))
    figure = Figure((1.2 + width * columns, 0.9 + height * rows), layout="constrained")
    panels = list(figure.subplots(rows, columns, sharex=bool(ordered), sharey=not ordered, squeeze=False).flat)
    styles = dict(zip(series, zip(cycle(COLOURS), "o" * len(COLOURS) + "s" * len(COLOURS))))
    for axes, measure in zip(panels, measures):
        ours = [point for point in points if point.measure == measure]
        axes.set_title(short([measure])[0], loc="left")
        (_lines if ordered else _dots)(axes, ours, groups, styles)
    for axes in panels[len(measures) :]:
        axes.remove()

    has_intervals = any(not np.isnan(point.low) for point in points)
    measured = "mean, with its 95% interval" if has_intervals else "mean"
    figure.supxlabel(printable(along or "") if ordered else measured, size="medium")
    figure.supylabel(measured if ordered else printable(along or ""), size="medium")
    if title:
        figure.suptitle(printable(title), x=0.01, ha="left", fontweight="bold")
    if len(series) > 1:
        keys = [panels[0].scatter([], [], color=colour, marker=marker) for colour, marker in styles.values()]
        figure.legend(keys, short(series), loc="outside right center", frameon=False)
    return Picture(figure)


def _lines(axes: Axes, points: list[_Point], groups: list[Any], styles: dict[str, tuple[str, str]]) -> None:
    places = {group: place for place, group in enumerate(sorted(groups))}
    # With few groups, the series stand a little apart, so that their intervals do not hide each other.
    can_shift = len(groups) <= _FEW_POINTS and not isinstance(groups[0], date)
    step = 0.012 * (max(groups) - min(groups)) if can_shift else 0
    for number, (series, (colour, marker)) in enumerate(styles.items()):
        ours = sorted((point for point in points if point.series == series), key=lambda point: point.group)
        # A line breaks where only other series have values, as a party's does while it is out of office.
        for _, pairs in groupby(enumerate(ours), lambda pair: places[pair[1].group] - pair[0]):
            _, across, _, means, lows, highs = zip(*(point for _, point in pairs))
            if step:
                across = tuple(group + step * (number - (len(styles) - 1) / 2) for group in across)
            axes.plot(across, means, color=colour, linewidth=1.2, marker=marker, markersize=2.5)
            if len(across) > _FEW_POINTS:
                axes.fill_between(across, lows, highs, color=colour, alpha=0.2, linewidth=0)
            else:
                axes.vlines(across, lows, highs, color=colour, alpha=0.5)
    if all(isinstance(group, int) for group in groups):
        axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    axes.grid(axis="y", color="#e8e8e8")


def _dots(axes: Axes, points: list[_Point], groups: list[Any], styles: dict[str, tuple[str, str]]) -> None:
    for point in points:
        colour, marker = styles[point.series]
        height = groups.index(point.group) + 0.7 * ((list(styles).index(point.series) + 0.5) / len(styles) - 0.5)
        axes.plot([point.low, point.high], [height, height], color=colour)
        axes.plot(point.mean, height, color=colour, marker=marker, markersize=5)
    axes.set_yticks(range(len(groups)), short(list(map(_label, groups))))
    axes.set_ylim(len(groups) - 0.5, -0.5)
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", color="#e8e8e8")
