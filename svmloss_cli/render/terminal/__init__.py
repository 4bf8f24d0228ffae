"""A document in the terminal. It uses the terminal's own colours, to suit light and dark."""

import sys
from collections.abc import Iterable, Sequence
from itertools import chain

from svmloss_cli.render import document as doc
from svmloss_cli.render.commands import continued
from svmloss_cli.render.escaping import printable
from svmloss_cli.render.terminal.lines import (
    Lines,
    Segment,
    as_text,
    in_class_colour,
    line_width,
    segment,
    side_by_side,
    width_of,
    words,
    wrapped,
)
from svmloss_cli.render.terminal.screen import Screen, screen_of
from svmloss_cli.render.terminal.table import table_lines

WIDEST_PROSE = 96
_GAP = 4


def render(blocks: Iterable[doc.Block], is_terminal: bool) -> str:
    """The blocks as lines that fit the terminal."""
    screen = screen_of(is_terminal)
    texts: list[str] = []
    for block in blocks:
        texts += ["\n"] if texts else []
        texts += (as_text(line, screen.has_colour) + "\n" for line in _lines(block, screen))
    return "".join(texts)


def _lines(block: doc.Block, screen: Screen) -> Iterable[list[Segment]]:
    prose_width = min(screen.width, WIDEST_PROSE)
    match block:
        case doc.Heading(text, detail):
            return wrapped("", words(doc.Span(text, "strong")) + words(detail), screen.width)
        case doc.Paragraph(text, tone):
            return wrapped("", words(doc.Span(text, tone)), prose_width)
        case doc.Facts(pairs):
            return _facts(pairs, prose_width)
        case doc.Table():
            return _captioned(block, screen.width)
        case doc.Equation():
            return _equation(block, screen.width)
        case doc.Equations(each):
            return [line for equation in each for line in _equation(equation, screen.width)]
        case doc.Worked():
            return _worked(block, screen)
        case doc.Curve():
            from svmloss_cli.render.terminal.curve import curve_lines

            return curve_lines(block.in_handy_units(), prose_width)
        case doc.Map(rows):
            return [[in_class_colour(text, index) for text, index in row] for row in rows]
        case doc.Commands(lines):
            # A script reads a command a line, and the shells of Windows do not take a backslash.
            if screen.is_terminal and sys.platform != "win32":
                lines = [part for line in lines for part in continued(line, screen.width - 2)]
            return [[segment(doc.Span(f"  {line}", "true"))] for line in lines]


def _facts(pairs: Sequence[tuple[str, doc.Text]], width: int) -> Lines:
    indent = max(width_of(name) for name, _ in pairs) + 2
    return [
        line for name, value in pairs for line in wrapped(name.ljust(indent), words(value), width)
    ]


def _captioned(table: doc.Table, width: int) -> Iterable[list[Segment]]:
    caption = words(doc.Span(table.caption, "faint"))
    return chain(table_lines(table, width), wrapped("  ", caption, width) if caption else [])


def _equation(equation: doc.Equation, width: int, indent: int = 0) -> Lines:
    name = equation.symbol + (f"_{printable(equation.subscript)}" if equation.subscript else "")
    lines: Lines = []
    for index, (sign, pieces) in enumerate(equation.lines):
        left = " " * indent + (name if index == 0 else " " * width_of(name))
        tone: doc.Tone = "strong" if index == len(equation.lines) - 1 else ""
        lines += wrapped(
            f"{left} {sign} ", [segment(doc.Span(piece, tone)) for piece in pieces], width
        )
    return lines


def _worked(example: doc.Worked, screen: Screen) -> Lines:
    lines = list(_lines(example.heading, screen))
    for equation in example.before:
        lines += _equation(equation, screen.width, 2)
    table = list(_captioned(example.table, screen.width))
    # In a pipe the arithmetic stays on lines of its own, where it can be searched and copied.
    room = screen.width - max(map(line_width, table)) - _GAP
    beside = _equation(example.equation, room)
    fits = max(map(line_width, beside)) <= room and room >= 40
    if screen.is_terminal and fits and len(beside) <= max(len(table), len(example.equation.lines)):
        return lines + side_by_side(table, beside, screen.width - room)
    return [*lines, *table, [], *_equation(example.equation, screen.width, 2)]
