"""One category in several spellings, and models that know their own training examples."""

import csv
import io
import json
import os
import random
from datetime import datetime, timezone
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import svmloss, table, tiny_batches, value, write

from svmloss_cli.readers.columns.category_keys import category_key

# The texts of a row are one category, and no two rows are.
SPELLINGS = [
    ["van", "Van", "VAN", "van.", "\uff56\uff41\uff4e"],
    ["ros\u00e9", "rose\u0301", "ROS\u00c9."],
    ["on time", "On  time", "on\u00a0time"],
    ["True", "true", "TRUE"],
    ["False", "false"],
    ["b", "b."],
    ["B"],
    ["2", "2.0"],
    ["02"],
    ["2.5"],
    ["."],
    ["NA", "na"],
    ['say "so", twice', 'Say "so", twice.'],
    ["2020-01-02", "2020/1/2", "2020-01-02 00:00:00.000", "2.1.2020", "2 Jan 2020"],
    ["2020-01-03", "January 3, 2020", "3-Jan-2020"],
    ["2020-02-01", "2020-02-01T00:00:00Z", "2020-02-01 01:00:00+01:00"],
    ["01/02/2020"],
    ["2020-03-25", "25/03/2020", "3/25/2020"],
    ["2020-01-02 10:30", "2020-01-02T10:30:00.000000"],
    ["2020-01-02 10:30:00.5", "2020-01-02 10:30:00.500"],
    ["2020-13-45"],
    ["10:30:00", "10:30:00.000000"],
]  # fmt: skip


def test_which_texts_are_one_category():
    keys = [set(map(category_key, texts)) for texts in SPELLINGS]
    assert [texts for texts, own in zip(SPELLINGS, keys, strict=True) if len(own) > 1] == []
    assert len(set.union(*keys)) == len(SPELLINGS)


def saved(columns, kind):
    rows = list(zip(*columns.values(), strict=True))
    if kind == "parquet":
        pq.write_table(pa.table(columns), "in.parquet")
        return "in.parquet"
    if kind == "jsonl":
        records = (json.dumps(dict(zip(columns, row, strict=True))) for row in rows)
        return write("in.jsonl", "\n".join(records))
    csv.writer(file := io.StringIO()).writerows([columns, *rows])
    return write("in.csv", file.getvalue())


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet"])
def test_a_saved_model_gives_its_training_loss(kind):
    for seed in range(int(os.environ.get("FUZZ", "12"))):
        draw, count = random.Random(seed), 16
        pools = [draw.sample([*SPELLINGS, [""]], draw.randint(3, 5)) for _ in range(2)]
        chosen = [[*pool, *draw.choices(pool, k=count - len(pool))] for pool in pools]
        columns = {
            name: list(map(draw.choice, own)) for name, own in zip("uv", chosen, strict=True)
        }
        columns["size"] = [round(draw.gauss(0, 1), 2) for _ in range(count)]
        columns["label"] = ["yes", "no", *draw.choices(["yes", "no"], k=count - 2)]
        with tiny_batches(draw.choice([2, 1000])):
            command = f"train {saved(columns, kind)} --categorical u,v --save m.json -f json"
            trained = svmloss(command).json
        assert len(trained["features"]) == 1 + sum(own != [""] for pool in pools for own in pool)
        for other in ("csv", "jsonl", "parquet"):
            found = value(f"{saved(columns, other)} --model m.json")
            assert found == pytest.approx(trained["loss"], abs=1e-8), (seed, other)


def test_spellings_that_a_file_declares_stay_apart_in_the_model_too():
    header = "@relation r\n@attribute c {van,Van,bike}\n@attribute class {a,b}\n@data\n"
    write("in.arff", header + "van,a\nVan,b\nbike,a\nVAN,b\nBike,a\n")
    trained = svmloss("train in.arff --categorical auto --save m.json -f json").json
    assert trained["features"] == ["c=Van", "c=bike", "c=van"]
    assert value("in.arff --model m.json") == pytest.approx(trained["loss"])
    assert json.loads(Path("m.json").read_text())["encoding"]["categories"]["c"][0] == "Van"


@pytest.mark.parametrize("zone", [None, timezone.utc])
def test_dates_in_parquet_are_those_of_a_text_table(zone):
    days = [datetime(2020, 1, 1 + n % 25, tzinfo=zone) for n in range(50)]
    labels = ["ab"[day.day % 2] for day in days]
    write("in.csv", table({"day": [day.date() for day in days], "label": labels}))
    trained = svmloss("train in.csv --categorical auto --strict --save m.json -f json").json
    name = saved({"day": days, "label": labels}, "parquet")
    assert value(f"{name} --model m.json") == pytest.approx(trained["loss"])


def test_a_full_stop_after_a_label_makes_no_class_unless_a_model_has_both():
    rows = "x,label\n1,red\n2,red.\n5,blue\n6,blue\n"
    trained = svmloss("train --save m.json -f json", rows).json
    assert trained["classes"] == ["blue", "red"]
    assert value("- --model m.json", rows) == pytest.approx(trained["loss"])
    both = svmloss("train --classes blue,red,red. --save m.json -f json", rows).json
    assert value("- --model m.json", rows) == pytest.approx(both["loss"])
    assert both["loss"] != pytest.approx(
        svmloss("- --model m.json -f json", rows.replace(".", "")).json["loss"]
    )
