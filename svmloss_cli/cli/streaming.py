"""Examples written as they are read. Rows may come before an error; a total never does."""

from collections.abc import Iterable, Iterator

from svmloss_cli.cli.expecting import Expectation
from svmloss_cli.cli.loading import reading_fields
from svmloss_cli.cli.options.selection import Selection
from svmloss_cli.cli.output import Output
from svmloss_cli.core.batch import Batch, Scored, score
from svmloss_cli.core.report import report
from svmloss_cli.core.totals import Totals
from svmloss_cli.parallel import ordered_map
from svmloss_cli.render import json_text, rows
from svmloss_cli.views.summary import setting_fields, total_fields

_STYLES = {"csv": rows.CSV, "jsonl": rows.JSONL, "json": rows.JSON_ITEMS}


def stream_examples(expectation: Expectation, selection: Selection, output: Output) -> None:
    """Writes `csv`, `jsonl` or `json` a batch at a time."""
    loaded = expectation.loaded
    problem, batches = loaded.problem, loaded.batches
    writer = rows.RowWriter(_STYLES[output.format], problem.classes, output.precision)
    if selection.picks_some:
        _, totals, examples, _ = report(problem, batches, selection.picker(0))
        texts = iter([writer(examples)])
    else:
        totals = Totals(problem)
        texts = _rows_of_all(batches, totals, writer)
    first = next(texts)

    if output.format != "json":
        output.to.write((rows.CSV_HEADER.encode() if output.format == "csv" else b"") + first)
        for text in texts:
            output.to.write(text)
        expectation.judge(totals.loss)
        return
    held = ("{\n" + json_text.members(setting_fields(problem), output.precision)).encode()
    held += b',\n  "examples": [' + first.removeprefix(b",") if first else b""
    for text in texts:
        output.to.write(held)
        held = text
    ending = json_text.members(
        total_fields(totals, selection.by_class)
        | reading_fields(loaded.dataset)
        | expectation.judge(totals.loss),
        output.precision,
    )
    output.to.write(held + (b"\n  ]" if first else b"") + f",\n{ending}\n}}\n".encode())


def _rows_of_all(
    batches: Iterable[Batch], totals: Totals, writer: rows.RowWriter
) -> Iterator[bytes]:
    def written(batch: Batch) -> tuple[Scored, bytes]:
        scored = score(batch, totals.problem.settings)
        return scored, writer(scored)

    for scored, text in ordered_map(written, batches):
        totals.add(scored)
        yield text
