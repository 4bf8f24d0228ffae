"""A curve in the terminal, drawn by uniplot, with titles and a marker added."""

import re

import numpy as np
from uniplot import plot_to_string

from svmloss_cli.core.arrays import Vector
from svmloss_cli.render.document import Curve, Span, Text

MARKER = "●"
_HEIGHT, _LABEL_ROOM = 12, 12
_INK = re.compile(f"([\u2580-\u259f]+|{MARKER})")


def curve_rows(curve: Curve, room: int) -> list[list[Text]]:
    """The curve in a frame that is at most `room` wide."""
    curve = curve.in_handy_units()
    width = max(20, room - _LABEL_ROOM)
    (left, right), (bottom, top) = _limits(curve.xs, 0.01), _limits(curve.ys, 0.04)
    marked = curve.marked if curve.marked and left <= curve.marked[0] <= right else None
    rows = plot_to_string(
        curve.ys,
        curve.xs,
        lines=True,
        color=False,
        width=width,
        height=_HEIGHT,
        x_min=left,
        x_max=right,
        y_min=bottom,
        y_max=top,
        x_gridlines=[marked[0]] if marked else [],
        y_gridlines=[],
    ).split("\n")
    if marked:
        column = 1 + min(int((marked[0] - left) / (right - left) * width), width - 1)
        down = int((top - marked[1]) / (top - bottom) * _HEIGHT)
        row = 1 + min(max(down, 0), _HEIGHT - 1)
        rows[row] = rows[row][:column] + MARKER + rows[row][column + 1 :]
    rows[0] += f" {curve.y_title}" if len(curve.y_title) < 9 else ""
    rows[:0] = [] if rows[0].endswith(curve.y_title) else [curve.y_title.rjust(room - 1)]
    return [*map(_coloured, rows), [curve.x_title.center(width + 2)]]


def _limits(values: Vector, padding: float) -> tuple[float, float]:
    low, high = float(np.min(values)), float(np.max(values))
    is_flat = high - low <= 1e-9 * abs(high)
    room = (abs(high) / 2 or 1) if is_flat else padding * (high - low)
    return low - room, high + room


def _coloured(row: str) -> list[Text]:
    parts = enumerate(_INK.split(row))
    return [
        Span(part, "bad" if part == MARKER else "true" if index % 2 else "")
        for index, part in parts
    ]
