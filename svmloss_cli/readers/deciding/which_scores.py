"""Proposers for the second question: which columns are the scores, and in what order?"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Matrix
from svmloss_cli.core.categories import encode
from svmloss_cli.errors import UserError, listing
from svmloss_cli.readers.cells import as_text, is_fraction, is_number, spelling_key
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.lookup import chosen_columns, columns_named
from svmloss_cli.readers.columns.roles import skipped_columns
from svmloss_cli.readers.columns.spellings import merely_numbers
from svmloss_cli.readers.deciding import statistics
from svmloss_cli.readers.deciding.kinds import add_up_to, apparent_certainty
from svmloss_cli.readers.deciding.proofs import families_of
from svmloss_cli.readers.deciding.statistics import CLEARLY, Sample, separation
from svmloss_cli.readers.deciding.trial import Choice, Doubt, Trial
from svmloss_cli.readers.labels.classes import PAIRWISE
from svmloss_cli.readers.labels.matching import NEEDS_EACH_CLASS, sorted_classes

A_FEW = 10  # columns
_UNLIKELY_CLASSES = (
    "weight", "weights", "losses", "l_i", "hinge", "entropy", "max", "min", "mean", "std", "sum",
)  # fmt: skip


def _are_chosen(trial: Trial) -> bool:
    options = trial.options
    return bool(options.score_columns) or len(options.classes or ()) == trial.width


def ranked_list(trial: Trial) -> None:
    """Refuses columns of classes that alternate with columns of scores that never rise."""
    table, problem = trial.table, "a ranked list: a class and its score, the best first."
    has_list = trial.width > 1 and any(isinstance(cell, list) for cell in table.head[0])
    if (
        has_list
        and not trial.options.score_columns
        and len(trial) > 2
        and (np.diff(trial.numbers) <= 0).all()
    ):
        raise UserError(f"each example is {problem} {NEEDS_EACH_CLASS}", table.source)
    if table.list_columns or trial.options.score_columns or not 4 <= len(table.names) <= 200:
        return
    if any(map(all, pairwise(is_fraction(as_text(cell)) for cell in table.head[0]))):
        return  # two scores side by side
    scores = list(filter(table.has_fractions, table.columns))
    if len(scores) < 2 or any(after - before != 2 for before, after in pairwise(scores)):
        return
    for side in (-1, 1):
        if scores[0] + side >= 0 and scores[-1] + side < len(table.names):
            rows = [[as_text(row[column + side]) for column in scores] for row in table.head]
            are_rankings = all(len(set(row)) == len(row) for row in rows)
            is_shared = not {row[0] for row in rows}.isdisjoint(row[1] for row in rows)
            if are_rankings and is_shared and (np.diff(table.numbers_in(scores)) <= 0).all():
                raise UserError(f"the columns are {problem} {NEEDS_EACH_CLASS}", table.source)


def sideways(trial: Trial) -> Doubt | None:
    """Rows that are named like the classes may be the classes."""
    table, roles = trial.table, trial.roles
    if trial.options.transpose is not None or table.list_columns or not table.is_text(0):
        return None
    rows, name = list(table.sample(0)), trial.name(0)
    keys = set(map(spelling_key, rows))
    if names.is_prediction_name(name) or len(keys) < max(2, len(rows)) or not trial.width:
        return None
    if roles.label == 0:
        if names.role_key(name) == "class" and not trial.fits:
            problem = f"{table.title(0)} names no score column."
            advice = "If each row is a class, pass --transpose and give the labels with -y."
            raise UserError(f"{problem} {advice}", table.source)
        return None
    name_the_rows = not trial.fits and keys >= set(map(spelling_key, trial.all_labels))
    are_the_classes = (
        trial.fits and not names.is_label_name(name) and trial.classes.find(rows) is not None
    )
    if not name_the_rows and not are_the_classes:
        return None
    choices = [
        Choice("Each row is a class.", {"transpose": True}),
        Choice("Each row is an example.", {"transpose": False}),
    ]
    return Doubt("the rows have the names of the classes", choices[: 1 + are_the_classes])


def _skipped_confidence(trial: Trial) -> list[int]:
    asked = chosen_columns(trial.table, trial.options.skip_columns, "")
    skipped = [c for c in skipped_columns(trial.table, trial.roles) if c not in asked]
    return columns_named(trial.table, skipped, ["confidence"])[:1]


def only_a_confidence(trial: Trial) -> Doubt | None:
    """A column called `confidence` is skipped beside scores, but it may be all that there is."""
    if trial.width or not trial.task.purpose.columns_are_classes:
        return None
    found = _skipped_confidence(trial)
    return Doubt("the only numbers are confidences", [trial.taking(found)]) if found else None


def predictions_without_scores(trial: Trial) -> Doubt | None:
    """Beside a model's predictions, the other numbers may be features and not its scores."""
    skipped = skipped_columns(trial.table, trial.roles)
    column = next((c for c in skipped if names.is_prediction_name(trial.name(c))), None)
    if (
        column is None
        or _are_chosen(trial)
        or trial.are_one_kind
        or len(trial.labels) < statistics.ENOUGH
    ):
        return None
    cells = [*trial.labels, *trial.cells_in(column)]
    codes, classes = encode(list(map(spelling_key, cells)))
    sample, predicted = trial.sample._replace(labels=codes[: len(trial)]), codes[len(trial) :]
    if len(set(predicted.tolist())) == len(classes) == 2 and (
        confidence := _skipped_confidence(trial)
    ):
        columns = [*sample.scores.T, *np.diff(sample.scores).T]
        if all(abs(separation(own, predicted == 1)) < 0.49 for own in columns):
            seen = f"no score gives the predictions in {trial.titles([column])}"
            return Doubt(seen, [trial.taking(confidence), trial.skipping(confidence)])
    are_open = trial.has_positions or not trial.fits
    if 2 < len(classes) <= trial.width and are_open and sample.has_skill(predicted):
        aims = (trial.sample.labels if trial.fits else sample.labels, predicted)
        tried = (Sample(sign * sample.scores, aim) for aim in aims for sign in (1, -1))
        if not any(own.has_skill(statistics.best_matching(own).predictions(own)) for own in tried):
            problem = f"{trial.titles([column])} holds the predicted class, but no scores give it."
            raise UserError(f"{problem} {NEEDS_EACH_CLASS}", trial.table.source)
    return None


