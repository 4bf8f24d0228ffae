"""Notes on a reading that is not in doubt: what was skipped, and what may be worth a look."""

from svmloss_cli.messages import listing, quote
from svmloss_cli.readers.cells import is_word
from svmloss_cli.readers.columns.categorical import advice_on_text
from svmloss_cli.readers.columns.roles import unasked_columns
from svmloss_cli.readers.deciding.evidence import ENOUGH, Evidence
from svmloss_cli.readers.deciding.reading import Reading
from svmloss_cli.readers.labels.classes import pairwise_advice

PLENTY_FOR_A_CLASS = 10  # examples


def note_columns(reading: Reading) -> None:
    """Says which columns were skipped, and which was taken as the id if it could hold data."""
    (table, roles), task, options = reading.first, reading.task, reading.options
    if options.score_columns:
        return
    notes, noun = task.notes, task.purpose.noun
    if skipped := unasked_columns(table, roles):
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


def note_scores(seen: Evidence) -> None:
    """Says what is worth a look, though it raises no question."""
    notes, labelled = seen.task.notes, set(seen.places.values())
    _note_probabilities(seen)
    accuracy = seen.accuracy()
    is_guessing = accuracy.total >= ENOUGH and accuracy.lead < 3 and accuracy.skill < 0.25
    if is_guessing and len(labelled) > 1 and not seen.task.may_be_untrained:
        notes.note(
            "the accuracy is not clearly better than guessing. Either the model is untrained, or "
            "the labels are misaligned: they do not belong to these rows or these columns."
        )
    if seen.are_chosen or not 0 < len(labelled) < seen.width:
        return
    if seen.are_positions and max(labelled) <= len(labelled) and seen.counts.rows < ENOUGH:
        if advice := pairwise_advice(seen.width, len(labelled)):
            notes.note(advice.strip())
    elif seen.counts.rows >= PLENTY_FOR_A_CLASS * len(labelled):
        unlabelled = seen.titles(seen.at(sorted(set(range(seen.width)) - labelled)))
        notes.note(
            f"no label points to {unlabelled}. Each score column counts as a class; --skip-columns "
            "leaves one out."
        )


def _note_probabilities(seen: Evidence) -> None:
    is_open = not seen.options.kinds and not seen.options.checks_a_number and seen.task.needs_labels
    fewest = 2 if seen.width == 1 else ENOUGH
    is_sigmoid = seen.counts.rows >= fewest and seen.counts.high.max() > 0.5
    if is_open and seen.lie_below(1) and (seen.row_total or is_sigmoid):
        flag = "--from-probabilities" if seen.row_total or seen.width == 1 else "--from-sigmoids"
        finding = "the numbers were taken as scores, though they look like probabilities."
        advice = f"If they are, pass {flag}. --raw-scores hides this note."
        seen.task.notes.note(f"{finding} {advice}", [[flag]])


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
