"""The reading, checked against the data once all of it has gone by.

A check is a function that returns what there is to say, if anything, and a line in `CHECKS`.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from svmloss_cli.core.batch import Batch
from svmloss_cli.readers.checks import labels, scores
from svmloss_cli.readers.checks.evidence import Evidence
from svmloss_cli.readers.checks.survey import Survey
from svmloss_cli.readers.dataset.parts import Dataset
from svmloss_cli.readers.labels.classes import Classes
from svmloss_cli.readers.options import Purpose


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
    Check(scores.ranked_list, ["scores"], ("score_columns",)),
    Check(scores.score_beside_probability, ["scores"], ("score_columns",)),
    Check(scores.columns_out_of_place, ["scores"], ("score_columns",)),
    Check(scores.sideways, ["scores"], ("transpose",)),
    Check(labels.coordinate_as_label, ["features"], ("label_column",)),
    Check(labels.second_label_column, ["scores", "features"], ("label_column",)),
    Check(labels.fresh_index, ["scores", "features"], ("id_column",)),
    Check(labels.header_may_be_an_example, ["features"], ("header",)),
    Check(labels.one_hot_beside_numbered_columns, ["scores"], ("label_base",)),
    Check(labels.moving_keys, ["scores"], ("classes",)),
    Check(labels.merged_labels, ["features"], ("classes",)),
    Check(_counter_as_feature, ["features"], ("id_column", "score_columns")),
    Check(scores.probabilities, ["scores"]),
    Check(scores.one_vs_one, ["scores"]),
    Check(labels.no_better_than_chance, ["scores", "features"]),
)


def checked(
    batches: Iterable[Batch], dataset: Dataset, classes: Classes, expects_skill: bool
) -> Iterator[Batch]:
    """The same batches. After the last, what the checks find is added to the notes."""
    reading = dataset.reading
    survey = Survey(
        classes.count, has_scores=reading.purpose == "scores" or bool(reading.feature_counts)
    )
    for batch in batches:
        survey.add(batch)
        yield batch
    for part, alignment in dataset.layouts.values():
        _run(Evidence(dataset, part, alignment, classes, survey, expects_skill))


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
