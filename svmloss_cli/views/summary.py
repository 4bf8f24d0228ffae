"""The totals, groups and settings that close a result."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from svmloss_cli.core.evaluation.groups import Groups
from svmloss_cli.core.judging.conventions import CLASSROOM
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import LOSS_OPTIONS, Layer, LossOption, ValueKind
from svmloss_cli.core.totals import GroupTotals, Totals
from svmloss_cli.messages import counted, listing
from svmloss_cli.render import json_text
from svmloss_cli.render.document import Column, Fact, Facts, Span, TableBlock, Text, numeric_columns
from svmloss_cli.render.escaping import Escape
from svmloss_cli.render.json_text import Verbatim
from svmloss_cli.render.numbers import as_typed, for_people, for_programs, is_short, percent

MOST_MATRIX_ROWS = 4


def summary(totals: Totals, precision: int | None) -> Facts:
    """The lines that close `loss`."""
    return Facts([*loss_facts(totals, precision), *context_facts(totals)])


def context_facts(totals: Totals) -> list[Fact]:
    """The accuracy, the classes and the settings."""
    return [
        ("Accuracy", accuracy_text(totals)),
        ("Classes", listing(totals.problem.classes)),
        ("Settings", settings_text(totals.problem)),
    ]


def loss_facts(totals: Totals, precision: int | None) -> list[Fact]:
    """The loss, and its two parts if there is a penalty."""
    settings = totals.problem.settings
    total = Span(for_people(totals.loss, precision), "strong")
    if not settings.reg:
        return [("Average loss" if settings.reduction == "mean" else "Summed loss", total)]
    return [
        ("Data loss", for_people(totals.data_loss, precision)),
        ("Penalty", for_people(totals.problem.reg_loss, precision)),
        ("Loss", total),
    ]


def accuracy_text(totals: Totals) -> str:
    return f"{percent(totals.accuracy)} ({totals.correct:,} of {counted(totals.count, 'example')})"


def settings_text(problem: Problem) -> str:
    """Every option that affects the number, in one line."""
    settings, changed = problem.settings, problem.settings.changed()
    values = {o.key: _value_text(o, settings.plain(name)) for name, o in LOSS_OPTIONS.items()}
    if problem.binary:  # with one score, the formulations are all the same
        values["formulation"] = "binary"
    told = [
        (option.layer, option.summary.format_map(values).strip())
        for name, option in LOSS_OPTIONS.items()
        if option.always_told or name in changed
    ]
    if settings.slack_cost:
        told = [(layer, text) for layer, text in told if layer is not Layer.TOTAL]
        told.append(
            (Layer.TOTAL, f"½‖W‖² + C × the summed loss, C = {as_typed(settings.slack_cost)}")
        )
    if settings.floor_rivals:
        told.append((Layer.LIBRARY, "rivals below 0 count as 0"))
    if settings.divisor > 1:
        told.append((Layer.LIBRARY, f"divided by {settings.divisor}"))
    parts = (
        "" if settings.convention == CLASSROOM else f"as {settings.convention}",
        *(text for _, text in sorted(told, key=lambda pair: pair[0])),
        "standardised features" if problem.model and problem.model.scaling else "",
        problem.conversion,
    )
    return ", ".join(filter(None, parts))


def _value_text(option: LossOption, value: Any) -> str:
    if value is None:
        return ""
    match option.kind:
        case ValueKind.NUMBER | ValueKind.AMOUNT:
            return as_typed(value)
        case ValueKind.CHOICE:
            return option.choices[value]
        case ValueKind.PER_CLASS:
            shown = [as_typed(own) if is_short(own) else for_people(own) for own in value]
            return f"({listing(shown)})"
        case ValueKind.PER_PAIR if len(value) <= MOST_MATRIX_ROWS:
            return "({})".format("; ".join(" ".join(map(as_typed, row)) for row in value))
    return ""


def by_class_table(totals: Totals, precision: int | None) -> TableBlock:
    """A row for each true class. Of many classes, those without an example are left out."""
    classes = [c for c in totals.by_class() if c.examples or len(totals.problem.classes) <= 20]
    return group_table(["true class"], classes, precision, None)


def setting_fields(problem: Problem) -> dict[str, object]:
    """The JSON keys that are known before any example is read."""
    settings = problem.settings.by_key() | {"as": problem.settings.convention}
    settings |= {"C": problem.settings.slack_cost} if problem.settings.slack_cost else {}
    settings |= {"conversion": problem.conversion} if problem.conversion else {}
    return {"classes": problem.classes, "settings": Verbatim(settings)}


def total_fields(totals: Totals, by_class: bool = False) -> dict[str, object]:
    """The JSON keys that are known after the last example."""
    fields: dict[str, object] = {
        "loss": totals.loss,
        "data_loss": totals.data_loss,
        "reg_loss": totals.problem.reg_loss,
        "sum": totals.sum.loss,
        "total_weight": totals.sum.sample_weight,
        "count": totals.count,
        "accuracy": totals.accuracy,
    }
    if by_class:
        keys = ("class", "count", "loss", "accuracy")
        fields["by_class"] = [
            dict(zip(keys, (*names, *rest), strict=True)) for names, *rest in totals.by_class()
        ]
    return fields


def group_table(
    titles: Sequence[str], groups: Sequence[GroupTotals], precision: int | None, most: int | None
) -> TableBlock:
    """A table of the first `most` groups, or of all."""
    rows: list[Sequence[Text]] = []
    for names, count, loss, accuracy in groups[:most]:
        shown = "" if loss is None else for_people(loss, precision)
        rows += [[*names, f"{count:,}", shown, "" if accuracy is None else percent(accuracy)[:-1]]]
    numbers = numeric_columns("count", "loss", "accuracy %")
    return TableBlock([*map(Column, titles), *numbers], rows, *more_groups(len(groups) - len(rows)))


def more_groups(hidden: int) -> list[str]:
    """A table's caption and hint, if it leaves groups out."""
    return [f"… and {counted(hidden, 'other group')}", "(-f csv gives them all)"] if hidden else []


Group = tuple[Sequence[str], Mapping[str, Any]]
"""A group's values of the keys, and its figures by name."""


def group_figures(groups: Groups) -> list[Group]:
    titles = ("count", "loss", "accuracy")
    return [(names, dict(zip(titles, own, strict=True))) for names, *own in groups.rows()]


def group_fields(keys: Sequence[str], groups: Iterable[Group]) -> list[dict[str, object]]:
    return [{"by": dict(zip(keys, names, strict=True)), **figures} for names, figures in groups]


def group_lines(
    keys: Sequence[str], groups: list[Group], format: str, precision: int | None, csv_cell: Escape
) -> str:
    """The groups as `csv` or `jsonl`."""

    def cell(value: object) -> str:
        if isinstance(value, float):
            return for_programs(value, precision)
        return csv_cell(value) if isinstance(value, str) else "" if value is None else str(value)

    if format == "jsonl":
        return json_text.lines(group_fields(keys, groups), precision)
    titles = list(groups[0][1])
    header = [*(f"input_{key}" if key in titles else key for key in keys), *titles]
    rows = ([*names, *figures.values()] for names, figures in groups)
    return "".join(",".join(map(cell, row)) + "\n" for row in (header, *rows))