def two_families(trial: Trial) -> Doubt | None:
    """Raw scores and probabilities, or the scores of two models, may be in one file."""
    if _are_chosen(trial) or trial.table.list_columns or not trial.table.has_names:
        return None
    labels = set(map(spelling_key, trial.all_labels))
    families = _named_by_labels(trial, labels) or _named_alike(trial)
    numbers = {pattern: trial.numbers_in(columns) for pattern, columns in families.items()}
    if taken := next((p for p, own in families.items() if own == list(trial.roles.values)), None):
        own = numbers[taken]
        numbers = {p: n for p, n in numbers.items() if n is own or _is_a_rival(n, own, labels)}
    if not numbers.keys() - {taken}:
        return None
    patterns = sorted(numbers, key=lambda p: (add_up_to(1, numbers[p]), not names.says_score(p)))
    choices = [Choice(f"The scores are {p}.", {"score_columns": (p,)}) for p in patterns]
    if len(choices) == 1:
        return Doubt(f"{patterns[0]} may be all the scores", [*choices, trial.taking_all()])
    return Doubt(f"{listing(patterns)} each have a column for every class", choices)


def _named_by_labels(trial: Trial, labels: set[str]) -> dict[str, list[int]]:
    """Two or more families that each have a column for every label, by their patterns."""
    table, values = trial.table, trial.roles.values
    skipped = [c for c in skipped_columns(table, trial.roles) if not table.is_text(c)]
    if len(values) + len(skipped) < 4 or (not skipped[1:] and trial.are_one_kind):
        return {}
    found = {
        family.pattern: list(family.members)
        for family in families_of(table, sorted([*values, *skipped]), labels)
        # Whole numbers that were skipped are one-hot labels, ranks or counts.
        if any(column not in skipped or table.has_fractions(column) for column in family.members)
    }
    are_apart = sum(map(len, found.values())) <= len(values) + len(skipped)
    return found if len(found) > 1 and are_apart else {}


def _named_alike(trial: Trial) -> dict[str, list[int]]:
    """Where no label names a column: families that add up to 1, have a twin, or suit the labels."""
    if trial.are_one_kind or (trial.all_labels and trial.fits and not trial.has_positions):
        return {}
    groups = defaultdict(list)
    for column in trial.roles.values:
        groups[names.start_of(trial.name(column))].append(column)
    ends = {
        start: tuple(trial.name(column).removeprefix(start) for column in own)
        for start, own in groups.items()
        if start and own[1:] and own == chosen_columns(trial.table, [f"{start}*"], "")
    }
    twins = Counter(ends.values())

    def is_complete(start: str) -> bool:
        numbers = trial.numbers_in(groups[start])
        adds_up = len(numbers) > 2 and (numbers % 1).any() and apparent_certainty(numbers)
        suits = not trial.fits and len(groups[start]) == len(trial.all_labels)
        has_twin = twins[ends[start]] > 1 and (trial.has_enough or names.says_score(start))
        return bool(adds_up or suits or has_twin)

    complete = {ends[start] for start in ends if is_complete(start)}
    return {f"{start}*": groups[start] for start in ends if ends[start] in complete}


