"""Fits a linear SVM to a CIFAR-10 batch, and prints its accuracy on it."""

import sys

import numpy as np

records = np.fromfile(sys.argv[2], np.uint8).reshape(-1, 3073)
labels, pixels = records[:, 0], records[:, 1:].astype(np.float32)
pixels = (pixels - pixels.mean(axis=0)) / pixels.std(axis=0)
if sys.argv[1] == "sgd":
    from sklearn.linear_model import SGDClassifier

    model = SGDClassifier(alpha=1, n_jobs=-1, random_state=0)
else:
    from sklearn.svm import LinearSVC

    model = LinearSVC(C=1e-4, random_state=0)
print(model.fit(pixels, labels).score(pixels, labels))
