"""A result as people read it, before it becomes terminal text, Markdown or LaTeX."""

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from svmloss_cli.core.arrays import Vector
from svmloss_cli.render.numbers import for_people

if TYPE_CHECKING:
    from svmloss_cli.core.pictures import MarginPicture, View

Tone = Literal["", "strong", "faint", "good", "bad", "true"]


class Span(NamedTuple):
    text: str
    tone: Tone = ""


class Math(str):
    """Symbols and numbers, with no user's text. As math, the 1 of x1 or w1 is a subscript."""


Text = str | Span
Fact = tuple[str, Text]
"""A name and its value, which share a line."""


def as_span(text: Text) -> Span:
    return Span(text) if isinstance(text, str) else text


class Heading(NamedTuple):
    text: str
    detail: str = ""
    starts_page: bool = False
    """Whether it starts a new page in LaTeX."""


class Paragraph(NamedTuple):
    text: str
    tone: Tone = ""


class Hint(NamedTuple):
    """Advice about flags. It is for the screen, and a handout leaves it out."""

    text: str


class Facts(NamedTuple):
    pairs: Sequence[Fact]


class Column(NamedTuple):
    title: str
    numeric: bool = False
    if_narrow: Literal["keep", "drop", "stack", "shrink"] = "keep"
    """To stack a column is to put its cells under those of the one before. Bars can shrink."""


def numeric_columns(*titles: str) -> list[Column]:
    return [Column(title, numeric=True) for title in titles]


class TableBlock(NamedTuple):
    columns: Sequence[Column]
    rows: Sequence[Sequence[Text]]
    caption: str = ""
    hint: str = ""
    """The end of the caption, if that is a `Hint`."""


class EquationLine(NamedTuple):
    """A line of arithmetic, in pieces between which it may wrap. It holds no user's text."""

    sign: Literal["=", "≈"]
    pieces: Sequence[str]


def filled(pieces: Sequence[str], width: int) -> list[str]:
    """Lines of this many characters, filled with the pieces. A piece that is longer stays whole."""
    lines = [pieces[0]]
    for piece in pieces[1:]:
        if len(lines[-1]) + len(piece) < width:
            lines[-1] += f" {piece}"
        else:
            lines.append(piece)
    return lines


class Equation(NamedTuple):
    symbol: str
    subscript: str
    lines: Sequence[EquationLine]

    @property
    def name(self) -> str:
        return f"{self.symbol}_{self.subscript}" if self.subscript else self.symbol

    def as_text(self) -> str:
        """The whole equation on one line."""
        words = (word for sign, pieces in self.lines for word in (sign, *pieces))
        return " ".join([self.name, *words])


class Equations(NamedTuple):
    """Equations with no empty line between them."""

    each: Sequence[Equation]


class Worked(NamedTuple):
    """An example's table, and its arithmetic beside or below it."""

    heading: Heading
    before: Sequence[Equation]
    table: TableBlock
    equation: Equation


class Curve(NamedTuple):
    x_title: str
    y_title: str
    xs: Vector
    ys: Vector
    marked: tuple[float, float] | None = None

    def in_handy_units(self) -> "Curve":
        """The curve, with an axis divided by a power of ten if its numbers are too long to draw."""

        def unit_of(values: Vector) -> float:
            power = math.floor(math.log10(float(abs(values).max()) or 1))
            return 1.0 if -4 < power < 6 else 10.0 ** max(power, -300)

        x_unit, y_unit = unit_of(self.xs), unit_of(self.ys)
        x_title, y_title = (
            title if unit == 1 else f"{title} / {unit:.0e}"
            for title, unit in ((self.x_title, x_unit), (self.y_title, y_unit))
        )
        marked = self.marked and (self.marked[0] / x_unit, self.marked[1] / y_unit)
        return Curve(x_title, y_title, self.xs / x_unit, self.ys / y_unit, marked)

    def as_table(self) -> TableBlock:
        """About a dozen of the points, for a format that cannot draw."""
        points = list(zip(self.xs.tolist(), self.ys.tolist(), strict=True))
        shown = sorted({round(tenth * (len(points) - 1) / 10) for tenth in range(11)})
        marks = {points[index]: "" for index in shown} | ({self.marked: "●"} if self.marked else {})
        in_order = sorted(marks, reverse=points[-1][0] < points[0][0])
        rows = [[*map(for_people, point), marks[point]] for point in in_order]
        return TableBlock([*numeric_columns(self.x_title, self.y_title), Column("")], rows)


class Drawing(NamedTuple):
    picture: "MarginPicture"
    view: "View"
    classes: Sequence[str]
    axes: Sequence[str]
    """The name and range of each axis, in pieces that are joined as they are."""


class Map(NamedTuple):
    """Rows of characters for the screen, each in the colour of a class; None for no class."""

    rows: Sequence[Sequence[tuple[str, int | None]]]
    drawing: Drawing | None = None
    """The same picture for a page. Without it, a page has none."""


class Commands(NamedTuple):
    lines: Sequence[str]

    def continued(self, width: int) -> list[str]:
        """The commands, with each long one on several lines that a backslash joins."""
        word = r"""(?:"[^"]*"|'[^']*'|[^\s"'])+"""
        piece = rf"--?[a-z][\w-]* (?!--?[a-z]){word}|{word}|\S+"  # an option stays with its value
        lines = []
        for command in self.lines:
            first, *rest = [command] if len(command) <= width else re.findall(piece, command)
            lines.append(first)
            for argument in rest:
                if len(f"{lines[-1]} {argument} \\") <= width:
                    lines[-1] += f" {argument}"
                else:
                    lines[-1] += " \\"
                    lines.append(f"  {argument}")
        return lines


_Words = Heading | Paragraph | Hint | Facts | Commands
Block = _Words | TableBlock | Equation | Equations | Worked | Curve | Map
