"""From the loss options, over those that a model file holds, to the settings."""

from typing import Any

from svmloss_cli.core.checks.conventions import BY_NAME, Convention, for_case
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.errors import UserError
from svmloss_cli.load.options import LossOptions, flag_of
from svmloss_cli.notes import Notes
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.options import Reading

_PLAIN = ("margin", "squared", "reg", "penalty", "formulation", "reduction")


def settings_from(
    options: LossOptions, base: Settings, classes: Classes, reading: Reading
) -> Settings:
    """`base`, changed by each option that was given."""
    given: dict[str, Any] = {name: getattr(options, name) for name in _PLAIN}
    changes = {name: value for name, value in given.items() if value is not None}
    if options.class_costs or options.cost_matrix is not None or options.class_weights:
        changes |= _per_class(options, classes, reading)
    settings = base._replace(**changes)
    if settings.margin <= 0:
        reading.notes.note("with a margin of 0 or less, all-zero scores cost nothing.")
    return settings


def _per_class(options: LossOptions, classes: Classes, reading: Reading) -> dict[str, Any]:
    from svmloss_cli.readers.parameters.costs import read_cost_matrix, read_per_class

    def per_class(name: str) -> Any:
        text = ",".join(getattr(options, name))
        return read_per_class(flag_of(name), text, classes, reading)

    changes = {"class_weights": per_class("class_weights")} if options.class_weights else {}
    if options.class_costs and options.cost_matrix is not None:
        raise UserError("--class-costs and --cost-matrix cannot go together.")
    if options.class_costs:
        changes |= {"class_costs": per_class("class_costs"), "cost_matrix": None}
    if options.cost_matrix is not None:
        matrix = read_cost_matrix(options.cost_matrix, classes, reading)
        changes |= {"class_costs": None, "cost_matrix": matrix}
        if matrix.diagonal().any():
            reading.notes.note(
                "the cost matrix's diagonal is not used: a class is not its own rival."
            )
    return changes


def _asked_for(problem: Problem, options: LossOptions) -> dict[str, object]:
    """The options that were given, or that differ from their defaults."""
    defaults = Problem(problem.classes).settings_by_name()
    return {
        name: value
        for name, value in problem.settings_by_name().items()
        if value != defaults[name] or getattr(options, name) not in (None, ())
    }


def _lacking_flags(names: list[str]) -> str:
    return " or ".join(
        "sample weights (--sample-weight-column)"
        if name == "sample_weight_column"
        else flag_of(name)
        for name in names
    )


def with_convention(problem: Problem, options: LossOptions) -> Problem:
    """The problem as the library of --as computes it."""
    if options.convention is None:
        return problem
    convention = BY_NAME[options.convention]
    if problem.binary and convention.binary is None:
        raise UserError(
            f"--as {convention.name} needs a score for each class, not one per example."
        )
    if lacking := convention.lacks(_asked_for(problem, options), problem.binary):
        raise UserError(
            f"--as {convention.name} cannot go with {_lacking_flags(lacking)}, because "
            f"{convention.call} has no such option."
        )
    return problem.under(convention.settings(problem))


def fitting_conventions(problem: Problem, options: LossOptions, notes: Notes) -> list[Convention]:
    """The conventions that take the options given. The others get a note."""
    asked = _asked_for(problem, options)
    by_reason: dict[str, list[Convention]] = {}
    for convention in for_case(problem.binary):
        lacking = convention.lacks(asked, problem.binary)
        reasons = [
            why
            for (name, value), why in convention.not_modelled.items()
            if asked.get(name) == value
        ]
        reason = (
            reasons[0] if reasons else f"the library has no option like {_lacking_flags(lacking)}"
        )
        by_reason.setdefault(reason if lacking else "", []).append(convention)
    taking = by_reason.pop("")
    for reason, left_out in by_reason.items():
        notes.note(f"left out, because {reason}: {', '.join(c.name for c in left_out)}.")
    return taking
