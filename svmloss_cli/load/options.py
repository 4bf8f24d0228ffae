"""What the user said about the model and the loss, and the settings that follow from it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from svmloss_cli.core.judging.conventions import BY_NAME, Convention, for_case
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import LOSS_OPTIONS, LossOption, Settings, ValueKind
from svmloss_cli.messages import Notes, UserError, refuse_if
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.options import SCORES, InputOptions, Purpose, Task


class ModelOptions(NamedTuple):
    features: tuple[str, ...] = ()
    weights: str | None = None
    bias: str | None = None
    weights_layout: str | None = None
    model_file: str | None = None


class LossOptions(NamedTuple):
    given: Mapping[str, Any] = {}
    """The options that were given, by their names in `Settings`. A model file may have others."""
    convention: str | None = None
    slack_cost: float | None = None


class Request(NamedTuple):
    """All that decides a problem."""

    inputs: InputOptions
    model: ModelOptions = ModelOptions()
    loss: LossOptions = LossOptions()

    def task(self, purpose: Purpose = SCORES) -> Task:
        """A new task of reading the examples, with no notes yet."""
        given = self.loss.given
        inputs = self.inputs._replace(
            sample_weight_column=given.get("sample_weight_column"),
            checks_a_number=self.inputs.checks_a_number or self.loss.convention is not None,
        )
        return Task(inputs, Notes(inputs.strict, inputs.quiet), purpose)

    def with_inputs(self, **changes: Any) -> "Request":
        return self._replace(inputs=self.inputs._replace(**changes))

    def with_file_as_features(self) -> "Request":
        """FILE, -s or a pipe stands for --features, unless that is given."""
        inputs = self.inputs
        given = inputs.files + inputs.typed_rows or (("-",) if inputs.has_pipe else ())
        if self.model.features or not given:
            return self
        inputs = inputs._replace(files=(), typed_rows=())
        return self._replace(inputs=inputs, model=self.model._replace(features=given))


def check_model_options(request: Request, sweeps_reg: bool = False) -> None:
    """Refuses options about W and b that do not go together."""
    inputs, model, options = request
    has_weights, is_saved = model.weights is not None, model.model_file is not None
    has_reg, has_any = "reg" in options.given or sweeps_reg, has_weights or is_saved
    shapes_weights = model.bias is not None or model.weights_layout is not None
    refuse_if(
        model.features and inputs.files + inputs.typed_rows,
        "--features computes the scores, so it cannot go with FILE or -s. Repeat --features for "
        "more files, and put quotes around typed numbers.",
    )
    if is_saved:
        problem = "--model has W and b, so it cannot go with --weights, --bias or --weights-layout."
        refuse_if(has_weights or shapes_weights, problem)
        refuse_if(not model.features, "--model needs a FILE of features to compute scores from.")
    refuse_if(model.features and not has_any, "--features needs --weights or --model.")
    if not model.features:
        refuse_if(shapes_weights, "--bias and --weights-layout need --features and --weights.")
        refuse_if(
            has_weights and not has_reg,
            "beside scores, --weights is the matrix W and serves only the penalty. To weight "
            "classes, use --class-costs (rival classes) or --class-weights (true classes).",
        )
    if not has_any:
        refuse_if(options.slack_cost, "½‖W‖² + C Σ L_i of -C needs W. Give it with --weights.")
        refuse_if(has_reg, "the penalty λR(W) of --reg needs W. Give it with --weights.")
    if not has_reg and not is_saved:
        refuse_if("penalty" in options.given, "--penalty applies only with --reg.")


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
        known = convention.not_modelled.items()
        reasons = [why for (name, value), why in known if asked.get(name) == value]
        reason = next(iter(reasons), f"the library has no option like {_lacking_flags(lacking)}")
        by_reason.setdefault(reason if lacking else "", []).append(convention)
    taking = by_reason.pop("")
    for reason, left_out in by_reason.items():
        notes.note(f"left out, because {reason}: {', '.join(c.name for c in left_out)}.")
    return taking
