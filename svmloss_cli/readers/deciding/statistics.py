"""What a sample of scores says about a reading. These tests raise questions, and settle none.

The constants were chosen on the scores of many kinds of model, to give few false alarms.
"""

import math
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import AnyArray, Indexes, Matrix, Vector

ENOUGH = 20  # examples; in fewer, values fall into a pattern by chance
PLENTY = 100  # examples
CLEARLY = 3.5  # standard deviations
LEAST_GAIN = 0.1  # in accuracy
LEAST_COST = 0.005  # as a share of the loss
NEARLY_CONSTANT, MUCH_STEADIER = 0.01, 0.6  # shares of a variance
A_LITTLE = 0.15  # of the rivals' spread
SELDOM, OFTEN = 0.05, 0.25  # shares of the examples
TIMES_LARGER = 5
MOST_TRIED = 20  # columns
MANY_CLASSES = 100


class Sample(NamedTuple):
    scores: Matrix
    """In the file's own order of columns. A masked class has the lowest score of the sample."""
    labels: Indexes
    """The column of each true class."""

    def take(self, rows: AnyArray) -> "Sample":
        return Sample(self.scores[rows], self.labels[rows])

    def loss(self, columns: Indexes) -> float:
        """The usual loss, if only these columns were classes."""
        true = self.scores[loss.true_cells(self.labels)]
        return float(loss.clamp(self.scores[:, columns] - true[:, None] + 1).sum(axis=1).mean() - 1)

    def is_clearly_better(self, other: Indexes, present: Indexes, by: float = CLEARLY) -> bool:
        """Compares two predictions, by the examples that just one of them gets right."""
        lead = (other == self.labels).astype(int) - (present == self.labels)
        matters = min(LEAST_GAIN * len(lead), (present != self.labels).sum() / 2)
        is_clear = lead.sum() > max(by * np.sqrt(np.abs(lead).sum()), matters)
        return bool(is_clear) and self.has_skill(other, by)

    def has_skill(self, predicted: Indexes, by: float = CLEARLY) -> bool:
        """Whether these predictions are clearly better than the same ones in shuffled order."""
        classes = max(predicted.max(), self.labels.max()) + 1
        counts = (np.bincount(own, minlength=classes) for own in (self.labels, predicted))
        chance, spread = chance_accuracy(*counts)
        return bool(
            (predicted == self.labels).mean() - chance > max(LEAST_GAIN * (1 - chance), by * spread)
        )


def chance_accuracy(labels: AnyArray, predictions: AnyArray) -> tuple[float, float]:
    """The accuracy of shuffled predictions and its standard deviation, from the counts by class."""
    size = labels.sum()
    true, guessed = labels / size, predictions / size
    chance = float(true @ guessed)
    variance = (chance + chance**2 - true * guessed @ (true + guessed)) / max(size - 1, 1)
    return chance, math.sqrt(max(variance, 0)) + 1e-9


def separation(values: Vector, is_in: AnyArray) -> float:
    """How often a value of the group is above one of the others, less ½."""
    own, others = values[is_in], np.sort(values[~is_in])
    below = np.searchsorted(others, own, "left") + np.searchsorted(others, own, "right")
    return float(below.sum() / (2 * len(own) * len(others)) - 0.5)


def chance_separation(is_in: AnyArray) -> float:
    """The standard deviation of `separation` for values that say nothing about the group."""
    return math.sqrt((len(is_in) + 1) / (12 * is_in.sum() * (~is_in).sum()))


class Matching(NamedTuple):
    """A way to match labels that are positions with columns."""

    labels: Indexes
    """The positions that occur as labels, in order."""
    columns: Indexes
    """The column that each of them stands for."""

    def predictions(self, sample: Sample) -> Indexes:
        """The label of the highest score, among the columns that this matching uses."""
        label_of_column = np.full(sample.scores.shape[1], -1)
        label_of_column[self.columns] = self.labels
        found: Indexes = label_of_column[sample.scores.argmax(axis=1)]
        if (is_unused := found < 0).any():  # to pick columns is slow, so only these rows do
            found[is_unused] = self.labels[sample.scores[is_unused][:, self.columns].argmax(axis=1)]
        return found

    def applied_to(self, sample: Sample) -> Sample:
        return sample._replace(labels=self.columns[np.searchsorted(self.labels, sample.labels)])

    def loss(self, sample: Sample) -> float:
        return self.applied_to(sample).loss(self.columns)


