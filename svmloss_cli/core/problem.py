"""All that the loss depends on apart from the examples: classes, settings and model."""

from collections.abc import Sequence
from typing import NamedTuple

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Matrix
from svmloss_cli.core.linear import LinearModel
from svmloss_cli.core.settings import Settings


class Problem(NamedTuple):
    classes: Sequence[str]
    settings: Settings = Settings()
    binary: bool = False
    model: LinearModel | None = None
    """What computes the scores, if they are not given."""
    weights: Matrix | None = None
    """The W in λR(W): the model's, or one given beside the scores."""
    conversion: str | None = None
    """How the input's numbers became scores, in words."""

    @property
    def score_names(self) -> Sequence[str]:
        return ["score"] if self.binary else self.classes

    @property
    def reg_loss(self) -> float:
        return loss.penalty(self.weights, self.settings)

    def under(self, settings: Settings) -> "Problem":
        return self._replace(settings=settings)
