"""A document in the terminal, drawn by Rich.

Rich gets all text as `Text` or `Segment`, never as a string, in which it would read markup.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, dropwhile, groupby, islice, zip_longest
from typing import TextIO

from rich import box
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.control import Control
from rich.segment import ControlType, Segment, SegmentLines
from rich.style import Style
from rich.table import Table
from rich.text import Text

from svmloss_cli.render import document as doc
from svmloss_cli.render.escaping import printable
from svmloss_cli.render.fitting import MARGIN, FittedColumn, fitted

WIDEST_PROSE = 96
MOST_DRAWN_CELLS = 1000  # a Rich table takes a second for 10,000 cells
_LINES_PER_WRITE = 1000
_GAP_BESIDE_TABLE, _LEAST_ROOM_BESIDE_TABLE = 4, 40

# The terminal's own colours suit both light and dark screens. Plain blue would vanish on black.
_STYLES: dict[doc.Tone, Style | None] = {
    "": None,
    "strong": Style(bold=True),
    "faint": Style(dim=True),
    "good": Style(color="green"),
    "bad": Style(color="red", bold=True),
    "true": Style(color="bright_blue", bold=True),
}
_CLASS_STYLES = [
    Style(color=name) for name in ("bright_blue", "red", "green", "magenta", "cyan", "yellow")
]

Lines = Iterable[list[Segment]]
Cell = tuple[str, doc.Tone]


class Terminal:
    def __init__(self, file: TextIO, is_terminal: bool) -> None:
        # Output in a pipe, as to a pager, still fits the screen, and never has colour.
        screen = Console(force_terminal=False, legacy_windows=None if is_terminal else False)
        self.width, self.height = screen.width or 80, screen.height or 25  # COLUMNS may be 0
        self.console = Console(
            file=file,
            width=self.width,
            height=self.height,
            force_terminal=is_terminal,
            legacy_windows=screen.legacy_windows,
            color_system=None if screen.no_color else "auto",
        )
        self._head = lru_cache(self._drawn)
        self._is_long = False

    def write(self, blocks: Sequence[doc.Block]) -> None:
        lines = self.lines(blocks)
        while some := list(islice(lines, _LINES_PER_WRITE)):
            self.console.print(SegmentLines(some, new_lines=True), crop=False)

    def lines(self, blocks: Sequence[doc.Block]) -> Iterator[list[Segment]]:
        """The lines of the blocks, with an empty one between two blocks."""
        self._is_long = sum(map(_cell_count, blocks)) > MOST_DRAWN_CELLS
        for index, block in enumerate(blocks):
            if index:
                yield []
            yield from map(_trimmed, self._block(block))

    def screenfuls(self, blocks: Sequence[doc.Block]) -> Iterator[SegmentLines]:
        """The lines in parts that fit above a prompt. A block is split only if it must be."""
        room, lines = max(self.height - 1, 1), list(self.lines(blocks))
        while lines:
            gaps = [at for at, line in enumerate([*lines, []][: room + 1]) if not line]
            end = max(gaps, default=0) or room
            yield SegmentLines(lines[:end], new_lines=True)
            lines = list(dropwhile(lambda line: not line, lines[end:]))

    def blank_the_line_above(self) -> None:
        self.console.control(Control((ControlType.CURSOR_UP, 1), (ControlType.ERASE_IN_LINE, 0)))
        self.console.line()

    def _block(self, block: doc.Block) -> Lines:
        prose_width = min(self.width, WIDEST_PROSE)
        match block:
            case doc.Heading(text, detail):
                return self._prose([doc.Span(text, "strong"), f" {detail}".rstrip()], self.width)
            case doc.Paragraph(text, tone):
                return self._prose([doc.Span(text, tone)], prose_width)
            case doc.Hint(text):
                return self._prose([doc.Span(text, "faint")], prose_width)
            case doc.Facts(pairs):
                return self._facts(pairs, prose_width)
            case doc.TableBlock():
                return self._table(block)
            case doc.Equation():
                return _equation(block, self.width)
            case doc.Equations(each):
                return [line for equation in each for line in _equation(equation, self.width)]
            case doc.Worked():
                return self._worked(block)
            case doc.Curve():
                from svmloss_cli.render.curve import curve_rows

                return [list(map(_segment, row)) for row in curve_rows(block, prose_width)]
            case doc.Map(rows):
                return self._picture(rows)
            case doc.Commands(lines):
                # A script reads a command a line, and the shells of Windows take no backslash.
                if self.console.is_terminal and sys.platform != "win32":
                    lines = block.continued(self.width - MARGIN)
                return [[_segment(doc.Span(" " * MARGIN + line, "true"))] for line in lines]

    def _picture(self, rows: Sequence[Sequence[tuple[str, int | None]]]) -> Lines:
        """A picture would be unreadable if it wrapped. Its last line is a caption."""
        *lines, caption = ([_in_class_colour(text, index) for text, index in row] for row in rows)
        if (width := max(map(Segment.get_line_length, lines))) > self.width:
            return self._block(doc.Hint(f"(A picture is left out. It needs {width} columns.)"))
        return [*lines, *self._prose([part.text for part in caption], self.width)]

    def _prose(self, texts: Iterable[doc.Text], width: int, lead: str = "") -> Lines:
        """The texts, wrapped to the right of the lead."""
        segments = list(map(_segment, texts))
        if cell_len(lead) + Segment.get_line_length(segments) <= width:
            yield [Segment(lead), *segments]
            return
        whole = Text.assemble(*((text, style or "") for text, style, _ in segments))
        for line in self._wrapped(whole, width - cell_len(lead)):
            yield [Segment(lead), *line.render(self.console)]
            lead = " " * cell_len(lead)

    def _wrapped(self, text: Text, room: int) -> list[Text]:
        """The text's lines. A word that is too long gets its own line, or Rich would cut it."""
        lines: list[Text] = []
        for fit, words in groupby(text.split(" "), lambda word: word.cell_len <= room):
            run = list(words)
            lines += Text(" ").join(run).wrap(self.console, room) if fit else run
        return lines

    def _facts(self, pairs: Sequence[doc.Fact], width: int) -> Lines:
        indent = max(cell_len(name) for name, _ in pairs) + 2
        for name, value in pairs:
            yield from self._prose([value], width, set_cell_size(name, indent))

    def _worked(self, example: doc.Worked) -> Lines:
        yield from self._block(example.heading)
        for equation in example.before:
            yield from _equation(equation, self.width, MARGIN)
        table = list(self._table(example.table))
        # In a pipe the arithmetic stays on lines of its own, where it can be searched and copied.
        both = self.console.is_terminal and _side_by_side(table, example.equation, self.width)
        yield from both or [*table, [], *_equation(example.equation, self.width, MARGIN)]

    def _table(self, table: doc.TableBlock) -> Lines:
        parts, gap = fitted(table, self.width)
        margin = Segment(" " * MARGIN)
        for index, columns in enumerate(parts):
            if index:
                yield []
            yield from ([margin, *line] for line in self._part(columns, gap))
        if caption := f"{table.caption} {table.hint}".strip():
            yield from self._prose([doc.Span(caption, "faint")], self.width, margin.text)

    def _part(self, columns: Sequence[FittedColumn], gap: int) -> Lines:
        """The lines of these columns. In a long document, only their head is a Rich table."""
        widths = (*(column.width + gap for column in columns[:-1]), columns[-1].width)
        titles = tuple(map(self._title, columns))
        if not self._is_long:
            yield from self._drawn(widths, titles, self._rows(columns))
            return
        yield from self._head(widths, titles)
        for row in self._rows(columns):
            cells = zip(row, widths, strict=True)
            yield [Segment(set_cell_size(text, n), _STYLES[tone]) for (text, tone), n in cells]

    def _drawn(
        self, widths: Sequence[int], titles: Sequence[str], rows: Iterable[Sequence[Cell]] = ()
    ) -> Lines:
        """A Rich table. Each width but the last includes the gap to the next column."""
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=0, border_style="dim")
        for index, (title, width) in enumerate(zip(titles, widths, strict=True), 1):
            divider = index < len(widths)
            table.add_column(Text(title), width=width - divider, no_wrap=True)
        for row in rows:
            table.add_row(*(Text(text, _STYLES[tone] or "") for text, tone in row))
        # With less room than it needs, Rich would cut numbers.
        options = self.console.options.update_width(sum(widths) + 1)
        return self.console.render_lines(table, options, pad=False)

    def _title(self, column: FittedColumn) -> str:
        if column.spec.numeric:
            return " " * (column.width - cell_len(column.title)) + column.title
        return "\n".join(self._folded(column.title, column.width))

    def _rows(self, columns: Sequence[FittedColumn]) -> Iterator[Sequence[Cell]]:
        """The cells of each line. A row takes several lines where its text wraps or is stacked."""
        if not any(column.stacked or column.width < column.full_width for column in columns):
            yield from zip(*(zip(c.texts, c.tones, strict=True) for c in columns), strict=True)
            return
        blank: Cell = ("", "")
        for row in range(len(columns[0].texts)):
            yield from zip_longest(*(self._cell(c, row) for c in columns), fillvalue=blank)

    def _cell(self, column: FittedColumn, row: int) -> list[Cell]:
        parts = ((own.texts[row], own.tones[row]) for own in (column, *column.stacked))
        return [(line, tone) for text, tone in parts for line in self._folded(text, column.width)]

    def _folded(self, text: str, width: int) -> list[str]:
        if cell_len(text) <= width:
            return [text]
        if self._is_long:  # several times quicker than Rich, where it works
            parts = doc.filled(text.split(" "), width)
            if max(map(cell_len, parts)) <= width:
                return parts
        lines = Text(text).wrap(self.console, width, overflow="fold")
        return [plain for line in lines if (plain := line.plain.strip())]


