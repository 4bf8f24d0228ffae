"""Compares `svmloss train` with the true minimum, found by CVXPY's interior-point solver.

It fails if a run that claims to have converged is over 0.1% above the solver's loss, or if a run's
loss is not that of the model which it saved.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import cvxpy as cp
import numpy as np
from scipy import sparse
from sklearn import datasets, preprocessing

ALLOWED_EXCESS = 1e-3
PROBLEMS_PER_TABLE = 20


def tables(random):
    for name in ("iris", "wine", "breast_cancer", "digits"):
        features, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
        yield name, features[:400], labels[:400]
    for name, count, width, classes in (("tall", 300, 8, 5), ("wide", 40, 300, 4)):
        labels = np.arange(count) % classes
        features = random.normal(size=(classes, width))[labels] + random.normal(size=(count, width))
        yield name, features * 10 ** random.uniform(-2, 2, width), labels
    # Both have over 2,000,000 cells, so that they are trained without their zeros.
    yield "documents", *word_counts(random, 400, 6000, words=30)
    yield "many documents", *word_counts(random, 4200, 500, words=6)


def word_counts(random, count, width, words):
    """Of three classes. Some words are far commoner than others, and a tenth tell the class."""
    labels = np.arange(count) % 3
    common = (width ** random.random((count, words))).astype(int) - 1
    telling = width - 1 - 3 * random.integers(10, size=common.shape) - labels[:, None]
    used = np.where(random.random(common.shape) < 0.1, telling, common)
    cells = np.repeat(np.arange(count), words), used.ravel()
    return sparse.csr_matrix((np.ones(used.size), cells), (count, width)), labels


def random_options(random, classes):
    options = {
        "formulation": random.choice(["all-rivals", "worst-rival", "one-vs-all"]),
        "penalty": random.choice(["l2", "l1"], p=[0.75, 0.25]),
        "reg": random.choice([0.001, 0.01, 0.1, 1]),
        "class-costs": random.integers(1, random.choice([2, 6]), classes),
    }
    return options | {
        flag: True for flag in ("squared", "no-bias", "no-standardize") if random.random() < 0.3
    }


def standardised(features):
    """The features, and a shift that is still to be taken off, since it would fill in the zeros."""
    if sparse.issparse(features):
        scaled = preprocessing.scale(features, with_mean=False)
        return scaled, np.asarray(scaled.mean(axis=0))
    deviation = features.std(axis=0)
    return (features - features.mean(axis=0)) / np.where(deviation > 0, deviation, 1), None


def losses(features, labels, options, model):
    """The loss of the model, and the least that the solver finds."""
    features, shift = (features, None) if "no-standardize" in options else standardised(features)
    costs = options["class-costs"]
    is_true = np.eye(len(costs))[labels]
    weights, bias = cp.Variable((features.shape[1], len(costs))), cp.Variable((1, len(costs)))
    scores = features @ weights + (0 if "no-bias" in options else np.ones((len(labels), 1)) @ bias)
    weights.value, bias.value = np.transpose(model["weights"]), np.array([model["bias"]])
    constraints = []
    if shift is not None:  # as a variable, it keeps the solver's equations sparse
        offset = cp.Variable(bias.shape, value=shift @ weights.value)
        scores -= np.ones((len(labels), 1)) @ offset
        constraints.append(offset == shift @ weights)
    if options["formulation"] == "one-vs-all":
        violations, factors = 1 - cp.multiply(2 * is_true - 1, scores), np.where(is_true, 1, costs)
    else:
        true_scores = cp.multiply(is_true, scores) @ np.ones((len(costs), len(costs)))
        violations, factors = scores - true_scores + 1, np.where(is_true, 0, costs)
    terms = cp.multiply(factors, cp.pos(violations) ** (2 if "squared" in options else 1))
    data = cp.sum(cp.max(terms, axis=1) if options["formulation"] == "worst-rival" else terms)
    penalty = cp.sum_squares(weights) if options["penalty"] == "l2" else cp.sum(cp.abs(weights))
    problem = cp.Problem(cp.Minimize(data / len(labels) + options["reg"] * penalty), constraints)
    of_model = problem.objective.value
    # Some minima are 1e-10, so the solver's absolute tolerance must not end the search.
    problem.solve(cp.CLARABEL, tol_gap_abs=1e-16)
    return of_model, problem.objective.value


def flags(options):
    for name, given in options.items():
        yield f"--{name}"
        if given is not True:
            yield ",".join(map(str, np.atleast_1d(given)))


def written(features, labels, folder):
    if sparse.issparse(features):
        path = Path(folder, "data.svm")
        datasets.dump_svmlight_file(features, labels, str(path), zero_based=False)
    else:
        path = Path(folder, "data.json")
        path.write_text(json.dumps({"features": features.tolist(), "labels": labels.tolist()}))
    return path


def trained(program, features, labels, options):
    with tempfile.TemporaryDirectory() as folder:
        saved, data = Path(folder, "model.json"), written(features, labels, folder)
        command = [program, "train", data, "-f", "json", "--save", saved, *flags(options)]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        return json.loads(done.stdout), json.loads(saved.read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    program, random = parser.parse_args().program, np.random.default_rng(0)
    converged, failures = [], 0
    for name, features, labels in tables(random):
        for _ in range(PROBLEMS_PER_TABLE):
            options = random_options(random, labels.max() + 1)
            found, model = trained(program, features, labels, options)
            of_model, least = losses(features, labels, options, model)
            excess, problem = of_model / least - 1, f"{name} {' '.join(flags(options))}"
            if not math.isclose(found["loss"], of_model, rel_tol=1e-6):
                failures += 1
                print(f"{problem}: reported {found['loss']}, but its model has {of_model}")
            if found["converged"]:
                converged.append(excess)
                failures += excess > ALLOWED_EXCESS
            if excess > ALLOWED_EXCESS or not found["converged"]:
                print(f"{problem}: {excess:+.3%}, converged: {found['converged']}")
    print(f"{len(converged)} converged, at most {max(converged):+.4%} above; {failures} failures")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
