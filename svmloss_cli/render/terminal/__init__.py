"""A document in the terminal. It uses the terminal's own colours, to suit light and dark."""

import io
import os
from collections.abc import Iterable, Sequence
from typing import IO

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments

from svmloss_cli.render import document as doc
from svmloss_cli.render.escaping import printable
from svmloss_cli.render.terminal.lines import Lines, class_style, segment, side_by_side, wrapped
from svmloss_cli.render.terminal.table import table_lines

WIDEST_PROSE = 96
_GAP = 4


def make_console(is_terminal: bool, file: IO[str] | None = None) -> Console:
    """A console that has colour only where it is wanted."""
    console = Console(file=file, force_terminal=is_terminal)
    if os.environ.get("NO_COLOR") or console.legacy_windows:  # Rich would keep bold and dim
        return Console(file=file, force_terminal=is_terminal, color_system=None)
    return console


def render(blocks: Iterable[doc.Block], is_terminal: bool) -> str:
    """The blocks as lines that fit the terminal."""
    text = io.StringIO()
    console = make_console(is_terminal, text)
    console.print(as_segments(blocks, console), crop=False)
    return text.getvalue()


def as_segments(blocks: Iterable[doc.Block], console: Console) -> Segments:
    """The blocks as Rich draws them."""
    lines: Lines = []
    for block in blocks:
        lines += ([[]] if lines else []) + _lines(block, console)
    return Segments([piece for line in lines for piece in (*line, Segment.line())])


def _lines(block: doc.Block, console: Console) -> Lines:
    prose_width = min(console.width, WIDEST_PROSE)
    match block:
        case doc.Heading(text, detail):
            words = _words(doc.Span(text, "strong")) + _words(doc.Span(detail))
            return wrapped([], words, console.width)
        case doc.Paragraph(text, tone):
            return wrapped([], _words(doc.Span(text, tone)), prose_width)
        case doc.Facts(pairs):
            return _facts(pairs, prose_width)
        case doc.Table():
            return _captioned(block, console)
        case doc.Equation():
            return _equation(block, console.width)
        case doc.Equations(each):
            return [line for equation in each for line in _equation(equation, console.width)]
        case doc.Worked():
            return _worked(block, console)
        case doc.Curve():
            from svmloss_cli.render.terminal.curve import curve_lines

            return curve_lines(block, prose_width)
        case doc.Map(rows):
            return [[Segment(printable(text), class_style(k)) for text, k in row] for row in rows]
        case doc.Commands(lines):  # never wrapped, so that they can be pasted
            return [[segment(doc.Span(f"  {line}", "true"))] for line in lines]


def _words(text: doc.Text) -> list[Segment]:
    span = doc.as_span(text)
    return [segment(doc.Span(word, span.tone)) for word in span.text.split(" ") if word]


def _facts(pairs: Sequence[tuple[str, doc.Text]], width: int) -> Lines:
    indent = max(cell_len(name) for name, _ in pairs) + 2
    return [
        line
        for name, value in pairs
        for line in wrapped([Segment(name.ljust(indent))], _words(value), width)
    ]


def _captioned(table: doc.Table, console: Console) -> Lines:
    caption = _words(doc.Span(table.caption, "faint"))
    return table_lines(table, console) + (
        wrapped([Segment("  ")], caption, console.width) if caption else []
    )


def _equation(equation: doc.Equation, width: int, indent: int = 0) -> Lines:
    name = equation.symbol + (f"_{printable(equation.subscript)}" if equation.subscript else "")
    lines: Lines = []
    for index, (sign, pieces) in enumerate(equation.lines):
        left = " " * indent + (name if index == 0 else " " * cell_len(name))
        tone: doc.Tone = "strong" if index == len(equation.lines) - 1 else ""
        terms = [segment(doc.Span(piece, tone)) for piece in pieces]
        lines += wrapped([Segment(f"{left} {sign} ")], terms, width)
    return lines


def _worked(example: doc.Worked, console: Console) -> Lines:
    lines = _lines(example.heading, console)
    for equation in example.before:
        lines += _equation(equation, console.width, 2)
    table = _captioned(example.table, console)
    # In a pipe the arithmetic stays on lines of its own, where it can be searched and copied.
    room = console.width - max(map(Segment.get_line_length, table)) - _GAP
    beside = _equation(example.equation, room)
    fits = max(map(Segment.get_line_length, beside)) <= room and room >= 40
    if console.is_terminal and fits and len(beside) <= max(len(table), len(example.equation.lines)):
        return lines + side_by_side(table, beside, console.width - room)
    return [*lines, *table, [], *_equation(example.equation, console.width, 2)]
