"""The loss in exact fractions, straight from its definition, and random cases for it."""

from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from helpers import typed, write
from hypothesis import strategies as st

from svmloss_cli.core.batch import Batch
from svmloss_cli.core.problem import LinearModel, Problem
from svmloss_cli.core.settings import LOSS_OPTIONS, Settings


def decimals(low, high, places=1):
    scale = 10**places
    return st.integers(low * scale, high * scale).map(lambda n: Decimal(n) / scale)


def vectors(size, numbers):
    return st.lists(numbers, min_size=size, max_size=size)


def matrices(rows, columns, numbers):
    return vectors(rows, vectors(columns, numbers))


class Case(NamedTuple):
    values: list
    labels: list
    classes: int
    sample_weights: list | None
    options: dict
    weights: list | None
    bias: list | None

    def scores(self):
        rows = [list(map(Fraction, row)) for row in self.values]
        if self.weights is None:
            return rows
        return [
            [
                sum(Fraction(w) * x for w, x in zip(row, features, strict=True)) + Fraction(b)
                for row, b in zip(self.weights, self.bias, strict=True)
            ]
            for features in rows
        ]

    def example_loss(self, scores, y):
        options = self.options
        delta, power = Fraction(options["margin"]), 2 if options["squared"] else 1
        ones = [1] * self.classes
        costs = (
            options["cost_matrix"][y]
            if "cost_matrix" in options
            else options.get("class_costs", ones)
        )
        rivals = [j for j in range(self.classes) if j != y]
        if len(scores) == 1:
            terms = [(costs[1 - y], delta - (2 * y - 1) * scores[0])]
        elif options["formulation"] == "one-vs-all":
            terms = [(1, delta - scores[y])] + [(costs[j], delta + scores[j]) for j in rivals]
        else:
            terms = [(costs[j], scores[j] - scores[y] + delta) for j in rivals]
        combine = max if options["formulation"] == "worst-rival" else sum
        total = combine(Fraction(cost) * max(0, inside) ** power for cost, inside in terms)
        return Fraction(options.get("class_weights", ones)[y]) * total

    def losses(self):
        return list(map(self.example_loss, self.scores(), self.labels))

    def loss(self):
        v = list(map(Fraction, self.sample_weights or [1] * len(self.labels)))
        total = sum(weight * loss for weight, loss in zip(v, self.losses(), strict=True))
        power = 2 if self.options.get("penalty") == "l2" else 1
        size = sum(abs(Fraction(w)) ** power for row in self.weights or [] for w in row)
        data = total / sum(v) if self.options["reduction"] == "mean" else total
        return data + Fraction(self.options.get("reg", 0)) * size

    def arguments(self):
        """The command line for this case. It writes the examples to a file."""
        names = [f"v{j}" for j in range(len(self.values[0]))]
        columns = [
            *zip(*self.values, strict=True),
            self.labels,
            *filter(None, [self.sample_weights]),
        ]
        header = [*names, "label", "sample_weight"][: len(columns)]
        path = write("case.csv", typed([header, *zip(*columns, strict=True)]).replace("; ", "\n"))
        found = [path, "--score-columns", "v*", "--raw-scores"]
        if self.weights is not None:
            found = [
                "--features",
                path,
                "--weights",
                typed(self.weights),
                "--bias",
                typed([self.bias]),
            ]
            found += ["--weights-layout", "classes-by-features"]
        for name, given in self.options.items():
            if name == "squared":
                found += ["--squared"] * given
                continue
            is_list = isinstance(given, list)
            text = typed(given if name == "cost_matrix" else [given]) if is_list else str(given)
            found += ["--" + name.replace("_", "-"), text]
        return found

    def in_floats(self):
        """The problem and the batch of scores."""

        def floats(given):
            if isinstance(given, list):
                return np.array(given, dtype=float)
            return float(given) if isinstance(given, Decimal) else given

        names = {option.key: name for name, option in LOSS_OPTIONS.items()}
        settings = Settings(**{names[key]: floats(given) for key, given in self.options.items()})
        numbers = np.arange(len(self.labels)) + 1
        labels, sample_weights = np.array(self.labels), floats(self.sample_weights)
        batch = Batch(floats(self.values), labels, numbers, None, sample_weights)
        model = self.weights and LinearModel(floats(self.weights), floats(self.bias))
        batch = model.apply(batch) if model else batch
        classes, binary = list(map(str, range(self.classes))), batch.values.shape[1] == 1
        return Problem(classes, settings, binary, model, floats(self.weights)), batch


@st.composite
def cases(draw, linear=None, most_classes=5):
    count, outputs = draw(st.integers(1, 5)), draw(st.integers(1, most_classes))
    classes, amounts = max(outputs, 2), decimals(0, 3)
    numbers = decimals(-4, 4, draw(st.sampled_from([0, 1, 1, 2])))
    options = {
        "margin": draw(st.just(Decimal(1)) | decimals(-1, 3)),
        "squared": draw(st.booleans()),
        "formulation": draw(st.sampled_from(["all-rivals", "worst-rival", "one-vs-all"])),
        "reduction": draw(st.sampled_from(["mean", "sum"])),
    }
    optional = {
        "class_costs": vectors(classes, amounts),
        "cost_matrix": matrices(classes, classes, amounts),
        "class_weights": vectors(classes, amounts),
    }
    options |= draw(st.fixed_dictionaries({}, optional=optional))
    if "cost_matrix" in options:
        options.pop("class_costs", None)
    width, weights, bias = outputs, None, None
    if draw(st.booleans()) if linear is None else linear:
        width = draw(st.integers(1, 3))
        weights, bias = draw(matrices(outputs, width, numbers)), draw(vectors(outputs, numbers))
        options |= {"reg": draw(decimals(0, 1, 2)), "penalty": draw(st.sampled_from(["l2", "l1"]))}
    return Case(
        draw(matrices(count, width, numbers)),
        draw(vectors(count, st.integers(0, classes - 1))),
        classes,
        draw(st.none() | vectors(count, amounts).filter(any)),
        options,
        weights,
        bias,
    )
