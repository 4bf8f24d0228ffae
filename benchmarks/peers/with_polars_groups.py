"""Writes what `svmloss FILE --by COLUMN -f csv` does."""

import sys

import polars as pl

rows = pl.scan_csv(sys.argv[1])
names = [name for name in rows.collect_schema() if name not in ("label", "source")]
scores = list(map(pl.col, names))
true = pl.coalesce(pl.when(pl.col("label") == j).then(score) for j, score in enumerate(scores))
groups = (
    rows.with_columns(true=true)
    .group_by(sys.argv[2], maintain_order=True)
    .agg(
        count=pl.len(),
        loss=(pl.sum_horizontal((s - pl.col("true") + 1).clip(0) for s in scores) - 1).mean(),
        accuracy=(pl.col("true") == pl.max_horizontal(scores)).mean(),
    )
)
groups.collect(engine="streaming").write_csv(sys.stdout.buffer)
