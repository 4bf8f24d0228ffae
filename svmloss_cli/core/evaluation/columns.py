"""What can be computed for each example. An entry here is a name for `--show`.

One that holds classes is also a name for `--by`.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.core.batch import Scored


class Computed(NamedTuple):
    of: Callable[[Scored], AnyArray]
    holds: Literal["classes", "numbers", "a number for each class"]
    is_standard: bool = False
    """Whether it is written without being asked for."""
    needs_labels: bool = True


def computed(name: str, scored: Scored) -> AnyArray:
    """A column's values. They are kept with the batch, since some take as long as the loss."""
    if name not in scored.computed:
        scored.computed[name] = COMPUTED[name].of(scored)
    return scored.computed[name]


def _margins(scored: Scored) -> AnyArray:
    return loss.margins(scored.batch.values, scored.batch.labels, computed("rival", scored))


COMPUTED = {
    "label": Computed(lambda s: s.batch.labels, "classes", is_standard=True),
    "predicted": Computed(lambda s: s.predicted, "classes", is_standard=True, needs_labels=False),
    "loss": Computed(lambda s: s.losses, "numbers", is_standard=True),
    "margin": Computed(_margins, "numbers"),
    "rival": Computed(lambda s: loss.rivals(s.batch.values, s.batch.labels), "classes"),
    "scores": Computed(lambda s: s.batch.values, "a number for each class", needs_labels=False),
}

TO_GROUP_BY = [name for name, column in COMPUTED.items() if column.holds == "classes"]


def column_names(is_standard: bool, has_labels: bool = True) -> list[str]:
    """The standard columns, or those that --show can add."""
    usable = (name for name, own in COMPUTED.items() if has_labels or not own.needs_labels)
    return [name for name in usable if COMPUTED[name].is_standard == is_standard]
