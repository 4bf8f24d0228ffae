"""Checks that the score columns are the classes, and that the labels mean those columns."""

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Matrix
from svmloss_cli.errors import listing
from svmloss_cli.readers.cells import is_number, spelling_key
from svmloss_cli.readers.checks.evidence import Doubt, Evidence
from svmloss_cli.readers.checks.looks import odd_by_their_looks
from svmloss_cli.readers.checks.matching import Matching, votes
from svmloss_cli.readers.checks.probabilities import as_probabilities
from svmloss_cli.readers.checks.sample import CLEARLY, separation
from svmloss_cli.readers.checks.strangers import Strangers, strangers
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.families import families_of
from svmloss_cli.readers.columns.proofs import are_probabilities
from svmloss_cli.readers.columns.report import skipped_columns
from svmloss_cli.readers.dataset.advice import RANKED_LIST, is_ranked_list
from svmloss_cli.readers.labels.classes import pairwise_advice

PLENTY_FOR_A_CLASS = 10  # examples
A_FEW = 10  # columns


def ranked_list(evidence: Evidence) -> Doubt | None:
    """Positions in a ranking are not classes."""
    return Doubt(f"the {RANKED_LIST}") if is_ranked_list(evidence.table) else None


def two_families(evidence: Evidence) -> Doubt | None:
    """Raw scores and probabilities, or two models, in one file."""
    table, roles = evidence.part
    skipped = [c for c in skipped_columns(table, roles) if not table.is_text(c)]
    numeric = [*roles.values, *skipped]
    if len(numeric) < 4 or (not skipped[1:] and evidence.are_one_kind):
        return None
    labels = set(map(spelling_key, evidence.dataset.label_sample))
    families = [
        family
        for family in families_of(table, numeric, labels)
        # Whole numbers that were skipped are one-hot labels, ranks or counts.
        if any(column not in skipped or table.has_fractions(column) for column in family.members)
    ]
    if len(families) < 2 or sum(len(f.members) for f in families) > len(numeric):
        return None
    numbers = {family.pattern: table.numbers_in(list(family.members)) for family in families}
    taken = next((f.pattern for f in families if list(f.members) == list(roles.values)), None)
    others = sorted(set(numbers) - {taken}, key=lambda p: (are_probabilities(numbers[p]), p))
    if taken is None:
        seen = f"counted both {listing(others)} as classes, though each has all the labels."
        return Doubt(seen, [["--score-columns", p] for p in others], evidence.naming_all())
    others = [other for other in others if _is_a_rival(numbers[other], numbers[taken], labels)]
    if not others:
        return None
    seen = f"took the scores from {taken}, but {listing(others)} has a column for each label too."
    return Doubt(seen, [["--score-columns", p] for p in others], ["--score-columns", taken])


def _is_a_rival(other: Matrix, taken: Matrix, labels: set[str]) -> bool:
    """Not so the probabilities of raw scores, nor features that are merely numbered alike."""
    if other.shape != taken.shape or (are_probabilities(other) and not are_probabilities(taken)):
        return False
    agreement = (loss.predictions(other) == loss.predictions(taken)).mean()
    chance = 1 / other.shape[1]
    is_clear = agreement - chance > CLEARLY * np.sqrt(chance * (1 - chance) / len(other))
    return not all(map(is_number, labels)) or bool(is_clear) or (agreement == 1 and len(other) > 2)


