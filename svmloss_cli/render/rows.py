"""Examples as rows of CSV or JSON, a batch at a time."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from svmloss_cli.core.batch import Scored
from svmloss_cli.extras import has_extra
from svmloss_cli.render.escaping import csv_cell, json_string
from svmloss_cli.render.numbers import for_programs

ARROW_FROM_ROW = 10_000  # by then, importing it pays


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
        self.style, self._precision = style, precision
        names = list(map(style.escape, classes))
        self.labels = [style.before_label + name + style.before_predicted for name in names]
        self.predictions = [name + style.before_loss for name in names]

    def __call__(self, scored: Scored) -> bytes:
        batch, style = scored.batch, self.style
        is_many = len(scored) > len(self.labels) and batch.positions[-1] > ARROW_FROM_ROW
        if is_many and self._precision is None and has_extra("fast"):
            from svmloss_cli.render.rows_arrow import format_rows

            return format_rows(
                scored, style.start, style.escape, self.labels, self.predictions, style.end
            )
        ids = batch.all_ids() if batch.ids is None else map(style.escape, batch.ids)
        columns = (ids, batch.labels.tolist(), scored.predicted.tolist(), scored.losses.tolist())
        return "".join(
            f"{style.start}{name}{self.labels[label]}{self.predictions[predicted]}"
            f"{for_programs(loss, self._precision)}{style.end}"
            for name, label, predicted, loss in zip(*columns, strict=True)
        ).encode()


def number_rows(rows: Iterable[Iterable[float]], precision: int | None) -> str:
    """A bare matrix as CSV."""
    return "".join(",".join(for_programs(value, precision) for value in row) + "\n" for row in rows)
