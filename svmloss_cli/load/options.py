"""What the user said about the model and the loss, and which of it can go together."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from svmloss_cli.messages import Notes, refuse_if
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
