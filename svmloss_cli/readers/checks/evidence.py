"""What a check looks at, and what it finds."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.errors import either, listing, quote, to_paste
from svmloss_cli.readers.checks.matching import Matching, best_matching
from svmloss_cli.readers.checks.sample import Sample
from svmloss_cli.readers.checks.survey import Survey
from svmloss_cli.readers.columns.lookup import as_argument
from svmloss_cli.readers.columns.names import start_of
from svmloss_cli.readers.columns.proofs import FEWEST_FOR_SPREAD
from svmloss_cli.readers.columns.report import skipped_columns
from svmloss_cli.readers.dataset.parts import Alignment, Part
from svmloss_cli.readers.dataset.stream import Stream
from svmloss_cli.readers.labels.classes import Classes

MOST_LISTED = 30  # columns, where a flag only confirms the present reading


class Doubt(NamedTuple):
    seen: str
    """What the data shows, as sentences."""
    others: Sequence[list[str]] = ()
    """The other readings, the most likely first. Each is some arguments to add."""
    confirm: Sequence[str] = ()
    """The arguments that say that the present reading is right."""

    def __str__(self) -> str:
        choices = either(list(map(to_paste, self.others))) if self.others else ""
        other = f" For the other reading, pass {choices}." if choices else ""
        own = f" To keep this reading, pass {to_paste(self.confirm)}." if self.confirm else ""
        return self.seen + other + own


class Evidence:
    def __init__(
        self,
        stream: Stream,
        layout: tuple[Part, Alignment],
        classes: Classes,
        survey: Survey,
        expects_skill: bool,
    ) -> None:
        """With `expects_skill`, the scores should predict the labels, as a trained model's do."""
        self.dataset, self.tally = stream.dataset, stream.tally
        self.options = stream.dataset.options
        self.part, self.alignment = layout
        self.table, self.roles = self.part
        self.classes, self.survey, self.expects_skill = classes, survey, expects_skill
        are_classes = stream.dataset.reading.purpose.columns_are_classes
        self.class_order = self.alignment.order if are_classes else None
        """Where each class stands among the columns; None if they are in class order."""
        in_order = np.arange(classes.count)
        self._place_of_class = in_order if self.class_order is None else self.class_order

    @cached_property
    def sample(self) -> Sample:
        kept_scores, kept_labels = zip(*self.survey.kept, strict=True)
        scores, labels = np.concatenate(kept_scores, dtype=np.float64), np.concatenate(kept_labels)
        shares = self.survey.label_counts[labels] / np.bincount(labels)[labels]
        if not (is_finite := np.isfinite(scores)).all():
            finite = scores[is_finite] if is_finite.any() else np.zeros(1)
            scores = scores.clip(finite.min(), finite.max())
        if self.class_order is not None:
            scores = scores[:, np.argsort(self._place_of_class)]
        return Sample(scores, self._place_of_class[labels], shares)

    @cached_property
    def matching(self) -> Matching:
        """The way to match labels and columns that the sample speaks for."""
        return best_matching(self.sample)

    @cached_property
    def labelled(self) -> Indexes:
        """The places, among the score columns, that some label names."""
        is_used = (self.survey.label_counts > 0) & self.dataset.reading.needs_labels
        return np.sort(self._place_of_class[is_used])

    @property
    def has_positions(self) -> bool:
        """Whether labels count the columns, so that one column too many shifts their meaning."""
        is_forced = self.options.label_base is not None or bool(self.dataset.one_hot_width)
        return is_forced or bool(self.alignment.matcher.positions_used)

    @property
    def has_spread(self) -> bool:
        """Whether there are enough examples for their values to show anything."""
        return self.survey.count >= FEWEST_FOR_SPREAD

    @cached_property
    def are_one_kind(self) -> bool:
        """Whether the format, or a start that all names share, shows that all are scores."""
        if self.table.list_columns:
            return True
        starts = (start_of(self.table.names[column] or "") for column in self.roles.values)
        first = next(starts)
        return bool(first) and all(start == first for start in starts)

    def titles(self, places: Iterable[int]) -> str:
        """Some score columns, as a message lists them."""
        columns = [self.roles.values[place] for place in places]
        names = [quote(name) if (name := self.table.names[c]) else str(c + 1) for c in columns]
        return f"column{'s' if names[1:] else ''} {listing(names)}"

    def naming(self, flag: str, places: Iterable[int]) -> list[str]:
        """The flag, with these score columns."""
        return [flag, as_argument(self.table, (self.roles.values[place] for place in places))]

    def naming_all(self) -> list[str]:
        """What confirms that every score column is a class."""
        if self.part.width > MOST_LISTED and not skipped_columns(*self.part):
            return ["--score-columns", "*"]
        return self.naming("--score-columns", range(self.part.width))
