"""Styled lines of terminal text. Nothing here reads markup, or splits a word."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.segment import Segment
from rich.style import Style

from svmloss_cli.render.document import Text, Tone, as_span
from svmloss_cli.render.escaping import printable

Lines = list[list[Segment]]

STYLES: dict[Tone, Style] = {
    "": Style(),
    "strong": Style(bold=True),
    "faint": Style(dim=True),
    "good": Style(color="green"),
    "bad": Style(color="red", bold=True),
    "true": Style(color="bright_blue", bold=True),  # plain blue vanishes on black
}
_CLASS_COLOURS = ("bright_blue", "red", "green", "magenta", "cyan", "yellow")


def segment(text: Text) -> Segment:
    """The text in its tone's style."""
    span = as_span(text)
    return Segment(printable(span.text), STYLES[span.tone])


def class_style(index: int | None) -> Style:
    """The colour of a class."""
    return Style() if index is None else Style(color=_CLASS_COLOURS[index % len(_CLASS_COLOURS)])


def wrapped(lead: list[Segment], pieces: Sequence[Segment], width: int) -> Lines:
    """The pieces after a lead, parted by spaces; further lines hang under the first piece."""
    indent = Segment.get_line_length(lead)
    lines, used = [list(lead)], indent
    for index, piece in enumerate(pieces):
        if index and used + 1 + piece.cell_length > width:
            lines.append([Segment(" " * indent)])
            used = indent
        elif index:
            lines[-1].append(Segment(" "))
            used += 1
        lines[-1].append(piece)
        used += piece.cell_length
    return lines


def trimmed(line: list[Segment]) -> list[Segment]:
    """Without spaces at its end."""
    while line and not line[-1].text.strip():
        line = line[:-1]
    return [*line[:-1], line[-1]._replace(text=line[-1].text.rstrip())] if line else line


def side_by_side(left: Lines, right: Lines, column: int) -> Lines:
    """Two blocks of lines, the second from this column on."""
    empty: list[Segment] = []
    pairs = zip_longest(left, right, fillvalue=empty)
    return [trimmed(Segment.adjust_line_length(a, column) + b) for a, b in pairs]
