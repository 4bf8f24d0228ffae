"""`svmloss diff`."""

from collections import deque
from collections.abc import Sequence
from functools import partial
from itertools import chain, islice

import click

from svmloss_cli.cli.command import Ending, Section, command, flag, option
from svmloss_cli.cli.options.sections import INPUT, LOSS_OR_LIBRARY
from svmloss_cli.cli.options.values import ColumnName, InputPath, Names, Number, expand_on_windows
from svmloss_cli.cli.output import Output, RowStream, output_section
from svmloss_cli.cli.progress import followed, reading_fields
from svmloss_cli.core.diff import LABEL, Comparer, Comparison, Pairs
from svmloss_cli.errors import UserError, either
from svmloss_cli.load.diff import COMPUTED, Inputs, load_old
from svmloss_cli.load.options import Request
from svmloss_cli.notes import Notes
from svmloss_cli.parallel import ordered_map
from svmloss_cli.views.diff import (
    add_remarks,
    comparison_document,
    comparison_fields,
    finding,
    group_lines,
    pair_columns,
    too_few,
)
from svmloss_cli.views.summary import setting_fields

MOST_SHOWN = 10
BATCHES_OF_A_SMALL_INPUT = 3  # in step, out of step, and the end

# fmt: off
FILES = INPUT._replace(options=[
    click.Argument(["files"], nargs=-1, type=InputPath(), metavar="OLD NEW",
                   callback=expand_on_windows),
    *INPUT.without("files", "typed_rows").options,
])
# The penalty belongs to one model's W, and not to its examples.
LOSS = LOSS_OR_LIBRARY.without("reg", "penalty", "slack_cost")
COMPARING = Section("Comparing", [
    flag("--fail-if-worse", help='Exit with status 1 if the verdict is "worse" or "mixed".'),
    option("--tolerance", type=Number(may_be_negative=False), metavar="SHARE",
           help="Let the loss rise by this share of the old loss: 0.01 is 1%."),
    option("--cluster", type=ColumnName(["none"]), metavar="COLUMN",
           help="Examples with the same value go together, as the words of a sentence do."),
    option("--by", multiple=True, type=ColumnName([LABEL]), metavar="COLUMN",
           help=f"The change for each value of a column, or for each {LABEL}."),
    option("--worst", type=click.IntRange(1), metavar="N",
           help=f"The N examples whose loss rose most; {MOST_SHOWN} by default."),
    option("--show", multiple=True, type=Names(False, COMPUTED), metavar="NAMES",
           help=f"More for each example: columns of OLD, {either(COMPUTED)}."),
])
# fmt: on


@command(COMPARING, FILES, LOSS, output_section("value", "csv", "jsonl"))
def diff(
    request: Request,
    output: Output,
    fail_if_worse: bool,
    tolerance: float | None,
    cluster: str | None,
    by: tuple[str, ...],
    worst: int | None,
    show: tuple[tuple[str, ...], ...],
) -> Ending:
    """Is the new model better than the old one?

    OLD and NEW hold two models' scores for the same examples. The verdict is better, worse, mixed
    if loss and accuracy disagree, or unclear if the change could be chance.

    Examples are paired by id if both files have ids, and otherwise by position. Classes are paired
    by name. Every option applies to both files.

    Examples:
        svmloss diff samples/digits_early.csv samples/digits.csv --fail-if-worse
        svmloss diff samples/digits_early.csv samples/digits.csv --by ink --worst 3
    """
    keys, shown = list(dict.fromkeys(by)), list(dict.fromkeys(chain(*show)))
    has_rows, precision = output.format in ("csv", "jsonl"), output.precision
    if tolerance is not None and not fail_if_worse:
        raise UserError("--tolerance applies only with --fail-if-worse.")
    if output.format == "value" and (keys or worst or shown):
        raise UserError("--by, --worst and --show do not apply to -f value. Try -f json.")
    if has_rows and keys and (worst or shown):
        raise UserError(
            f"with --by, -f {output.format} writes the groups and no examples. Try -f json."
        )
    writes_all = has_rows and not keys and not worst
    fills_terminal = writes_all and output.to.is_terminal
    old = followed(load_old(request, keys, shown, cluster), output, not fills_terminal)
    inputs = Inputs(request, old, shown)
    comparer = Comparer(inputs.problem, keys, worst or MOST_SHOWN)
    rows = RowStream(output, partial(pair_columns, inputs.problem, shown))

    def added(pairs: Pairs) -> Pairs:
        comparer.add(pairs, inputs.clusters.keys(pairs.old.batch))
        return pairs

    batches = map(added, inputs.pairs())
    # A small input is written only once it is known to have no error.
    first = list(islice(batches, BATCHES_OF_A_SMALL_INPUT * writes_all))
    if len(first) == BATCHES_OF_A_SMALL_INPUT:
        rows.write(ordered_map(rows.text_of, chain(first, batches)), {}, dict)
        first = []
    deque(batches, maxlen=0)
    comparison, notes = comparer.result(), inputs.notes()
    if fail_if_worse and comparison.overall.interval is None:
        reason = too_few(comparison, inputs.clusters.in_common)
        raise UserError(f"there are too few to judge: {reason}", "--fail-if-worse")
    add_remarks(notes, comparison, inputs.clusters.in_common, cluster is not None)
    gate = finding(comparison, tolerance or 0, precision)

    if output.format == "value":
        output.value(comparison.overall.mean or 0.0)
    elif has_rows and keys:
        output.to.write(group_lines(comparison, output.format, precision, output.csv_cell))
    elif has_rows:
        rows.write(map(rows.text_of, [comparison.worst] if worst else first), {}, dict)
    else:
        files, paired_by, ok = inputs.names, inputs.pairing.paired_by, {"ok": gate.ok}
        output.result(
            lambda: _fields(comparison, shown, inputs, notes) | (ok if fail_if_worse else {}),
            lambda: comparison_document(comparison, gate, files, paired_by, shown, precision),
        )
    return output.ending(notes, [gate] if fail_if_worse else [])


def _fields(
    comparison: Comparison, shown: Sequence[str], inputs: Inputs, notes: Notes
) -> dict[str, object]:
    old, new = (reading_fields(loaded.stream) for loaded in (inputs.old, inputs.new))
    return {
        **comparison_fields(comparison, shown),
        **setting_fields(comparison.problem),
        "ignored": old["ignored"],
        "columns": {"old": old["columns"], "new": new["columns"]},
        "warnings": notes.warnings,
        "suggestions": notes.suggestions,
    }
