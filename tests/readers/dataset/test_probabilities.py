"""--from-probabilities, in every command that reads scores."""

import numpy as np
import pytest
from helpers import SCORES, softmax, svmloss, typed, value

LABELS = ["-y", "0,1,2"]
COMMANDS = ["loss", "explain", "compare", "check", "grad", "sweep --over margin"]


def numbers_of(found):
    if isinstance(found, dict):
        shifted = ("scores", "score", "warnings", "suggestions", "hints")
        return numbers_of([own for key, own in found.items() if key not in shifted])
    if isinstance(found, list):
        return [number for item in found for number in numbers_of(item)]
    return [found] if isinstance(found, int | float) else []


@pytest.mark.parametrize("command", [c for c in COMMANDS if c != "compare"])
def test_probabilities_give_what_their_logits_give(command):
    def run(matrix, *flags):
        return svmloss([*command.split(), "-s", typed(matrix), *LABELS, "-f", "json", *flags]).json

    found = numbers_of(run(softmax(np.array(SCORES)), "--from-probabilities"))
    assert found == pytest.approx(numbers_of(run(SCORES)))
    assert found


@pytest.mark.parametrize("command", [*COMMANDS, "predict"])
@pytest.mark.parametrize("form", ["table", "json", "markdown", "latex"])
@pytest.mark.parametrize("typed_scores", ["1; 0; 0.5", "0 1 0; 1 0 0; 0 0.5 0.5"])
def test_certain_probabilities_never_become_nan(command, form, typed_scores):
    labels = [] if command == "predict" else ["-y", "1,0,1"]
    arguments = ["-s", typed_scores, *labels, "--from-probabilities", "-f", form]
    run = svmloss([*command.split(), *arguments])
    assert run.status in (0, 1), run.err
    assert "nan" not in run.out.lower()
    assert "Infinity" not in run.out


def test_one_column_becomes_the_log_odds():
    assert value("-s '0.5; 0.2' -y 1,1 --from-probabilities") == pytest.approx(1 + np.log(4) / 2)


def test_a_rival_of_probability_zero_costs_nothing():
    assert value("-s '0.5 0.5 0' -y 0 --from-probabilities") == 1


@pytest.mark.parametrize(
    ("scores", "label", "floored"),
    [
        ("0 0.5 0.5", "0", 2),
        ("0; 0.5", "1,1", 1 + np.log(2) / 2),
        ("1; 0.5", "0,1", 1 + np.log(2) / 2),
    ],
)
def test_a_true_class_of_probability_zero_needs_a_floor(scores, label, floored):
    command = f"-s '{scores}' -y {label} --from-probabilities"
    assert svmloss(command).refused("--probability-floor")
    assert value(f"{command} --probability-floor 0.5") == pytest.approx(floored)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("-s '1.5 0.2' --from-probabilities", "1.5 is not a probability"),
        ("-s '-0.1 0.2' --from-probabilities", "-0.1 is not a probability"),
        ("-s '0.8 0.2' --from-probabilities --raw-scores", "cannot go together"),
        ("-s '0.8 0.2' --probability-floor 0.1", "only with --from-probabilities"),
        ("-s '0.8 0.2' --from-probabilities --probability-floor 1", "below 1"),
    ],
)
def test_what_is_refused(flags, said):
    assert svmloss(f"{flags} -y 0").refused(said)


def test_raw_scores_silences_the_note():
    assert "probabilities" in svmloss("-s '0.8 0.2' -y 0").err
    assert svmloss("-s '0.8 0.2' -y 0 --raw-scores").err == ""