def as_it_stands(sample: Sample) -> Matching:
    labels = np.flatnonzero(np.bincount(sample.labels))  # np.unique has a slow import
    return Matching(labels, labels)


def best_matching(sample: Sample) -> Matching:
    """The present one, unless another is clearly better. A shift goes before a reordering."""
    labels, _ = best = as_it_stands(sample)
    if (best.predictions(sample) != sample.labels).sum() <= CLEARLY**2:  # too few to beat clearly
        return best
    room = min(sample.scores.shape[1] - 1 - labels[-1], 10 * MANY_CLASSES // max(len(labels), 10))
    shifts = [Matching(labels, labels + by) for by in range(-min(labels[0], 1), room + 1)]
    shifted = max(shifts, key=lambda found: (found.predictions(sample) == sample.labels).sum())
    if sample.is_clearly_better(shifted.predictions(sample), best.predictions(sample)):
        best = shifted
    so_far = best.predictions(sample)
    # Among many classes, columns in another order leave no skill, and the search takes long.
    if len(labels) > MANY_CLASSES and sample.has_skill(so_far):
        return best
    if not sample.is_clearly_better(_held_out_predictions(sample, labels), so_far):
        return best
    # In a file of a model's mistakes, another order is more often right, but not nearly always.
    learned = learned_matching(sample)
    is_never_right = not (so_far == sample.labels).any()
    if is_never_right and (learned.predictions(sample) != sample.labels).mean() > OFTEN:
        return best
    return learned if learned.loss(sample) < best.loss(sample) else best


def _held_out_predictions(sample: Sample, labels: Indexes) -> Indexes:
    """Predicts each half by the other half's matching, so that the search itself gains nothing."""
    predicted = np.empty_like(sample.labels)
    by_class = np.argsort(sample.labels, kind="stable")
    halves = [(rows, sample.take(rows)) for rows in (by_class[::2], by_class[1::2])]
    for (_, taught), (rows, tested) in (halves, halves[::-1]):
        predicted[rows] = learned_matching(taught, labels).predictions(tested)
    return predicted


def learned_matching(sample: Sample, labels: Indexes | None = None) -> Matching:
    """Gives each label the column that rises most with it, the surest label first."""
    labels = as_it_stands(sample).labels if labels is None else labels
    scores, rises = sample.scores, np.zeros((len(labels), sample.scores.shape[1]))
    usual = scores.mean(axis=0)
    for row, label in enumerate(labels.tolist()):
        if len(own := scores[sample.labels == label]):
            rises[row] = own.sum(axis=0) / len(own) - usual
    rises /= scores.std(axis=0) + 1e-300
    columns, if_taken = np.empty_like(labels), np.zeros(scores.shape[1])
    for row in np.argsort(-rises.max(axis=1), kind="stable").tolist():
        columns[row] = (rises[row] + if_taken).argmax()
        if_taken[columns[row]] = -np.inf
    return Matching(labels, columns)


def votes(sample: Sample, classes: int) -> Indexes:
    """The predictions if each column is for a pair of classes, and above 0 for the first."""
    first, second = np.eye(classes)[np.array(np.triu_indices(classes, 1))]
    return np.asarray((np.sign(sample.scores) @ (first - second)).argmax(axis=1))


class Strangers(NamedTuple):
    """Columns that no label names, and that do not behave like classes."""

    sure: list[int] = []  # noqa: RUF012
    likely: list[int] = []  # noqa: RUF012
    """The sure ones, and the others that show no sign of being a class."""


def strangers(sample: Sample, labelled: Indexes) -> Strangers:
    """The columns that change the loss, and do not behave like the `labelled` ones."""
    scores, everything = sample.scores, np.arange(sample.scores.shape[1])
    is_open = ~np.isin(everything, labelled)
    if not is_open.any() or len(scores) < ENOUGH:
        return Strangers()
    are_shares = False
    if (is_member := _in_a_constant_sum(scores, ~is_open)) is not None:
        is_sure = is_open = is_open & ~is_member
        are_shares = scores[:, is_member].min() >= 0  # a stranger then hides what kind they are
    elif len(labelled) > 1:
        is_sure = is_open & _far_larger(scores, labelled)
        if len(scores) >= min(2 * len(everything), PLENTY):  # or chance makes some column odd
            is_sure |= is_open & _unlike_rivals(sample, labelled)
    else:
        is_sure = is_open = is_open & _far_larger(scores, everything)
    if len(labelled) and is_sure.any() and not are_shares:
        without = sample.loss(everything[~is_sure])
        is_sure = is_sure & (sample.loss(everything) - without > LEAST_COST * without + 1e-9)
    if not is_sure.any():
        return Strangers()
    return Strangers(everything[is_sure].tolist(), everything[is_open].tolist())


def _in_a_constant_sum(scores: Matrix, is_labelled: AnyArray) -> AnyArray | None:
    """Which columns add up to the same in each row, as many models' scores do; None if none do."""
    means = scores.mean(axis=0)
    centred = scores - scores[0]  # which is exactly 0 for a constant column, unlike the mean
    variances = centred.var(axis=0)
    centred -= centred.mean(axis=0)
    for start in (np.ones_like(is_labelled), is_labelled):
        is_in = _steadiest(centred, variances, start, is_labelled)
        noise = (centred @ is_in).var()
        # If one or two columns make nearly all the variance, the others' part is not known.
        if is_in.sum() > 1 and noise < NEARLY_CONSTANT * np.median(variances[is_in]) * is_in.sum():
            return np.asarray(is_in | ((means <= np.median(means[is_in])) & (variances < noise)))
    return None


def _steadiest(centred: Matrix, variances: AnyArray, start: AnyArray, stay: AnyArray) -> AnyArray:
    """Adds and removes columns, until each one that need not `stay` makes the sum much steadier."""
    is_in = start.copy()
    for _ in range(MOST_TRIED):
        total = centred @ is_in
        now = total.var()
        changed = now + variances + np.where(is_in, -2, 2) * (total @ centred) / len(total)
        is_better = np.where(is_in, MUCH_STEADIER * changed < now, changed < MUCH_STEADIER * now)
        if not (choices := np.flatnonzero(is_better & ~stay)).size:
            break
        is_in[choices[changed[choices].argmin()]] ^= True
    return is_in


def _unlike_rivals(sample: Sample, labelled: Indexes) -> AnyArray:
    """Whether each column differs from what the labelled ones are where they are rivals."""
    scores, rivals = sample.scores, sample.scores.copy()
    rivals[loss.true_cells(sample.labels)] = np.nan
    low, high = _quantiles(rivals, [0.1, 0.9])
    spread, lead = high - low, low - low[labelled].max()
    is_higher = lead > A_LITTLE * np.median(spread[labelled])
    are_signed = (np.median(scores[:, labelled].min(axis=1)) < 0) & (scores[:, labelled].max() > 0)
    is_an_amount = is_higher & (scores.min(axis=0) >= 0) & are_signed
    # A model that tells its classes apart seldom prefers one that is never right.
    best = scores[:, labelled].max(axis=1)
    errors = (scores[loss.true_cells(sample.labels)] < best).mean()
    wins = (scores > best[:, None]).mean(axis=0)
    is_far_higher = lead > 2 * A_LITTLE * spread[labelled].max()
    is_preferred = wins > np.where(is_far_higher, SELDOM, OFTEN) + errors / 2
    return np.asarray(is_an_amount | (is_preferred & (errors < OFTEN)))


def _far_larger(scores: Matrix, usual: Indexes) -> AnyArray:
    """Whether each column is of another order of size than the `usual` ones."""
    low, high = _quantiles(np.abs(scores), [0.25, 0.95])
    size = np.median(high[usual])
    return np.asarray((low > TIMES_LARGER * size) & (scores.max(axis=0) > max(size, 1)))


def _quantiles(values: Matrix, shares: list[float]) -> Matrix:
    """Each column's quantiles, without its NaNs. `np.nanquantile` is slow for many columns."""
    last = (~np.isnan(values)).sum(axis=0) - 1
    rows = np.outer(shares, last).round().astype(np.intp)
    return np.take_along_axis(np.sort(values, axis=0), rows, axis=0)