def one_score_of_two(evidence: Evidence) -> Doubt | None:
    """Of two classes' scores, one rises where the other falls."""
    is_asked = evidence.has_positions and evidence.has_spread and not evidence.table.list_columns
    if evidence.part.width != 2 or len(evidence.labelled) != 2 or not is_asked:
        return None
    sample = evidence.sample
    scores, is_second = sample.scores, sample.labels == 1
    rises = np.array([separation(column, is_second)[0] for column in scores.T])
    together, chance = separation(scores[:, 1] - scores[:, 0], is_second)
    are_shares = np.asarray(((scores >= 0) & (scores <= 1)).all(axis=0))
    best = int((rises - 0.05 * are_shares).argmax())  # a raw score, before its own probability
    alone, spreads = loss.predictions(scores[:, [best]]), scores.std(axis=0)
    is_better = sample.is_clearly_better(alone, loss.predictions(scores))
    outside = ((scores < 0) | (scores > 1)).mean(axis=0)
    if not spreads.all():  # a class whose score is fixed
        return None
    is_enough = rises[best] > CLEARLY * chance and rises[best] > together - 0.005
    other_stays = rises[1 - best] > -2 * chance and rises.sum() > CLEARLY * 1.5 * chance
    if is_enough and rises[1 - best] > 2 * chance:
        reason = "both rise with the same class"
    elif is_enough and other_stays and not evidence.are_one_kind:
        reason = f"only {evidence.titles([best])} tells the classes apart"
    elif is_better and spreads.max() > 3 * spreads.min():
        reason = (
            f"the accuracy is {sample.accuracy(loss.predictions(scores))} as read, and "
            f"{sample.accuracy(alone)} if {evidence.titles([best])} is the only score"
        )
    elif are_shares.any() and outside.max() >= 0.2 and not evidence.are_one_kind:
        reason = f"only {evidence.titles(np.flatnonzero(are_shares))} lies between 0 and 1"
    else:
        return None
    others = [
        evidence.naming("--score-columns", [place])
        + (as_probabilities(scores[:, place]) if are_shares[place] else [])
        for place in (best, 1 - best)
        if place == best or rises[place] > CLEARLY * chance
    ]
    seen = f"counted {evidence.titles([0, 1])} as two classes, but {reason}."
    return Doubt(seen, others, evidence.naming_all())


def one_for_each_pair(evidence: Evidence) -> Doubt | None:
    """As `SVC` gives them with `decision_function_shape="ovo"`."""
    sample = evidence.sample
    if not evidence.has_positions or (voted := votes(sample)) is None:
        return None
    if not sample.is_clearly_better(voted, evidence.matching.predictions(sample)):
        return None
    return Doubt(
        f"the accuracy is {sample.accuracy(loss.predictions(sample.scores))} as read, and "
        f"{sample.accuracy(voted)} if each column is for a pair of classes (one-vs-one). The loss "
        "needs one score for each class. With scikit-learn's SVC, set "
        'decision_function_shape="ovr".',
        confirm=evidence.naming_all(),
    )


def labels_from_one(evidence: Evidence) -> Doubt | None:
    """Where the last class has no example, nothing is out of range."""
    if not evidence.has_positions or evidence.matching.shift != -1:
        return None
    seen = f"{_accuracies(evidence)} if the labels count from 1."
    odd = _strangers(evidence, evidence.matching)
    skip = evidence.naming("--skip-columns", odd) if odd else []
    return Doubt(seen, [["--label-base", "1", *skip]], ["--label-base", "0"])


def columns_before_the_scores(evidence: Evidence) -> Doubt | None:
    """They shift the meaning of every label that is a position."""
    if not evidence.has_positions or (shift := evidence.matching.shift or 0) <= 0:
        return None
    before, width = list(range(shift)), evidence.part.width
    odd = sorted({*before, *_strangers(evidence, evidence.matching)})
    seen = f"{_accuracies(evidence)} if the scores start after {evidence.titles(before)}."
    moved_last = evidence.naming("--score-columns", [*range(shift, width), *before])
    others = [evidence.naming("--skip-columns", odd), moved_last]
    return Doubt(seen, others[: 1 + evidence.are_one_kind], evidence.naming_all())


