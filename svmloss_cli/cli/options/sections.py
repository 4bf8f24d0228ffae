"""The options that commands share, declared once."""

import sys
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import click

from svmloss_cli.cli.command import Section, flag, option
from svmloss_cli.cli.options.values import (
    Delimiter,
    Encoding,
    InputPath,
    Names,
    Number,
    expand_on_windows,
)
from svmloss_cli.load.options import ModelOptions
from svmloss_cli.readers.options import WEIGHT_LAYOUTS, InputOptions


def _input_options(
    files: tuple[str, ...],
    label_base: str | None,
    skip_columns: Iterable[Sequence[str]],
    **others: Any,
) -> InputOptions:
    base = None if label_base is None else int(label_base)
    return InputOptions(
        files,
        label_base=base,
        skip_columns=tuple(chain(*skip_columns)),
        has_pipe=not sys.stdin.isatty(),
        **others,
    )


# fmt: off
INPUT = Section("Input", [
    click.Argument(["files"], nargs=-1, type=InputPath(), metavar="[FILE]...",
                   callback=expand_on_windows),
    option("-s", "--scores", "typed_rows", multiple=True, metavar="NUMBERS",
           help='Type the scores instead of FILE: "3.2 5.1 -1.7; 1.3 4.9 2".'),
    option("-y", "--labels", multiple=True, metavar="LABELS",
           help="The true classes: names, or indexes from 0."),
    option("--classes", type=Names(spaces_separate=True), help="The class names, in order."),
    option("--labels-file", type=InputPath(), help="The true classes, from a separate file."),
    flag("--labels-in-order", help="Match the labels file by position, and not by id."),
    flag("--transpose/--no-transpose", help="Whether each row is a class, not an example."),
    option("--sheet", metavar="NAME|NUMBER", help="Which sheet of a workbook to read."),
    option("--label-base", type=click.Choice(["0", "1"]), metavar="0|1",
           help="Labels are indexes that start at 0 or 1."),
    option("--ignore-label", multiple=True, metavar="LABEL",
           help="Skip examples with this label. The label -100 is skipped by default."),
    option("--label-column", metavar="COLUMN", help="The labels: a name, or a number from 1."),
    option("--id-column", metavar="COLUMN", help="The ids: a name, or a number from 1."),
    option("--score-columns", type=Names(spaces_separate=False), metavar="COLUMNS",
           help='Names, numbers, or a pattern such as "logit_*".'),
    option("--skip-columns", type=Names(spaces_separate=False), metavar="COLUMNS", multiple=True,
           help="Columns that are not scores or features, named in the same way."),
    option("--one-hot-columns", type=Names(spaces_separate=False), metavar="COLUMNS",
           help="The labels, as a column for each class that is 1 for the true class."),
    flag("--from-probabilities", help="The numbers are probabilities. Take their logarithms."),
    flag("--from-percentages", help="The numbers are probabilities times 100."),
    option("--confidence-of", metavar="COLUMN",
           help="The one number is the probability of the class that this column names."),
    flag("--lower-is-better", help="The numbers are distances or costs. Negate them."),
    option("--probability-floor", type=Number(), metavar="P",
           help="First raise every probability to at least P."),
    flag("--raw-scores", help="The numbers are scores, even if they look like probabilities."),
    option("--delimiter", type=Delimiter(),
           help='The separator between cells: a character, "tab" or "space".'),
    flag("--decimal-comma", help="Read 3,2 as the number 3.2."),
    flag("--header/--no-header", help="Whether the first row names the columns."),
    option("--skip-lines", type=click.IntRange(0), metavar="N",
           help="Skip N lines above the table."),
    option("--encoding", type=Encoding(), help="The text encoding; UTF-8 by default."),
    flag("--strict", help="Make every warning an error."),
    flag("-q", "--quiet", help="Show no notes and no progress bar."),
], "inputs", _input_options)
# fmt: on


# fmt: off
MODEL = Section("Model (s = Wx + b)", [
    option("--features", type=InputPath(), multiple=True, metavar="X",
           help="A row for each example, typed or in a file."),
    option("--weights", type=InputPath(), metavar="W",
           help="Typed or in a file. With scores, it is used only for --reg."),
    option("--bias", type=InputPath(), metavar="B", help="Typed or in a file."),
    option("--model", "model_file", type=InputPath(), help="A model that `train --save` wrote."),
    option("--weights-layout", type=click.Choice(WEIGHT_LAYOUTS), metavar="LAYOUT",
           help=f"{WEIGHT_LAYOUTS[0]} or {WEIGHT_LAYOUTS[1]}, for a square W."),
], "model", ModelOptions)
# fmt: on
