"""Which columns of a table fit the terminal, and how wide each is. No number is ever cut."""

import math
from collections.abc import Sequence
from copy import copy
from itertools import chain

from rich.cells import cell_len

from svmloss_cli.render.document import Column, TableBlock, Text, Tone
from svmloss_cli.render.escaping import printable

MARGIN = 2
_GAP, _TIGHT_GAP = 3, 2
_NARROWEST_TEXT, _SHORTEST_BAR = 10, 4


class FittedColumn:
    def __init__(self, spec: Column, cells: Sequence[Text]) -> None:
        self.spec, self.title = spec, printable(spec.title)
        self.texts = [printable(cell if isinstance(cell, str) else cell.text) for cell in cells]
        self.tones: list[Tone] = ["" if isinstance(cell, str) else cell.tone for cell in cells]
        if spec.numeric:
            self.texts = _aligned_at_point(self.texts, cell_len(self.title))
        widest = self.texts[:1] if spec.numeric else set(self.texts)
        self.width = self.full_width = max(map(cell_len, [self.title, *widest]))
        self.stacked: list[FittedColumn] = []
        """The columns whose cells stand under this one's."""

    def narrow(self, width: int) -> None:
        if self.spec.if_narrow == "shrink":
            self.texts = [bar[: math.ceil(len(bar) * width / self.width)] for bar in self.texts]
        self.width = width

    def least_width(self, room: int) -> int:
        """How narrow it can be. Text wraps, but a word stays whole unless it exceeds a line."""
        if self.spec.numeric:
            return self.width
        if self.spec.if_narrow == "shrink":
            return min(self.width, _SHORTEST_BAR)
        texts = chain([self.title], self.texts, *(other.texts for other in self.stacked))
        longest = max(map(cell_len, {word for text in texts for word in text.split()}), default=0)
        return min(self.width, max(_NARROWEST_TEXT, min(longest, room - MARGIN)))


def fitted(table: TableBlock, room: int) -> tuple[list[list[FittedColumn]], int]:
    """The columns of each part of the table, and the gap between columns.

    A table that is too wide first closes up, then narrows, and at last goes on in another part.
    """
    columns = [
        FittedColumn(spec, [row[i] for row in table.rows]) for i, spec in enumerate(table.columns)
    ]
    for gap in (_GAP, _TIGHT_GAP):
        if _width(columns, gap) <= room:
            return [columns], gap
    return _parts(_narrowed(columns, room), room), _GAP


def _aligned_at_point(numbers: Sequence[str], least_width: int) -> list[str]:
    parts = [number.partition(".") for number in numbers]
    after = max((len(point + rest) for _, point, rest in parts), default=0)
    before = max([least_width - after, *(len(whole) for whole, _, _ in parts)])
    return [whole.rjust(before) + (point + rest).ljust(after) for whole, point, rest in parts]


def _width(columns: Sequence[FittedColumn], gap: int = _GAP) -> int:
    return MARGIN + sum(column.width for column in columns) + gap * (len(columns) - 1)


def _narrowed(columns: Sequence[FittedColumn], room: int) -> list[FittedColumn]:
    """The columns that are neither dropped nor stacked, with the widest texts made narrower."""
    kept: list[FittedColumn] = []
    for column in columns:
        if column.spec.if_narrow == "stack":
            kept[-1].stacked.append(column)
            kept[-1].width = kept[-1].full_width = max(kept[-1].width, column.width)
        elif column.spec.if_narrow != "drop":
            kept.append(column)
    for column in sorted(kept, key=lambda column: -column.width):
        if (excess := _width(kept) - room) > 0:
            column.narrow(max(column.least_width(room), column.width - excess))
    return kept


def _parts(columns: Sequence[FittedColumn], room: int) -> list[list[FittedColumn]]:
    """The columns in groups that fit. Each group starts with the first column."""
    first, *others = columns
    parts = [[first]]
    for column in others:
        is_begun = len(parts[-1]) > 1 or parts[-1][0] is not first
        if is_begun and _width([*parts[-1], column]) > room:
            parts.append([first])
        fits = _width([*parts[-1], column]) <= room
        if fits or column.spec.numeric or column.width < first.width:
            parts[-1].append(column)
        else:  # text that has no room even beside the first column goes under it
            both = parts[-1][0] = copy(first)
            both.stacked = [*first.stacked, column, *column.stacked]
            both.width = max(first.width, room - MARGIN)
            both.title = f"{first.title}, {column.title}"
    for part in parts:  # text that was narrowed in vain takes back the room that its part has left
        for column in part[1:]:
            column.width = min(column.full_width, column.width + max(room - _width(part), 0))
    return parts
