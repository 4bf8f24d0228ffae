"""Compares `compare` and `grad --as` with the real libraries on seeded random inputs."""

import argparse
import itertools
import json
import math
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

os.environ["KERAS_BACKEND"] = "torch"

import keras
import numpy as np
import sklearn
import torch
import torchmetrics
from sklearn.metrics import hinge_loss
from torchmetrics.functional.classification import binary_hinge_loss, multiclass_hinge_loss

FLOAT32_ROUNDING = 2e-6
AT_KINKS = ("ties", "probabilities")  # where several slopes are right, and libraries differ
KINDS = {
    "logits": lambda random, shape: 3 * random.standard_normal(shape),
    "negative": lambda random, shape: -1 - 4 * random.random(shape),
    "probabilities": lambda random, shape: random.dirichlet([1] * max(shape[1], 2), shape[0])[
        :, : shape[1]
    ],
    "ties": lambda random, shape: random.integers(-1, 3, shape).astype(float),
    "absent class": lambda random, shape: random.standard_normal(shape),
}


def option_sets(random, width):
    """Every combination that some library supports."""
    for other in ({}, {"reduction": "sum"}, {"squared": True}):
        yield {"sample_weights": True} | other
    choices = {
        "margin": round(3 * random.random(), 2),
        "squared": True,
        "reduction": "sum",
        "class_weights": (3 * random.random(width)).round(2).tolist(),
    }
    names = list(choices) if width > 1 else ["squared", "reduction"]
    for size in range(len(names) + 1):
        for chosen in itertools.combinations(names, size):
            yield {name: choices[name] for name in chosen}


def library_losses(scores, labels, options, sample_weights):
    """What each library gives, if it has all the options; and its gradient, if it has one."""
    width, squared = scores.shape[1], options.get("squared", False)
    s, y = torch.tensor(scores, dtype=torch.float32, requires_grad=True), torch.tensor(labels)
    targets = np.eye(width)[labels] if width > 1 else labels[:, None].astype(float)
    reduction, weights = options.get("reduction", "mean"), options.get("class_weights")

    weight = weights and torch.tensor(weights)

    def in_keras(loss):
        given = sample_weights and np.array(sample_weights)
        return lambda: loss("sum" if reduction == "sum" else "sum_over_batch_size")(
            targets, s, given
        )

    def pytorch():
        return torch.nn.MultiMarginLoss(
            1 + squared, options.get("margin", 1), weight, reduction=reduction
        )(s, y)

    def scikit_learn():
        if width > 2:
            return hinge_loss(labels, scores, labels=range(width), sample_weight=sample_weights)
        decision = scores[:, 0] if width == 1 else scores[:, 1] - scores[:, 0]
        return hinge_loss(labels, decision, sample_weight=sample_weights)

    def torch_metrics():
        if width == 1:
            return binary_hinge_loss(s[:, 0], y, squared=squared)
        return multiclass_hinge_loss(s, y, width, squared=squared)

    of_keras = {"reduction", "sample_weights"}
    calls = [
        ("sklearn", {"sample_weights"}, scikit_learn),
        ("keras-hinge", of_keras, in_keras(keras.losses.Hinge)),
        ("keras-squared-hinge", {"squared", *of_keras}, in_keras(keras.losses.SquaredHinge)),
        ("torchmetrics", {"squared"}, torch_metrics),
    ]
    if width > 1:
        cross_entropy = torch.nn.CrossEntropyLoss(weight, reduction=reduction)
        calls += [
            ("pytorch", {"margin", "squared", "reduction", "class_weights"}, pytorch),
            ("keras-categorical-hinge", of_keras, in_keras(keras.losses.CategoricalHinge)),
            ("cross-entropy", {"reduction", "class_weights"}, lambda: cross_entropy(s, y)),
        ]
    losses = {name: call() for name, has, call in calls if options.keys() <= has}
    gradients = {
        name: torch.autograd.grad(loss, s)[0].tolist()
        for name, loss in losses.items()
        if name.startswith(("pytorch", "keras"))
    }
    return {name: torch.as_tensor(loss).item() for name, loss in losses.items()}, gradients


def flags(options):
    for name, given in options.items():
        if name != "sample_weights":
            yield "--" + name.replace("_", "-")
        if given is not True:
            yield ",".join(map(str, given)) if isinstance(given, list) else str(given)


def cases():
    random = np.random.default_rng(0)
    for kind, width in itertools.product(KINDS, (1, 2, 3, 10)):
        if kind == "absent class" and width < 3:
            continue  # scikit-learn then takes the one class that is left for the negative one
        for options in option_sets(random, width):
            scores = KINDS[kind](random, (6, width)).round(3)
            labels = random.integers(max(width, 2) - (kind == "absent class"), size=6)
            labels[:2] = 0, 1
            document = {"scores": scores.tolist(), "labels": labels.tolist()}
            if "sample_weights" in options:
                document["sample_weight"] = (0.1 + random.random(6)).round(2).tolist()
            weights = document.get("sample_weight")
            losses, gradients = library_losses(scores, labels, options, weights)
            yield {
                "name": f"{kind}, {width} wide, {' '.join(options) or 'plain'}",
                "input": document,
                "options": list(flags(options)),
                "losses": losses,
                "gradients": {} if kind in AT_KINKS else gradients,
            }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--record", type=Path, help="save some of the cases, for the tests")
    arguments = parser.parse_args()

    def ours(case, *command):
        done = subprocess.run(
            [arguments.program, *command, "-f", "json", *case["options"]],
            input=json.dumps(case["input"]),
            capture_output=True,
            text=True,
        )
        return json.loads(done.stdout) if done.returncode == 0 else {}

    def pairs(case):
        """What is compared, the library's numbers, and ours."""
        losses = ours(case, "compare").get("conventions", {})
        found = [(name, loss, losses.get(name, math.inf)) for name, loss in case["losses"].items()]
        for name, gradient in case["gradients"].items():
            found.append(
                (
                    f"grad --as {name}",
                    gradient,
                    ours(case, "grad", "--as", name).get("d_scores", math.inf),
                )
            )
        return found

    every = list(cases())
    differences = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for case, found in zip(every, pool.map(pairs, every), strict=True):
            for name, theirs, mine in found:
                differences.append(np.abs(np.subtract(mine, theirs)).max() / max(1, np.max(theirs)))
                if not differences[-1] <= FLOAT32_ROUNDING:
                    print(f"{case['name']}: {name} gives {theirs}, svmloss {mine}")
    if arguments.record:
        kept = [c for n, c in enumerate(every) if n % 23 == 0 or c["name"].endswith("plain")]
        arguments.record.write_text("[\n" + ",\n".join(map(json.dumps, kept)) + "\n]\n")

    print(", ".join(f"{m.__name__} {m.__version__}" for m in (torch, sklearn, keras, torchmetrics)))
    gradients = sum(len(case["gradients"]) for case in every)
    print(f"{len(every)} inputs, {len(differences) - gradients} losses and {gradients} gradients")
    print(f"largest difference {max(differences):.1e}")
    raise SystemExit(not all(difference <= FLOAT32_ROUNDING for difference in differences))


if __name__ == "__main__":
    main()
