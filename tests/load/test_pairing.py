"""Which examples and classes `diff` takes to be the same."""

import json
from contextlib import nullcontext
from unittest.mock import patch

import numpy as np
import pytest
from helpers import svmloss, tiny_batches, write

from svmloss_cli.load import pairing

COUNT, CLASSES = 40, ["cat", "car", "frog"]
RANDOM = np.random.default_rng(0)
LABELS = RANDOM.integers(3, size=COUNT)
OLD, NEW = RANDOM.normal(size=(2, COUNT, 3)).round(3) + 2 * np.eye(3)[LABELS]
IN_ORDER, SHUFFLED = list(range(COUNT)), RANDOM.permutation(COUNT).tolist()


@pytest.fixture(autouse=True, params=[nullcontext, tiny_batches])
def in_batches(request):
    with request.param():
        yield


def records(scores, rows=IN_ORDER, ids="img{}", classes=CLASSES, labels=True):
    return [
        ({"id": ids.format(row)} if ids else {})
        | {name: float(scores[row, CLASSES.index(name)]) for name in classes}
        | ({"label": CLASSES[LABELS[row]]} if labels else {})
        for row in rows
    ]


def saved(name, rows):
    if name.endswith(".jsonl"):
        return write(name, "".join(json.dumps(row) + "\n" for row in rows))
    if name.endswith(".parquet"):
        import pyarrow
        import pyarrow.parquet

        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), name)
        return name
    lines = [rows[0], *(row.values() for row in rows)]
    return write(name, "".join(",".join(map(str, line)) + "\n" for line in lines))


def diff(old, new, options="", kind="csv"):
    return svmloss(f"diff {saved('old.csv', old)} {saved(f'new.{kind}', new)} -f csv {options}")


def changes(run):
    assert run.status == 0, run.err
    return [float(line.split(",")[-1]) for line in run.out.splitlines()[1:]]


def losses(scores):
    return np.maximum(scores - scores[IN_ORDER, LABELS][:, None] + 1, 0).sum(axis=1)


CHANGES = pytest.approx((losses(NEW) - losses(OLD)).tolist(), abs=1e-9)


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet"])
@pytest.mark.parametrize("rows", [IN_ORDER, SHUFFLED, [*range(25), *range(39, 24, -1)]])
@pytest.mark.parametrize("classes", [CLASSES, ["frog", "cat", "car"]])
def test_neither_order_matters(rows, classes, kind):
    run = diff(records(OLD), records(NEW, rows, classes=classes), kind=kind)
    assert changes(run) == CHANGES and run.err == ""


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet"])
def test_files_in_one_order_are_not_held(kind):
    with patch.object(pairing, "gather_scored", side_effect=AssertionError):
        run = diff(records(OLD, ids="{}"), records(NEW, ids="{}.0"), "--id-column id", kind)
    assert changes(run) == CHANGES


def test_costs_follow_the_old_order_of_the_classes():
    turned = records(NEW, classes=CLASSES[::-1])
    runs = [diff(records(OLD), new, "--class-costs 1,2,3") for new in (records(NEW), turned)]
    assert changes(runs[0]) == changes(runs[1]) != CHANGES


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
@pytest.mark.parametrize(
    ("old", "new"),
    [("{}", "{}.0"), ("00{}", "{}"), ("é {}", "é {}"), ('"a{}"', "a{}"), (" a{}\t", "a{}")],
)
def test_ids_in_another_order_and_another_spelling(old, new, kind):
    shuffled = records(NEW, SHUFFLED, new)
    assert changes(diff(records(OLD, ids=old), shuffled, "--id-column id", kind)) == CHANGES


def test_file_names_at_the_ends_of_the_ids():
    run = diff(records(OLD, ids="val/{}.png"), records(NEW, SHUFFLED, "{}.png"))
    assert changes(run) == CHANGES and "file names" in run.err
    new = records(NEW, ids="val/{}.png")
    new[-1]["id"] = "train/39.png"
    assert diff(records(OLD, ids="val/{}.png"), new).refused("val/39.png")


def test_ids_in_one_file_only():
    run = diff(records(OLD, ids=""), records(NEW))
    assert changes(run) == CHANGES and "img39," in run.out and "by position" in run.err


@pytest.mark.parametrize("missing", [0, 7, 39])
@pytest.mark.parametrize("order", [IN_ORDER, SHUFFLED])
def test_an_example_in_one_file_only(missing, order):
    fewer = records(NEW, [row for row in order if row != missing])
    assert diff(records(OLD), fewer).refused(f'old.csv: example "img{missing}"', "in new.csv")
    assert diff(fewer, records(OLD)).refused(f'new.csv: example "img{missing}"', "in old.csv")


def test_a_small_input_writes_no_row_before_its_error():
    with patch("svmloss_cli.readers.text.blocks.BLOCK_BYTES", 1 << 20):
        run = diff(
            records(OLD), records(NEW, [0, 1, 3, 2, *range(4, 40)]) + records(NEW, [1], "x{}")
        )
    assert run.refused('"x1"') and run.out == ""