def columns_in_another_order(evidence: Evidence) -> Doubt | None:
    """The labels may count the classes in sorted order, say, and the columns in another."""
    if not evidence.has_positions or (matching := evidence.matching).shift is not None:
        return None
    unused = sorted(set(range(evidence.part.width)) - set(matching.columns.tolist()))
    odd = _strangers(evidence, matching)
    spare = iter(sorted(unused, key=odd.__contains__))
    column_of = dict(zip(matching.labels.tolist(), matching.columns.tolist(), strict=True))
    order = [column_of[at] if at in column_of else next(spare) for at in range(max(column_of) + 1)]
    order += [place for place in spare if place not in odd]
    seen = f"{_accuracies(evidence)} if the labels count the columns in another order."
    return Doubt(seen, [evidence.naming("--score-columns", order)], evidence.naming_all())


def _accuracies(evidence: Evidence) -> str:
    sample = evidence.sample
    as_read, other = loss.predictions(sample.scores), evidence.matching.predictions(sample)
    return f"the accuracy is {sample.accuracy(as_read)} as read, and {sample.accuracy(other)}"


def _strangers(evidence: Evidence, matching: Matching) -> list[int]:
    if evidence.are_one_kind or evidence.options.classes:
        return []
    return strangers(matching.applied_to(evidence.sample), np.sort(matching.columns)).likely


def columns_that_are_no_classes(evidence: Evidence) -> Doubt | None:
    """By what they hold; or by how they are named and written, which needs few examples."""
    if evidence.part.width < 2:
        return None
    sample, everything = evidence.sample, np.arange(evidence.part.width)
    odd, likely = Strangers() if evidence.are_one_kind else strangers(sample, evidence.labelled)
    reason = f"{'they do' if odd[1:] else 'it does'} not behave like the other classes' scores"
    if not odd:
        odd, reason = odd_by_their_looks(evidence)
    if not odd:
        return None
    seen = f"counted {evidence.titles(odd)} as {'classes' if odd[1:] else 'a class'}, but {reason}."
    rest, labelled = np.setdiff1d(everything, odd), evidence.labelled
    if len(rest) > 1 and len(labelled) and np.isin(labelled, rest).all():
        as_read, without = sample.loss(everything), sample.loss(rest)
        seen += f" The usual loss is about {as_read:.3g} as read, and {without:.3g} without."
    choices = [odd]
    if len(likely) > len(odd):  # a few more are likely strangers too, but many are likely classes
        choices.insert(int(len(likely) > len(odd) + A_FEW), likely)
    others = [evidence.naming("--skip-columns", places) for places in choices]
    return Doubt(seen, others, evidence.naming_all())


def class_without_examples(evidence: Evidence) -> Doubt | None:
    """Where examples are plentiful, that is worth a look."""
    labelled, width = evidence.labelled, evidence.part.width
    if not 0 < len(labelled) < width or evidence.survey.count < PLENTY_FOR_A_CLASS * len(labelled):
        return None
    unlabelled = np.setdiff1d(np.arange(width), labelled)
    return Doubt(
        f"no label names {evidence.titles(unlabelled)}. Each score column counts as a class; "
        "--skip-columns leaves one out."
    )


def sideways(evidence: Evidence) -> Doubt | None:
    """Rows that are named like the classes may be the classes."""
    table, roles = evidence.part
    column = 0 if roles.id is None and roles.label != 0 else roles.id
    if len(table.head) != evidence.classes.count or column is None or not table.is_text(column):
        return None
    name = table.names[column] or ""
    if names.is_prediction_name(name) or names.is_label_name(name):
        return None
    if evidence.classes.find(list(table.sample(column))) is None:
        return None
    seen = "took each row for an example, but the rows have the names of the classes."
    return Doubt(seen, [["--transpose"]], ["--no-transpose"])


def one_vs_one(evidence: Evidence) -> Doubt | None:
    """K labels beside K(K - 1) / 2 columns, where the examples are too few to tell."""
    labelled = evidence.labelled
    advice = pairwise_advice(evidence.part.width, len(labelled))
    is_open = evidence.has_positions and len(labelled) and labelled[-1] <= len(labelled)
    return Doubt(advice.strip()) if advice and is_open else None
