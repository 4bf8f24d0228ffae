"""The picture of a margin in LaTeX's own `picture` environment, which needs no package."""

from collections.abc import Callable, Iterator

import numpy as np

from svmloss_cli.core.arrays import Vector
from svmloss_cli.render.document import Drawing

WIDTH, HEIGHT, LOW_HEIGHT, LEGEND_WIDTH = 200, 139, 57, 140  # in points; low is for one feature
_DOTS = 70
_MARKS = (r"\circle{4}", r"\circle*{4}")
_RING = r"\circle{10}"


def picture_environment(drawing: Drawing, escape: Callable[[str], str]) -> str:
    picture, view, classes, axes = drawing
    height = HEIGHT if len(picture.axis_names) > 1 else LOW_HEIGHT
    corner, size = np.array([view.left, view.bottom]), np.array([WIDTH, height])
    unit = (np.array([view.right, view.top]) - corner) / size
    marks = [rf"\put(0,0){{\framebox({WIDTH},{height}){{}}}}"]
    keys = [
        (_MARKS[1], f"{classes[1]} (t = +1)"),
        (_MARKS[0], f"{classes[0]} (t = -1)"),
        (_RING, picture.ring_means),
    ]
    for name, lines, pen, dots in (
        ("boundary", [picture.boundary], 1.2, 0),
        ("margin", picture.margin_lines, 0.8, _DOTS),
        ("your line", [] if picture.own_line is None else [picture.own_line], 0.3, 0),
    ):
        on_page = (np.append(line[:2] * unit, line[:2] @ corner + line[2]) for line in lines)
        if seen := [ends for line in on_page if len(ends := sorted(_ends(line, size))) > 1]:
            marks += [_line(np.array(ends[0]), np.array(ends[-1]), pen, dots) for ends in seen]
            keys.append((_line(np.array([-7, 0]), np.array([7, 0]), pen, dots // 14), name))
    for row, point in enumerate((picture.points - corner) / unit):
        shapes = [_MARKS[picture.labels[row]], *[_RING] * (row in picture.support)]
        marks += [rf"\put{_at(point)}{{{shape}}}" for shape in shapes]
    for row, (shape, name) in enumerate(keys):
        level = height - 4 - 11 * row
        marks.append(rf"\put({WIDTH + 14},{level}){{{shape}}}")
        marks.append(rf"\put({WIDTH + 26},{level - 3}){{\small {escape(name)}}}")
    opening = rf"\setlength{{\unitlength}}{{1pt}}\begin{{picture}}({WIDTH + LEGEND_WIDTH},{height})"
    closing = rf"\end{{picture}}\\*\small {''.join(map(escape, axes))}"
    return "\n".join([r"\begin{flushleft}", opening, *marks, closing, r"\end{flushleft}"])


def _ends(line: Vector, size: Vector) -> Iterator[tuple[float, float]]:
    """Where the line crosses the edges of the frame."""
    for axis, other in ((0, 1), (1, 0)):
        for edge in (0, size[axis]) if line[other] else ():
            if (
                -0.01
                <= (along := -(line[2] + line[axis] * edge) / line[other])
                <= size[other] + 0.01
            ):
                yield (along, edge) if axis else (edge, along)


def _line(start: Vector, end: Vector, pen: float, dots: int) -> str:
    """A straight line of any slope, `pen` points thick. With 0 dots it is solid."""
    points = "".join(map(_at, (start, (start + end) / 2, end)))
    return rf"{{\linethickness{{{pen}pt}}\qbezier[{dots}]{points}}}"


def _at(point: Vector) -> str:
    return f"({point[0]:.1f},{point[1]:.1f})"
