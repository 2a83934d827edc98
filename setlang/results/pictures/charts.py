"""Pictures of words."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from setlang.algebra.arrays import Floats
from setlang.escaping import printable
from setlang.results.pictures.labels import label_points
from setlang.results.pictures.picture import Picture, house_style

# Okabe and Ito's colours, which stay distinct under colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
_INK = "#222222"
_LONGEST_LABEL = 40


def short(texts: Sequence[str]) -> list[str]:
    return [printable(text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…") for text in texts]


def _canvas(width: float, height: float, title: str) -> tuple[Picture, Axes]:
    figure = Figure((width, height), layout="constrained")
    axes = figure.subplots()
    axes.set_title(printable(title), loc="left", fontweight="bold")
    return Picture(figure), axes


def _side_for(words: Sequence[str]) -> float:
    """Inches of a square with room for the labels."""
    return max(5.5, 0.3 * sum(len(word) + 2 for word in short(words)) ** 0.5)


@house_style(quiet=True)
def bars(
    words: Sequence[str], scores: Sequence[float], measure: str, title: str, margins: Floats | None = None
) -> Picture:
    picture, axes = _canvas(6, 0.9 + 0.24 * len(words), title)
    order = np.argsort(np.negative(scores), kind="stable")
    words, scores = [words[place] for place in order], [scores[place] for place in order]
    colours, errors = [COLOURS[score < 0] for score in scores], None if margins is None else margins[order]
    drawn = axes.barh(range(len(words)), scores, color=colours, height=0.7, xerr=errors, error_kw={"linewidth": 0.8})
    axes.bar_label(drawn, fmt="%.2f", padding=3)
    axes.set_yticks(range(len(words)), short(words))
    axes.set(ylim=(len(words) - 0.4, -0.6), xlabel=printable(measure))
    axes.margins(x=0.15)
    axes.tick_params(axis="y", length=0)
    return picture


@house_style(quiet=True)
def scatter(words: Sequence[str], sets: Sequence[str], scores: Floats, title: str) -> Picture:
    picture, axes = _canvas(_side_for(words), _side_for(words), title)
    margin = max(0.02, 0.12 * float(np.ptp(scores)))
    extent = (scores.min() - margin, scores.max() + margin)
    axes.axline((0, 0), slope=1, color="#cccccc", linewidth=0.8, linestyle="--", zorder=0)
    axes.scatter(scores[:, 0], scores[:, 1], s=22, color=[COLOURS[int(y > x)] for x, y in scores], zorder=3)
    across, up = short(sets)
    axes.set(xlim=extent, ylim=extent, xlabel=f"membership in {across}", ylabel=f"membership in {up}")
    label_points(axes, scores, short(words), [_INK] * len(words))
    return picture


@house_style(quiet=True)
def quadrants(words: Sequence[str], measures: Sequence[str], scores: Floats, title: str) -> Picture:
    """Words on two signed scales."""
    picture, axes = _canvas(_side_for(words), _side_for(words), title)
    for zero_line in (axes.axhline, axes.axvline):
        zero_line(0, color="#cccccc", linewidth=0.8, zorder=0)
    axes.scatter(scores[:, 0], scores[:, 1], s=22, color=COLOURS[0], zorder=3)
    axes.margins(0.15)
    axes.set(xlabel=printable(measures[0]), ylabel=printable(measures[1]))
    label_points(axes, scores, short(words), [_INK] * len(words))
    return picture


@house_style(quiet=True)
def heat_map(words: Sequence[str], sets: Sequence[str], scores: Floats, title: str, signed: bool) -> Picture:
    words, sets = short(words), short(sets)
    slanted = max(map(len, sets)) > 10
    picture, axes = _canvas(1.6 + 0.07 * max(map(len, words)) + 0.8 * len(sets), 1 + slanted + 0.28 * len(words), title)
    image = axes.imshow(scores, cmap="RdBu" if signed else "Blues", vmin=-int(signed), vmax=1, aspect="auto")
    picture.figure.colorbar(image, label="cosine" if signed else "membership", aspect=30)
    for (row, column), score in np.ndenumerate(scores):
        axes.text(column, row, f"{score:.2f}", ha="center", va="center", color="white" if abs(score) > 0.6 else _INK)
    axes.set_xticks(range(len(sets)), sets, rotation=30 * slanted, ha="right" if slanted else "center")
    axes.set_yticks(range(len(words)), words)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return picture


@house_style(quiet=True)
def word_map(marks: Mapping[str, tuple[int, bool]], units: Floats, sets: Sequence[str], title: str) -> Picture:
    """`marks` gives each word its set's number, and whether it is a seed. The axes are principal components."""
    words = list(marks)
    picture, axes = _canvas(1.3 * _side_for(words), 1.05 * _side_for(words), title)
    mixes, strengths, _ = np.linalg.svd(units - units.mean(axis=0), full_matrices=False)
    points = np.pad(mixes * strengths, ((0, 0), (0, 1)))[:, :2]
    colours = [COLOURS[group % len(COLOURS)] for group, _ in marks.values()]
    faces = [colour if seed else "white" for colour, (_, seed) in zip(colours, marks.values())]
    axes.scatter(points[:, 0], points[:, 1], s=24, edgecolors=colours, facecolors=faces, zorder=3)
    keys = [axes.scatter([], [], color=COLOURS[group % len(COLOURS)]) for group in range(len(sets))]
    keys.append(axes.scatter([], [], edgecolors=_INK, facecolors="white"))
    picture.figure.legend(keys, [*short(sets), "neighbour"], loc="outside lower center", ncols=4, frameon=False)
    kept = (strengths[:2] ** 2).sum() / max((strengths**2).sum(), 1e-30)
    axes.set(xticks=[], yticks=[], xlabel=f"the two main directions, with {kept:.0%} of the variance")
    axes.margins(0.15)
    label_points(axes, points, short(words), colours)
    return picture
