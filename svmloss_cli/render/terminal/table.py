"""Tables that fit the terminal without ever cutting a number."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from svmloss_cli.render import document as doc
from svmloss_cli.render.escaping import printable
from svmloss_cli.render.terminal.lines import (
    Lines,
    Segment,
    padded,
    segment,
    width_of,
    words,
    wrapped,
)

NARROWEST_TEXT = 10
_MARGIN, _GAP, _TIGHT_GAP = 2, 3, 2


class _Column:
    def __init__(self, spec: doc.Column, cells: Sequence[doc.Text]) -> None:
        self.spec, self.title = spec, printable(spec.title)
        spans = [doc.as_span(cell) for cell in cells]
        texts = [printable(span.text) for span in spans]
        texts = _aligned_at_point(texts) if spec.numeric else texts
        self.cells = [[span._replace(text=text)] for span, text in zip(spans, texts, strict=True)]
        self.width = max(map(width_of, [self.title, *texts]))

    def stack_under(self, other: "_Column") -> None:
        self.cells = [above + below for above, below in zip(self.cells, other.cells, strict=True)]
        self.width = max(self.width, other.width)

    def least_width(self, room: int) -> int:
        """Text may wrap, but a word stays whole unless it is longer than a line."""
        if self.spec.numeric:
            return self.width
        parts = (word for cell in self.cells for span in cell for word in span.text.split())
        longest = max(map(width_of, [*self.title.split(), *parts]), default=0)
        return min(self.width, max(NARROWEST_TEXT, min(longest, room - _MARGIN)))


def _aligned_at_point(numbers: Sequence[str]) -> list[str]:
    parts = [number.partition(".") for number in numbers]
    before = max((len(whole) for whole, _, _ in parts), default=0)
    after = max((len(point + rest) for _, point, rest in parts), default=0)
    return [whole.rjust(before) + (point + rest).ljust(after) for whole, point, rest in parts]


def table_lines(table: doc.Table, room: int) -> Lines:
    """The table, narrowed or continued below if it is too wide."""
    columns = [
        _Column(spec, [row[i] for row in table.rows]) for i, spec in enumerate(table.columns)
    ]
    gap = _TIGHT_GAP if _width(columns, _TIGHT_GAP) <= room < _width(columns) else _GAP
    if _width(columns, gap) <= room:
        return _draw(columns, gap)
    lines: Lines = []
    for part in _parts(_narrowed(columns, room), room):
        lines += ([[]] if lines else []) + _draw(part, gap)
    return lines


def _width(columns: Sequence[_Column], gap: int = _GAP) -> int:
    return _MARGIN + sum(column.width for column in columns) + gap * (len(columns) - 1)


def _narrowed(columns: Sequence[_Column], room: int) -> list[_Column]:
    kept: list[_Column] = []
    for column in columns:
        if column.spec.if_narrow == "stack":
            kept[-1].stack_under(column)
        elif column.spec.if_narrow == "keep":
            kept.append(column)
    for column in sorted(kept, key=lambda column: -column.width):
        if (excess := _width(kept) - room) > 0:
            column.width = max(column.least_width(room), column.width - excess)
    return kept


def _parts(columns: Sequence[_Column], room: int) -> list[list[_Column]]:
    """A table that is still too wide goes on below, with its first column again."""
    first, *others = columns
    parts = [[first]]
    for column in others:
        if len(parts[-1]) > 1 and _width([*parts[-1], column]) > room:
            parts.append([first])
        parts[-1].append(column)
    return parts


def _draw(columns: Sequence[_Column], gap: int) -> Lines:
    def row_lines(cells: Sequence[Sequence[doc.Span]]) -> Iterator[list[Segment]]:
        for parts in zip_longest(*map(_cell_lines, columns, cells), fillvalue=None):
            line = [(" " * _MARGIN, "")]
            for column, part in zip(columns, parts, strict=True):
                line += padded(part or [], column.width + gap * (column is not columns[-1]))
            yield line

    rule = [(" " * _MARGIN, ""), segment(doc.Span("─" * (_width(columns, gap) - _MARGIN), "faint"))]
    rows = zip(*(column.cells for column in columns), strict=True)
    header = row_lines([[doc.Span(column.title, "strong")] for column in columns])
    return [*header, rule, *(line for row in rows for line in row_lines(row))]


def _cell_lines(column: _Column, cell: Sequence[doc.Span]) -> Lines:
    lines: Lines = []
    for span in cell:
        room = column.width - width_of(span.text)
        if room >= 0:
            lines.append([(" " * room * column.spec.numeric, ""), segment(span)])
            continue
        from rich.cells import chop_cells

        pieces = [(part, s) for word, s in words(span) for part in chop_cells(word, column.width)]
        lines += wrapped("", pieces, column.width)
    return lines
