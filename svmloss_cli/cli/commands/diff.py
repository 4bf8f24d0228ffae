"""`svmloss diff`."""

from collections import deque
from collections.abc import Sequence
from functools import partial
from itertools import chain, islice

import click

from svmloss_cli.cli.command import Ending, Section, command, flag, option
from svmloss_cli.cli.options.sections import INPUT, LOSS_OR_LIBRARY
from svmloss_cli.cli.options.showing import check_room
from svmloss_cli.cli.options.values import ColumnName, InputPath, Names, Number, expand_on_windows
from svmloss_cli.cli.output import Output, RowStream, output_section
from svmloss_cli.cli.progress import followed, reading_fields
from svmloss_cli.core.diff import LABEL, Comparer, Comparison, Pairs
from svmloss_cli.load.diff import COMPUTED, Inputs, load_old
from svmloss_cli.load.options import Request
from svmloss_cli.messages import Notes, UserError, either, refuse_if
from svmloss_cli.parallel import ordered_map
from svmloss_cli.views import diff as view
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
    is_idle = tolerance is not None and not fail_if_worse
    refuse_if(is_idle, "--tolerance applies only with --fail-if-worse.")
    check_room(output.format, keys, worst or shown)
    writes_all = has_rows and not keys and not worst
    old = load_old(request, keys, shown, cluster)
    inputs = Inputs(request, followed(old, output, writes_rows=writes_all), shown)
    comparer = Comparer(inputs.problem, keys, worst or MOST_SHOWN)
    rows = RowStream(output, partial(view.pair_columns, inputs.problem, shown))
    unwritten = _compare(inputs, comparer, rows if writes_all else None)

    comparison, notes, in_common = comparer.result(), inputs.notes(), inputs.clusters.in_common
    if fail_if_worse and comparison.overall.interval is None:
        reason = view.too_few(comparison, in_common)
        raise UserError(f"there are too few to judge: {reason}", "--fail-if-worse")
    view.add_remarks(notes, comparison, in_common, cluster is not None)
    gate = view.finding(comparison, tolerance or 0, precision)
    if output.format == "value":
        output.value(comparison.overall.mean or 0.0)
    elif has_rows and keys:
        output.groups(keys, list(view.group_figures(comparison, output.format == "csv")))
    elif has_rows:
        rows.write(map(rows.text_of, [comparison.worst] if worst else unwritten), {}, dict)
    else:
        files, paired_by, ok = inputs.names, inputs.pairing.paired_by, {"ok": gate.ok}
        output.result(
            lambda: _fields(comparison, shown, inputs, notes) | (ok if fail_if_worse else {}),
            lambda: view.comparison_document(comparison, gate, files, paired_by, shown, precision),
        )
    return output.ending(notes, [gate] if fail_if_worse else [])


def _compare(inputs: Inputs, comparer: Comparer, rows: RowStream[Pairs] | None) -> list[Pairs]:
    """Writes the pairs to `rows`. Those of a small input are returned, in case of a late error."""

    def added(pairs: Pairs) -> Pairs:
        comparer.add(pairs, inputs.clusters.keys(pairs.old.batch), inputs.keys_of_ids(pairs))
        return pairs

    batches = map(added, inputs.pairs())
    first = list(islice(batches, BATCHES_OF_A_SMALL_INPUT if rows else 0))
    if rows and len(first) == BATCHES_OF_A_SMALL_INPUT:
        rows.write(ordered_map(rows.text_of, chain(first, batches)), {}, dict)
        return []
    deque(batches, maxlen=0)
    return first


def _fields(
    comparison: Comparison, shown: Sequence[str], inputs: Inputs, notes: Notes
) -> dict[str, object]:
    old, new = (reading_fields(loaded.stream) for loaded in (inputs.old, inputs.new))
    fields = view.comparison_fields(comparison, shown) | setting_fields(comparison.problem)
    fields |= {"ignored": old["ignored"], "columns": {"old": old["columns"], "new": new["columns"]}}
    return fields | {"warnings": notes.warnings, "suggestions": notes.suggestions}
