"""What LIBSVM's `svm-predict -b 1` writes: a line `labels 2 1 3`, then a prediction and its
probabilities on each line.
"""

from svmloss_cli.readers.cells import number_in
from svmloss_cli.readers.formats import delimited
from svmloss_cli.readers.formats.catalog import ParseOptions
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Table
from svmloss_cli.readers.text.dialect import Line
from svmloss_cli.readers.text.rows import TextBody, TextRows


def parse(source: Source, options: ParseOptions) -> Table | TextRows:
    """A table that only begins like this, with no probabilities in it, is ordinary text."""
    text = delimited.parse(source, options)
    has_title = len(text.head) > 1 and text.head[0].cells[0] == "labels"
    if not has_title or not all(map(_adds_up_to_one, text.head[1:])):
        return text
    header, *rows = text.head
    return TextBody(text, header._replace(cells=["prediction", *header.cells[1:]]), rows).table


def _adds_up_to_one(row: Line) -> bool:
    numbers = [number_in(cell) or 0 for cell in row.cells[1:]]
    return abs(sum(numbers) - 1) < 1e-3 and min(numbers) >= 0
