"""Proposers for the third question: what kind of number are the scores?"""

import re

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.errors import UserError, quote
from svmloss_cli.readers.cells import spelling_key, whole_number
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.lookup import called
from svmloss_cli.readers.columns.roles import skipped_columns
from svmloss_cli.readers.deciding import statistics
from svmloss_cli.readers.deciding.kinds import (
    add_up_to,
    apparent_certainty,
    decimals_of,
    impossible_rows,
)
from svmloss_cli.readers.deciding.trial import Choice, Doubt, Trial
from svmloss_cli.readers.labels.matching import NEEDS_EACH_CLASS
from svmloss_cli.readers.table import present

FLOOR = 1e-6
AS_THEY_ARE = Choice("They are the scores.", {"raw_scores": True}, is_likely=False)
_PROBABILITIES = {
    1: Choice("They are probabilities.", {"from_probabilities": True}),
    100: Choice("They are percentages.", {"from_percentages": True}),
}


def _is_open(trial: Trial) -> bool:
    return not trial.options.kinds and not trial.options.checks_a_number


def _apparent_certainty(trial: Trial) -> int | None:
    """A few rows are not asked about, unless there is a question anyway."""
    if not _is_open(trial) or len(trial) < 2 or not (trial.has_enough or trial.path):
        return None
    total = apparent_certainty(trial.numbers)
    return total if trial.has_enough or trial.width > 1 or total == 1 else None


def confidence(trial: Trial) -> Doubt | None:
    """A text classifier gives the class that it predicts, and the probability of that class."""
    if trial.width != 1 or not trial.fits:
        return None
    roles = trial.roles
    others = skipped_columns(trial.table, roles) + ([] if trial.labels else present(roles.label))
    columns = [
        c
        for c in others
        if names.is_prediction_name(trial.name(c)) or names.says_label(trial.name(c))
    ]
    may_be_own = trial.has_enough and roles.label is not None and trial.name(roles.label) == "label"
    if not _is_open(trial) or len(trial) < 2 or not (columns or may_be_own):
        return None
    total = apparent_certainty(trial.numbers)
    if total is None or trial.numbers.min() < total / 2:
        return None
    if (
        not columns
        and trial.can_compare
        and abs(statistics.separation(trial.numbers[:, 0], trial.sample.labels == 1)) < 0.3
    ):
        raise UserError(
            'the score is never below one half, so "label" seems to be the predicted class. Give '
            "the true classes too, in a column or with --labels-file.",
            trial.table.source,
        )
    predictions = {column: trial.places_of(trial.cells_in(column)) for column in columns}
    percent = {"from_percentages": True} if total == 100 else {}
    choices = [
        Choice(
            f"Each is the probability of the class in {trial.titles([column])}.",
            {"confidence_of": called(trial.table, [column])[0], **percent},
        )
        for column, classes in predictions.items()
        if classes is not None and not classes.all()
    ]
    unlikely = [_PROBABILITIES[total]._replace(is_likely=False), AS_THEY_ARE]
    seen = f"{trial.titles(trial.roles.values)} is never below {total / 2:g}"
    return Doubt(seen, choices + unlikely) if choices else None


def probabilities(trial: Trial) -> Doubt | None:
    """The hinge loss of probabilities is seldom what is wanted."""
    if (total := _apparent_certainty(trial)) is None:
        return None
    if trial.width > 1:
        is_rough = not add_up_to(total, trial.numbers) and not trial.options.score_columns
        if (
            is_rough
            and not trial.are_one_kind
            and statistics.strangers(trial.sample, trial.labelled).sure
        ):
            return None  # a small column hides in the sum, and is asked about first
        seen = f"each row adds up to {total}"
        is_needed = trial.task.needs_labels  # the predictions are the same either way
    else:
        seen = f"the score stays between 0 and {total}, so it never predicts the negative class"
        never_negative = total == 1 or trial.labelled.tolist() != [1]
        differs = (trial.numbers > 0) != (trial.numbers > total / 2)
        is_needed = never_negative if trial.task.needs_labels else bool(differs.any())
    return Doubt(seen, [_PROBABILITIES[total], AS_THEY_ARE]) if is_needed else None


def predicted_classes(trial: Trial) -> None:
    """Refuses columns that hold nothing but classes, of which the first predicts the labels."""
    if not _is_open(trial) or not trial.has_enough or (trial.numbers[:, 0] % 1).any():
        return
    classes = [whole_number(label) for label in trial.labels] or [None]
    labels = trial.sample.labels if None in classes or trial.width == 1 else np.array(classes)
    values = (
        trial.numbers.clip(0) if trial.width == 1 and trial.numbers.min() == -1 else trial.numbers
    )
    if labels.min() < 0 or not np.isin(values, np.arange(labels.max() + 1)).all():
        return
    if statistics.Sample(values, labels).has_skill(values[:, 0].astype(np.intp)):
        what = (
            "hold only classes, as a ranked list does"
            if trial.width > 1
            else "holds only the predicted class"
        )
        problem = f"{trial.titles(trial.roles.values)} {what}."
        raise UserError(f"{problem} {NEEDS_EACH_CLASS}", trial.table.source)


