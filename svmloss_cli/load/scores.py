"""From a request to a problem and its batches of scores."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from svmloss_cli.core.arrays import Matrix, NamedMatrix
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.load.examples import open_examples
from svmloss_cli.load.options import (
    ModelOptions,
    Request,
    check_model_options,
    settings_from,
    with_convention,
)
from svmloss_cli.messages import Notes, UserError, flag_of
from svmloss_cli.readers.dataset.scores import read_scores
from svmloss_cli.readers.dataset.stream import Input, Stream
from svmloss_cli.readers.deciding.kinds import conversion
from svmloss_cli.readers.deciding.reading import Reading
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.labels.matching import class_index
from svmloss_cli.readers.options import InputOptions, Task

if TYPE_CHECKING:
    from svmloss_cli.load.linear import SavedModel


class Loaded(NamedTuple):
    problem: Problem
    batches: Iterator[Batch]
    classes: Classes
    stream: Stream
    classroom: Problem
    """The problem before --as changes it."""

    @property
    def reading(self) -> Reading:
        return self.stream.reading

    @property
    def notes(self) -> Notes:
        """They are complete once the batches have been read."""
        return self.reading.task.notes

    @property
    def ignored(self) -> int:
        """How many examples have been left out so far."""
        return self.stream.tally.left_out

    def class_called(self, name: str) -> int:
        """The class that an option names, in any way that a label could."""
        return class_index(name, self.classes, self.reading.options.label_base)

    def for_people(self) -> "Loaded":
        """Numbers the classes that have no names as the user's labels are numbered."""
        base = self.reading.options.label_base
        if self.classes.spellings or not base:
            return self
        numbers = [str(base + index) for index in range(self.classes.count)]
        return self._replace(problem=self.problem._replace(classes=numbers))


class Opened(NamedTuple):
    request: Request
    input: Input
    weights: "SavedModel | NamedMatrix | None"
    """What computes the scores, if the input holds features."""


def open_input(request: Request, sweeps_reg: bool = False, **needs: Any) -> Opened:
    """Opens the first file, with its labels if they are apart. `needs` are fields of its `Task`."""
    if request.model.model_file:
        request = request.with_file_as_features()
    check_model_options(request, sweeps_reg)
    task = request.task()._replace(**needs)
    if not request.model.features:
        return Opened(request, open_examples(task), None)
    from svmloss_cli.load.linear import open_for_model

    return Opened(request, *open_for_model(task, request.model))


def in_batches(opened: Opened, reading: Reading) -> Loaded:
    """The problem, and its scores in class order. The rows are read as the batches are taken."""
    (request, _, weights), stream, task = opened, Stream(opened.input, reading), reading.task
    if weights is None:
        classes, batches = read_scores(stream)
        penalised = _weights_for_penalty(request.model, task)
        problem = Problem([], binary=stream.reading.first.width == 1, weights=penalised)
    else:
        from svmloss_cli.load.linear import computed_scores

        problem, classes, batches = computed_scores(stream, weights, request.model)
    settings = settings_from(request.loss, problem.settings, classes, task)
    problem = problem._replace(
        classes=classes.names,
        settings=settings._replace(sample_weight_column=stream.reading.sample_weight_column),
        conversion=conversion(request.inputs, problem.binary),
    )
    return Loaded(with_convention(problem, request.loss), batches, classes, stream, problem)


def load(request: Request, sweeps_reg: bool = False, **needs: Any) -> Loaded:
    """The first three steps of `svmloss loss`, for the other commands."""
    opened = open_input(request, sweeps_reg, **needs)
    return in_batches(opened, opened.input.decide())


def load_without_examples(request: Request, class_count: int | None) -> tuple[Problem, Notes]:
    """A problem that has only classes and settings."""
    check_model_options(request)
    (inputs, model, options), task = request, request.task()
    if inputs.encoding and not (model.weights or "cost_matrix" in options.given):
        raise UserError("--encoding applies only to a file.")
    without_use = inputs._replace(
        classes=None, label_base=None, encoding=None, has_pipe=False, strict=False, quiet=False
    )
    for name, value in without_use._asdict().items():
        if value != getattr(InputOptions(), name):
            raise UserError(f"{flag_of(name)} applies only to scores: a FILE, - or -s.")
    if options.given.get("reduction") == "sum" or options.given.get("sample_weight_column"):
        raise UserError(
            "--reduction sum and sample weights need the examples. Give the scores, or divide "
            "the observed loss by their number."
        )
    classes = Classes.named(inputs.classes) if inputs.classes else Classes(class_count or 0)
    if classes.count < 2:
        raise UserError("give --num-classes, or the first-step scores as a FILE, - or -s.")
    settings = settings_from(options, Settings(), classes, task)
    return Problem(classes.names, settings, weights=_weights_for_penalty(model, task)), task.notes


def _weights_for_penalty(model: ModelOptions, task: Task) -> Matrix | None:
    if model.weights is None:
        return None
    from svmloss_cli.readers.parameters.weights import read_penalised_weights

    return read_penalised_weights(model.weights, task)
