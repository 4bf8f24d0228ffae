import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, svmloss, value, write
from pytest import approx

from svmloss_cli.core.settings import LOSS_OPTIONS, Settings, ValueKind

APPLY = "--model model.json --features samples/points.csv"


@pytest.fixture
def version_1():
    """As the first release wrote it. It must keep opening, so it is never written anew."""
    return Path(shutil.copy(ROOT / "tests/fixtures/model_v1.json", "model.json"))


def test_version_1_opens_whole(version_1):
    found = svmloss(f"{APPLY} -f json").json
    assert found["loss"] == approx(1.234706552, abs=1e-9)
    assert found["classes"] == ["car", "cat", "frog"]
    assert json.loads(version_1.read_text())["settings"].items() <= found["settings"].items()


def test_version_2_opens_whole():
    path = ROOT / "tests/fixtures/model_v2.json"
    saved = json.loads(path.read_text())
    x = (np.array([3, 1]) - saved["scaling"]["mean"]) / saved["scaling"]["scale"]
    w, b = np.array(saved["weights"][0]), saved["bias"][0]
    found = svmloss(["--model", path, "--features", "3,1", "-y", "no", "-f", "json"]).json
    assert found["loss"] == approx(2 * (1 + w @ x + b) + 0.1 * w @ w)
    assert (found["classes"], found["examples"][0]["predicted"]) == (["no", "yes"], "yes")
    assert saved["settings"].items() <= found["settings"].items()


def test_version_3_opens_whole():
    path = ROOT / "tests/fixtures/model_v3.json"
    saved = json.loads(path.read_text())
    features = np.array([0, 1, 0, 0, 1, saved["encoding"]["means"][0], 90])
    x = (features - saved["scaling"]["mean"]) / saved["scaling"]["scale"]
    late, on_time = saved["weights"] @ x + saved["bias"]
    row = "size,carrier,weight_kg,distance_km,label\nsmall,rail,,90,late\n"
    found = svmloss(["-", "--model", path, "-f", "json"], row).json
    assert found["data_loss"] == approx(
        saved["settings"]["class_weights"][0] * (on_time - late + 1)
    )
    assert all(found["settings"][key] == approx(own) for key, own in saved["settings"].items())


@pytest.mark.parametrize(
    ("change", "word"),
    [
        ({"means": [1]}, "means"),
        ({"columns": ["size", "weight_kg", "distance_km"]}, "categories"),
        ({"categories": {"carrier": ["van"], "size": ["large", "small"]}}, "encoding"),
    ],
)
def test_a_damaged_encoding(change, word):
    saved = json.loads((ROOT / "tests/fixtures/model_v3.json").read_text())
    write("m.json", json.dumps(saved | {"encoding": saved["encoding"] | change}))
    assert svmloss("samples/parcels.csv --model m.json").refused("damaged", word)


@pytest.mark.parametrize(("option", "version"), [("", 1), ("--binary", 2)])
def test_only_a_binary_model_needs_version_2(option, version):
    data = "'1,1; 2,3; 0,4' -y b,a,b"
    assert value(f"train -s {data} --save m.json {option}") == value(
        f"--model m.json --features {data}"
    )
    assert json.loads(Path("m.json").read_text())["format_version"] == version


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--no-standardize --no-bias --penalty l1",
        "--squared --margin 3 --formulation worst-rival --class-weights cat=2 --reduction sum",
        "--cost-matrix samples/costs.csv --reg 1",
    ],
)
def test_a_saved_model_gives_the_loss_of_its_training(options):
    assert value(f"train samples/points.csv --save model.json {options}") == value(APPLY)


def test_options_override_those_of_the_model(version_1):
    found = svmloss(f"{APPLY} --reg 0 --margin 1 -f json").json
    assert (found["reg_loss"], found["settings"]["margin"]) == (0, 1)
    assert found["settings"]["class_costs"] == [1, 1, 2]


@pytest.mark.parametrize("command", ["explain", "compare", "grad --numeric", "sweep"])
def test_every_command_takes_a_model(version_1, command):
    run = svmloss(f"{command} {APPLY}")
    assert run.status == 0
    assert "1.2347" in run.out


@pytest.mark.parametrize(
    ("change", "word"),
    [
        ({"format_version": 4}, "newer"),
        ({"format_version": 2}, '"binary"'),
        ({"format_version": 2, "binary": True}, '"weights"'),
        ({"format_version": "1"}, "not a model file"),
        ({"weights": [[1, 2], [3, 4]]}, '"weights"'),
        ({"weights": [[1, 2], [3], [5, 6]]}, '"weights"'),
        ({"bias": [0, None, 0]}, '"bias"'),
        ({"bias": [0, True, 0]}, '"bias"'),
        ({"classes": ["a", "a", "b"]}, '"classes"'),
        ({"scaling": {"mean": [0, 0], "scale": [1, 0]}}, '"scale"'),
        ({"settings": {}}, '"margin"'),
        ({"features": ["u", "v"]}, "x1, x2"),
    ],
)
def test_a_model_that_is_damaged_or_does_not_fit(version_1, change, word):
    write(version_1, json.dumps(json.loads(version_1.read_text()) | change))
    assert svmloss(APPLY).refused("model.json", word)


def test_a_model_cut_short(version_1):
    write(version_1, version_1.read_text()[:-30])
    assert svmloss(APPLY).refused("model.json")


def test_features_of_another_width(version_1):
    assert svmloss("--model model.json --features 1,2,3 -y cat").refused("3 features", "has 2")


def test_a_failed_run_keeps_the_old_model(version_1):
    before = version_1.read_bytes()
    assert svmloss("train -s '1; x' -y a,b --save model.json").refused('"x"')
    assert version_1.read_bytes() == before


def another_value(name, option):
    """Arguments that take an option away from its default."""
    default = Settings._field_defaults[name]
    return {
        ValueKind.NUMBER: "0.75",
        ValueKind.AMOUNT: "0.25",
        ValueKind.SWITCH: "",
        ValueKind.CHOICE: next((word for word in option.choices if word != default), None),
        ValueKind.PER_CLASS: "1,2,3",
        ValueKind.PER_PAIR: "'0 1 2; 3 0 4; 5 6 0'",
        ValueKind.COLUMN: "care",
    }[option.kind]


@pytest.mark.parametrize("name", LOSS_OPTIONS)
def test_every_loss_option_survives_in_a_model(name):
    option = LOSS_OPTIONS[name]
    rows = "".join(f"{n % 5}.5,{n % 7}.25,{1 + n % 2},{'abc'[n % 3]}\n" for n in range(30))
    write("t.csv", "u,v,care,label\n" + rows)
    given = f"{option.flag} {another_value(name, option)}"
    usual = svmloss("train t.csv -f json").json
    trained = svmloss(f"train t.csv {given} --save m.json -f json").json
    opened = svmloss("--features t.csv --model m.json -f json").json
    assert opened["settings"][option.key] == trained["settings"][option.key]
    assert opened["settings"][option.key] != usual["settings"][option.key]
    assert opened["loss"] == pytest.approx(trained["loss"])
