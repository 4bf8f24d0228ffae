"""Styled lines of terminal text. Nothing here reads markup, or splits a word."""

from collections.abc import Sequence
from itertools import zip_longest

from svmloss_cli.render.document import Text, Tone, as_span
from svmloss_cli.render.escaping import printable

# ANSI styles, in the terminal's own colours. Plain blue would vanish on black.
STYLES: dict[Tone, str] = {
    "": "",
    "strong": "1",
    "faint": "2",
    "good": "32",
    "bad": "1;31",
    "true": "1;94",
}
_CLASS_COLOURS = ("94", "31", "32", "35", "36", "33")
_NARROW_SIGNS = dict.fromkeys(map(ord, "✗✓◀≈×·…²Δλ∂─█▏‖Σ≠αξ½√≤≥│┌┐└┘"), "x")

Segment = tuple[str, str]
"""Printable text, and its style."""
Lines = list[list[Segment]]


def width_of(text: str) -> int:
    """How many cells the text takes. Rich, which knows the wide characters, is slow to import."""
    if text.isascii() or text.translate(_NARROW_SIGNS).isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def line_width(line: Sequence[Segment]) -> int:
    """How many cells the line takes."""
    return sum(width_of(text) for text, _ in line)


def segment(text: Text) -> Segment:
    """The text in its tone's style."""
    span = as_span(text)
    return printable(span.text), STYLES[span.tone]


def in_class_colour(text: str, index: int | None) -> Segment:
    """The text in the colour of a class, or in none."""
    return printable(text), "" if index is None else _CLASS_COLOURS[index % len(_CLASS_COLOURS)]


def words(text: Text) -> list[Segment]:
    """The pieces between which the text may wrap."""
    whole, style = segment(text)
    return [(word, style) for word in whole.split(" ") if word]


def wrapped(lead: str, pieces: Sequence[Segment], width: int) -> Lines:
    """The pieces after a lead, with spaces between; further lines hang under the first piece."""
    lines, used = [[(lead, "")]], width_of(lead)
    for index, piece in enumerate(pieces):
        if index and used + 1 + width_of(piece[0]) > width:
            lines.append([(" " * width_of(lead), "")])
            used = width_of(lead)
        elif index:
            lines[-1].append((" ", ""))
            used += 1
        lines[-1].append(piece)
        used += width_of(piece[0])
    return lines


def padded(line: Sequence[Segment], width: int) -> list[Segment]:
    """With spaces at its end, up to this width."""
    return [*line, (" " * (width - line_width(line)), "")]


def side_by_side(left: Lines, right: Lines, column: int) -> Lines:
    """Two blocks of lines, the second from this column on."""
    empty: list[Segment] = []
    return [padded(a, column) + b for a, b in zip_longest(left, right, fillvalue=empty)]


def as_text(line: Sequence[Segment], has_colour: bool) -> str:
    """The line as it is written, without spaces at its end."""
    while line and not line[-1][0].strip():
        line = line[:-1]
    trimmed = [*line[:-1], *((text.rstrip(), style) for text, style in line[-1:])]
    return "".join(
        [f"\x1b[{s}m{text}\x1b[0m" if has_colour and s and text else text for text, s in trimmed]
    )
