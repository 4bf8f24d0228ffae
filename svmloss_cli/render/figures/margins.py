"""The figure of `--histogram`."""

from typing import TYPE_CHECKING

import numpy as np

from svmloss_cli.core.arrays import Vector
from svmloss_cli.core.evaluation.margins import Histogram
from svmloss_cli.render.figures.canvas import COLOURS

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_margins(histogram: Histogram, figure: "Figure") -> None:
    """The bars, with lines at 0 and Δ. A far end is drawn narrow, so that it squeezes nothing."""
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
    axes.set(
        xlabel="margin: the true class's score minus its best rival's",
        ylabel="examples",
        title="The margins",
    )
    axes.legend()


def _apart(places: Vector, zero: int) -> list[int]:
    """The edges to label: 0, both ends, and as many between as have room."""
    ticks = [zero]
    for index in (0, len(places) - 1, *sorted(range(len(places)), key=lambda i: abs(i - zero))):
        if np.abs(places[ticks] - places[index]).min() > places[-1] / 14:
            ticks.append(index)
    return sorted(ticks)
