"""The figure of a binary SVM: its points, boundary, margin lines and support vectors."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from svmloss_cli.core.arrays import Vector
from svmloss_cli.core.pictures import MarginPicture, View
from svmloss_cli.render.escaping import printable
from svmloss_cli.render.figures.canvas import COLOURS
from svmloss_cli.render.numbers import as_typed

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure

_LONGEST_NAME = 24


def draw_boundary(
    picture: MarginPicture,
    classes: Sequence[str],
    title: str,
    panel: "Figure | SubFigure",
    aspect: float = 2,
) -> None:
    """`aspect` is the width of the axes over their height."""
    axes, view = panel.subplots(), picture.view(aspect)
    keys = [*_draw_points(axes, picture, classes), *_draw_lines(axes, picture, view)]
    across, *up = map(printable, picture.axis_names)
    axes.set(xlim=(view.left, view.right), ylim=(view.bottom, view.top), xlabel=across)
    axes.set_box_aspect(1 / aspect)
    axes.set_title(title if view.has_equal_axes else f"{title} (unequal axes)")
    axes.grid(alpha=0.25)
    if up:
        axes.set_ylabel(up[0])
    else:
        axes.set_yticks([0], [""])
        axes.spines["left"].set_visible(False)
    handles, names = zip(*keys, strict=True)
    style: dict[str, Any] = {"ncols": 3 if aspect > 1.5 else 2, "columnspacing": 1, "fontsize": 14}
    axes.legend(handles, names, loc="upper center", bbox_to_anchor=(0.5, -0.14), **style)


def _draw_points(
    axes: "Axes", picture: MarginPicture, classes: Sequence[str]
) -> list[tuple[Any, str]]:
    size = float(np.clip(4000 / len(picture.points), 16, 120))
    keys: list[tuple[Any, str]] = []
    for label, (marker, sign) in enumerate([("s", "−1"), ("o", "+1")]):
        xs, ys = picture.points[picture.labels == label].T
        dots = axes.scatter(xs, ys, size, COLOURS[label], marker=marker, lw=0, zorder=3)
        name = printable(classes[label])
        name = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
        keys.append((dots, f"{name} (t = {sign})"))
    xs, ys = picture.points[picture.support].T
    rings = axes.scatter(xs, ys, 4.5 * size, fc="none", ec="black", lw=size**0.5 / 6, zorder=4)
    return [*keys, (rings, "support vector")]


def _draw_lines(axes: "Axes", picture: MarginPicture, view: View) -> list[tuple[Any, str]]:
    from matplotlib.lines import Line2D

    xs, ys = np.meshgrid([view.left, view.right], [view.bottom, view.top])
    keys: list[tuple[Any, str]] = []

    def scores(line: Vector) -> Any:
        """At the corners. Between them it is linear, so its contours are exact."""
        return line[0] * xs + line[1] * ys + line[2]

    def draw(line: Vector, levels: list[float], name: str, colour: str, dashes: Any) -> None:
        width, corners = (1.5 if len(levels) > 1 else 2.5), scores(line)
        if seen := [level for level in levels if corners.min() < level < corners.max()]:
            axes.contour(xs, ys, corners, seen, colors=colour, linewidths=width, linestyles=dashes)
            keys.append((Line2D([], [], color=colour, linewidth=width, linestyle=dashes), name))

    boundary, margin = picture.boundary, abs(picture.margin)
    if boundary.any():
        axes.contourf(xs, ys, scores(boundary), [-np.inf, 0, np.inf], colors=COLOURS[:2], alpha=0.1)
    draw(boundary, [0], "w·x + b = 0", "black", "solid")
    if margin:
        draw(boundary, [-margin, margin], f"w·x + b = ±{as_typed(margin)}", "0.3", "dashed")
    if picture.own_line is not None:
        draw(picture.own_line, [0], "your line", COLOURS[2], "dashdot")
    return keys
