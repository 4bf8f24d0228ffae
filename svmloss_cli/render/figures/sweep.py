"""The figure of `sweep`."""

from typing import TYPE_CHECKING

from svmloss_cli.core.sweep import Sweep
from svmloss_cli.render.document import Curve
from svmloss_cli.render.escaping import printable
from svmloss_cli.render.figures.canvas import COLOURS
from svmloss_cli.render.numbers import for_people

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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
