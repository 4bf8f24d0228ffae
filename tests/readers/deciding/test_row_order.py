"""Which columns are ids, clusters, features or categories does not depend on the rows' order."""

import numpy as np
import pytest
from helpers import svmloss, table, write

COUNT = 2500
RANDOM = np.random.default_rng(0)
ROWS = np.arange(COUNT)
LABELS = RANDOM.integers(0, 3, COUNT)
NUMBERS = RANDOM.normal(size=COUNT).round(3)


def half(one, other):
    return np.where(RANDOM.random(COUNT) < 0.5, one, np.asarray(other, str))


def orders(values):
    rising = np.argsort(values, kind="stable")
    return rising, rising[::-1], RANDOM.permutation(COUNT)


def in_order(columns, order):
    return table({name: values[order] for name, values in columns.items()})


def scores():
    values = (RANDOM.normal(size=(COUNT, 3)) + 2 * np.eye(3)[LABELS]).round(3)
    return {f"logit_{n}": values[:, n] for n in range(3)} | {"label": LABELS}


@pytest.mark.parametrize(
    ("ids", "asks"),
    [
        ({"patient_id": ROWS // 5, "image_id": ROWS}, True),
        ({"id": ROWS, "patient_id": ROWS % 2000}, True),
        ({"id": ROWS, "category_id": LABELS}, True),
        ({"id": ROWS, "site_id": ROWS // 2000}, True),
        ({"id": ROWS, "scan_id": np.maximum(ROWS, 1)}, True),
        ({"run_id": 0 * ROWS, "image_id": ROWS}, False),
        ({"id": ROWS, "run_id": 0 * ROWS}, False),
    ],
    ids=lambda value: ",".join(value) if isinstance(value, dict) else "",
)
def test_diff_asks_the_same_and_finds_the_same_change(ids, asks):
    old, new, changes = ids | scores(), ids | scores(), []
    for order in orders(ROWS):
        write("old.csv", in_order(old, order))
        write("new.csv", in_order(new, RANDOM.permutation(COUNT)))
        offers = svmloss("diff old.csv new.csv -f json").offers
        assert bool(offers) == asks
        for flags in offers or [[]]:
            changes += [
                svmloss(["diff", "old.csv", "new.csv", "-f", "json", *flags]).json["change"]
            ]
    assert changes == pytest.approx([changes[0]] * len(changes))


def test_an_id_that_only_the_new_file_has_is_not_offered_as_the_clusters():
    write("old.csv", table(scores()))
    write("new.csv", table({"patient_id": ROWS // 5} | scores()))
    assert svmloss("diff old.csv new.csv").offers == [["--cluster", "none"]]


def test_a_warning_says_when_only_the_clusters_leave_it_unclear():
    old = {"group": ROWS % 10} | scores()
    wrong = {f"logit_{n}": np.where(ROWS % 10 < 3, -9, 1) * old[f"logit_{n}"] for n in range(3)}
    write("old.csv", table(old))
    write("new.csv", table(old | wrong))
    result = svmloss("diff old.csv new.csv --cluster group -f json").json
    assert result["verdict"] == "unclear" and "clearly worse" in result["warnings"][0]


@pytest.mark.parametrize("flags", ["", "--categorical auto"])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("v", half("unknown", NUMBERS)),
        ("v", half("", RANDOM.choice(["red", "green"], COUNT))),
        ("v", half("more", LABELS)),
        ("v", half("", RANDOM.choice(["true", "false"], COUNT))),
        ("v", RANDOM.choice(["true", "false", "maybe"], COUNT)),
        ("v", half("", RANDOM.choice(['"a\nb"', "c", '"d, e"'], COUNT))),
        ("index", half("0", abs(NUMBERS))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_train_finds_the_same_features(name, values, flags):
    columns, found = {"x": NUMBERS, name: values, "label": LABELS}, []
    for order in orders(values):
        run = svmloss(f"train --missing mean -f json {flags}", in_order(columns, order))
        found.append(run.status or run.json["features"])
    assert found == [found[0]] * 3
