"""Tables that fit the terminal without ever cutting a number."""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat, zip_longest

from svmloss_cli.render import document as doc
from svmloss_cli.render.escaping import printable
from svmloss_cli.render.terminal.lines import (
    STYLES,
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
        texts = [printable(cell if isinstance(cell, str) else cell.text) for cell in cells]
        texts = _aligned_at_point(texts) if spec.numeric else texts
        self._texts = [texts]
        self._tones: list[list[doc.Tone]] = [
            ["" if isinstance(cell, str) else cell.tone for cell in cells]
        ]
        self.width = max(map(width_of, [self.title, *texts]))

    def stack_under(self, other: "_Column") -> None:
        self._texts += other._texts
        self._tones += other._tones
        self.width = max(self.width, other.width)

    def least_width(self, room: int) -> int:
        """Text may wrap, but a word stays whole unless it is longer than a line."""
        if self.spec.numeric:
            return self.width
        parts = (word for text in chain([self.title], *self._texts) for word in text.split())
        longest = max(map(width_of, parts), default=0)
        return min(self.width, max(NARROWEST_TEXT, min(longest, room - _MARGIN)))

    def cells(self, gap: int) -> Iterator[Lines]:
        """The lines of the title and then of each cell, with the gap after them."""
        yield self._lines(self.title, "strong", gap)
        first, *stacked = (
            map(self._lines, texts, tones, repeat(gap))
            for texts, tones in zip(self._texts, self._tones, strict=True)
        )
        for lines in first:
            for below in stacked:
                lines += next(below)
            yield lines

    def _lines(self, text: str, tone: doc.Tone, gap: int) -> Lines:
        if (room := self.width - width_of(text)) >= 0:
            before = room * self.spec.numeric
            return [[(" " * before, ""), (text, STYLES[tone]), (" " * (room - before + gap), "")]]
        from rich.cells import chop_cells

        whole = words(doc.Span(text, tone))
        pieces = [(part, style) for word, style in whole for part in chop_cells(word, self.width)]
        return [padded(line, self.width + gap) for line in wrapped("", pieces, self.width)]


def _aligned_at_point(numbers: Sequence[str]) -> list[str]:
    parts = [number.partition(".") for number in numbers]
    before = max((len(whole) for whole, _, _ in parts), default=0)
    after = max((len(point + rest) for _, point, rest in parts), default=0)
    return [whole.rjust(before) + (point + rest).ljust(after) for whole, point, rest in parts]


def table_lines(table: doc.Table, room: int) -> Iterator[list[Segment]]:
    """The table, narrowed or continued below if it is too wide."""
    columns = [
        _Column(spec, [row[i] for row in table.rows]) for i, spec in enumerate(table.columns)
    ]
    gap = _TIGHT_GAP if _width(columns, _TIGHT_GAP) <= room < _width(columns) else _GAP
    parts = [columns] if _width(columns, gap) <= room else _parts(_narrowed(columns, room), room)
    for index, part in enumerate(parts):
        yield from [[]] * bool(index)
        yield from _draw(part, gap)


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


def _draw(columns: Sequence[_Column], gap: int) -> Iterator[list[Segment]]:
    """A line at a time, since a table may have a million rows."""
    gaps, margin = [gap] * (len(columns) - 1) + [0], (" " * _MARGIN, "")
    blanks = [[(" " * (column.width + own), "")] for column, own in zip(columns, gaps, strict=True)]
    rule = segment(doc.Span("─" * (_width(columns, gap) - _MARGIN), "faint"))
    for row, cells in enumerate(zip(*map(_Column.cells, columns, gaps), strict=True)):
        for parts in zip_longest(*cells):
            line = [margin]
            for part, blank in zip(parts, blanks, strict=True):
                line += part or blank
            yield line
        if row == 0:
            yield [margin, rule]
