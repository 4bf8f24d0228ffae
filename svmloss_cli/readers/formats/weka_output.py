"""Weka's predictions as CSV. A row is like `2,1:cat,3:frog,+,0,0.4,*0.6`: its number, the true and
the predicted class, a mark for an error, and the probabilities, with a star at the highest.
"""

import re
from collections.abc import Iterator

from svmloss_cli.core.categories import Coded
from svmloss_cli.errors import UserError
from svmloss_cli.readers.cells import as_text
from svmloss_cli.readers.formats import delimited
from svmloss_cli.readers.formats.catalog import ParseOptions
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Chunk, Table, Wanted
from svmloss_cli.readers.text.blocks import TextBlock
from svmloss_cli.readers.text.rows import TextBody

_ACTUAL, _PREDICTED, _DISTRIBUTION = 1, 2, 4
_CLASS = r"(\d+):'?(.*?)'?"


def parse(source: Source, options: ParseOptions) -> Table:
    """The classes are named as the first rows name them."""
    text = delimited.parse(source, options)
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
    star, separator = f"{text.separator}*", text.separator

    def without_stars(block: TextBlock) -> TextBlock:
        return block.with_data(block.data.replace(star.encode(), separator.encode()))

    text = text._replace(opening=without_stars(text.opening), rest=map(without_stars, text.rest))
    rows = [row._replace(cells=[cell.removeprefix("*") for cell in row.cells]) for row in rows]
    table = TextBody(text, header._replace(cells=names), rows).table
    named = (re.fullmatch(_CLASS, cell) for c in (_ACTUAL, _PREDICTED) for cell in table.sample(c))
    by_number = {int(match[1]): match[2] for match in named if match}
    classes = [by_number.get(number, f"class {number}") for number in range(1, count + 1)]

    def class_in(cell: str) -> str:
        match = re.fullmatch(_CLASS, cell)
        number = int(match[1]) if match else 0
        return classes[number - 1] if 1 <= number <= count else "" if cell.endswith("?") else cell

    def read(_: Table, wanted: Wanted) -> Iterator[Chunk]:
        for chunk in table.unchecked_chunks(wanted):
            columns = [
                Coded(codes, list(map(class_in, texts))) for codes, texts in chunk.categories
            ]
            yield chunk._replace(categories=columns)

    return table._replace(
        names=[name or None for name in names],
        head=[[class_in(as_text(cell)) for cell in row] for row in table.head],
        read=read,
        list_columns=range(_DISTRIBUTION, _DISTRIBUTION + count),
        list_name="distribution",
        classes=classes,
    )
