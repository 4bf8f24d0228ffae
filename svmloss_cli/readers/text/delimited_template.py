"""The rows of a text table as a template for the scanner."""

import re
from collections.abc import Callable, Iterable

from svmloss_cli.readers.table import Chunk, Locate, Wanted
from svmloss_cli.readers.text.blocks import TextBlock
from svmloss_cli.readers.text.dialect import SPACES, RowShape
from svmloss_cli.readers.text.template import Kind, Slots, Template


def row_parser(shape: RowShape, wanted: Wanted) -> Callable[[TextBlock, Locate], Chunk | None]:
    """A function that reads a block of such rows, or declines it."""
    separator, numeric = shape.separator, set(wanted.numbers)
    number = Kind.CELL_NUMBER
    other = Kind.FILLED_CELL if separator == SPACES else Kind.CELL  # spaces leave none empty
    kinds = [number if column in numeric else other for column in range(shape.width)]
    kinds += [Kind.NOTHING] * (shape.written_width - shape.width)
    slots = Slots(kinds, range(len(kinds)), [separator.encode()] * (len(kinds) - 1) + [b"\n"])
    template = Template(slots, wanted, _unquoted, separator, "," if shape.decimal_comma else ".")

    def parse(block: TextBlock, locate: Locate) -> Chunk | None:
        if separator == SPACES and _has_other_spaces(block):
            return None
        chunk = template.parse(block, locate)
        # Where spaces separate, those beside a quoted line end are dropped.
        if chunk and separator == SPACES and b'"' in block.data:
            return chunk if len(chunk.numbers) == block.line_count else None
        return chunk

    return parse


def _has_other_spaces(block: TextBlock) -> bool:
    if block.data.isascii():
        return any(space in block.data for space in b"\t\v\f\x1c\x1d\x1e\x1f")
    return bool(re.search(r"[^\S \n]", block.text()))


def _unquoted(joined: str, _: object) -> Iterable[str]:
    cells = joined.split("\0")
    if '"' in joined:
        bare = (cell.lstrip(" ") for cell in cells)
        cells = [cell[1:-1].replace('""', '"') if cell[:1] == '"' else cell for cell in bare]
    return map(str.strip, cells)
