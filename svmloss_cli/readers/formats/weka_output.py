"""Weka's predictions as CSV. A row is like `2,1:cat,3:frog,+,0,0.4,*0.6`: its number, the true and
the predicted class, a mark for an error, and the probabilities, with a star at the highest.
"""

import re
from collections.abc import Iterator

from svmloss_cli.core.arrays import Coded
from svmloss_cli.messages import UserError
from svmloss_cli.readers.cells import as_text
from svmloss_cli.readers.formats import delimited
from svmloss_cli.readers.formats.catalog import ParseOptions
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Chunk, Table, Wanted
from svmloss_cli.readers.text.blocks import TextBlock, line_blocks
from svmloss_cli.readers.text.rows import TextBody

_ACTUAL, _PREDICTED, _DISTRIBUTION = 1, 2, 4
_CLASS = r"(\d+):(.*)"
_QUOTED_CELL = rb"(?<![^,\t\n])(\d+:)?'((?:[^'\\\n]|\\.)*)'(?=[,\t\n])"


def parse(source: Source, options: ParseOptions) -> Table:
    """The classes are named as the first rows name them."""
    text = delimited.text_rows(source, map(_as_csv, line_blocks(source)), options)
    header, *rows = (line for line in text.head if not line.cells[0].startswith("="))
    if header.cells[_DISTRIBUTION:][:1] != ["distribution"]:
        raise UserError(
            "Weka wrote only the predicted class's probability, and the loss needs that of every "
            "class. In Weka, turn on outputDistribution (-distribution).",
            source.name,
        )
    attributes = list(filter(None, header.cells[_DISTRIBUTION + 1 :]))
    count = (rows[0] if rows else header).written - _DISTRIBUTION - len(attributes)
    names = [*header.cells[:_DISTRIBUTION], *[""] * count, *attributes]
    table = TextBody(text, header._replace(cells=names), rows).table
    named = (re.fullmatch(_CLASS, cell) for c in (_ACTUAL, _PREDICTED) for cell in table.sample(c))
    by_number = {int(match[1]): match[2] for match in named if match and match[2] != "?"}
    classes = [by_number.get(number, f"class {number}") for number in range(1, count + 1)]
    numbers = set(map(str, range(1, count + 1)))

    def plain(column: int, cell: str) -> str:
        """A class by its name. An unknown one is empty, although Weka writes it as `1:?`."""
        if column not in (_ACTUAL, _PREDICTED):
            return cell
        number, _, name = cell.partition(":")
        if "?" in (cell, name):
            return ""
        return classes[int(number) - 1] if number in numbers else cell

    def read(_: Table, wanted: Wanted) -> Iterator[Chunk]:
        for chunk in table.unchecked_chunks(wanted):
            categories = [
                Coded(codes, [plain(column, text) for text in texts])
                for column, (codes, texts) in zip(wanted.categories, chunk.categories, strict=True)
            ]
            yield chunk._replace(categories=categories)

    return table._replace(
        names=[name or None for name in names],
        head=[[plain(c, as_text(cell)) for c, cell in enumerate(row)] for row in table.head],
        read=read,
        list_columns=range(_DISTRIBUTION, _DISTRIBUTION + count),
        list_name="distribution",
        classes=classes,
    )


def _as_csv(block: TextBlock) -> TextBlock:
    """The lines without their stars, and with CSV's quotes in place of Weka's."""

    def requoted(cell: re.Match[bytes]) -> bytes:
        text = (cell[1] or b"") + re.sub(rb"\\([^nrt])", rb"\1", cell[2])
        return b'"%b"' % text.replace(b'"', b'""')

    data = re.sub(rb"\*(?<=[,\t]\*)(?=\d)", b"", block.data)
    return block.with_data(re.sub(_QUOTED_CELL, requoted, data) if b"'" in data else data)
