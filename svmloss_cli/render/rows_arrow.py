"""The same rows through Arrow's string functions, which leave the interpreter's lock free."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from svmloss_cli.arrow import ArrowTexts, from_numpy, from_strings
from svmloss_cli.core.arrays import Vector
from svmloss_cli.core.batch import Batch, Scored
from svmloss_cli.render.numbers import for_programs
from svmloss_cli.render.rows import RowWriter

# Most scripts, as ranges without controls or spaces. \pL is slow to compile for every batch.
_LETTERS = r"\w\x{c0}-\x{167f}\x{3001}-\x{d7ff}"
_NEEDS_NO_ESCAPE = f"^[{_LETTERS}]([{_LETTERS} ./:-]*[{_LETTERS}])?$"
_POWERS = 10.0 ** np.arange(15)


def format_rows(writer: RowWriter, scored: Scored) -> bytes:
    start, end, nothing = from_strings([writer.style.start, writer.style.end, ""])
    rows = pc.binary_join_element_wise(
        start,
        _ids(scored.batch, writer.style.escape),
        from_strings(writer.labels).take(from_numpy(scored.batch.labels)),
        from_strings(writer.predictions).take(from_numpy(scored.predicted)),
        _losses(scored.losses),
        end,
        nothing,
    )
    _, offsets, text = rows.buffers()
    return bytes(text[: int(np.frombuffer(offsets, np.int32)[len(rows)])])


def _ids(batch: Batch, escape: Callable[[str], str]) -> pa.Array:
    if batch.ids is None:
        return from_numpy(batch.numbers).cast(pa.string())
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
