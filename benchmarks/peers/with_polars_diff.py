"""Prints the change and the standard error of `svmloss diff`.

usage: with_polars_diff.py OLD NEW [join]    Without `join`, the files are in the same order.
"""

import sys

import polars as pl


def outcomes(path):
    """Only these few columns are held, and not the scores."""
    rows = pl.scan_csv(path)
    columns = rows.collect_schema().names()
    names = [name for name in columns if name not in ("id", "label")]
    scores = list(map(pl.col, names))
    labels = names if rows.collect_schema()["label"] == pl.String else range(len(names))
    true = pl.coalesce(
        pl.when(pl.col("label") == label).then(score)
        for label, score in zip(labels, scores, strict=True)
    )
    return rows.with_columns(true=true).select(
        *(name for name in columns if name not in names),
        loss=pl.sum_horizontal((s - pl.col("true") + 1).clip(0) for s in scores) - 1,
        correct=pl.col("true") == pl.max_horizontal(scores),
    )


old, new = pl.collect_all(map(outcomes, sys.argv[1:3]), engine="streaming")
if sys.argv[3:] == ["join"]:
    joined = old.join(new, on="id", validate="1:1")
    is_whole = len(joined) == len(old) == len(new)
    old = joined.select("label", "loss", "correct")
    new = joined.select(label="label_right", loss="loss_right", correct="correct_right")
    if not is_whole:
        raise SystemExit("the ids differ")
if not old.drop("loss", "correct").equals(new.drop("loss", "correct")):
    raise SystemExit("the examples differ")
changes = new["loss"] - old["loss"]
fixed, broken = (new["correct"] & ~old["correct"]).sum(), (old["correct"] & ~new["correct"]).sum()
print(changes.mean(), changes.std() / len(changes) ** 0.5, fixed, broken, *changes.top_k(10))
