"""The proposer for two classes, which may have one score or two among the columns."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import AnyArray, Indexes, Vector
from svmloss_cli.readers.cells import is_number, spelling_key, whole_number
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.deciding import statistics
from svmloss_cli.readers.deciding.statistics import CLEARLY, separation
from svmloss_cli.readers.deciding.trial import Doubt, Trial
from svmloss_cli.readers.labels.matching import sorted_classes

MOST_COLUMNS = 100


def one_score_among_others(trial: Trial) -> Doubt | None:
    """Two labels may go with one score, or with two, and not with all the columns."""
    if (
        not 2 <= trial.width <= MOST_COLUMNS
        or trial.options.score_columns
        or trial.table.list_columns
    ):
        return None
    labels = sorted_classes(set(map(spelling_key, trial.all_labels)))
    is_second = np.array([spelling_key(label) == labels[-1] for label in trial.labels])
    if len(labels) != 2 or is_second.all() or not is_second.any():
        return None
    are_numbers = trial.has_positions or all(map(is_number, labels))
    if not are_numbers and any(trial.places_of([label]) is not None for label in labels):
        return None  # a label names a column
    if trial.fits and trial.labelled.tolist() != [0, 1]:
        return None
    named = [] if trial.are_one_kind else _named_as_the_score(trial)
    if not trial.fits and trial.width > 2:
        if whole_number(labels[-1]) == trial.width:  # they may count from 1
            return None
        seen = f"there are two labels, and {trial.width} columns of numbers"
    elif 0 < len(named) < 3 and named != [0, 1]:
        seen = f"only the name of {trial.titles(trial.at(named))} says that it is a score"
    elif trial.has_enough and not _are_classes(trial, is_second):
        seen = f"{trial.titles(trial.at((0, 1)))} do not behave like the scores of two classes"
    else:
        return None
    found = [trial.taking(trial.at(own)) for own in _binary_scores(trial, named, is_second)]
    return Doubt(seen, [*found, trial.taking_all()])


def _named_as_the_score(trial: Trial) -> list[int]:
    """The places of `fog_prob` beside the label `fog_true`, or else of names such as `score`."""
    own = list(map(trial.name, trial.roles.values))
    start = "" if trial.roles.label is None else names.start_of(trial.name(trial.roles.label))
    alike = [place for place, name in enumerate(own) if start and name.startswith(start)]
    return alike or [place for place, name in enumerate(own) if names.says_score(name)]


def _are_classes(trial: Trial, is_second: AnyArray) -> bool:
    """Whether the columns may all be classes, whichever way round their scores are."""
    if trial.width == 2:
        return _are_a_pair(trial, (0, 1), is_second)
    sample = trial.sample
    best = max(sample.scores.T, key=lambda column: abs(separation(column, is_second)))
    both_ways = [loss.predictions(sign * sample.scores) for sign in (1, -1)]
    if all(sample.is_clearly_better(_predictions_by(best, is_second), own) for own in both_ways):
        return False
    return any(map(sample.has_skill, both_ways)) or _are_a_pair(trial, (0, 1), is_second)


def _predictions_by(column: Vector, is_second: AnyArray) -> Indexes:
    """What one column predicts, if it is turned and cut to suit the labels."""
    turned = column * np.sign(separation(column, is_second))
    return np.asarray(turned > np.quantile(turned, 1 - is_second.mean()), np.intp)


def _binary_scores(trial: Trial, named: Sequence[int], is_second: AnyArray) -> list[Sequence[int]]:
    """The columns, and pairs of neighbours, that tell two classes apart, the likeliest first."""
    columns, places = trial.sample.scores.T, range(trial.width)
    merits: dict[Sequence[int], float] = {}
    for place, column in zip(places, columns, strict=True):
        # A raw score goes before its own probability, and that before a positive amount.
        penalty = 0 if column.min() < 0 else 0.02 if column.max() <= 1 else 0.1
        merits[(place,)] = abs(separation(column, is_second)) - penalty
    for a, b in pairwise(places):
        are_opposed = separation(columns[a], is_second) * separation(columns[b], is_second) < 0
        are_alike = columns[a].std() / 2 < columns[b].std() < 2 * columns[a].std()
        if (
            are_opposed
            and are_alike
            and (a in named) == (b in named)
            and _are_a_pair(trial, (a, b), is_second)
        ):
            merits[a, b] = abs(separation(columns[b] - columns[a], is_second)) + 0.02
    least = 2 * statistics.chance_separation(is_second)
    found = [own for own, merit in merits.items() if merit > least or own[0] in named] or merits
    return sorted(found, key=lambda own: (own[0] not in named, -merits[own]))


def _are_a_pair(trial: Trial, places: tuple[int, int], is_second: AnyArray) -> bool:
    """Of two classes' scores, one rises where the other falls, and both have the same scale."""
    first, second = (trial.sample.scores[:, place] for place in places)
    if not first.std() or not second.std():  # a class whose score is fixed
        return True
    other, best = sorted((first, second), key=lambda column: abs(separation(column, is_second)))
    sign = np.sign(separation(best, is_second))
    weak, strong = separation(sign * other, is_second), separation(sign * best, is_second)
    chance = statistics.chance_separation(is_second)
    together = separation(second - first, is_second)
    is_enough = strong > CLEARLY * chance and strong > abs(together) - 0.005
    if is_enough and weak > 2 * chance:  # both rise with the same class
        return False
    is_unlike = not 1 / 3 < best.std() / other.std() < 3
    if not trial.are_one_kind:
        if is_enough and weak > -2 * chance and strong + weak > 1.5 * CLEARLY * chance:
            return False
        is_unlike |= max(first.min(), second.min()) > min(np.median(first), np.median(second))
    as_pair = np.sign(together) * (second - first) > 0
    sample = trial.sample._replace(labels=is_second.astype(np.intp))
    return not (is_unlike and sample.is_clearly_better(_predictions_by(best, is_second), as_pair))
