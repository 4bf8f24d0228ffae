"""The points, the boundary and the margin, drawn with characters."""

from collections.abc import Iterator, Sequence

import numpy as np

from svmloss_cli.core.arrays import Vector
from svmloss_cli.core.pictures import MarginPicture, View
from svmloss_cli.render.document import Map
from svmloss_cli.views.regions import Cell, framed, shortened

COLUMNS, ROWS = 49, 17
ROWS_OF_ONE_FEATURE = 7
_CELL_HEIGHT = 2  # in widths of a character
_MARKS, _BOTH_CLASSES = "o+", "#"
_OWN_COLOUR = 2


def sketch(picture: MarginPicture, classes: Sequence[str]) -> Map:
    """The picture in characters, with a legend and the range of each axis."""
    across, *up = map(shortened, picture.axis_names)
    rows = ROWS if up else ROWS_OF_ONE_FEATURE
    grid = _Grid(picture.view(COLUMNS / (_CELL_HEIGHT * rows)), rows)
    boundary, own = picture.boundary, picture.own_line
    stroke = grid.stroke(boundary)
    for line in picture.margin_lines:
        grid.draw_line(line, ("·", None))
    grid.draw_line(boundary, (stroke, None))
    if own is not None:
        grid.draw_line(own, ("*", _OWN_COLOUR))
    grid.draw_points(picture)

    drawn = {text for row in grid.cells for text, _ in row}
    keys: list[tuple[str, str, int | None]] = [
        (_MARKS[1], f"{shortened(classes[1])} (t = +1)", 1),
        (_MARKS[0], f"{shortened(classes[0])} (t = -1)", 0),
        (_BOTH_CLASSES, "both classes", None),
        ("( )", "support vector", None),
        (stroke, "boundary", None),
        ("·", "margin", None),
        ("*", "your line", _OWN_COLOUR),
    ]
    legend = [(f" {mark:^3} {name}", k) for mark, name, k in keys if mark[0] in drawn]
    view = grid.view
    axes = [f"{across} across, {_range(view.left, view.right)}"]
    axes += [f"{name} up, {_range(view.bottom, view.top)}" for name in up]
    axes += [] if view.has_equal_axes else ["unequal axes"]
    return Map([*framed(grid.cells, legend), [(f" {'; '.join(axes)}", None)]])


def _range(low: float, high: float) -> str:
    """The range as text, with enough digits to tell its ends apart."""
    digits = 3 + max(0, int(np.log10(max(abs(low), abs(high)) / (high - low))))
    return " to ".join(f"{float(f'{end:.{digits}g}'):.{max(digits, 6)}g}" for end in (low, high))


class _Grid:
    def __init__(self, view: View, rows: int) -> None:
        self.view, self.shape = view, np.array([COLUMNS, rows])
        self.corner = np.array([view.left, view.top])
        self.cell = np.array([view.right - view.left, view.bottom - view.top]) / self.shape
        self.cells: list[list[Cell]] = [[(" ", None)] * COLUMNS for _ in range(rows)]

    def stroke(self, line: Vector) -> str:
        """The character that slopes most like the line."""
        across, down = line[:2] * self.cell / [1, _CELL_HEIGHT]
        if abs(down) < abs(across) / 4:
            return "|"
        if abs(across) < abs(down) / 4:
            return "-"
        return "/" if across * down > 0 else "\\"

    def draw_line(self, line: Vector, mark: Cell) -> None:
        for column, row in self._cells_on(line):
            self.cells[row][column] = mark

    def _cells_on(self, line: Vector) -> Iterator[tuple[int, int]]:
        """The cells of the line: one in each row or, if the line is flat, in each column."""
        rates, start = line[:2] * self.cell, line[:2] @ self.corner + line[2]
        if not rates.any():
            return
        along = int(abs(rates[0]) >= abs(rates[1]))
        for step in range(self.shape[along]):
            other = -(start + rates[along] * (step + 0.5)) / rates[1 - along]
            if 0 <= other < self.shape[1 - along]:
                yield (int(other), step) if along else (step, int(other))

    def draw_points(self, picture: MarginPicture) -> None:
        places = np.clip((picture.points - self.corner) / self.cell, 1, self.shape - 2).astype(int)
        for column, row in places[picture.support].tolist():
            self.cells[row][column - 1], self.cells[row][column + 1] = ("(", None), (")", None)
        for (column, row), label in zip(places.tolist(), picture.labels.tolist(), strict=True):
            is_shared = self.cells[row][column][0] in (_MARKS[1 - label], _BOTH_CLASSES)
            self.cells[row][column] = (_BOTH_CLASSES, None) if is_shared else (_MARKS[label], label)
