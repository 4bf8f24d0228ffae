"""`--plot`, for `sweep` and `train`."""

from typing import NamedTuple

from svmloss_cli.cli.command import option
from svmloss_cli.cli.destination import Destination, destination
from svmloss_cli.cli.options.values import FigurePath, figure_kind
from svmloss_cli.extras import require_extra

PLOT = option("--plot", type=FigurePath(), help="Save a figure: .png, .svg or .pdf.")


class FigureFile(NamedTuple):
    to: Destination
    kind: str


def open_figure(path: str | None) -> FigureFile | None:
    """Fails before any work is done, if it is going to."""
    if path is None:
        return None
    require_extra("plot", "--plot")
    return FigureFile(destination(path), figure_kind(path))
