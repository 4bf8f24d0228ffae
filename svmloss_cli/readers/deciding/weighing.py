"""Answer, or ask: the one place that weighs the readings of a table.

The flags and the names give a first reading. Each proposer looks at it, and may raise a doubt with
the choices that would settle it. A choice is a few more flags, which give another reading, and that
is looked at in the same way. A reading is complete when no proposer has a doubt, so a run with its
flags is not stopped again.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count, islice

from svmloss_cli.core import loss
from svmloss_cli.errors import Offer, Question, UserError
from svmloss_cli.readers.cells import spelling_key
from svmloss_cli.readers.deciding import (
    which_features,
    which_kind,
    which_labels,
    which_of_two,
    which_scores,
)
from svmloss_cli.readers.deciding.kinds import apparent_certainty, conversion
from svmloss_cli.readers.deciding.samples import Survey
from svmloss_cli.readers.deciding.trial import Choice, Doubt, Proposer, Trial
from svmloss_cli.readers.table import HEAD_ROWS

MOST_OFFERED, MOST_TRIED = 4, 100
PLENTY_FOR_A_CLASS = 10  # examples


def _doubts_to_come(trial: Trial) -> Doubt | None:
    """A reading that predicts badly may be doubted again further down, so it settles all now."""
    if not trial.path or trial.is_whole or not trial.can_compare:
        return None
    options = {} if trial.options.score_columns else dict(trial.taking(trial.roles.values).options)
    options |= {} if trial.options.kinds else {"raw_scores": True}
    is_poor = not trial.sample.has_skill(loss.predictions(trial.sample.scores))
    return Doubt("", [Choice("", options)]) if options and is_poor else None


# The first proposer that has a doubt speaks.
FOR_WHAT_IS_MISSING: Sequence[Proposer] = (which_labels.no_labels, which_scores.only_a_confidence)
# These need the first rows, with all their columns.
FOR_THE_TABLE: Sequence[Proposer] = (
    which_scores.ranked_list,
    which_scores.sideways,
    which_labels.second_label_column,
    which_labels.fresh_index,
    which_labels.unused_attention_mask,
    which_scores.two_families,
    which_labels.moving_keys,
    which_labels.one_hot_beside_numbered_columns,
    which_scores.predictions_without_scores,
    which_kind.confidence,
)
# These need only the scores and the labels, so the survey of the whole input serves too.
FOR_THE_SCORES: Sequence[Proposer] = (
    which_scores.one_for_each_pair,
    which_kind.predicted_classes,
    which_of_two.one_score_among_others,
    which_labels.labels_that_fit_no_class,
    which_kind.probabilities,
    which_kind.lowest_wins,
    which_scores.labels_from_one,
    which_scores.columns_in_another_order,
    which_scores.columns_that_are_no_classes,
    which_kind.features,
    which_kind.certain_probabilities,
    _doubts_to_come,
)
FOR_FEATURES: Sequence[Proposer] = (
    which_features.label_by_an_ordinary_word,
    which_features.words_at_both_ends,
    which_labels.second_label_column,
    which_labels.fresh_index,
    which_labels.unused_attention_mask,
    which_features.row_number,
    which_features.numbers_as_categories,
    which_features.id_that_repeats,
    which_features.unknown_label,
    which_features.labels_in_two_cases,
    which_features.header_that_may_be_an_example,
)


def weigh(survey: Survey, is_stuck: bool = False) -> None:
    """Raises a question if the reading is in doubt, and an error if no reading can give a loss.

    `is_stuck` says that the reading has failed, and that only another one can help.
    """
    first_rows = Trial(survey, survey.first_rows)
    if not survey.reading.task.purpose.columns_are_classes:
        if _doubt_about(first_rows, FOR_FEATURES):
            _ask(first_rows, FOR_FEATURES)
        return
    is_in_doubt = _doubt_about(first_rows, FOR_THE_TABLE)
    if is_stuck and survey.is_sorted and not is_in_doubt:
        _ask(Trial(survey, survey.kept), FOR_THE_SCORES)
    if is_stuck or is_in_doubt:
        _ask(first_rows, [*FOR_THE_TABLE, *FOR_THE_SCORES])
    if not is_stuck and survey.count and _is_fair(kept := Trial(survey, survey.kept)):
        if _doubt_about(kept, FOR_THE_SCORES) is None:
            return
        if not survey.is_sorted and len(first_rows) >= min(len(kept), HEAD_ROWS / 2):
            _ask(first_rows, [*FOR_THE_TABLE, *FOR_THE_SCORES])  # whose choices see more columns
        _ask(kept, FOR_THE_SCORES)


def doubt_about_one_file(trial: Trial) -> str | None:
    """What shows that one of several files holds another kind of number, or of label."""
    usual = (
        which_kind.probabilities,
        which_kind.lowest_wins,
        which_scores.labels_from_one,
        which_scores.columns_in_another_order,
    )
    doubt = _doubt_about(trial, usual) if trial.task.purpose.columns_are_classes else None
    return doubt and doubt.seen


def unlike_the_others(source: str, seen: str) -> UserError:
    return UserError(
        f"{seen}, which is not so in every file. A flag applies to all the files, so save them in "
        "the same way, or give this one alone.",
        source,
    )


def _is_fair(trial: Trial) -> bool:
    """Whether the examples so far can speak for those still to come."""
    if trial.survey.is_complete:
        return True
    if trial.survey.is_sorted or not trial.has_enough:
        return False
    return len(trial) >= PLENTY_FOR_A_CLASS * trial.width or bool(apparent_certainty(trial.numbers))


def _doubt_about(trial: Trial, proposers: Sequence[Proposer]) -> Doubt | None:
    if not trial.reading.has_labels_and_values:
        proposers = FOR_WHAT_IS_MISSING
    return next(filter(None, (propose(trial) for propose in proposers)), None)


def _ask(first: Trial, proposers: Sequence[Proposer]) -> None:
    refusals: list[UserError] = []
    found = list(islice(_complete_readings(first, proposers, refusals), MOST_OFFERED))
    if not found and refusals:
        raise refusals[0]
    if all(_result_of(trial) == _result_of(first) for trial in found):
        return
    offers = [Offer(trial.words(), trial.flags) for trial in found]
    seen = ", and ".join([seen for seen, _ in found[0].path if seen][:2])
    looked_at, survey = len(found[0]), first.survey
    may_be_more = looked_at < survey.count or (
        looked_at >= HEAD_ROWS / 2 and not survey.is_complete
    )
    basis = (
        f"The figures are for {looked_at:,} examples." if may_be_more and found[0].figures() else ""
    )
    raise Question(first.table.source, seen, offers, basis)


def _complete_readings(
    first: Trial, proposers: Sequence[Proposer], refusals: list[UserError]
) -> Iterator[Trial]:
    """The most likely first: that with the fewest unlikely choices, and then the earliest ones."""
    order, results = count(), set()
    waiting: list[tuple[int, int, int, Callable[[], Trial]]] = [(0, 0, next(order), lambda: first)]
    for _ in range(MOST_TRIED):
        if not waiting:
            return
        waiting.sort(reverse=True)
        unlikely, ranks, _, make = waiting.pop()
        try:
            trial = make()
            trial.require_classes()
        except UserError:  # these flags do not suit the table
            continue
        try:
            doubt = _doubt_about(trial, proposers)
        except UserError as refusal:
            refusals.append(refusal)
            continue
        if doubt:
            for rank, choice in enumerate(doubt.choices):
                cost = (unlikely + (not choice.is_likely), ranks + rank, next(order))
                waiting.append((*cost, partial(trial.after, doubt, choice)))
        elif _can_run(trial) and _result_of(trial) not in results:
            results.add(_result_of(trial))
            yield trial


def _can_run(trial: Trial) -> bool:
    task = trial.task
    if not trial.reading.has_labels_and_values:
        return False
    if task.purpose.columns_are_classes:
        has_numbers = len(trial) or not trial.path
        return bool(
            has_numbers
            and trial.fits
            and trial.reading.one_hot_width in (None, trial.classes.count)
        )
    classes = len(trial.options.classes or set(map(spelling_key, trial.all_labels)))
    fits_the_model = not task.feature_counts or trial.width in task.feature_counts
    return not trial.path or (fits_the_model and not (task.is_binary and classes > 2))


def _result_of(trial: Trial) -> str:
    """The same for two readings that differ only in their flags."""
    options, file = trial.options, trial.reading.labels_file
    labels = options.classes, options.label_base, options.ignore_label, options.cluster
    layout = options.header is False, options.transpose is True
    return repr((trial.roles, file and file.roles, conversion(options, False), labels, layout))
