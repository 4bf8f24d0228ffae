"""A block of a regular text table through `numpy.loadtxt`, where there is no scanner."""

import io
from itertools import groupby

import numpy as np

from svmloss_cli.core.categories import encode
from svmloss_cli.readers.table import Chunk, Locate, Wanted
from svmloss_cli.readers.text.blocks import TextBlock, paired_quotes
from svmloss_cli.readers.text.dialect import SPACES, RowShape


def parse(shape: RowShape, wanted: Wanted, block: TextBlock, locate: Locate) -> Chunk | None:
    """None where the block needs reading cell by cell."""
    has_quotes = b'"' in block.data
    if shape.decimal_comma or block.data.isspace():
        return None
    if has_quotes and paired_quotes(block.data, shape.separator) is None:
        return None
    numeric = set(wanted.numbers)
    if not numeric.isdisjoint([*wanted.categories, *wanted.texts]):
        return None
    # A field for each run of numbers and for each other cell, so that a ragged row cannot pass.
    fields: list[tuple[str, str] | tuple[str, str, tuple[int]]] = []
    for is_numeric, group in groupby(range(shape.written_width), numeric.__contains__):
        run = list(group)
        fields += [(str(run[0]), "f8", (len(run),))] if is_numeric else [(str(c), "O") for c in run]
    try:
        rows = np.loadtxt(
            io.StringIO(block.text()) if has_quotes else block.text().split("\n"),
            dtype=fields,
            delimiter=None if shape.separator == SPACES else shape.separator,
            quotechar='"',
            comments=None,
            ndmin=1,
        )
    except ValueError:
        return None
    runs = [rows[field[0]] for field in fields if field[1] == "f8"]
    numbers = np.concatenate(runs, axis=1) if runs else np.empty((len(rows), 0))
    if list(wanted.numbers) != (in_file := sorted(numeric)):
        numbers = numbers[:, np.searchsorted(in_file, wanted.numbers)]
    categories = [encode(rows[str(column)].tolist()) for column in wanted.categories]
    has_overhang = any(any(rows[str(c)]) for c in range(shape.width, shape.written_width))
    if has_overhang or not np.isfinite(numbers).all():
        return None
    texts = [list(map(str.strip, rows[str(column)].tolist())) for column in wanted.texts]
    return Chunk(numbers, categories, texts, locate)
