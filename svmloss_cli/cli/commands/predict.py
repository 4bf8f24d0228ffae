"""`svmloss predict`."""

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np

from svmloss_cli.cli.command import Ending, Section, command, flag, option
from svmloss_cli.cli.options.sections import INPUT, MODEL
from svmloss_cli.cli.options.values import Names
from svmloss_cli.cli.output import Output, RowStream, output_section
from svmloss_cli.cli.progress import followed, reading_fields
from svmloss_cli.core import loss
from svmloss_cli.core.batch import Batch, Scored
from svmloss_cli.core.evaluation.columns import column_names
from svmloss_cli.core.evaluation.report import First
from svmloss_cli.load.options import Request
from svmloss_cli.load.scores import load
from svmloss_cli.messages import NoInputError, UserError, counted, either
from svmloss_cli.parallel import ordered_map
from svmloss_cli.render.document import TableBlock
from svmloss_cli.render.rows import DataColumn
from svmloss_cli.views.losses import example_columns, for_a_table

MOST_SHOWN = 20
_TO_SHOW = column_names(is_standard=False, has_labels=False)
EXAMPLES = INPUT.without(
    "labels", "labels_file", "labels_in_order", "ignore_label", "one_hot_columns"
)

# fmt: off
SHOW = Section("What to show", [
    flag("--all", "show_all", help="Every example, however many."),
    option("--show", multiple=True, type=Names(False, _TO_SHOW), metavar="NAMES",
           help=f"More for each example: input columns, or {either(_TO_SHOW)}."),
])
# fmt: on


@command(MODEL, EXAMPLES, SHOW, output_section("csv", "jsonl"))
def predict(
    request: Request, output: Output, show_all: bool, show: tuple[tuple[str, ...], ...]
) -> Ending:
    """The predicted class of each example. No labels are needed.

    With --model or --weights, FILE holds features. Otherwise it holds scores.

    Examples:
        svmloss predict samples/points.csv --weights samples/weights.csv
        svmloss predict -s "3.2 5.1 -1.7" --classes cat,car,frog --show scores -f csv
    """
    shown, is_streamed = list(dict.fromkeys(chain(*show))), not output.is_for_people
    loaded = followed(load(_for_features(request, shown), needs_labels=False), output, is_streamed)
    problem, tally = loaded.problem, loaded.stream.tally

    def predicted(batch: Batch) -> Scored:
        # The lowest score is quicker to find than each row's highest.
        if not loss.is_binary(batch.values) and batch.values.min() == -np.inf:
            for row in np.flatnonzero(batch.values.max(axis=1) == -np.inf)[:1]:
                raise UserError(f"example {batch.id_of(row)}: every class is masked with -inf.")
        return Scored(batch, np.zeros(len(batch)), loss.predictions(batch.values))

    def columns_of(scored: Scored) -> list[DataColumn]:
        return example_columns(problem, scored, shown, has_labels=False)

    if is_streamed:
        stream = RowStream(output, columns_of)
        texts = ordered_map(lambda batch: stream.text_of(predicted(batch)), loaded.batches)
        opening, read = {"classes": problem.classes}, loaded.stream
        stream.write(texts, opening, lambda: {"count": tally.kept} | reading_fields(read))
        return Ending(loaded.notes)
    first = First(math.inf if show_all else MOST_SHOWN)
    for scored in ordered_map(predicted, loaded.batches):
        first.offer(scored)
    titles, cells = for_a_table(columns_of(kept := first.kept()), output.precision)
    hidden = tally.kept - len(kept)
    more = f"… and {counted(hidden, 'other example')}; --all shows them" if hidden else ""
    output.document([TableBlock(titles, list(zip(*cells, strict=True)), more)])
    return Ending(loaded.notes)


def _for_features(request: Request, shown: Sequence[str]) -> Request:
    """With a model, FILE and -s stand for --features."""
    carried = tuple(name for name in shown if name not in _TO_SHOW)
    request = request._replace(inputs=request.inputs._replace(carried_columns=carried))
    if request.model.weights or request.model.model_file:
        request = request.with_file_as_features()
        if not request.model.features:
            raise NoInputError
    return request
