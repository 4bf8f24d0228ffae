"""Examples as rows of CSV or JSON, a batch at a time."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from svmloss_cli.core.batch import Scored
from svmloss_cli.render.columns import Names, Piece, joined_rows
from svmloss_cli.render.escaping import csv_cell, escape_all, json_string
from svmloss_cli.render.numbers import for_programs


class RowStyle(NamedTuple):
    """The text that stands round a row's id, label, predicted class and loss."""

    start: str
    before_label: str
    before_predicted: str
    before_loss: str
    end: str
    escape: Callable[[str], str]


def _in_json_quotes(text: str) -> str:
    return json_string(text)[1:-1]


CSV_HEADER = "id,label,predicted,loss\n"
CSV = RowStyle("", ",", ",", ",", "\n", csv_cell)
JSONL = RowStyle(
    '{"id": "', '", "label": "', '", "predicted": "', '", "loss": ', "}\n", _in_json_quotes
)
JSON_ITEMS = JSONL._replace(start=",\n    " + JSONL.start, end="}")


class RowWriter:
    def __init__(self, style: RowStyle, classes: Sequence[str], precision: int | None) -> None:
        self._style, self._precision = style, precision
        names = list(map(style.escape, classes))
        self._labels = [style.before_label + name + style.before_predicted for name in names]
        self._predictions = [name + style.before_loss for name in names]

    def __call__(self, scored: Scored) -> bytes:
        batch, style = scored.batch, self._style
        pieces: list[Piece] = [
            style.start,
            batch.positions if batch.ids is None else escape_all(batch.ids, style.escape),
            Names(self._labels, batch.labels),
            Names(self._predictions, scored.predicted),
            scored.losses,
            style.end,
        ]
        return joined_rows(pieces, len(scored), self._precision)


def number_rows(rows: Iterable[Iterable[float]], precision: int | None) -> str:
    """A bare matrix as CSV."""
    return "".join(",".join(for_programs(value, precision) for value in row) + "\n" for row in rows)
