"""`--by` against the same sums in plain Python."""

import random
from collections import defaultdict
from contextlib import nullcontext

import pytest
from helpers import svmloss, tiny_blocks, without_scanner, write

from svmloss_cli.core.evaluation.groups import GROUP_LIMIT

CLASSES = ["cat", "car", "frog", "ship"]
COLUMNS = [*CLASSES, "label", "site", "fold", "v"]
KEYS = ["site", "fold", "label", "predicted", "rival", "site fold", "label predicted", "rival site"]


def examples(count=120):
    """Scores in halves, so that there are ties."""
    dice = random.Random(1)
    return [
        {name: dice.randint(-6, 6) / 2 for name in CLASSES}
        | {
            "label": dice.choice(CLASSES),
            "site": dice.choice(["north", "south", "far east"]),
            "fold": dice.choice(["2", "01", "1"]),
            "v": dice.randint(1, 8) / 4,
        }
        for _ in range(count)
    ]


def table(rows, columns=COLUMNS):
    lines = [columns, *([row[name] for name in columns] for row in rows)]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


def with_results(row):
    others = [name for name in CLASSES if name != row["label"]]
    return row | {
        "loss": sum(max(0, row[name] - row[row["label"]] + 1) for name in others),
        "predicted": max(CLASSES, key=row.get),
        "rival": max(others, key=row.get),
    }


def expected(rows, keys, weighted=False, summed=False):
    members = defaultdict(list)
    for row in rows:
        members[tuple(row[key] for key in keys)].append(row)
    groups = []
    for names, own in members.items():
        weights = [row["v"] if weighted else 1 for row in own]
        loss = sum(v * row["loss"] for v, row in zip(weights, own, strict=True))
        correct = sum(row["predicted"] == row["label"] for row in own)
        groups.append(
            {
                "by": dict(zip(keys, names, strict=True)),
                "count": len(own),
                "loss": pytest.approx(loss if summed else loss / sum(weights)),
                "accuracy": pytest.approx(correct / len(own)),
            }
        )
    return groups


def by(keys):
    return " ".join(f"--by {key}" for key in keys)


@pytest.mark.parametrize("keys", [keys.split() for keys in KEYS], ids=KEYS)
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("summed", [False, True])
def test_groups(keys, weighted, summed):
    flags = "--sample-weight-column v" * weighted + " --reduction sum" * summed
    command = f"--score-columns {','.join(CLASSES)} {flags} --summary -f json"
    found = svmloss(f"{command} {by(keys)}", table(examples())).json
    assert found["groups"] == expected(map(with_results, examples()), keys, weighted, summed)
    assert found["loss"] == svmloss(command, table(examples())).json["loss"]


@pytest.mark.parametrize("keys", [["site"], ["rival"], ["label", "predicted"]])
def test_binary(keys):
    rows = [row | {"score": row["cat"], "label": str(int(row["car"] > 0))} for row in examples()]
    for row in rows:
        sign = 1 if row["label"] == "1" else -1
        row["loss"] = max(0, 1 - sign * row["score"])
        row["predicted"], row["rival"] = str(int(row["score"] > 0)), str(int(sign < 0))
    run = svmloss(f"{by(keys)} --classes 0,1 -f json", table(rows, ["score", "label", "site"]))
    assert run.json["groups"] == expected(rows, keys)


@pytest.mark.parametrize("has_ids", [False, True])
@pytest.mark.parametrize("cutting", [nullcontext, tiny_blocks])
def test_a_column_of_the_labels_file(has_ids, cutting):
    rows = [row | {"id": f"e{n}"} for n, row in enumerate(examples())]
    ids = ["id"] * has_ids
    write("scores.csv", table(rows, [*ids, *CLASSES, "site"]))
    write("labels.csv", table(rows[::-1] if has_ids else rows, [*ids, "label", "fold"]))
    with cutting():
        run = svmloss("scores.csv --labels-file labels.csv --by fold --by site -f json")
    assert run.json["groups"] == expected(map(with_results, rows), ["fold", "site"])


@pytest.mark.parametrize("scanner", [nullcontext, without_scanner])
@pytest.mark.parametrize("files", [1, 3])
@pytest.mark.parametrize("block", [60, 500])
def test_blocks_and_files_change_nothing(scanner, files, block):
    rows, size = examples(), 120 // files
    flags = "--by site --by fold --by rival --sample-weight-column v --histogram -f json"
    flags += " --worst 9 --show site,margin,rival,scores"
    whole = svmloss(flags, table(rows)).json
    parts = [write(f"{n}.csv", table(rows[n : n + size])) for n in range(0, 120, size)]
    with scanner(), tiny_blocks(block):
        assert svmloss(f"{' '.join(parts)} {flags}").json == whole


def test_the_penalty_is_left_out():
    linear = "--features samples/points.csv --weights samples/weights.csv --by label -f json"
    plain, penalised = svmloss(linear).json, svmloss(f"{linear} --reg 5").json
    assert penalised["loss"] > plain["loss"] and penalised["groups"] == plain["groups"]


def test_a_group_without_weight_has_no_average():
    data = "a,b,label,site,sample_weight\n1.5,2,a,x,0\n1.5,2,a,y,1\n"
    assert svmloss("--by site -f csv", data).out.splitlines()[1:] == ["x,1,,0", "y,1,1.5,0"]


def test_too_many_groups():
    def rows(count):
        return "a,b,label,user\n" + "".join(f"1.5,2,a,u{n}\n" for n in range(count))

    assert svmloss("--by user", rows(GROUP_LIMIT + 1)).refused("100,000", "--show")
    assert "99,950 other groups" in svmloss("--by user", rows(GROUP_LIMIT)).out
