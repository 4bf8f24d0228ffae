"""What a check looks at."""

from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.readers.checks.survey import Survey
from svmloss_cli.readers.columns.proofs import FEWEST_FOR_SPREAD
from svmloss_cli.readers.dataset.head import Dataset
from svmloss_cli.readers.dataset.parts import Alignment, Part
from svmloss_cli.readers.labels.classes import Classes


class Evidence(NamedTuple):
    dataset: Dataset
    part: Part
    alignment: Alignment
    classes: Classes
    survey: Survey
    expects_skill: bool
    """Whether the scores should predict the labels, as those of a trained model do."""
    is_matched_by_id: bool

    @property
    def columns(self) -> list[int]:
        """The file's column for each of the data set's scores or features."""
        values, order = self.part.roles.values, self.alignment.order
        return list(values) if order is None else [values[place] for place in order.tolist()]

    @property
    def label_counts(self) -> Indexes:
        """How often each class is the label; never, where the labels are not read."""
        counts = self.survey.label_counts
        return counts if self.dataset.reading.needs_labels else np.zeros_like(counts)

    @property
    def has_positions(self) -> bool:
        """Whether labels count the columns, so that one column too many shifts their meaning."""
        is_forced = self.dataset.options.label_base is not None or bool(self.dataset.one_hot_width)
        return is_forced or bool(self.alignment.matcher.positions_used)

    @property
    def has_spread(self) -> bool:
        """Whether there are enough examples for their values to show anything."""
        return self.survey.count >= FEWEST_FOR_SPREAD
