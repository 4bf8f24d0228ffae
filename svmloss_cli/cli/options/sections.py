"""The options that commands share, declared once."""

import sys
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import click

from svmloss_cli.cli.command import Section, flag, option
from svmloss_cli.cli.options.values import (
    Delimiter,
    InputPath,
    Names,
    Number,
    TextEncoding,
    expand_on_windows,
)
from svmloss_cli.core.judging.conventions import CONVENTIONS
from svmloss_cli.core.settings import LOSS_OPTIONS, TEXTBOOK, LossOption, ValueKind
from svmloss_cli.load.options import LossOptions, ModelOptions
from svmloss_cli.messages import UserError
from svmloss_cli.readers.options import WEIGHT_LAYOUTS, InputOptions


def _input_options(skip_columns: Iterable[Sequence[str]], **others: Any) -> InputOptions:
    has_pipe = not sys.stdin.isatty()
    return InputOptions(skip_columns=tuple(chain(*skip_columns)), has_pipe=has_pipe, **others)


# fmt: off
def _input_section(noun: str, typed: str, sideways: str, more: Sequence[click.Option]) -> Section:
    columns = Names(spaces_separate=False)
    return Section("Input", [
        click.Argument(["files"], nargs=-1, type=InputPath(), metavar="[FILE]...",
                       callback=expand_on_windows),
        option("-s", "--scores", "typed_rows", multiple=True, metavar="NUMBERS",
               help=f'Type the {noun} instead of FILE: "{typed}".'),
        option("-y", "--labels", multiple=True, metavar="LABELS",
               help="The true classes: names, or indexes from 0."),
        option("--classes", type=Names(spaces_separate=True), help="The class names, in order."),
        option("--labels-file", type=InputPath(), help="The true classes, from a separate file."),
        flag("--labels-in-order", help="Match the labels file by position, and not by id."),
        flag("--transpose/--no-transpose", help=f"Whether each row is {sideways}, not an example."),
        option("--sheet", metavar="NAME|NUMBER", help="Which sheet of a workbook to read."),
        option("--label-base", type=click.IntRange(0, 1), metavar="0|1",
               help="Labels are indexes that start at 0 or 1."),
        option("--index-base", type=click.IntRange(0, 1), metavar="0|1",
               help="The index of the first feature in an svmlight file."),
        option("--ignore-label", multiple=True, metavar="LABEL",
               help="Skip examples with this label. The label -100 is skipped by default."),
        option("--label-column", metavar="COLUMN", help="The labels: a name, or a number from 1."),
        option("--one-hot-columns", type=columns, metavar="COLUMNS",
               help="The labels, as a column for each class that is 1 for the true class."),
        option("--id-column", metavar="COLUMN", help="The ids: a name, or a number from 1."),
        option("--score-columns", type=columns, metavar="COLUMNS",
               help=f'The {noun}: names, numbers, or a pattern with *.'),
        option("--skip-columns", type=columns, metavar="COLUMNS", multiple=True,
               help=f"Columns that are not {noun}, named in the same way."),
        *more,
        option("--delimiter", type=Delimiter(),
               help='The separator between cells: a character, "tab" or "space".'),
        flag("--decimal-comma", help="Read 3,2 as the number 3.2."),
        flag("--header/--no-header", help="Whether the first row names the columns."),
        option("--skip-lines", type=click.IntRange(0), metavar="N",
               help="Skip N lines above the table."),
        option("--encoding", type=TextEncoding(), help="The text encoding; UTF-8 by default."),
        flag("--strict", help="Make every warning an error."),
        flag("-q", "--quiet", help="Show no notes and no progress bar."),
    ], "inputs", _input_options)


FEATURES_INPUT = _input_section("features", "1,1; 2,3; 0,0", "a feature", [])
INPUT = _input_section("scores", "3.2 5.1 -1.7; 1.3 4.9 2", "a class", [
    flag("--from-probabilities", help="The numbers are probabilities. Take their logarithms."),
    flag("--from-percentages", help="The numbers are probabilities times 100."),
    flag("--from-sigmoids", help="Each number is a sigmoid's output p. Take log(p / (1 - p))."),
    option("--confidence-of", metavar="COLUMN",
           help="The one number is the probability of the class that this column names."),
    flag("--lower-is-better", help="The numbers are distances or costs. Negate them."),
    flag("--raw-scores", help="The numbers are scores, even if they look like something else."),
    option("--probability-floor", type=Number(), metavar="P",
           help="First raise every probability to at least P."),
])

MODEL = Section("Model (s = Wx + b)", [
    option("--features", type=InputPath(), multiple=True, metavar="X",
           help="A row for each example, typed or in a file."),
    option("--weights", type=InputPath(), metavar="W",
           help="Typed or in a file. With scores, it is used only for the penalty."),
    option("--bias", type=InputPath(), metavar="B", help="Typed or in a file."),
    option("--model", "model_file", type=InputPath(), help="A model that `train --save` wrote."),
    option("--weights-layout", type=click.Choice(WEIGHT_LAYOUTS), metavar="LAYOUT",
           help=f"{WEIGHT_LAYOUTS[0]} or {WEIGHT_LAYOUTS[1]}, for a square W."),
], "model", ModelOptions)
# fmt: on


def _flag_for(name: str, declared: LossOption) -> click.Option:
    if declared.kind is ValueKind.SWITCH:
        return flag(f"{declared.flag}/--no-{declared.flag[2:]}", name, help=declared.help)
    value_types: dict[ValueKind, Any] = {
        ValueKind.NUMBER: Number(),
        ValueKind.AMOUNT: Number(may_be_negative=False),
        ValueKind.CHOICE: click.Choice(list(declared.choices)),
        ValueKind.PER_PAIR: InputPath(),
    }
    return option(
        declared.flag,
        *declared.other_flags,
        name,
        type=value_types.get(declared.kind),
        multiple=declared.kind is ValueKind.PER_CLASS,
        metavar=declared.metavar,
        help=declared.help,
    )


def _loss_options(
    convention: str | None = None, slack_cost: float | None = None, **values: Any
) -> LossOptions:
    given = {name: value for name, value in values.items() if value not in (None, ())}
    if slack_cost is None:
        return LossOptions(given, convention)
    if slack_cost <= 0:
        raise UserError("it must be above 0.", "-C")
    others = [LOSS_OPTIONS[n].flag for n in TEXTBOOK if n in given] + ["--as"] * bool(convention)
    if others:
        raise UserError(f"-C sets all of ½‖W‖² + C Σ L_i, so it cannot go with {others[0]}.")
    return LossOptions(given | TEXTBOOK, slack_cost=slack_cost)


_FLAGS = [_flag_for(name, declared) for name, declared in LOSS_OPTIONS.items()]
_LIBRARIES = [convention.name for convention in CONVENTIONS if convention.can_be_applied]
_AS = option(
    "--as",
    "convention",
    type=click.Choice(_LIBRARIES),
    metavar="LIBRARY",
    help=f"Use a library's definition: {', '.join(_LIBRARIES)}.",
)

_C = option("-C", "slack_cost", type=Number(), help="With --weights: ½‖W‖² + C Σ L_i, as in solve.")
LOSS = Section("Loss", _FLAGS, "loss", _loss_options)
LOSS_OR_LIBRARY = LOSS._replace(options=[*_FLAGS, _AS, _C])
