"""`--plot`."""

from typing import TYPE_CHECKING, NamedTuple

from svmloss_cli.cli.command import option
from svmloss_cli.cli.destination import Destination, destination
from svmloss_cli.cli.options.values import FigurePath, figure_kind
from svmloss_cli.errors import quote
from svmloss_cli.extras import require_extra
from svmloss_cli.notes import Notes

if TYPE_CHECKING:
    from svmloss_cli.render.figures.canvas import Draw

PLOT = option("--plot", type=FigurePath(), help="Save a figure: .png, .svg or .pdf.")


class FigureFile(NamedTuple):
    to: Destination
    kind: str

    def save(self, draw: "Draw", notes: Notes) -> None:
        """Draws the figure, and writes it."""
        from svmloss_cli.render.figures.canvas import saved

        data, missing = saved(draw, self.kind)
        self.to.write(data)
        if missing:
            notes.note(
                f"{self.to.path}: no installed font has {quote(missing)}, so the figure shows "
                "boxes "
                "there. Install a font for that script, or rename the classes with --classes."
            )


def open_figure(path: str | None) -> FigureFile | None:
    """Fails before any work is done, if it is going to."""
    if path is None:
        return None
    require_extra("plot", "--plot")
    return FigureFile(destination(path), figure_kind(path))
