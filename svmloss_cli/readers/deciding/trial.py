"""One reading tried on some examples, and the doubts that can be raised about it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Indexes, Matrix
from svmloss_cli.core.categories import encode
from svmloss_cli.errors import UserError, comma_list, listing, quote
from svmloss_cli.notes import Notes
from svmloss_cli.readers.cells import spelling_key, whole_number
from svmloss_cli.readers.columns.lookup import called
from svmloss_cli.readers.columns.names import start_of
from svmloss_cli.readers.columns.roles import skipped_columns
from svmloss_cli.readers.deciding import statistics
from svmloss_cli.readers.deciding.kinds import as_scores
from svmloss_cli.readers.deciding.reading import Alignment
from svmloss_cli.readers.deciding.samples import Examples, Survey
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.options import Task, flag_of

MOST_LISTED = 30  # columns in one flag


class Choice(NamedTuple):
    """One way to settle a doubt."""

    words: str
    options: Mapping[str, Any]
    """The fields of `InputOptions` that it sets."""
    is_likely: bool = True


class Doubt(NamedTuple):
    seen: str
    """What the data shows, in words that can follow "because"."""
    choices: Sequence[Choice]
    """The most likely first. Each must set an option that keeps this doubt from coming back."""


Proposer = Callable[["Trial"], Doubt | None]
"""Returns its doubt, if it has one. It raises a `UserError` if no choice can give a loss."""


class Trial:
    def __init__(
        self,
        survey: Survey,
        examples_under: Callable[[Task | None], Examples],
        path: Sequence[tuple[str, Choice]] = (),
    ) -> None:
        """`path` has what was seen and what was chosen, on the way from the user's own flags."""
        self.survey, self._examples_under, self.path = survey, examples_under, path
        self.added = {name: v for _, choice in path for name, v in choice.options.items()}
        base = survey.reading.task
        task = base._replace(notes=Notes(), options=base.options._replace(**self._options()))
        if (categories := self.added.get("categorical")) and (given := base.preparation):
            more = given._replace(categorical=given.categorical + categories)
            task = task._replace(preparation=more)
        self._examples = examples_under(task if path else None)
        self.reading = self._examples.reading
        self.task, self.options = self.reading.task, self.reading.options
        self.table, self.roles = self.reading.first
        self.width = len(self.roles.values)

    def _options(self) -> dict[str, Any]:
        """The flags that may be repeated add up. The others are given once."""
        for name in ("skip_columns", "ignore_label", "categorical"):
            if name in self.added:
                self.added[name] = sum((c.options.get(name, ()) for _, c in self.path), ())
        if self.added.get("score_columns", ("*",)) != ("*",):
            self.added.pop("skip_columns", None)
        given = self.survey.reading.options
        return {
            name: getattr(given, name) + value
            if name in ("skip_columns", "ignore_label")
            else value
            for name, value in self.added.items()
            if name != "categorical"
        }

    def after(self, doubt: Doubt, choice: Choice) -> "Trial":
        return Trial(self.survey, self._examples_under, [*self.path, (doubt.seen, choice)])

    @property
    def flags(self) -> list[str]:
        """What the user must add to get this reading."""
        return flags_for(self.added)

    # The examples

    @cached_property
    def _rows(self) -> Indexes:
        """The examples that count, and whose numbers can be read."""
        is_kept = self._all_numbers.max(axis=1, initial=0) < np.inf  # which is false for NaN too
        if (labels := self._examples.labels) is not None:
            codes, texts = encode(labels)
            is_kept &= np.array([self._counts(text) for text in texts])[codes]
        return np.flatnonzero(is_kept)

    def _counts(self, label: str) -> bool:
        return bool(label) and spelling_key(label) not in self.options.ignored_labels()

    @cached_property
    def _all_numbers(self) -> Matrix:
        has_scores = self.task.purpose.columns_are_classes
        return self._examples.numbers(self.roles.values if has_scores else [])

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def has_enough(self) -> bool:
        return len(self) >= statistics.ENOUGH

    @property
    def is_whole(self) -> bool:
        """Whether these examples are all that the flags will be used for."""
        survey, options = self.survey, self.options
        has_others = options.has_other_inputs or len(options.files) > 1
        return survey.is_complete and len(self) >= survey.count and not has_others

    @cached_property
    def numbers(self) -> Matrix:
        """The score columns, as they were written."""
        numbers = self._all_numbers
        return numbers if len(self) == len(numbers) else numbers[self._rows]

    def numbers_in(self, columns: Sequence[int]) -> Matrix:
        return self._examples.numbers(columns)[self._rows]

    def cells_in(self, column: int) -> list[str]:
        """Only a trial on the first rows has every column."""
        cells = list(self.table.sample(column))
        return [cells[row] for row in self._rows.tolist()]

    @cached_property
    def labels(self) -> list[str]:
        """Each example's label, as it was written; empty without labels."""
        labels = self._examples.labels
        return [] if labels is None else [labels[row] for row in self._rows.tolist()]

    @cached_property
    def all_labels(self) -> list[str]:
        """The different labels, also those of examples that were not kept."""
        is_surveyed = self.added.keys().isdisjoint({"label_column", "one_hot_columns", "transpose"})
        labels = [*(self._examples.labels or ()), *(self.survey.labels if is_surveyed else ())]
        return list(filter(self._counts, dict.fromkeys(labels)))

    # The scores

    @cached_property
    def _lined_up(self) -> tuple[Classes, Alignment]:
        return self.reading.lined_up() if self.path else self.survey.lined_up

    @property
    def classes(self) -> Classes:
        return self._lined_up[0]

    def require_classes(self) -> None:
        """Raises an error if the classes that are named are not those of the columns."""
        if self.task.purpose.columns_are_classes and self.width:
            _ = self._lined_up

    def _matched(self, labels: Sequence[str]) -> tuple[Indexes | None, bool]:
        order, matcher, _ = self._lined_up[1]
        try:
            classes = (matcher := matcher.anew()).encode(encode(labels), str)
        except UserError:
            return None, False
        return classes if order is None else order[classes], bool(matcher.positions_used)

    def places_of(self, labels: Sequence[str]) -> Indexes | None:
        """The score column that each label means; None if one means none."""
        return self._matched(labels)[0]

    @cached_property
    def _all_matched(self) -> tuple[Indexes | None, bool]:
        return self._matched(self.all_labels)

    @property
    def fits(self) -> bool:
        """Whether every label means a class."""
        return self._all_matched[0] is not None

    @property
    def has_positions(self) -> bool:
        """Whether the labels count the columns, so that one column too many shifts them."""
        is_forced = self.options.label_base is not None or bool(self.reading.one_hot_width)
        return self._all_matched[1] or (self.fits and is_forced)

    @property
    def labels_are_places(self) -> bool:
        """Whether label 2 means the third column, be it as a position or as the name `p2`."""
        places = self._all_matched[0]
        return places is not None and places.tolist() == list(map(whole_number, self.all_labels))

    @property
    def counts_columns(self) -> bool:
        return self.has_positions or self.labels_are_places

    @cached_property
    def labelled(self) -> Indexes:
        """The places, among the score columns, that some label means."""
        places = self._all_matched[0]
        return np.zeros(0, np.intp) if places is None else np.flatnonzero(np.bincount(places))

    @cached_property
    def scores(self) -> Matrix:
        predicted, column = None, self.roles.prediction
        if column is not None and self._examples_under == self.survey.first_rows:
            predicted = self.reading.binary_matcher().encode(encode(self.cells_in(column)), str)
        with np.errstate(invalid="ignore"):
            return as_scores(self.numbers, self.options, predicted)

    @cached_property
    def sample(self) -> statistics.Sample:
        scores, places = self.scores, self.places_of(self.labels) if self.labels else None
        if not (is_finite := np.isfinite(scores)).all():
            finite = scores[is_finite] if is_finite.any() else np.zeros(1)
            scores = np.nan_to_num(scores).clip(min(finite.min(), -1), max(finite.max(), 1))
        return statistics.Sample(scores, np.zeros(len(self), np.intp) if places is None else places)

    @property
    def can_compare(self) -> bool:
        """Whether the examples can show that one reading predicts better than another."""
        return self.has_enough and self.fits and len(set(self.sample.labels.tolist())) > 1

    @cached_property
    def matching(self) -> statistics.Matching:
        """The way to match labels and columns that the examples speak for."""
        return statistics.best_matching(self.sample)

    @cached_property
    def are_one_kind(self) -> bool:
        """Whether the format, or a start that all names share, shows that all are scores."""
        if self.table.list_columns:
            return True
        own = (self.table.names[column] or "" for column in self.roles.values)
        # `c1` to `c300000` start alike, and one of them can stand for all.
        stems = {name.rstrip("0123456789") + "0" * name[-1:].isdigit() for name in own}
        starts = set(map(start_of, stems))
        return self.width > 1 and len(starts) == 1 and "" not in starts

    def words(self) -> str:
        """What a question says of this reading."""
        return " ".join(filter(None, [*(choice.words for _, choice in self.path), self.figures()]))

    def figures(self) -> str:
        """The accuracy and the loss, as a sentence; empty where there is nothing to compute."""
        if not self.task.purpose.columns_are_classes or not self.labels:
            return ""
        labels, shares = self.sample.labels, self._examples.shares
        shares = np.ones(len(self)) if shares is None else shares[self._rows]
        accuracy = np.average(loss.predictions(self.scores) == labels, weights=shares)
        if self.roles.sample_weight is not None:
            shares = shares * np.nan_to_num(self.numbers_in([self.roles.sample_weight])[:, 0])
        with np.errstate(all="ignore"):
            mean = loss.example_losses(self.scores, labels, self.task.hinge) @ shares / shares.sum()
        shown = f"{mean:,.0f}" if 1000 <= mean < 1e9 else f"{mean:.3g}"
        return f"Accuracy {accuracy:.0%}" + (f", loss {shown}." if np.isfinite(mean) else ".")

    # Words and flags for some of the columns

    def name(self, column: int) -> str:
        return self.table.names[column] or ""

    def titles(self, columns: Iterable[int]) -> str:
        shown = [quote(name) if (name := self.name(c)) else str(c + 1) for c in columns]
        return f"column{'s' if shown[1:] else ''} {listing(shown, 6)}"

    def at(self, places: Iterable[int]) -> list[int]:
        """The columns at these places among the scores."""
        return [self.roles.values[place] for place in places]

    def taking(self, columns: Sequence[int], words: str = "", is_likely: bool = True) -> Choice:
        """The choice of these columns as the scores or features."""
        noun = self.task.purpose.noun
        subject = f"The {noun} are" if columns[1:] else f"The only {noun.removesuffix('s')} is"
        options = {"score_columns": called(self.table, columns)}
        if len(columns) > MOST_LISTED and list(columns) == list(self.roles.values):
            options = {"score_columns": ("*",)}
            if skipped := skipped_columns(self.table, self.roles):
                options["skip_columns"] = called(self.table, skipped)
        return Choice(words or f"{subject} {self.titles(columns)}.", options, is_likely)

    def taking_all(self) -> Choice:
        count = f"All {self.width:,} columns are" if self.width > 2 else "Both columns are"
        return self.taking(self.roles.values, f"{count} classes.", is_likely=False)

    def skipping(self, columns: Sequence[int]) -> Choice:
        words = f"Leave out {self.titles(columns)}."
        if self.options.has_other_inputs or len(self.options.files) > 1:  # which may lack them
            return self.taking([c for c in self.roles.values if c not in columns], words)
        return Choice(words, {"skip_columns": called(self.table, columns)})


def flags_for(options: Mapping[str, Any]) -> list[str]:
    """The arguments that set these fields of `InputOptions`."""
    flags = []
    for name, value in options.items():
        if isinstance(value, bool):
            flags += [flag_of(name if value else f"no_{name}")]
        elif name == "ignore_label":
            flags += [word for label in value for word in (flag_of(name), label)]
        else:
            flags += [flag_of(name), comma_list(value) if isinstance(value, tuple) else str(value)]
    return flags
