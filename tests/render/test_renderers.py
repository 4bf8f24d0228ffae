import io
import re
from typing import get_args

import numpy as np
import pytest
from helpers import LECTURE, svmloss

from svmloss_cli.render import document as doc
from svmloss_cli.render import latex, markdown
from svmloss_cli.render.terminal import Terminal

EQUATION = doc.Equation("L", "1", [doc.EquationLine("=", ["417"])])
TABLE = doc.TableBlock([doc.Column("loss", numeric=True)], [["417"]])
BLOCKS = [
    doc.Heading("417"),
    doc.Paragraph("417"),
    doc.Facts([("Loss", "417")]),
    TABLE,
    EQUATION,
    doc.Equations([EQUATION]),
    doc.Worked(doc.Heading("Example"), [], TABLE, EQUATION),
    doc.Curve("417", "loss", np.arange(3.0), np.arange(3.0)),
    doc.Map([[("417", 0)], [("a caption", None)]]),
    doc.Hint("417"),
    doc.Commands(["svmloss -s 417"]),
]


def in_a_terminal(blocks):
    Terminal(file := io.StringIO(), is_terminal=False).write(blocks)
    return file.getvalue()


def test_there_is_a_sample_of_every_block_type():
    assert set(map(type, BLOCKS)) == set(get_args(doc.Block))


@pytest.mark.parametrize("render", [in_a_terminal, markdown.render, latex.render])
@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: type(block).__name__)
def test_every_renderer_shows_every_block_that_is_for_it(render, block):
    is_for_the_screen = isinstance(block, doc.Map | doc.Hint)
    assert ("417" in render([block])) == (render is in_a_terminal or not is_for_the_screen)


def test_latex_cannot_break_a_number_after_a_minus_sign():
    text = latex.render([doc.Paragraph("(-0.3 to -2e-05), top-5, --3")])
    assert r"($-0.3$ to $-2$e\mbox{-}05), top-5, -{}-3" in text


def test_latex_stacks_a_cell_under_the_last_column():
    assert "\\ & & torch.nn.MultiMarginLoss \\" in svmloss(f"compare {LECTURE} -f latex").out


def test_latex_draws_the_margin_where_it_is():
    out = svmloss("solve -f latex", "X_1,X_2,label\n0,0,a\n2,0,b\n").out
    frame = out.partition("\\put(214,")[0]
    left, right = map(float, re.findall(r"\\put\(([\d.]+),[\d.]+\)\{\\circle\{10", frame))
    lines = [float(x) for x in re.findall(r"qbezier\[\d+\]\(([\d.]+)", frame)]
    assert sorted(lines) == pytest.approx([left, (left + right) / 2, right], abs=0.1)
    assert "$X_1$ across" in out and "X\\_1" not in out


@pytest.mark.parametrize("command", [f"compare {LECTURE}", f"{LECTURE} --histogram"])
def test_wide_tables_fit_40_columns(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    out = svmloss(command).out
    assert max(map(len, out.splitlines())) <= 40
    assert "keras.losses.CategoricalHinge" in out or "1   █████" in out
