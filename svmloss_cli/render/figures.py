"""The figures of `--plot`, drawn by Matplotlib at a size for a slide."""

import io
import logging
import os
import re
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from svmloss_cli.core.arrays import Matrix, Vector
from svmloss_cli.core.evaluation.margins import Histogram
from svmloss_cli.core.pictures import MarginPicture, Regions, View
from svmloss_cli.core.sweep import Sweep
from svmloss_cli.extras import require_extra
from svmloss_cli.render.document import Curve
from svmloss_cli.render.escaping import printable
from svmloss_cli.render.numbers import as_typed, for_people

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure

# Okabe and Ito's colours, which colour-blind viewers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555")
Draw = Callable[["Figure"], None]
_STYLE = {
    "font.size": 16,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlepad": 14,
    "legend.frameon": False,
    "lines.linewidth": 3,
    "svg.hashsalt": "svmloss",
    "text.parse_math": False,  # a class may be called $x$
}
_LONGEST_NAME = 24
_MARKERS = "os^DvPX*"


def saved(draw: Draw, kind: str) -> tuple[bytes, str]:
    """The figure as a file, and the characters that no installed font has."""
    matplotlib = load_matplotlib()
    data, missing = _drawn(matplotlib, draw, kind, [])
    fonts = _fonts_with(missing) if missing else []
    return _drawn(matplotlib, draw, kind, fonts) if fonts else (data, missing)


def load_matplotlib() -> ModuleType:
    """Matplotlib, imported so that it ignores MPLBACKEND and the user's `matplotlibrc` files."""
    os.environ |= {"MPLBACKEND": "agg", "MATPLOTLIBRC": os.devnull}
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    folder = os.getcwd()
    os.chdir(os.path.dirname(__file__))
    try:
        return require_extra("plot", "--plot")
    finally:
        os.chdir(folder)


def _drawn(matplotlib: ModuleType, draw: Draw, kind: str, fonts: list[str]) -> tuple[bytes, str]:
    from matplotlib.figure import Figure

    buffer, style = io.BytesIO(), _STYLE | {"font.family": ["DejaVu Sans", *fonts]}
    with matplotlib.rc_context(style), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure = Figure(figsize=(12.8, 7.2), dpi=150, layout="constrained")
        figure.get_layout_engine().set(w_pad=0.2, h_pad=0.2)  # type: ignore[union-attr, call-arg]
        draw(figure)
        figure.savefig(buffer, format=kind)
    codes = re.findall(r"Glyph (\d+)", " ".join(str(warning.message) for warning in caught))
    return buffer.getvalue(), "".join(dict.fromkeys(chr(int(code)) for code in codes))


def _fonts_with(characters: str) -> list[str]:
    from matplotlib import font_manager

    found: dict[str, str] = {}
    for entry in font_manager.fontManager.ttflist:
        with suppress(OSError, RuntimeError):
            font = font_manager.get_font(entry.fname)
            if font.scalable and "Last" not in entry.name:  # Last Resort draws only boxes
                found = {c: entry.name for c in characters if font.get_char_index(ord(c))} | found
    return sorted(set(found.values()))


def draw_sweep(sweep: Sweep, figure: "Figure") -> None:
    """The loss against the quantity that moves."""
    axes, name = figure.subplots(), printable(sweep.name)
    curve = Curve(
        name, "loss", sweep.xs, sweep.losses, (sweep.current, sweep.current_loss)
    ).in_handy_units()
    axes.plot(curve.xs, curve.ys, color=COLOURS[0])
    if curve.marked and sweep.xs.min() <= sweep.current <= sweep.xs.max():
        now = f"now: {for_people(sweep.current)}, loss {for_people(sweep.current_loss)}"
        axes.axvline(curve.marked[0], color=COLOURS[1], linewidth=1.5, linestyle=":")
        axes.plot(*curve.marked, "o", color=COLOURS[1], ms=13, label=now)
        axes.legend(frameon=True, framealpha=1)
    axes.set(xlabel=curve.x_title, ylabel=curve.y_title, title=f"The loss against the {name}")
    axes.grid(alpha=0.25)


