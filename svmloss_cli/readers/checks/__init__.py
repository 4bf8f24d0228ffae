"""The reading, checked against the data once all of it has gone by.

A check is a function that returns its doubt, if it has one, and a line in `CHECKS`.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from svmloss_cli.core.batch import Batch
from svmloss_cli.readers.checks import columns, labels, probabilities
from svmloss_cli.readers.checks.evidence import Doubt, Evidence
from svmloss_cli.readers.checks.survey import Survey
from svmloss_cli.readers.dataset.stream import Stream
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.purpose import FEATURES, SCORES, Purpose


class Check(NamedTuple):
    find: Callable[[Evidence], Doubt | None]
    purposes: Collection[Purpose]
    topic: str
    """Of the checks on one topic, only the first that has a doubt speaks."""
    settled_by: tuple[str, ...] = ()
    """The options by which the user has already said what is right."""


_BOTH, _CHOSEN = (SCORES, FEATURES), ("score_columns", "classes")
_KIND_OF_NUMBER = ("raw_scores", "from_probabilities")
CHECKS = (
    Check(labels.unused_attention_mask, _BOTH, "scores"),
    Check(columns.ranked_list, [SCORES], "scores", ("score_columns",)),
    Check(columns.two_families, [SCORES], "scores", _CHOSEN),
    Check(columns.one_score_of_two, [SCORES], "scores", ("score_columns",)),
    Check(columns.one_for_each_pair, [SCORES], "scores", _CHOSEN),
    Check(columns.labels_from_one, [SCORES], "scores", ("label_base",)),
    Check(columns.columns_before_the_scores, [SCORES], "scores", _CHOSEN),
    Check(columns.columns_in_another_order, [SCORES], "scores", ("score_columns",)),
    Check(columns.columns_that_are_no_classes, [SCORES], "scores", _CHOSEN),
    Check(probabilities.one_probability, [SCORES], "scores", _KIND_OF_NUMBER),
    Check(columns.sideways, [SCORES], "direction", ("transpose",)),
    Check(labels.coordinate_as_label, [FEATURES], "labels", ("label_column",)),
    Check(labels.second_label_column, _BOTH, "labels", ("label_column",)),
    Check(labels.ordinary_word_as_label, [FEATURES], "labels", ("label_column",)),
    Check(labels.fresh_index, _BOTH, "ids", ("id_column",)),
    Check(labels.header_may_be_an_example, [FEATURES], "header", ("header",)),
    Check(labels.one_hot_beside_numbered_columns, [SCORES], "one-hot", ("label_base",)),
    Check(labels.moving_keys, [SCORES], "classes", ("classes",)),
    Check(labels.merged_labels, [FEATURES], "classes", ("classes",)),
    Check(labels.missing_label_as_class, [FEATURES], "classes", ("classes",)),
    Check(labels.counter_as_feature, [FEATURES], "counter", ("id_column", "score_columns")),
)
# These give notes. They are left out where a warning about the scores has said more.
REMARKS = (
    Check(labels.none_is_zero, _BOTH, "scores"),
    Check(probabilities.probabilities, [SCORES], "scores", _KIND_OF_NUMBER),
    Check(columns.one_vs_one, [SCORES], "scores"),
    Check(columns.class_without_examples, [SCORES], "scores", _CHOSEN),
    Check(labels.no_better_than_chance, _BOTH, "scores"),
)


def checked(
    batches: Iterable[Batch], stream: Stream, classes: Classes, expects_skill: bool
) -> Iterator[Batch]:
    """The same batches. After the last, what the checks find is added to the notes."""
    reading = stream.dataset.reading
    survey = Survey(
        classes.count, reading.purpose.columns_are_classes or bool(reading.feature_counts)
    )
    for batch in batches:
        survey.add(batch)
        yield batch
    for layout in stream.tally.layouts.values():
        evidence, spoken = Evidence(stream, layout, classes, survey, expects_skill), set[str]()
        for check in CHECKS:
            if doubt := _doubt_of(check, evidence, spoken):
                spoken.add(check.topic)
                reading.notes.warn(f"{evidence.table.source}: {doubt}", doubt.others)
        for check in REMARKS:
            if doubt := _doubt_of(check, evidence, spoken):
                reading.notes.note(str(doubt))


def _doubt_of(check: Check, evidence: Evidence, spoken: Collection[str]) -> Doubt | None:
    options, defaults = evidence.options._asdict(), InputOptions._field_defaults
    is_settled = any(options[name] is not defaults[name] for name in check.settled_by)
    applies = evidence.dataset.reading.purpose in check.purposes and check.topic not in spoken
    return check.find(evidence) if applies and not is_settled else None
