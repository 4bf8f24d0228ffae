"""A block of a regular text table through `numpy.loadtxt`."""

import io
from itertools import groupby
from typing import NamedTuple

import numpy as np

from svmloss_cli.readers.blocks import Block, paired_quotes
from svmloss_cli.readers.dialect import MARKDOWN, SPACES
from svmloss_cli.readers.table import Chunk, Layout, Locate, encode


class Shape(NamedTuple):
    separator: str
    width: int
    written_width: int
    """With the empty cells that trailing separators make."""
    decimal_comma: bool


def parse(block: Block, shape: Shape, layout: Layout, locate: Locate) -> Chunk | None:
    """None where the block needs reading cell by cell."""
    has_quotes = b'"' in block.data
    if shape.separator == MARKDOWN or shape.decimal_comma or block.data.isspace():
        return None
    if has_quotes and paired_quotes(block.data, shape.separator) is None:
        return None
    # A field for each run of numbers and for each other cell, so that a ragged row cannot pass.
    numeric = set(layout.numeric)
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
    if list(layout.numeric) != (in_file := sorted(numeric)):
        numbers = numbers[:, np.searchsorted(in_file, layout.numeric)]
    labels = None if layout.label is None else encode(rows[str(layout.label)].tolist())
    has_overhang = any(any(rows[str(c)]) for c in range(shape.width, shape.written_width))
    if has_overhang or not np.isfinite(numbers).all() or (labels and "" in labels.texts):
        return None
    ids = None if layout.id is None else list(map(str.strip, rows[str(layout.id)].tolist()))
    return Chunk(numbers, labels, ids, locate)
