"""A model with two features, drawn with characters."""

import string
from collections.abc import Sequence

import numpy as np

from svmloss_cli.core.pictures import Regions
from svmloss_cli.errors import counted
from svmloss_cli.render.document import Block, Map, Paragraph
from svmloss_cli.render.numbers import for_people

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