def _cell_count(block: doc.Block) -> int:
    table = block.table if isinstance(block, doc.Worked) else block
    return len(table.rows) * len(table.columns) if isinstance(table, doc.TableBlock) else 0


def _segment(text: doc.Text) -> Segment:
    span = doc.as_span(text)
    return Segment(printable(span.text), _STYLES[span.tone])


def _in_class_colour(text: str, index: int | None) -> Segment:
    style = None if index is None else _CLASS_STYLES[index % len(_CLASS_STYLES)]
    return Segment(printable(text), style)


def _equation(equation: doc.Equation, width: int, indent: int = 0) -> list[list[Segment]]:
    """The equation's lines, which break only between its pieces. The result is bold."""
    name, lines = " " * indent + printable(equation.name), []
    blank = " " * cell_len(name)
    for line in equation.lines:
        style = _STYLES["strong" if line is equation.lines[-1] else ""]
        lead = f"{name} {line.sign} "
        for part in doc.filled(line.pieces, width - len(blank) - len(" = ")):
            lines.append([Segment(lead), Segment(part, style)])
            name, lead = blank, f"{blank}   "
    return lines


def _side_by_side(table: list[list[Segment]], equation: doc.Equation, width: int) -> Lines | None:
    """The table with the equation beside it, if there is room and that takes no more lines."""
    ends = list(map(Segment.get_line_length, table))
    start = max(ends) + _GAP_BESIDE_TABLE
    if (room := width - start) < _LEAST_ROOM_BESIDE_TABLE:
        return None
    beside, height = _equation(equation, room), max(len(table), len(equation.lines))
    if len(beside) > height or max(map(Segment.get_line_length, beside)) > room:
        return None
    gaps = [[Segment(" " * (start - end))] for end in ends + [0] * (height - len(table))]
    return [list(chain(*parts)) for parts in zip_longest(table, gaps, beside, fillvalue=())]


def _trimmed(line: list[Segment]) -> list[Segment]:
    """The line without the spaces at its end, which Rich adds to fill the width."""
    for end in reversed(range(len(line))):
        if text := line[end].text.rstrip():
            return [*line[:end], Segment(text, line[end].style)]
    return []
