import sys

import polars as pl
from hinge import summed_loss

path = sys.argv[1]
is_json = path.endswith(".jsonl")
total = count = 0
for batch in (pl.scan_ndjson(path) if is_json else pl.scan_csv(path)).collect_batches():
    if is_json:
        scores = batch["scores"].explode().to_numpy().reshape(len(batch), -1)
    else:
        scores = batch.drop("label").to_numpy()
    total += summed_loss(scores, batch["label"].to_numpy())
    count += len(batch)
print(total / count)