def _is_a_rival(other: Matrix, taken: Matrix, labels: set[str]) -> bool:
    """Whether `other` could be a second model's scores for the same classes."""
    if other.shape != taken.shape or (add_up_to(1, other) and not add_up_to(1, taken)):
        return False
    agreement = (loss.predictions(other) == loss.predictions(taken)).mean()
    chance = 1 / other.shape[1]
    is_clear = agreement - chance > CLEARLY * np.sqrt(chance * (1 - chance) / len(other))
    return not all(map(is_number, labels)) or bool(is_clear) or (agreement == 1 and len(other) > 2)


def one_for_each_pair(trial: Trial) -> None:
    """Refuses the scores that `SVC` gives with `decision_function_shape="ovo"`."""
    classes = sorted_classes(set(map(spelling_key, trial.all_labels)))
    if (
        _are_chosen(trial)
        or not 3 <= len(classes) <= statistics.MANY_CLASSES
        or trial.width != math.comb(len(classes), 2)
    ):
        return
    if len(trial.labels) < statistics.ENOUGH or (trial.fits and not trial.counts_columns):
        return
    sample = trial.sample._replace(
        labels=np.array([classes.index(spelling_key(y)) for y in trial.labels])
    )
    voted, best = (
        statistics.votes(sample, len(classes)),
        statistics.best_matching(sample).predictions(sample),
    )
    # Three classes have three pairs, so there the columns may as well be the classes.
    rival = best if len(classes) == 3 else loss.predictions(sample.scores)
    is_best = (voted == sample.labels).sum() > (best == sample.labels).sum()
    if is_best and sample.is_clearly_better(voted, rival):
        raise UserError(f"the columns predict the labels only as {PAIRWISE}", trial.table.source)


def labels_from_one(trial: Trial) -> Doubt | None:
    """Where the last class has no example, a label that counts from 1 is not out of range."""
    if trial.options.label_base is not None or trial.width < 2 or not trial.can_compare:
        return None
    labels = trial.labelled
    if not trial.labels_are_places or labels[0] == 0 or trial.reading.one_hot_width:
        return None
    # That no label is 0 is evidence already, so less is needed from the scores.
    then, now = (
        statistics.Matching(labels, labels - by).predictions(trial.sample) for by in (1, 0)
    )
    is_best = np.array_equal(trial.matching.columns, labels - 1) or np.array_equal(
        trial.matching.columns, labels
    )
    if not is_best or not trial.sample.is_clearly_better(then, now, by=2):
        return None
    choices = [
        Choice(f"The labels count from {base}.", {"label_base": base}, is_likely=bool(base))
        for base in (1, 0)
    ]
    return Doubt("the scores predict the labels better if those count from 1", choices)


def columns_in_another_order(trial: Trial) -> Doubt | None:
    """Other columns may stand before the scores, or the labels may count the classes sorted."""
    if trial.options.score_columns or trial.width < 2 or not trial.can_compare:
        return None
    if not trial.counts_columns:
        return None
    labels, columns = matching = trial.matching
    if np.array_equal(labels, columns):
        return None
    odd = []
    if not trial.are_one_kind and not trial.options.classes:
        odd = statistics.strangers(matching.applied_to(trial.sample), np.sort(columns)).likely
    shift = int(columns[0] - labels[0])
    is_shifted = shift > 0 and np.array_equal(labels + shift, columns)
    if is_shifted and trial.has_positions and not _are_chosen(trial):
        before = trial.at(range(shift))
        choices = [trial.skipping(trial.at(sorted({*range(shift), *odd})))]
        if trial.are_one_kind:
            words = f"The labels count {trial.titles(before)} last."
            choices += [trial.taking([*trial.roles.values[shift:], *before], words)]
        seen = f"the labels are predicted clearly better by the scores after {trial.titles(before)}"
        return Doubt(seen, [*choices, trial.taking_all()])
    spare = iter(
        sorted(set(range(trial.width)) - set(columns.tolist()), key=lambda p: (p in odd, p))
    )
    column_of = dict(zip(labels.tolist(), columns.tolist(), strict=True))
    order = [column_of[at] if at in column_of else next(spare) for at in range(labels[-1] + 1)]
    order = trial.at(order + [place for place in spare if place not in odd])
    other = trial.taking(
        order, f"In the order of the labels, the scores are {trial.titles(order)}."
    )
    has_numbers = any(char.isdigit() for column in order for char in trial.name(column))
    if has_numbers and trial.labels_are_places and trial.options.label_base is None:
        # Otherwise the name `p2` would still say which column label 2 means.
        other = other._replace(options={**other.options, "label_base": 0})
    return Doubt(
        "the labels are predicted clearly better if the columns are in another order",
        [other, trial.taking(trial.roles.values, "The columns are in the right order.", False)],
    )


