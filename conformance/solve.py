"""Compares the w and b of `solve` with those of scikit-learn's SVC(kernel="linear").

SVC has no hard margin, so it gets a C above every α, which gives the same line. Where b is not
unique, its b must lie in our range. Its objective may never be below ours.
"""

import argparse
import itertools
import json
import subprocess

import numpy as np
from sklearn import datasets
from sklearn.svm import SVC

ALLOWED = 1e-4  # SVC keeps its dot products in float32
COSTS = (None, 0.1, 1, 10)


def tables(random):
    for name in ("iris", "wine", "breast_cancer"):
        features, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
        features, labels = features[:200, :10], labels[:200]
        yield name, (features - features.mean(axis=0)) / features.std(axis=0), labels == 0
    for number in range(40):  # of the size of homework, and mostly degenerate
        labels = np.arange(3 + number % 10) % 2 == 1
        features = random.integers(-2, 3, (len(labels), 1 + number % 3))
        yield f"points {number}", features + number % 4 * labels[:, None], labels


def ours(program, features, labels, cost):
    """None if there is no hard margin."""
    document = json.dumps({"features": features.tolist(), "labels": labels.astype(int).tolist()})
    command = [program, "solve", "-f", "json", *(["-C", str(cost)] if cost else [])]
    done = subprocess.run(command, input=document, capture_output=True, text=True)
    if cost is None and "no hard margin" in done.stderr:
        return None
    done.check_returncode()
    return json.loads(done.stdout)


def differences(found, features, labels, cost):
    """In w and in b, as shares of their size or of 1; and how far SVC's objective is lower."""
    cost = cost or 2 * max(found["alphas"])
    svc = SVC(kernel="linear", C=cost, tol=1e-9).fit(features, labels)
    w, b = svc.coef_[0], svc.intercept_[0]
    slacks = np.maximum(0, 1 - np.where(labels, 1, -1) * (features @ w + b))
    return (
        np.linalg.norm(found["weights"] - w) / max(1, np.linalg.norm(w)),
        abs(b - np.clip(b, *found["bias_range"])) / max(1, abs(b)),
        1 - (w @ w / 2 + cost * slacks.sum()) / found["objective"],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    program, results, refusals, failures = parser.parse_args().program, [], 0, 0
    for (name, features, labels), cost in itertools.product(
        tables(np.random.default_rng(0)), COSTS
    ):
        if (found := ours(program, features, labels, cost)) is None:
            refusals += 1
            fails = SVC(kernel="linear", C=1000).fit(features, labels).score(features, labels) == 1
        else:
            results.append(differences(found, features, labels, cost))
            of_weights, of_bias, of_objective = results[-1]
            fails = max(of_weights, of_bias) > ALLOWED or of_objective > 1e-9
        if fails:
            failures += 1
            print(f"{name}, C = {cost}: {results[-1] if found else 'SVC separates the classes'}")
    of_weights, of_bias, _ = np.max(results, axis=0)
    print(f"{len(results)} problems solved, {refusals} with no hard margin, {failures} failures")
    print(f"w differs from that of SVC by at most {of_weights:.1e}, and b by {of_bias:.1e}")
    raise SystemExit(bool(failures))


if __name__ == "__main__":
    main()
