"""Loading needs no command line."""

import numpy as np
import pytest
from helpers import LECTURE, SCORES, tiny_blocks, write

from svmloss_cli.core.batch import gather
from svmloss_cli.load.options import LossOptions, ModelOptions, Request
from svmloss_cli.load.scores import load
from svmloss_cli.readers.options import InputOptions


def test_a_file_becomes_a_problem_and_batches():
    loaded = load(Request(InputOptions(files=(LECTURE,)), loss=LossOptions({"delta": 2})))
    batch = gather(loaded.batches)
    assert (loaded.problem.classes, loaded.problem.settings.delta) == (["cat", "car", "frog"], 2)
    assert (batch.values.tolist(), batch.labels.tolist()) == (SCORES, [0, 1, 2])
    assert loaded.notes == []


def test_a_model_computes_the_scores():
    model = ModelOptions(features=("1,2",), weights="1,0; 0,1; 1,1", bias="0,0,.5")
    loaded = load(Request(InputOptions(labels=("0",)), model))
    assert gather(loaded.batches).values.tolist() == [[1, 2, 3.5]]


def test_each_load_has_its_own_notes():
    path = write("in.csv", "a,b,label,text\n1.5,2.5,a,x\n")
    first, second = (load(Request(InputOptions(files=(name,)))) for name in (path, LECTURE))
    gather(first.batches), gather(second.batches)
    assert [note.level for note in first.notes] == ["Note"]
    assert second.notes == []


@pytest.mark.parametrize(
    "text",
    [
        "site,a,b,label\n" + "north,1.5,2.5,a\nsouth,0.5,2.5,b\n" * 9,
        '{"site": "north", "a": 1.5, "b": 2.5, "label": "a"}\n'
        '{"site": "south", "a": 0.5, "b": 2.5, "label": "b"}\n' * 9,
    ],
)
def test_any_column_can_be_carried(text):
    inputs = InputOptions(files=(write("in.txt", text),), carried_columns=("site", "label"))
    with tiny_blocks():
        batch = gather(load(Request(inputs)).batches)
    carried = {name: list(column.cells()) for name, column in batch.carried.items()}
    assert carried == {"site": ["north", "south"] * 9, "label": ["a", "b"] * 9}
    assert list(batch.take(np.array([1])).carried["site"].cells()) == ["south"]
