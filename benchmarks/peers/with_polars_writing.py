"""Writes the columns of `svmloss -f csv`, in batches."""

import sys

import numpy as np
import polars as pl

count = 0
for batch in pl.scan_csv(sys.argv[1]).collect_batches():
    scores, labels = batch.drop("label").to_numpy(), batch["label"].to_numpy()
    margins = scores - (scores[np.arange(len(labels)), labels] - 1)[:, None]
    columns = {
        "id": np.arange(count + 1, count + len(batch) + 1),
        "label": labels,
        "predicted": scores.argmax(axis=1),
        "loss": np.maximum(margins, 0, out=margins).sum(axis=1) - 1,
    }
    pl.DataFrame(columns).write_csv(sys.stdout.buffer, include_header=not count)
    count += len(batch)
