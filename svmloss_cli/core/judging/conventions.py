"""What each library means by "hinge loss", as a table over the one definition."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Indexes, Matrix, Vector
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.settings import Settings
from svmloss_cli.core.totals import Sum, sum_of
from svmloss_cli.messages import UserError

CLASSROOM = "classroom"


def cross_entropies(scores: Matrix, labels: Indexes, settings: Settings) -> Vector:
    """-log(p) for each example, where p is the softmax of its true class."""
    shifted = scores - scores.max(axis=1, keepdims=True)
    others = np.exp(shifted)
    others[loss.true_cells(scores.argmax(axis=1))] = 0  # log1p keeps a tiny loss from becoming 0
    return np.asarray(np.log1p(others.sum(axis=1)) - shifted[loss.true_cells(labels)])


class Convention(NamedTuple):
    name: str
    call: str
    difference: str
    options: Collection[str] | None = ()
    """The loss options that the call has; None for all."""
    fixed: Mapping[str, Any] = {}
    """The settings in which it departs from the classroom's defaults."""
    divides_by_classes: bool = False
    squashes: bool = False
    """Whether it takes a softmax first, if any score of the input is outside [0, 1]."""
    losses: Callable[[Matrix, Indexes, Settings], Vector] = loss.example_losses
    takes_masks: bool = True
    """False if a score of -inf makes the call fail, or give NaN."""
    not_modelled: Mapping[tuple[str, object], str] = {}
    """Values of options that the library takes but we cannot reproduce, each with the reason."""
    binary: tuple[str, str] | None = None
    """The `call` and the `difference` in the binary case; None if the library lacks that case."""

    @property
    def can_be_applied(self) -> bool:
        """Whether it is the one definition under other settings, which `--as` can explain."""
        return not self.squashes and self.losses is loss.example_losses

    def lacks(self, asked: Mapping[str, object], binary: bool) -> list[str]:
        """The options that the user asked for, and that the library cannot follow."""
        if self.options is None:
            return []
        follows = Settings(**self.fixed)._asdict()
        harmless = {"reg", "penalty", *self.options, *(["formulation"] if binary else [])}
        differ = (n for n, value in asked.items() if follows.get(n) is None or follows[n] != value)
        return [name for name in differ if name not in harmless]

    def loss_sum(self, batch: Batch, settings: Settings, squash: bool) -> Sum:
        """Σ v_i L_i and Σ v_i, under this convention's settings."""
        scores = _squashed(batch.values) if squash else batch.values
        losses = self.losses(scores, batch.labels, settings)
        if self.losses is cross_entropies and settings.class_weights is not None:
            # In PyTorch's cross-entropy, class weights also count in what the sum is divided by.
            weights = batch.sample_weights_or_ones() * settings.class_weights[batch.labels]
            batch = replace(batch, sample_weights=weights)
        return sum_of(losses, batch)

    def settings(self, problem: Problem) -> Settings:
        """The problem's settings, changed to what the call computes."""
        divisor = len(problem.score_names) if self.divides_by_classes else 1
        return problem.settings._replace(convention=self.name, divisor=divisor, **self.fixed)


_KERAS_OPTIONS = ("reduction", "sample_weight_column")

CONVENTIONS = (
    Convention(
        CLASSROOM,
        "the default",
        "Sums over all rival classes.",
        options=None,
        binary=("the default", "max(0, Δ - t·s), with t = ±1."),
    ),
    Convention(
        "pytorch",
        "torch.nn.MultiMarginLoss",
        "Divides by the number of classes, K.",
        options=("delta", "squared", "reduction", "class_weights"),
        divides_by_classes=True,
    ),
    Convention(
        "sklearn",
        "sklearn.metrics.hinge_loss",
        "Counts only the worst rival.",
        options=("sample_weight_column",),
        takes_masks=False,
        fixed={"formulation": "worst-rival"},
        binary=("sklearn.metrics.hinge_loss", "The same."),
    ),
    Convention(
        "keras-hinge",
        "keras.losses.Hinge",
        "One-vs-all, divided by K.",
        options=_KERAS_OPTIONS,
        fixed={"formulation": "one-vs-all", "divides_by_count": True},
        divides_by_classes=True,
        binary=("keras.losses.Hinge", "The same."),
    ),
    Convention(
        "keras-squared-hinge",
        "keras.losses.SquaredHinge",
        "One-vs-all, squared, divided by K.",
        options=_KERAS_OPTIONS,
        fixed={"formulation": "one-vs-all", "squared": True, "divides_by_count": True},
        divides_by_classes=True,
        binary=("keras.losses.SquaredHinge", "Squared."),
    ),
    Convention(
        "keras-categorical-hinge",
        "keras.losses.CategoricalHinge",
        "Worst rival; a rival's score below 0 counts as 0.",
        options=_KERAS_OPTIONS,
        takes_masks=False,
        fixed={"formulation": "worst-rival", "floor_rivals": True, "divides_by_count": True},
    ),
    Convention(
        "torchmetrics",
        "multiclass_hinge_loss",
        "Worst rival, after a softmax if a score is outside [0, 1].",
        options=("squared",),
        fixed={"formulation": "worst-rival"},
        squashes=True,
        not_modelled={
            ("formulation", "one-vs-all"): (
                "its one-vs-all mode gives a value for each class, not one loss"
            )
        },
        binary=("binary_hinge_loss", "After a sigmoid if a score is outside [0, 1]."),
    ),
    Convention(
        "cross-entropy",
        "torch.nn.CrossEntropyLoss",
        "The softmax loss, for contrast: no hinge, no margin.",
        options=(
            "delta",
            "squared",
            "formulation",
            "reduction",
            "sample_weight_column",
            "class_weights",
        ),
        losses=cross_entropies,
    ),
)

BY_NAME = {convention.name: convention for convention in CONVENTIONS}


def for_case(binary: bool) -> list[Convention]:
    """The conventions that apply in the binary case, or in the multiclass one."""
    if not binary:
        return list(CONVENTIONS)
    return [c._replace(call=c.binary[0], difference=c.binary[1]) for c in CONVENTIONS if c.binary]


def _squashed(scores: Matrix) -> Matrix:
    """The softmax of each row; the sigmoid in the binary case."""
    if loss.is_binary(scores):
        return np.asarray(np.exp(-np.logaddexp(0, -scores)))
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def evaluate(
    conventions: Collection[Convention], problem: Problem, batches: Iterable[Batch]
) -> dict[str, float]:
    """Each convention's L, in one pass; without those for which it is infinite or undefined."""
    sums = {(c.name, squash): Sum() for c in conventions for squash in {False, c.squashes}}
    any_outside = any_masked = False  # both are known only at the end
    for batch in batches:
        any_outside = any_outside or is_outside_0_1(batch.values)
        any_masked = any_masked or batch.values.min() == -np.inf
        for name, squash in sums:
            part = BY_NAME[name].loss_sum(batch, BY_NAME[name].settings(problem), squash)
            sums[name, squash] = sums[name, squash].plus(part)
    values = {}
    for convention in (c for c in conventions if c.takes_masks or not any_masked):
        try:
            total = sums[convention.name, convention.squashes and any_outside]
            values[convention.name] = total.total(problem.under(convention.settings(problem)))
        except UserError:
            if convention.name == CLASSROOM:
                raise
    return values


def is_outside_0_1(scores: Matrix) -> bool:
    return bool(scores.min() < 0 or scores.max() > 1)
