"""The same rows through Arrow's string functions, which leave the interpreter's lock free."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from svmloss_cli.arrow import ArrowTexts, from_numpy, from_strings
from svmloss_cli.core.arrays import Vector
from svmloss_cli.core.batch import Batch, Scored
from svmloss_cli.render.numbers import for_programs

# Most scripts, as ranges without controls or spaces. \pL is slow to compile for every batch.
_LETTERS = r"\w\x{c0}-\x{167f}\x{3001}-\x{d7ff}"
_NEEDS_NO_ESCAPE = f"^[{_LETTERS}]([{_LETTERS} ./:-]*[{_LETTERS}])?$"
_POWERS = 10.0 ** np.arange(15)


def format_rows(
    scored: Scored,
    start: str,
    escape: Callable[[str], str],
    labels: Sequence[str],
    predictions: Sequence[str],
    end: str,
) -> bytes:
    """The rows, from the text that stands round each id and each class."""
    before, after, nothing = from_strings([start, end, ""])
    rows = pc.binary_join_element_wise(
        before,
        _ids(scored.batch, escape),
        from_strings(labels).take(from_numpy(scored.batch.labels)),
        from_strings(predictions).take(from_numpy(scored.predicted)),
        _losses(scored.losses),
        after,
        nothing,
    )
    _, offsets, text = rows.buffers()
    return bytes(text[: int(np.frombuffer(offsets, np.int32)[len(rows)])])


def _ids(batch: Batch, escape: Callable[[str], str]) -> pa.Array:
    if batch.ids is None:
        return from_numpy(batch.positions).cast(pa.string())
    if not isinstance(batch.ids, ArrowTexts):
        return from_strings(list(map(escape, batch.ids)))
    ids = batch.ids.array
    unusual = pc.invert(pc.match_substring_regex(ids, _NEEDS_NO_ESCAPE))
    escaped = list(map(escape, ArrowTexts(ids.filter(unusual))))
    return pc.replace_with_mask(ids, unusual, from_strings(escaped)) if escaped else ids


def _losses(losses: Vector) -> pa.Array:
    """Ten significant digits. Python writes those that need an exponent, in its own spelling."""
    usual = (losses >= 1e-4) & (losses < 1e9)
    power = _POWERS[9 - np.floor(np.log10(np.where(usual, losses, 1))).astype(np.intp)]
    texts = from_numpy(np.rint(losses * power) / power + 0.0).cast(pa.string())
    unusual = ~usual & (losses != 0)
    written = [for_programs(loss) for loss in losses[unusual].tolist()]
    return (
        pc.replace_with_mask(texts, from_numpy(unusual), from_strings(written))
        if written
        else texts
    )
