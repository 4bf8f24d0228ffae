"""The totals and settings that close a result."""

from svmloss_cli.core.arrays import Vector
from svmloss_cli.core.checks.conventions import CLASSROOM
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.totals import Totals
from svmloss_cli.errors import counted, listing
from svmloss_cli.render.document import Facts, Span, Table, Text
from svmloss_cli.render.json_text import Verbatim
from svmloss_cli.render.numbers import as_typed, for_people, percent
from svmloss_cli.views.groups import group_table

Pairs = list[tuple[str, Text]]


def summary(totals: Totals, precision: int | None) -> Facts:
    """The lines that close `loss` and `explain`."""
    problem = totals.problem
    return Facts(
        [
            *loss_facts(totals, precision),
            ("Accuracy", accuracy_text(totals)),
            ("Classes", listing(problem.classes)),
            ("Settings", settings_text(problem)),
        ]
    )


def loss_facts(totals: Totals, precision: int | None) -> Pairs:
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
    """As a percentage and as a count."""
    return f"{percent(totals.accuracy)} ({totals.correct:,} of {counted(totals.count, 'example')})"


def settings_text(problem: Problem) -> str:
    """Every option that affects the number, in one line."""
    settings = problem.settings

    def numbers(name: str, values: Vector | None) -> str:
        return "" if values is None else f"{name} ({listing(list(map(as_typed, values.tolist())))})"

    matrix = settings.cost_matrix
    if matrix is not None and len(matrix) <= 4:
        costs = "cost matrix ({})".format("; ".join(" ".join(map(as_typed, r)) for r in matrix))
    else:
        costs = "" if matrix is None else "cost matrix"
    parts = (
        "" if settings.convention == CLASSROOM else f"as {settings.convention}",
        f"margin {as_typed(settings.margin)}",
        "squared" if settings.squared else "",
        "binary" if problem.binary else settings.formulation,
        "rivals below 0 count as 0" if settings.floor_rivals else "",
        f"divided by {settings.divisor}" if settings.divisor > 1 else "",
        numbers("class costs", settings.class_costs),
        costs,
        numbers("class weights", settings.class_weights),
        "sample weights" if problem.sample_weight_column is not None else "",
        "summed" if settings.reduction == "sum" else "",
        f"{settings.penalty.upper()} penalty with λ = {as_typed(settings.reg)}"
        * bool(settings.reg),
        "standardised features" if problem.model and problem.model.scaling else "",
    )
    return ", ".join(filter(None, parts))


def by_class_table(totals: Totals, precision: int | None) -> Table:
    """A row for each true class. Of many classes, those without an example are left out."""
    classes = totals.by_class()
    return group_table(
        ["true class"], [c for c in classes if c.examples or len(classes) <= 20], precision
    )


def setting_fields(problem: Problem) -> dict[str, object]:
    """The JSON keys that are known before any example is read."""
    settings = problem.settings_by_name() | {"as": problem.settings.convention}
    return {"classes": problem.classes, "settings": Verbatim(settings)}


def total_fields(totals: Totals, by_class: bool = False) -> dict[str, object]:
    """The JSON keys that are known after the last example."""
    fields: dict[str, object] = {
        "loss": totals.loss,
        "data_loss": totals.data_loss,
        "reg_loss": totals.problem.reg_loss,
        "sum": totals.sum.loss,
        "total_weight": totals.sum.weight,
        "count": totals.count,
        "accuracy": totals.accuracy,
    }
    if by_class:
        keys = ("class", "count", "loss", "accuracy")
        fields["by_class"] = [
            dict(zip(keys, (*names, *rest), strict=True)) for names, *rest in totals.by_class()
        ]
    return fields
