"""The reading, checked against the data once all of it has gone by.

A check is a function that returns what there is to say, if anything, and a line in `CHECKS`.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from svmloss_cli.core.batch import Batch
from svmloss_cli.readers.checks import labels, scores
from svmloss_cli.readers.checks.evidence import Evidence
from svmloss_cli.readers.checks.survey import Survey
from svmloss_cli.readers.dataset.stream import Stream
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.purpose import FEATURES, SCORES, Purpose


def _counter_as_feature(evidence: Evidence) -> str | None:
    counters = evidence.survey.counters
    if counters is None or not len(counters) or not evidence.has_spread or evidence.part.width < 2:
        return None
    title = evidence.part.table.title(evidence.columns[counters[0]])
    return (
        f"took {title} as a feature, but it goes up by one in every row. If it numbers the rows, "
        "name it with --id-column. If it is a feature, list the features with --score-columns."
    )


class Check(NamedTuple):
    find: Callable[[Evidence], str | None]
    purposes: Collection[Purpose]
    settled_by: tuple[str, ...] = ()
    """The options that silence its warning. Without any, it gives a note."""


CHECKS = (
    Check(scores.ranked_list, [SCORES], ("score_columns",)),
    Check(scores.score_beside_probability, [SCORES], ("score_columns",)),
    Check(scores.columns_out_of_place, [SCORES], ("score_columns",)),
    Check(scores.sideways, [SCORES], ("transpose",)),
    Check(labels.coordinate_as_label, [FEATURES], ("label_column",)),
    Check(labels.second_label_column, [SCORES, FEATURES], ("label_column",)),
    Check(labels.fresh_index, [SCORES, FEATURES], ("id_column",)),
    Check(labels.header_may_be_an_example, [FEATURES], ("header",)),
    Check(labels.one_hot_beside_numbered_columns, [SCORES], ("label_base",)),
    Check(labels.moving_keys, [SCORES], ("classes",)),
    Check(labels.merged_labels, [FEATURES], ("classes",)),
    Check(_counter_as_feature, [FEATURES], ("id_column", "score_columns")),
    Check(scores.probabilities, [SCORES]),
    Check(scores.one_vs_one, [SCORES]),
    Check(labels.no_better_than_chance, [SCORES, FEATURES]),
)


def checked(
    batches: Iterable[Batch], stream: Stream, classes: Classes, expects_skill: bool
) -> Iterator[Batch]:
    """The same batches. After the last, what the checks find is added to the notes."""
    dataset, tally = stream.dataset, stream.tally
    reading = dataset.reading
    survey = Survey(
        classes.count,
        has_scores=reading.purpose.columns_are_classes or bool(reading.feature_counts),
    )
    for batch in batches:
        survey.add(batch)
        yield batch
    for part, alignment in tally.layouts.values():
        _run(
            Evidence(
                dataset, part, alignment, classes, survey, expects_skill, tally.is_matched_by_id
            )
        )


def _run(evidence: Evidence) -> None:
    options, notes, purpose = evidence.dataset.reading[:3]
    warned = set()  # one warning for each flag is enough
    for find, purposes, settled_by in CHECKS:
        is_settled = settled_by in warned or any(
            getattr(options, name) is not None for name in settled_by
        )
        if purpose not in purposes or is_settled or not (found := find(evidence)):
            continue
        if settled_by:
            warned.add(settled_by)
            notes.warn(f"{evidence.part.table.source}: {found}")
        else:
            notes.note(found)
