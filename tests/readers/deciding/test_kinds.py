"""Probabilities, percentages, confidences and distances in place of scores."""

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


@pytest.mark.parametrize(
    ("flags", "text", "loss", "said"),
    [
        ("--from-percentages", "p,label\n80,0\n50,1\n", 1 + np.log(2), "from percentages"),
        ("--from-percentages", "a,b,label\n20,80,a\n", 1 + np.log(4), "log p"),
        ("--lower-is-better", "a,b,c,label\n-3.2,-5.1,1.7,a\n", 2.9, "negated"),
        (
            "--confidence-of guess",
            "guess,p,label\n0,0.8,1\n1,0.8,1\n",
            0.5 + np.log(2),
            "predicted",
        ),
        (
            "--confidence-of guess --from-percentages",
            "guess,p,y\nno,80,yes\n",
            1 + np.log(4),
            "predicted",
        ),
    ],
)
def test_a_conversion_gives_the_loss_and_is_named_in_the_settings(flags, text, loss, said):
    found = svmloss(f"{flags} -f json", text).json
    assert found["loss"] == pytest.approx(loss)
    assert said in found["settings"]["conversion"] and said in svmloss(flags, text).words


@pytest.mark.parametrize(
    ("flags", "text", "said"),
    [
        ("--from-percentages", "p,label\n101,0\n", "101 is not a percentage"),
        ("--lower-is-better", "a,b,label\n1.5,-inf,a\n", "not a number"),
        ("--lower-is-better --from-percentages", "p,label\n1,0\n", "cannot go together"),
        ("--confidence-of guess --raw-scores", "guess,p,label\n0,0.8,1\n", "cannot go together"),
        ("--confidence-of guess", "guess,p,q,label\n0,0.8,0.2,1\n", "one column"),
        ("--confidence-of guess", "guess,p,label\nmaybe,0.8,1\n", '"maybe"'),
    ],
)
def test_a_conversion_that_does_not_fit_is_refused(flags, text, said):
    assert svmloss(flags, text).refused(said)
