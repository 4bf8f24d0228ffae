"""Compares `train --binary` with scikit-learn's SVC(kernel="linear", C=1/(2λN)).

The minimum and w are unique, but b may not be. So it compares the loss, w, and which examples are
on or inside the margin under our own b.
"""

import argparse
import itertools
import json
import subprocess

import numpy as np
from sklearn import datasets
from sklearn.svm import SVC

ALLOWED_LOSS, ALLOWED_WEIGHT = 1e-8, 1e-4


def tables(random):
    for name in ("iris", "wine", "breast_cancer"):
        features, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
        yield name, (features - features.mean(axis=0)) / features.std(axis=0), labels == 1
    for number in range(12):  # of the size of homework, with whole numbers
        labels = np.arange(4 + number) % 2 == 1
        features = random.integers(-3, 4, (len(labels), 2)) + 3 * labels[:, None]
        yield f"points {number}", features.astype(float), labels


def ours(program, features, labels, reg):
    document = json.dumps({"features": features.tolist(), "labels": labels.astype(int).tolist()})
    command = [program, "train", "--binary", "--no-standardize", "--reg", str(reg), "-f", "json"]
    done = subprocess.run(command, input=document, capture_output=True, text=True, check=True)
    return json.loads(done.stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    program, results = parser.parse_args().program, []
    every = itertools.product(tables(np.random.default_rng(0)), (0.001, 0.01, 0.1, 1))
    for (name, features, labels), reg in every:
        svc = SVC(kernel="linear", C=1 / (2 * reg * len(labels)), tol=1e-9).fit(features, labels)
        signs, w = np.where(labels, 1, -1), svc.coef_[0]
        loss = np.maximum(0, 1 - signs * svc.decision_function(features)).mean() + reg * w @ w
        found = ours(program, features, labels, reg)
        of_loss = found["loss"] / loss - 1
        of_weights = np.linalg.norm(found["weights"][0] - w) / np.linalg.norm(w)
        # SVC leaves out a point on the margin that its solution does not need. We list it.
        missed = {str(row + 1) for row in svc.support_} - set(found["support"])
        fails = of_loss > ALLOWED_LOSS or of_weights > ALLOWED_WEIGHT or bool(missed)
        results.append((of_loss, of_weights, fails))
        if fails:
            print(f"{name}, λ = {reg}: loss {of_loss:+.1e}, w {of_weights:.1e}, missed {missed}")
    of_loss, of_weights, _ = np.max(results, axis=0)
    failures = sum(fails for *_, fails in results)
    print(f"{len(results)} binary problems, {failures} failures")
    print(f"the loss is at most {of_loss:.1e} above that of SVC, and w differs by {of_weights:.1e}")
    raise SystemExit(bool(failures))


if __name__ == "__main__":
    main()
