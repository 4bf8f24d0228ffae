"""Proposers for the third question: what kind of number are the scores?"""

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.errors import UserError, quote
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.lookup import called
from svmloss_cli.readers.columns.roles import skipped_columns
from svmloss_cli.readers.deciding import statistics
from svmloss_cli.readers.deciding.kinds import apparent_certainty, decimals_of, impossible_rows
from svmloss_cli.readers.deciding.trial import Choice, Doubt, Trial
from svmloss_cli.readers.labels.matching import NEEDS_EACH_CLASS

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
    columns = [
        column
        for column in skipped_columns(trial.table, trial.roles)
        if names.is_prediction_name(trial.name(column)) or names.says_label(trial.name(column))
    ]
    total = _apparent_certainty(trial) if columns else None
    if total is None or trial.numbers.min() < total / 2:
        return None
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
    others = [_PROBABILITIES[total]._replace(is_likely=False), AS_THEY_ARE]
    seen = f"{trial.titles(trial.roles.values)} is never below {total / 2:g}"
    return Doubt(seen, choices + others) if choices else None


def probabilities(trial: Trial) -> Doubt | None:
    """The hinge loss of probabilities is seldom what is wanted."""
    if (total := _apparent_certainty(trial)) is None:
        return None
    if trial.width > 1:
        seen = f"each row adds up to {total}"
        is_needed = trial.task.needs_labels  # the predictions are the same either way
    else:
        seen = f"the score stays between 0 and {total}, so it never predicts the negative class"
        never_negative = total == 1 or trial.labelled.tolist() != [1]
        differs = (trial.numbers > 0) != (trial.numbers > total / 2)
        is_needed = never_negative if trial.task.needs_labels else bool(differs.any())
    return Doubt(seen, [_PROBABILITIES[total], AS_THEY_ARE]) if is_needed else None


def predicted_classes(trial: Trial) -> None:
    """Refuses one column that holds nothing but the labels' own values."""
    if trial.width == 1 and _is_open(trial) and trial.can_compare:
        values = {f"{number:g}" for number in trial.numbers[:, 0].tolist()}
        if values == set(trial.all_labels) or values == {"0", "1"}:
            problem = f"{trial.titles(trial.roles.values)} holds only the predicted class."
            raise UserError(f"{problem} {NEEDS_EACH_CLASS}", trial.table.source)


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
    if not (_is_open(trial) or may_swap) or not trial.can_compare or not _is_upside_down(trial):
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
    seen = "the lowest number predicts the labels clearly better than the highest"
    return Doubt(seen, [lower, AS_THEY_ARE._replace(words="Higher is better.")][is_turned:])


def _is_upside_down(trial: Trial) -> bool:
    sample = trial.sample
    negated = sample._replace(scores=-sample.scores)
    if trial.width == 1:
        return sample.is_clearly_better(
            loss.predictions(negated.scores), loss.predictions(sample.scores)
        )
    plain = statistics.as_it_stands(sample)
    highest, lowest = plain.predictions(sample), plain.predictions(negated)
    if not trial.has_positions:
        return sample.is_clearly_better(lowest, highest)
    best = trial.matching.predictions(sample)
    if sample.is_clearly_better(lowest, highest):
        return not sample.is_clearly_better(best, lowest)
    if (best == sample.labels).mean() > 1 - statistics.LEAST_GAIN:
        return False
    other = statistics.best_matching(negated)
    is_lower = other.loss(negated) < trial.matching.loss(sample)
    return is_lower and sample.is_clearly_better(other.predictions(negated), best)