def features(trial: Trial) -> None:
    """Refuses amounts that have nothing in common, and that do not predict the labels."""
    given, numbers = trial.survey.reading.options, trial.numbers
    if given.kinds or given.score_columns or trial.width < 3 or not trial.can_compare:
        return
    are_amounts = numbers.min() >= 0 and numbers.max() > 1 and not apparent_certainty(numbers)
    are_apart = numbers.max(axis=0).min() < numbers.min(axis=0).max()
    spreads = numbers.std(axis=0)
    are_unlike = are_apart and spreads.max() > 3 * spreads.min() and not trial.are_one_kind
    if are_amounts and are_unlike and not trial.sample.has_skill(loss.predictions(trial.scores)):
        raise UserError(
            "the columns look like features, and not like scores. `svmloss train` finds a model "
            "for features. If they are scores, name them with --score-columns.",
            trial.table.source,
        )


def certain_probabilities(trial: Trial) -> Doubt | None:
    """A reading that is offered needs a floor, if a true class may have the probability 0."""
    options = trial.options
    if not trial.path or not options.are_probabilities or options.probability_floor is not None:
        return None
    if trial.is_whole:
        is_needed = (
            bool(trial.labels) and len(impossible_rows(trial.scores, trial.sample.labels)) > 0
        )
    else:
        is_needed = bool(np.isinf(trial.scores).any()) or decimals_of(trial.numbers, 7) < 7
    if not is_needed or not trial.task.needs_labels:
        return None
    words = f"A probability of 0 counts as {FLOOR:f}."
    return Doubt("", [Choice(words, {"probability_floor": FLOOR})])


def lowest_wins(trial: Trial) -> Doubt | None:
    """The numbers may be distances, or one probability may be that of the negative class."""
    options = trial.options
    may_swap = trial.width == 1 and options.are_probabilities and options.confidence_of is None
    may_swap = may_swap and options.classes is None and options.label_base is None
    if not (_is_open(trial) or may_swap) or not trial.fits or not trial.labels:
        return None
    if not (_is_named_so(trial) or (trial.can_compare and _is_upside_down(trial))):
        return None
    if may_swap:
        own = tuple(trial.classes.names)
        choices = [
            Choice(f"Each is for the class {quote(order[1])}.", {"classes": order}, order != own)
            for order in (own[::-1], own)
        ]
        return Doubt(f"the probability is lower for the class {quote(own[1])}", choices)
    lower = Choice("Lower is better, as for distances.", {"lower_is_better": True})
    # To choose the order of the classes, and then to turn the scores round, is no new reading.
    is_turned = trial.classes.count == 2 and "classes" in trial.added
    seen = "the lowest number predicts the labels better than the highest"
    return Doubt(seen, [lower, AS_THEY_ARE._replace(words="Higher is better.")][is_turned:])


def _is_named_so(trial: Trial) -> bool:
    """With a name such as `distance_cat` or `logit_no`, a few rows are enough."""
    start, _, end = names.role_key(trial.name(trial.roles.values[0])).rpartition("_")
    is_negative = trial.width == 1 and start and end == spelling_key(trial.classes.names[0])
    if not is_negative and not re.fullmatch(r"dist(ance)?s?\d*", start or end):
        return False
    lowest, highest = (
        (loss.predictions(sign * trial.sample.scores) == trial.sample.labels).sum()
        for sign in (-1, 1)
    )
    return bool(lowest > 2 * highest)


def _is_upside_down(trial: Trial) -> bool:
    sample = trial.sample
    if (loss.predictions(sample.scores) == sample.labels).mean() > 0.5:
        return False
    negated = sample._replace(scores=-sample.scores)
    if trial.width == 1:
        return sample.is_clearly_better(
            loss.predictions(negated.scores), loss.predictions(sample.scores)
        )
    plain = statistics.as_it_stands(sample)
    highest, lowest = plain.predictions(sample), plain.predictions(negated)
    if not trial.counts_columns:
        return sample.is_clearly_better(lowest, highest)
    best = trial.matching.predictions(sample)
    if sample.is_clearly_better(lowest, highest):
        return not sample.is_clearly_better(best, lowest)
    other = statistics.best_matching(negated)
    is_lower = other.loss(negated) < trial.matching.loss(sample)
    return is_lower and sample.is_clearly_better(other.predictions(negated), best)
