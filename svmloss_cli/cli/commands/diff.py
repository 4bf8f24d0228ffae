"""`svmloss diff`."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

import click

from svmloss_cli.cli.command import Ending, Section, command, flag, option
from svmloss_cli.cli.options.sections import INPUT, LOSS_OR_LIBRARY
from svmloss_cli.cli.options.values import ColumnName, InputPath, expand_on_windows
from svmloss_cli.cli.output import Output, RowStream, output_section
from svmloss_cli.cli.progress import followed, reading_fields
from svmloss_cli.core.diff import Comparer, Comparison, Pairs
from svmloss_cli.errors import UserError
from svmloss_cli.load.diff import LABEL, Inputs, old_request
from svmloss_cli.load.options import Request
from svmloss_cli.load.scores import load
from svmloss_cli.notes import Notes
from svmloss_cli.parallel import ordered_map
from svmloss_cli.views.diff import (
    comparison_document,
    comparison_fields,
    group_lines,
    pair_columns,
    remarks,
    verdict_text,
)
from svmloss_cli.views.summary import setting_fields
from svmloss_cli.views.verdicts.finding import Finding

MOST_SHOWN = 10
BATCHES_OF_A_SMALL_INPUT = 3  # in step, out of step, and the end

# fmt: off
FILES = INPUT._replace(options=[
    click.Argument(["files"], nargs=-1, type=InputPath(), metavar="OLD NEW",
                   callback=expand_on_windows),
    *INPUT.without("files", "typed_rows").options,
])
# The penalty belongs to one model's W, and not to its examples.
LOSS = LOSS_OR_LIBRARY.without("reg", "penalty")
COMPARING = Section("Comparing", [
    flag("--fail-if-worse", help='Exit with status 1 if the verdict is "worse".'),
    option("--by", multiple=True, type=ColumnName([LABEL]), metavar="COLUMN",
           help=f"The change for each value of a column, or for each {LABEL}."),
    option("--worst", type=click.IntRange(1), metavar="N",
           help=f"The N examples whose loss rose most; {MOST_SHOWN} by default."),
])
# fmt: on


@command(COMPARING, FILES, LOSS, output_section("value", "csv", "jsonl"))
def diff(
    request: Request, output: Output, fail_if_worse: bool, by: tuple[str, ...], worst: int | None
) -> Ending:
    """Is the new model better than the old one?

    OLD and NEW hold two models' scores for the same examples. The verdict is better, worse, or
    unclear if the change in loss could be chance.

    Examples are paired by id if both files have ids, and otherwise by position. Classes are paired
    by name. Every option applies to both files.

    Examples:
        svmloss diff samples/digits_early.csv samples/digits.csv --fail-if-worse
        svmloss diff samples/digits_early.csv samples/digits.csv --by ink --worst 3
    """
    keys, has_rows = list(dict.fromkeys(by)), output.format in ("csv", "jsonl")
    if output.format == "value" and (keys or worst):
        raise UserError("--by and --worst do not apply to -f value. Try -f json.")
    if has_rows and keys and worst:
        raise UserError(
            f"with --by, -f {output.format} writes the groups and no examples. Try -f json."
        )
    writes_all = has_rows and not keys and not worst
    fills_terminal = writes_all and output.to.is_terminal
    inputs = Inputs(
        request, followed(load(old_request(request, keys)), output, not fills_terminal), keys
    )
    comparer = Comparer(inputs.problem, keys, worst or MOST_SHOWN)
    rows = RowStream(output, partial(pair_columns, inputs.problem))

    if writes_all:
        _write_all(inputs.pairing.pairs(), comparer, rows)
    else:
        for pairs in inputs.pairing.pairs():
            comparer.add(pairs)
    comparison, notes = comparer.result(inputs.groups.names), inputs.notes()
    for remark in remarks(comparison):
        notes.note(remark)
    gate = Finding(
        comparison.overall.verdict != "worse", verdict_text(comparison, output.precision)
    )

    if output.format == "value":
        output.value(comparison.overall.mean or 0.0)
    elif has_rows and keys:
        output.to.write(group_lines(comparison, output.format, output.precision, output.csv_cell))
    elif has_rows and worst:
        rows.write([rows.text_of(comparison.worst)], {}, dict)
    elif not has_rows:
        paired_by = inputs.pairing.paired_by
        output.result(
            lambda: _fields(comparison, inputs, notes) | ({"ok": gate.ok} if fail_if_worse else {}),
            lambda: comparison_document(comparison, inputs.names, paired_by, output.precision),
        )
    return output.ending(notes, [gate] if fail_if_worse else [])


def _write_all(batches: Iterator[Pairs], comparer: Comparer, rows: RowStream[Pairs]) -> None:
    """A small input is written only once it is known to have no error."""

    def added(pairs: Pairs) -> Pairs:
        comparer.add(pairs)
        return pairs

    batches = chain(list(islice(batches, BATCHES_OF_A_SMALL_INPUT)), batches)
    rows.write(ordered_map(rows.text_of, map(added, batches)), {}, dict)


def _fields(comparison: Comparison, inputs: Inputs, notes: Notes) -> dict[str, object]:
    old, new = (reading_fields(loaded.stream) for loaded in (inputs.old, inputs.new))
    return {
        **comparison_fields(comparison),
        **setting_fields(comparison.problem),
        "ignored": old["ignored"],
        "columns": {"old": old["columns"], "new": new["columns"]},
        "warnings": notes.warnings,
        "suggestions": notes.suggestions,
    }
