"""From the loss options, over those that a model file holds, to the settings."""

from typing import Any

from svmloss_cli.core.judging.conventions import BY_NAME, Convention, for_case
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import LOSS_OPTIONS, LossOption, Settings, ValueKind
from svmloss_cli.load.options import LossOptions
from svmloss_cli.messages import Notes, UserError
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.options import Task

_NAME_OF = {option.key: name for name, option in LOSS_OPTIONS.items()}


def settings_from(options: LossOptions, base: Settings, classes: Classes, task: Task) -> Settings:
    """`base`, changed by each option that was given."""
    changes: dict[str, Any] = {}
    for name, given in options.given.items():
        option = LOSS_OPTIONS[name]
        if option.replaces:
            other = _NAME_OF[option.replaces]
            if other in options.given:
                raise UserError(f"{option.flag} and {LOSS_OPTIONS[other].flag} cannot go together.")
            changes[other] = Settings._field_defaults[other]
        changes[name] = _value_of(option, given, classes, task)
    settings = base._replace(**changes, slack_cost=options.slack_cost)
    if settings.delta <= 0:
        task.notes.note("with a margin of 0 or less, all-zero scores cost nothing.")
    return settings


def is_balanced(class_weights: object) -> bool:
    """Whether --class-weights, as it was given, asks for weights from the sizes of the classes."""
    return class_weights == ("balanced",)


def _value_of(option: LossOption, given: Any, classes: Classes, task: Task) -> Any:
    """Values by class can be read only now that the classes are known."""
    if option.kind not in (ValueKind.PER_CLASS, ValueKind.PER_PAIR):
        return given
    from svmloss_cli.readers.parameters.costs import read_per_class, read_per_pair

    if option.key == "class_weights" and is_balanced(given):
        raise UserError(
            "only `svmloss train` works out balanced weights, and a model that it saves has them. "
            "Here, give a number for each class.",
            option.flag,
        )
    if option.kind is ValueKind.PER_CLASS:
        return read_per_class(option.flag, ",".join(given), classes, task)
    return read_per_pair(option, given, classes, task)


def _asked_for(problem: Problem, options: LossOptions) -> dict[str, object]:
    """The options that were given, or that differ from their defaults."""
    asked = {*options.given, *problem.settings.changed()}
    return {name: problem.settings.plain(name) for name in LOSS_OPTIONS if name in asked}


def _lacking_flags(names: list[str]) -> str:
    """A column can be in use without its flag, so it is called by what it holds too."""
    options = (LOSS_OPTIONS[name] for name in names)
    return " or ".join(
        f"{option.summary} ({option.flag})" if option.kind is ValueKind.COLUMN else option.flag
        for option in options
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
