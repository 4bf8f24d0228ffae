"""Tables that fit the terminal without ever cutting a number."""

from collections.abc import Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment
from rich.table import Table as RichTable
from rich.text import Text as RichText

from svmloss_cli.render import document as doc
from svmloss_cli.render.escaping import printable
from svmloss_cli.render.terminal.lines import STYLES, Lines, trimmed

MOST_RICH_ROWS = 200  # Rich takes seconds over thousands; longer tables get plain rows
NARROWEST_TEXT = 10
_MARGIN, _GAP, _TIGHT_GAP = 2, 3, 2


class _Column:
    def __init__(self, spec: doc.Column, cells: Sequence[doc.Text]) -> None:
        self.spec, self.title = spec, printable(spec.title)
        spans = [doc.as_span(cell) for cell in cells]
        texts = [printable(span.text) for span in spans]
        texts = _aligned_at_point(texts) if spec.numeric else texts
        self.cells = [[span._replace(text=text)] for span, text in zip(spans, texts, strict=True)]
        self.width = max(map(cell_len, [self.title, *texts]))

    def stack_under(self, other: "_Column") -> None:
        self.cells = [above + below for above, below in zip(self.cells, other.cells, strict=True)]
        self.width = max(self.width, other.width)

    def least_width(self) -> int:
        """Text may wrap, but a word of ordinary length stays whole."""
        if self.spec.numeric:
            return self.width
        words = (word for cell in self.cells for span in cell for word in span.text.split())
        longest = max(map(cell_len, [*self.title.split(), *words]), default=0)
        return min(self.width, max(NARROWEST_TEXT, min(longest, 30)))


def _aligned_at_point(numbers: Sequence[str]) -> list[str]:
    parts = [number.partition(".") for number in numbers]
    before = max((len(whole) for whole, _, _ in parts), default=0)
    after = max((len(point + rest) for _, point, rest in parts), default=0)
    return [whole.rjust(before) + (point + rest).ljust(after) for whole, point, rest in parts]


def table_lines(table: doc.Table, console: Console) -> Lines:
    """The table, narrowed or continued below if it is too wide."""
    columns = [
        _Column(spec, [row[i] for row in table.rows]) for i, spec in enumerate(table.columns)
    ]
    gap = _TIGHT_GAP if _width(columns, _TIGHT_GAP) <= console.width < _width(columns) else _GAP
    if _width(columns, gap) <= console.width:
        return _draw(columns, console, gap)
    lines: Lines = []
    for part in _parts(_narrowed(columns, console.width), console.width):
        lines += ([[]] if lines else []) + _draw(part, console, gap)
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
            column.width = max(column.least_width(), column.width - excess)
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


def _draw(columns: Sequence[_Column], console: Console, gap: int) -> Lines:
    # Rich's versions differ in how they size `pad_edge=False`, so the last padding is cut here.
    padding, width = (0, gap - 1, 0, 0), _width(columns, gap) - _MARGIN
    table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, padding=padding, border_style="dim")
    for column in columns:
        table.add_column(
            RichText(_padded(column, column.title)), overflow="fold", width=column.width
        )
    rows = list(zip(*(column.cells for column in columns), strict=True))
    is_long = len(rows) > MOST_RICH_ROWS
    for row in [] if is_long else rows:
        table.add_row(*map(_rich_cell, columns, row))
    drawn = console.render_lines(table, console.options.update_width(width + gap), pad=False)
    lines = [Segment.adjust_line_length(line, width, pad=False) for line in drawn]
    lines += [_plain_row(columns, row, gap) for row in rows] if is_long else []
    return [trimmed([Segment(" " * _MARGIN), *line]) for line in lines]


def _padded(column: _Column, text: str) -> str:
    return text.rjust(column.width) if column.spec.numeric else text


def _rich_cell(column: _Column, cell: Sequence[doc.Span]) -> RichText:
    return RichText("\n").join(RichText(_padded(column, text), STYLES[tone]) for text, tone in cell)


def _plain_row(
    columns: Sequence[_Column], row: Sequence[Sequence[doc.Span]], gap: int
) -> list[Segment]:
    line = []
    for column, [(text, tone), *_] in zip(columns, row, strict=True):
        text = _padded(column, text)
        line.append(
            Segment(text + " " * (max(column.width - cell_len(text), 0) + gap), STYLES[tone])
        )
    return line