def columns_that_are_no_classes(trial: Trial) -> Doubt | None:
    """A column may stand apart in what it holds, or in how it is named and written."""
    if _are_chosen(trial) or trial.width < 2 or not len(trial):
        return None
    sure, likely = statistics.Strangers()
    if not trial.are_one_kind:
        sure, likely = statistics.strangers(trial.sample, trial.labelled)
    reason = "{} " + f"{'do' if sure[1:] else 'does'} not behave like the scores of a class"
    if not sure:
        sure, reason = _odd_by_their_looks(trial)
    if not sure:
        return None
    found = [sure]
    if len(likely) > len(sure):  # a few more are likely strangers too, but many are likely classes
        found.insert(int(len(likely) > len(sure) + A_FEW), likely)
    choices = [trial.skipping(trial.at(places)) for places in found]
    return Doubt(reason.format(trial.titles(trial.at(sure))), [*choices, trial.taking_all()])


def _odd_by_their_looks(trial: Trial) -> tuple[list[int], str]:
    """The places of the columns that show the first sign, which needs only a few examples."""
    labelled, width = trial.labelled.tolist(), trial.width
    may_be_binary = width == 2 and trial.has_positions
    if (len(labelled) == width and not may_be_binary) or add_up_to(1, trial.numbers):
        return [], ""
    named = set() if trial.has_positions else set(labelled)
    for reason, find in _SIGNS[:1] if trial.are_one_kind else _SIGNS:
        if suspects := [place for place in find(trial) if place not in named]:
            return suspects, reason
    return [], ""


def _unlikely_names(trial: Trial) -> list[int]:
    if not trial.table.has_names:
        return []
    keys = (names.role_key(trial.name(column)) for column in trial.roles.values)
    last_words = [key if key == "l_i" else key.rpartition("_")[2] for key in keys]
    unlikely = (at for at, word in enumerate(last_words) if word in _UNLIKELY_CLASSES)
    found = [at for at in unlikely if last_words.count(last_words[at]) == 1]
    for at, column in enumerate(trial.roles.values[:2]):
        is_named_so = names.role_key(trial.name(column)) in names.ROW_NUMBER
        found += [at] * (
            is_named_so and len(trial) > 2 and merely_numbers(list(trial.table.sample(column)))
        )
    return found


def _beyond_the_labels(trial: Trial) -> list[int]:
    label, labelled, columns = trial.roles.label, trial.labelled, np.array(trial.roles.values)
    titles = list(map(trial.name, trial.table.columns))
    if label is None or not len(labelled) or titles == sorted(titles):  # as JSON keys may be
        return []
    sides = sorted((np.flatnonzero(columns < label), np.flatnonzero(columns > label)), key=len)
    for other, side in (sides, sides[::-1]):
        is_enough = (
            len(side) > labelled.max() if trial.has_positions else np.isin(labelled, side).all()
        )
        if is_enough and len(side) > 1:
            return list(other.tolist())
    return []


def _outside_the_family(trial: Trial) -> list[int]:
    """The other columns, where half or more of the names start alike."""
    own, labelled = list(map(trial.name, trial.roles.values)), trial.labelled.tolist()
    starts = list(map(names.start_of, own))
    [(family, size)] = Counter(starts).most_common(1)
    # Where labels spell a name in full, as `sports_car`, its start is part of it.
    is_needed = len(starts) - 1 in labelled if trial.has_positions else bool(labelled)
    if not family or size < max(2, len(starts) / 2) or is_needed:
        return []
    outside = (at for at, start in enumerate(starts) if start != family)
    return [at for at in outside if names.role_key(own[at]) not in names.CATCH_ALL_CLASSES]


def _whole_beside_decimals(trial: Trial) -> list[int]:
    scores, columns = trial.sample.scores, trial.roles.values
    has_decimals = (scores != scores.round()).any(axis=0)
    is_whole = ~has_decimals & scores.any(axis=0)
    if not (has_decimals.any() and is_whole.any()):
        return []
    # A few scores that someone typed may well be whole.
    is_larger = np.abs(scores).min(axis=0) > 3 * np.abs(scores[:, ~is_whole]).max()
    is_many = (len(scores) >= 6) & (np.ptp(scores, axis=0) > 0 if len(columns) == 2 else True)
    is_mask = scores.max(axis=0) <= scores[:, ~is_whole].min()
    found = np.flatnonzero(is_whole & ~is_mask & (is_larger | is_many)).tolist()
    return [place for place in found if trial.table.is_whole(columns[place])]


_SIGNS: Sequence[tuple[str, Callable[[Trial], list[int]]]] = (
    ("a class is seldom named like {}", _unlikely_names),
    ("the labels stand between {} and the other scores", _beyond_the_labels),
    ("the other scores are not named like {}", _outside_the_family),
    ("the other scores have decimals, but not {}", _whole_beside_decimals),
)
