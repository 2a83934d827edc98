"""Places labels beside points so that none covers another, or a point."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from setlang.algebra.arrays import Floats

# Sizes in points.
_DOT_RADIUS, _PADDING, _NEAR = 3.5, 1.0, 12
_GAPS = np.concatenate([np.arange(4, 40, 4), np.arange(40, 600, 10)])
_BEARINGS = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 20, 160, 340, 200, 70, 110, 290, 250])


def label_points(axes: Axes, points: Floats, texts: Sequence[str], colours: Sequence[str]) -> None:
    """Give each label the nearest free place, with a line to its point if that is far."""
    figure = axes.get_figure(root=True)
    assert figure is not None
    # Labels are placed in page coordinates, so the layout must be final first.
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    scale = 72 / figure.dpi
    spots = axes.transData.transform(points) * scale
    low, high = axes.get_window_extent().get_points() * scale
    centres, halves = list(spots), [np.full(2, _DOT_RADIUS)] * len(spots)
    ways = np.stack([np.cos(_BEARINGS), np.sin(_BEARINGS)], axis=1)

    crowding = (np.abs(spots[:, None] - spots).max(axis=2) < 40).sum(axis=1)
    for index in np.argsort(-crowding, kind="stable"):
        label = axes.annotate(
            texts[index],
            tuple(points[index]),
            (0, 0),
            textcoords="offset points",
            ha="center",
            va="center",
            color=colours[index],
        )
        half = np.array(label.get_window_extent().size) * scale / 2 + _PADDING
        for gap in _GAPS:
            places = spots[index] + ways * gap + ways / np.abs(ways).max(axis=1, keepdims=True) * half
            collides = (np.abs(places[:, None] - np.array(centres)) < half + np.array(halves)).all(axis=2).any(axis=1)
            free = ~collides & (places - half >= low).all(axis=1) & (places + half <= high).all(axis=1)
            if free.any():
                break
        place = places[free.argmax()]
        label.set_position(tuple(place - spots[index]))
        centres.append(place)
        halves.append(half)
        if gap >= _NEAR:
            edge = np.clip(spots[index], place - half, place + half)
            line = axes.transData.inverted().transform(np.array([spots[index], edge]) / scale)
            axes.plot(*line.T, color="#b8b8b8", linewidth=0.6, zorder=1, scalex=False, scaley=False)
