"""Pictures made of characters: the regions of a model's classes, and a line among points."""

import string
from collections.abc import Iterator, Sequence

import numpy as np

from svmloss_cli.core.arrays import Vector
from svmloss_cli.core.pictures import MarginPicture, Regions, View
from svmloss_cli.messages import counted
from svmloss_cli.render.document import Block, Drawing, Map, Paragraph
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.matrices import as_symbol

_FILLS = "·-:~/\\'^,="
_LONGEST_NAME = 15
# What a frame needs beside its cells: the border and the legend; the title and the axes.
OTHER_COLUMNS, OTHER_LINES = 9 + _LONGEST_NAME, 5

Cell = tuple[str, int | None]


def frame(
    regions: Regions, classes: Sequence[str], history: Sequence[float], precision: int | None
) -> list[Block]:
    """One picture of training. Letters and fills tell the classes apart, even without colour."""
    initials = "".join(name[0].upper() for name in classes)
    are_distinct = initials.isascii() and initials.isalnum() and len(set(initials)) == len(classes)
    letters = initials if are_distinct else string.ascii_uppercase
    keys: list[Cell] = [
        (f" {letters[k % len(letters)]} {_fill(k) * 3} {shortened(name)}", k)
        for k, name in enumerate(classes)
    ]
    keys += [("", None), (" thin fill: inside", None), (" the margin", None)]
    rows = framed(_cells(regions, letters), keys)
    left, right, bottom, top = regions.extent
    x_name, y_name = map(shortened, regions.axis_names)
    axes = f"{x_name} across, {left:.3g} to {right:.3g}; {y_name} up, {bottom:.3g} to {top:.3g}"
    steps, now = counted(len(history) - 1, "step"), for_people(history[-1], precision)
    return [Paragraph(f"After {steps}: loss {now}", "strong"), Map([*rows, [(f" {axes}", None)]])]


def framed(cells: Sequence[Sequence[Cell]], keys: Sequence[Cell]) -> list[Sequence[Cell]]:
    """The cells in a box, with a line of the legend beside each row."""
    side: Cell = ("│", None)
    edge = "─" * len(cells[0])
    return [
        [(f"┌{edge}┐", None)],
        *([side, *row, side, *keys[n : n + 1]] for n, row in enumerate(cells)),
        [(f"└{edge}┘", None)],
    ]


def shortened(name: str) -> str:
    """The name, cut to fit a legend. A letter of another script may be twice as wide."""
    most = _LONGEST_NAME if name.isascii() and name.isprintable() else _LONGEST_NAME // 2
    return name if len(name) <= most else name[: most - 1] + "…"


def _fill(index: int) -> str:
    return _FILLS[index % len(_FILLS)]


def _cells(regions: Regions, letters: str) -> list[list[tuple[str, int]]]:
    height, width = regions.predicted.shape
    cells = [[(_fill(k), k) for k in row] for row in regions.predicted.tolist()]
    for row, column in np.argwhere(regions.shortfall > 0).tolist():
        if (row + column) % 2:
            cells[row][column] = (" ", 0)
    left, right, bottom, top = regions.extent
    across = ((regions.points[:, 0] - left) / (right - left) * width).astype(int)
    down = ((top - regions.points[:, 1]) / (top - bottom) * height).astype(int)
    places = (np.clip(down, 0, height - 1), np.clip(across, 0, width - 1), regions.labels)
    for row, column, label in zip(*(place.tolist() for place in places), strict=True):
        cells[row][column] = (letters[label % len(letters)], label)
        for beside in (column - 1, column + 1):  # a gap round each point makes it stand out
            if 0 <= beside < width and not cells[row][beside][0].isalnum():
                cells[row][beside] = (" ", label)
    return cells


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
        ("( )", picture.ring_means, None),
        (stroke, "boundary", None),
        ("·", "margin", None),
        ("*", "your line", _OWN_COLOUR),
    ]
    legend = [(f" {mark:^3} {name}", k) for mark, name, k in keys if mark[0] in drawn]
    view = grid.view
    axes = [as_symbol(across), f" across, {_range(view.left, view.right)}"]
    axes += ["; ", as_symbol(up[0]), f" up, {_range(view.bottom, view.top)}"] if up else []
    axes += [] if view.has_equal_axes else ["; unequal axes"]
    drawing = Drawing(picture, view, list(map(shortened, classes)), axes)
    return Map([*framed(grid.cells, legend), [(" " + "".join(axes), None)]], drawing)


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