def test_a_repeated_id():
    for rows in ([*SHUFFLED, 7], [*IN_ORDER, 7]):
        assert diff(records(OLD), records(NEW, rows)).refused("new.csv", '"img7"')
        assert diff(records(OLD, rows), records(NEW)).refused("old.csv", '"img7"')


def test_without_ids_the_counts_must_agree():
    assert diff(records(OLD, ids=""), records(NEW, range(39), "")).refused("old.csv: example 40 ")
    assert diff(records(OLD, range(39), ""), records(NEW, ids="")).refused("new.csv: example 40 ")


@pytest.mark.parametrize(("ids", "name"), [("img{}", '"img7"'), ("", "example 8 ")])
def test_labels_and_weights_must_agree(ids, name):
    old, new = records(OLD, ids=ids), records(NEW, ids=ids)
    old[7]["label"], new[7]["label"] = "cat", "frog"
    assert diff(old, new).refused(name, '"cat" in old.csv', '"frog" in new.csv')
    new[7]["label"] = "-100"
    assert diff(old, new).refused(name, "old.csv: ")
    assert diff(new, old).refused(name, "new.csv: ")
    old[7]["label"] = "-100"
    assert len(changes(diff(old, new))) == COUNT - 1
    old, new = ([row | {"sample_weight": 1} for row in records(s, ids=ids)] for s in (OLD, NEW))
    new[7]["sample_weight"] = 2
    assert diff(old, new).refused(name, "sample weight 1 in old.csv, but 2")
    assert diff(old, records(NEW, ids=ids)).refused("only one", "sample weights")


@pytest.mark.parametrize("weight", [1e-9, 0.1, 1e9])
def test_sample_weights_may_differ_only_as_float32_rounds_them(weight):
    def beside(other):
        old = [row | {"sample_weight": weight} for row in records(OLD)]
        return diff(old, [row | {"sample_weight": other} for row in records(NEW)])

    assert changes(beside(float(np.float32(weight)))) == CHANGES
    for factor in (0.9, 0.99999, 1.00001, 1.1):
        assert beside(factor * weight).refused('"img0" has the sample weight')


def test_other_classes():
    renamed = [
        {key.replace("car", "van"): v for key, v in r.items()} for r in records(NEW, labels=False)
    ]
    old, labels = records(OLD, labels=False), "-y " + ",".join(map(str, LABELS))
    assert diff(old, renamed, labels).refused("van", "--classes")
    assert changes(diff(old, renamed, f"{labels} --classes a,b,c")) == CHANGES
    assert diff(records(OLD), [row | {"dog": 0.5} for row in records(NEW)]).refused("4 scores")


def test_classes_without_names_are_paired_in_order():
    np.savez("old.npz", scores=OLD, labels=LABELS)
    run = svmloss(f"diff old.npz {saved('new.csv', records(NEW))} -f csv")
    assert changes(run) == CHANGES and ",frog," in run.out and "in order" in run.err


def test_one_score_for_the_other_class():
    write(
        "old.json",
        '{"classes": ["ham", "spam"], "scores": [[0.5], [-2]], "labels": ["spam", "spam"]}',
    )
    write(
        "new.json",
        '{"classes": ["spam", "ham"], "scores": [[-0.5], [1]], "labels": ["spam", "spam"]}',
    )
    assert changes(svmloss("diff old.json new.json -f csv")) == [0, -1]


def test_one_labels_file_serves_both():
    saved("labels.csv", records(OLD, SHUFFLED[::-1], classes=[]))
    old, flag = records(OLD, labels=False), "--labels-file labels.csv"
    assert changes(diff(old, records(NEW, SHUFFLED, labels=False), flag)) == CHANGES
    for order in (IN_ORDER, SHUFFLED, SHUFFLED[::-1]):
        fewer = records(NEW, order[:-1], labels=False)
        assert diff(old, fewer, flag).refused(f'"img{order[-1]}"', "new.csv")


def test_labels_that_depend_on_an_order():
    write("labels.txt", "".join(f"{label}\n" for label in LABELS))
    old, flag = records(OLD, labels=False), "--labels-file labels.txt"
    assert diff(old, records(NEW, SHUFFLED, labels=False), flag).refused("Labels without ids")
    turned, hint = records(NEW, classes=CLASSES[::-1], labels=False), "--score-columns cat,car,frog"
    assert diff(old, turned, flag).refused(hint)
    assert changes(diff(old, turned, f"{flag} {hint}")) == CHANGES


def test_pipes():
    saved("old.csv", records(OLD))
    with open(saved("new.csv", records(NEW))) as file:
        assert changes(svmloss("diff old.csv - -f csv", file.read())) == CHANGES
    assert svmloss("diff old.csv new.csv --labels-file -", "cat\n" * COUNT).refused("pipe")