def draw_margins(histogram: Histogram, figure: "Figure") -> None:
    """The histogram, with lines at 0 and Δ. A very wide bar is drawn narrow, to leave room."""
    negative, inside, met, edges, counts, delta = histogram
    axes, starts, widths = figure.subplots(), np.array(edges[:-1]), np.diff(edges)
    usual = float(np.median(widths))
    shown = np.append(0, np.where(widths > 2 * usual, 2 * usual, widths).cumsum())
    heights, cut = np.array(counts), edges.index(delta)
    if cut and np.isclose(widths[cut - 1] + widths[cut], usual):
        # Δ cuts a bar in two. As two lower bars, it would look like a dip in the margins.
        heights[cut - 1 : cut + 1] = counts[cut - 1] + counts[cut]
    for is_kind, colour, label in (
        (starts < 0, COLOURS[1], f"below 0: {negative:,}"),
        ((starts >= 0) & (starts < delta), COLOURS[4], f"from 0 to Δ: {inside:,}"),
        (starts >= max(delta, 0), COLOURS[0], f"Δ or more: {met:,}"),
    ):
        if is_kind.any():
            axes.bar(
                shown[:-1][is_kind],
                heights[is_kind],
                np.diff(shown)[is_kind],
                align="edge",
                color=colour,
                edgecolor="white",
                linewidth=0.3,
                label=label,
            )
    for edge, name, side in ((0, "0 ", "right"), (delta, " Δ", "left")):
        place = shown[edges.index(edge)]
        axes.axvline(place, color=COLOURS[6], linewidth=1.5, linestyle=":")
        axes.text(place, 1, name, transform=axes.get_xaxis_transform(), ha=side, va="top")
    ticks = _apart(shown, edges.index(0))
    axes.set_xticks(shown[ticks], [f"{edges[tick]:.4g}" for tick in ticks])
    meaning = "margin: the true class's score minus its best rival's"
    axes.set(xlabel=meaning, ylabel="examples", title="The margins")
    axes.legend()


def _apart(places: Vector, zero: int) -> list[int]:
    """The edges to label: 0, both ends, and as many between as have room."""
    ticks = [zero]
    for index in (0, len(places) - 1, *sorted(range(len(places)), key=lambda i: abs(i - zero))):
        if np.abs(places[ticks] - places[index]).min() > places[-1] / 14:
            ticks.append(index)
    return sorted(ticks)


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
    return [*keys, (rings, picture.ring_means)]


def _draw_lines(axes: "Axes", picture: MarginPicture, view: View) -> list[tuple[Any, str]]:
    from matplotlib.lines import Line2D

    xs, ys = np.meshgrid([view.left, view.right], [view.bottom, view.top])
    keys: list[tuple[Any, str]] = []

    def scores(line: Vector) -> Any:
        """w·x + b at the view's corners. It is linear, so these give exact contours."""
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


def draw_training(
    history: Sequence[float],
    classes: Sequence[str],
    regions: Regions | MarginPicture | None,
    templates: Matrix | None,
    figure: "Figure",
) -> None:
    """The loss by step, beside a picture of the model if there is one."""
    if regions is None and templates is None:
        _draw_curve(figure.subplots(), history)
        return
    names = list(map(printable, classes))
    left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=(2, 3))[0]
    _draw_curve(left.subplots(), history)
    if isinstance(regions, MarginPicture):
        draw_boundary(regions, classes, "Boundary and margin", right, aspect=1.25)
    elif regions is not None:
        _draw_regions(right.subplots(), regions, names)
    elif templates is not None:
        _draw_templates(right, templates, names)


def _draw_curve(axes: "Axes", history: Sequence[float]) -> None:
    axes.plot(history, color=COLOURS[0])
    title = f"Loss: {for_people(history[0])} to {for_people(history[-1])}"
    axes.set(xlabel="step", ylabel="loss", title=title, ylim=(0, None))
    axes.locator_params("x", nbins=5, integer=True)
    axes.grid(alpha=0.25)


def _draw_regions(axes: "Axes", regions: Regions, classes: Sequence[str]) -> None:
    from matplotlib.colors import ListedColormap

    colours = [COLOURS[index % len(COLOURS)] for index in range(len(classes))]
    axes.imshow(
        regions.predicted,
        cmap=ListedColormap(colours),
        vmin=-0.5,
        vmax=len(classes) - 0.5,
        extent=regions.extent,
        aspect="auto",
        alpha=0.2,
        interpolation="nearest",
    )
    dots = [
        axes.scatter(
            regions.points[regions.labels == index, 0],
            regions.points[regions.labels == index, 1],
            s=np.clip(4000 / len(regions.points), 12, 140),
            color=colour,
            marker=_MARKERS[index % len(_MARKERS)],
            edgecolors="white",
        )
        for index, colour in enumerate(colours)
    ]
    keys: list[Any] = dots[:12]
    names = list(classes[:12])
    if regions.shortfall.min() < 0 < regions.shortfall.max():
        style: dict[str, Any] = {"extent": regions.extent, "origin": "upper", "linewidths": 1.5}
        lines = axes.contour(regions.shortfall, [0], colors="0.3", linestyles="dashed", **style)
        keys, names = [*keys, lines.legend_elements()[0][0]], [*names, "margin"]
    axes.legend(keys, names, loc="upper left", bbox_to_anchor=(1, 1), handletextpad=0.3)
    across, up = map(printable, regions.axis_names)
    axes.set(xlabel=across, ylabel=up, title="Decision regions")


def _draw_templates(panel: "SubFigure", templates: Matrix, classes: Sequence[str]) -> None:
    panel.suptitle("Each row of W as an image", fontweight="bold", fontsize=19)
    grid = panel.subplots(3, 4).ravel()
    for axes in grid:
        axes.set_axis_off()
    for axes, image, name in zip(grid, templates, classes, strict=False):
        axes.imshow(image, interpolation="bicubic")
        axes.set_title(name, loc="center", fontweight="normal", fontsize=15, pad=4)
