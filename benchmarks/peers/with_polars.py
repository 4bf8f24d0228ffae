import sys

import polars as pl
from hinge import summed_loss

path = sys.argv[1]
if path.endswith(".jsonl"):
    frame = pl.read_ndjson(path)
    scores = frame["scores"].explode().to_numpy().reshape(len(frame), -1)
else:
    frame = pl.read_csv(path)
    scores = frame.drop("label").to_numpy()
print(summed_loss(scores, frame["label"].to_numpy()) / len(frame))
