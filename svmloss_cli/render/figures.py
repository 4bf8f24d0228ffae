"""Figures for a slide, through Matplotlib."""

import io
import warnings
from collections.abc import Callable, Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator

from svmloss_cli.core.arrays import Matrix
from svmloss_cli.core.pictures import Regions
from svmloss_cli.core.sweep import Sweep
from svmloss_cli.render.escaping import printable
from svmloss_cli.render.numbers import for_people

# Okabe and Ito's colours, which colour-blind viewers can tell apart. Markers differ as well.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555")
_MARKERS = "os^DvPX*"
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


def _saved(draw: Callable[[Figure], None], kind: str) -> bytes:
    buffer = io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.simplefilter("ignore", UserWarning)  # of glyphs that the font lacks
        figure = Figure(figsize=(12.8, 7.2), dpi=150, layout="constrained")
        figure.get_layout_engine().set(w_pad=0.2, h_pad=0.2)  # type: ignore[union-attr, call-arg]
        draw(figure)
        figure.savefig(buffer, format=kind)
    return buffer.getvalue()


def sweep_figure(sweep: Sweep, kind: str) -> bytes:
    """The loss against the quantity that moves."""

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.plot(sweep.xs, sweep.losses, color=_COLOURS[0])
        if sweep.xs.min() <= sweep.current <= sweep.xs.max():
            now = f"now: {for_people(sweep.current)}, loss {for_people(sweep.current_loss)}"
            axes.axvline(sweep.current, color=_COLOURS[1], linewidth=1.5, linestyle=":")
            axes.plot(sweep.current, sweep.current_loss, "o", color=_COLOURS[1], ms=13, label=now)
            axes.legend(frameon=True, framealpha=1)
        name = printable(sweep.name)
        axes.set(xlabel=name, ylabel="loss", title=f"The loss against the {name}")
        axes.grid(alpha=0.25)

    return _saved(draw, kind)


def training_figure(
    history: Sequence[float],
    classes: Sequence[str],
    regions: Regions | None,
    templates: Matrix | None,
    kind: str,
) -> bytes:
    """The loss by step, beside a picture of the model if there is one."""
    names = list(map(printable, classes))

    def draw(figure: Figure) -> None:
        if regions is None and templates is None:
            _draw_curve(figure.subplots(), history)
            return
        left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=(2, 3))[0]
        _draw_curve(left.subplots(), history)
        if regions is not None:
            _draw_regions(right.subplots(), regions, names)
        elif templates is not None:
            _draw_templates(right, templates, names)

    return _saved(draw, kind)


def _draw_curve(axes: Axes, history: Sequence[float]) -> None:
    axes.plot(history, color=_COLOURS[0])
    title = f"Loss: {for_people(history[0])} to {for_people(history[-1])}"
    axes.set(xlabel="step", ylabel="loss", title=title, ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.grid(alpha=0.25)


def _draw_regions(axes: Axes, regions: Regions, classes: Sequence[str]) -> None:
    colours = [_COLOURS[index % len(_COLOURS)] for index in range(len(classes))]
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
    axes.legend(dots[:12], classes[:12], loc="upper left", bbox_to_anchor=(1, 1), handletextpad=0)
    across, up = map(printable, regions.axis_names)
    axes.set(xlabel=across, ylabel=up, title="Decision regions")


def _draw_templates(panel: SubFigure, templates: Matrix, classes: Sequence[str]) -> None:
    panel.suptitle("Each row of W as an image", fontweight="bold", fontsize=19)
    grid = panel.subplots(3, 4).ravel()
    for axes in grid:
        axes.set_axis_off()
    for axes, image, name in zip(grid, templates, classes, strict=False):
        axes.imshow(image, interpolation="bicubic")
        axes.set_title(name, loc="center", fontweight="normal", fontsize=15, pad=4)
