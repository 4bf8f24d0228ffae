"""A linear SVM on an svmlight file, with the same λ; prints the training accuracy."""

import sys

from sklearn.datasets import load_svmlight_file
from sklearn.svm import LinearSVC

features, labels = load_svmlight_file(sys.argv[1])
# The loader gives 64-bit indexes, which LinearSVC refuses.
features.indices = features.indices.astype("int32")
features.indptr = features.indptr.astype("int32")
reg = float(sys.argv[2])
print(LinearSVC(C=1 / (2 * reg * len(labels))).fit(features, labels).score(features, labels))
