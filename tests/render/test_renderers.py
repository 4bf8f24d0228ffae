import io
from typing import get_args

import numpy as np
import pytest

from svmloss_cli.render import document as doc
from svmloss_cli.render import latex, markdown
from svmloss_cli.render.terminal import Terminal

EQUATION = doc.Equation("L", "1", [doc.Line("=", ["417"])])
TABLE = doc.Table([doc.Column("loss", numeric=True)], [["417"]])
BLOCKS = [
    doc.Heading("417"),
    doc.Paragraph("417"),
    doc.Facts([("Loss", "417")]),
    TABLE,
    EQUATION,
    doc.Equations([EQUATION]),
    doc.Worked(doc.Heading("Example"), [], TABLE, EQUATION),
    doc.Curve("417", "loss", np.arange(3.0), np.arange(3.0)),
    doc.Map([[("417", 0)]]),
    doc.Commands(["svmloss -s 417"]),
]


def in_a_terminal(blocks):
    Terminal(file := io.StringIO(), is_terminal=False).write(blocks)
    return file.getvalue()


def test_there_is_a_sample_of_every_block_type():
    assert set(map(type, BLOCKS)) == set(get_args(doc.Block))


@pytest.mark.parametrize("render", [in_a_terminal, markdown.render, latex.render])
@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: type(block).__name__)
def test_every_renderer_shows_every_block(render, block):
    assert "417" in render([block])
