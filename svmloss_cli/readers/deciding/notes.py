"""Notes on a reading that is not in doubt: what was skipped, and what may be worth a look."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Indexes
from svmloss_cli.core.batch import Batch
from svmloss_cli.errors import listing, quote
from svmloss_cli.notes import Notes
from svmloss_cli.readers.cells import is_word
from svmloss_cli.readers.columns.categorical import advice_on_text
from svmloss_cli.readers.columns.lookup import chosen_columns
from svmloss_cli.readers.columns.roles import skipped_columns
from svmloss_cli.readers.deciding.kinds import apparent_certainty
from svmloss_cli.readers.deciding.reading import Reading
from svmloss_cli.readers.deciding.samples import Survey
from svmloss_cli.readers.deciding.statistics import ENOUGH, PLENTY, chance_accuracy
from svmloss_cli.readers.deciding.trial import Trial
from svmloss_cli.readers.deciding.weighing import PLENTY_FOR_A_CLASS
from svmloss_cli.readers.labels.classes import pairwise_advice

BEYOND_CHANCE = 3  # standard deviations
# To predict every example would slow a large file. So all of the first 5,000 are predicted, then
# one in 37, and from the 200,000th on, one in 373.
STEPS = {0: 1, 5000: 37, 200_000: 373}


def note_columns(reading: Reading) -> None:
    """Says which columns were skipped, and which was taken as the id if it could hold data."""
    (table, roles), task, options = reading.first, reading.task, reading.options
    if options.score_columns:
        return
    notes, noun = task.notes, task.purpose.noun
    asked = chosen_columns(table, options.skip_columns, "--skip-columns")
    if skipped := [column for column in skipped_columns(table, roles) if column not in asked]:
        titles = [quote(name) if (name := table.names[c]) else table.title(c) for c in skipped]
        why = "--score-columns chooses the columns."
        if table.declared.is_sparse and task.model_features:
            why = "The model has no weights for those features."
        why += advice_on_text(table, task, skipped)
        notes.note(f"{table.source}: skipped {listing(titles)}. {why}")
    for column in set(roles.carried.values()) - {*roles.values, roles.sample_weight}:
        if table.has_fractions(column):
            notes.note(
                f"{table.source}: {table.title(column)} is not among the {noun}, since --by or "
                "--show names it. --score-columns can make it both."
            )
    is_named = options.id_column or (reading.labels_file and reading.labels_file.key)
    if roles.id is None or is_named or table.list_columns or table.marked("index"):
        return
    cells = list(table.sample(roles.id))
    all_whole = not any(map(table.has_fractions, roles.values))
    if not any(map(is_word, cells)) and (all_whole or any("." in cell for cell in cells)):
        advice = f"If it holds {noun}, name it in --score-columns."
        notes.note(f"{table.source}: took {table.title(roles.id)} as the id. {advice}")


def note_scores(survey: Survey) -> None:
    """Says what the examples were too few to ask about, and which classes have none."""
    task, options = survey.reading.task, survey.reading.options
    if not task.purpose.columns_are_classes or not survey.count:
        return
    trial, notes = Trial(survey, survey.kept), task.notes
    width, labelled = trial.width, trial.labelled
    matters = task.needs_labels if width > 1 else len(trial) > 1
    if not options.kinds and not options.checks_a_number and matters and len(trial):
        if apparent_certainty(trial.numbers) == 1:
            notes.note(
                "the numbers were taken as scores, though they look like probabilities. If they "
                "are, pass --from-probabilities. --raw-scores hides this note.",
                [["--from-probabilities"]],
            )
        elif trial.has_enough and 0 <= trial.numbers.min() < 0.5 < trial.numbers.max() <= 1:
            notes.note(
                "the numbers were taken as scores. They lie between 0 and 1, as a sigmoid's do, so "
                "they meet a margin of 1 only at the very ends. --raw-scores hides this note."
            )
    if options.score_columns or options.classes or not 0 < len(labelled) < width:
        return
    is_first_few = trial.has_positions and labelled[-1] <= len(labelled) and not trial.has_enough
    if is_first_few and (advice := pairwise_advice(width, len(labelled))):
        notes.note(advice.strip())
    if survey.count >= PLENTY_FOR_A_CLASS * len(labelled):
        unlabelled = trial.at(sorted(set(range(width)) - set(labelled.tolist())))
        notes.note(
            f"no label names {trial.titles(unlabelled)}. Each score column counts as a class; "
            "--skip-columns leaves one out."
        )


def note_positions(positions: set[int], examples: int, reading: Reading) -> None:
    """Labels that are never 0 may count from 1. Among very many classes, that is to be expected."""
    has_scores = reading.task.purpose.columns_are_classes
    is_expected = has_scores and reading.first.width > max(ENOUGH, examples)
    if not positions or 0 in positions or is_expected:
        return
    what = "score" if has_scores else "class"
    label = min(positions)
    ordinals = {1: "second", 2: "third", 3: "fourth", 4: "fifth"}
    where = f"the {ordinals[label]} {what}" if label in ordinals else f"{what} number {label + 1}"
    reading.task.notes.note(
        f"labels count from 0, so label {label} is {where}. If yours count from 1, pass "
        "--label-base 1.",
        [["--label-base", "1"]],
    )


def noting_chance(batches: Iterable[Batch], classes: int, notes: Notes) -> Iterator[Batch]:
    """The same batches. After the last, a note says if the accuracy is no better than chance."""
    outcomes, count = np.zeros((3, classes)), 0
    for batch in batches:
        rows = _sampled(count, count + len(batch)) - count
        labels, predicted = batch.labels[rows], loss.predictions(batch.values[rows])
        for tally, found in zip(
            outcomes, (labels, predicted, labels[labels == predicted]), strict=True
        ):
            tally += np.bincount(found, minlength=classes)
        count += len(batch)
        yield batch
    if count < PLENTY or np.count_nonzero(outcomes[0]) < 2:
        return
    chance, spread = chance_accuracy(outcomes[0], outcomes[1])
    if outcomes[2].sum() / outcomes[0].sum() - chance <= BEYOND_CHANCE * spread:
        notes.note(
            "the accuracy is not clearly better than chance. Either the model is untrained, or the "
            "labels are misaligned: they do not belong to these rows or these columns."
        )


def _sampled(first: int, end: int) -> Indexes:
    edges = [*(min(max(place, first), end) for place in STEPS), end]
    stretches = zip(pairwise(edges), STEPS.values(), strict=True)
    return np.concatenate([np.arange(a + -a % step, b, step) for (a, b), step in stretches])
