"""The figure of `train`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from svmloss_cli.core.arrays import Matrix
from svmloss_cli.core.pictures import MarginPicture, Regions
from svmloss_cli.render.escaping import printable
from svmloss_cli.render.figures.boundary import draw_boundary
from svmloss_cli.render.figures.canvas import COLOURS
from svmloss_cli.render.numbers import for_people

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure

_MARKERS = "os^DvPX*"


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
