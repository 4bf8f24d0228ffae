"""Does a column that no label names behave like a class?

It may well be one, since a test set can lack a class. One that is not is called a stranger here.
The numbers below were chosen on the scores of many kinds of model, to give few false alarms.
"""

from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import AnyArray, Indexes, Matrix
from svmloss_cli.readers.checks.sample import Sample
from svmloss_cli.readers.columns.proofs import FEWEST_FOR_SPREAD

LEAST_COST = 0.005  # of the loss
NEARLY_CONSTANT, MUCH_STEADIER = 0.01, 0.6  # shares of a variance
MOST_TRIED = 20  # columns
PLENTY = 100  # examples
A_LITTLE = 0.15  # of the rivals' spread
SELDOM, OFTEN = 0.05, 0.25  # shares of the examples
TIMES_LARGER = 5


class Strangers(NamedTuple):
    sure: list[int] = []  # noqa: RUF012
    likely: list[int] = []  # noqa: RUF012
    """Those, and the other columns for which nothing speaks. Strangers often come together."""


def strangers(sample: Sample, labelled: Indexes) -> Strangers:
    """The columns that change the loss, and do not behave like the `labelled` ones."""
    scores, everything = sample.scores, np.arange(sample.scores.shape[1])
    is_open = ~np.isin(everything, labelled)
    if not is_open.any() or len(scores) < FEWEST_FOR_SPREAD:
        return Strangers()
    if (is_member := _in_a_constant_sum(scores, ~is_open)) is not None:
        is_sure = is_open = is_open & ~is_member
    elif len(labelled) > 1:
        is_open &= ~_compete(scores, labelled)
        is_sure = is_open & _far_larger(scores, labelled)
        if len(scores) >= min(2 * len(everything), PLENTY):  # or chance makes some column odd
            is_sure |= is_open & _unlike_rivals(sample, labelled)
    else:
        is_sure = is_open = is_open & _far_larger(scores, everything)
    if len(labelled) and is_sure.any():
        without = sample.loss(everything[~is_sure])
        is_sure = is_sure & (sample.loss(everything) - without > LEAST_COST * without + 1e-9)
    if not is_sure.any():
        return Strangers()
    return Strangers(everything[is_sure].tolist(), everything[is_open].tolist())


def _in_a_constant_sum(scores: Matrix, is_labelled: AnyArray) -> AnyArray | None:
    """Which columns add up to the same in each row, as many models' scores do; None if none do."""
    # Logarithms of probabilities have a constant sum once they are probabilities again.
    for values in (scores, np.exp(scores.clip(max=2))):
        centred = values - values.mean(axis=0)
        variances = centred.var(axis=0)
        for start in (np.ones_like(is_labelled), is_labelled):
            is_in = _steadiest(centred, variances, start, is_labelled)
            noise = (centred @ is_in).var()
            # If one or two columns make nearly all the variance, the others' part is not known.
            typical = np.median(variances[is_in]) * is_in.sum() if is_in.any() else 0
            if is_in.sum() > 1 and noise < NEARLY_CONSTANT * typical:
                is_low = values.mean(axis=0) <= np.median(values[:, is_in].mean(axis=0))
                return np.asarray(is_in | (is_low & (variances < noise)))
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


def _compete(scores: Matrix, labelled: Indexes) -> AnyArray:
    """Where one class's score goes up, the others go down. So each steadies their sum."""
    total = scores[:, labelled].sum(axis=1)
    return np.asarray((scores + total[:, None]).var(axis=0) < MUCH_STEADIER * total.var())


def _unlike_rivals(sample: Sample, labelled: Indexes) -> AnyArray:
    """Whether each column differs from what the labelled ones are where they are rivals."""
    scores, rivals = sample.scores, sample.scores.copy()
    rivals[loss.true_cells(sample.labels)] = np.nan
    low, high = _quantiles(rivals, [0.1, 0.9])
    spread, lead = high - low, low - low[labelled].max()
    is_flat = (spread < A_LITTLE * spread[labelled].min()) & (lead > 0)
    is_higher = lead > A_LITTLE * np.median(spread[labelled])
    are_signed = (np.median(scores[:, labelled].min(axis=1)) < 0) & (scores[:, labelled].max() > 0)
    is_an_amount = is_higher & (scores.min(axis=0) >= 0) & are_signed
    # A model that tells its classes apart seldom prefers one that is never right.
    best = scores[:, labelled].max(axis=1)
    errors = (scores[loss.true_cells(sample.labels)] < best).mean()
    wins = (scores > best[:, None]).mean(axis=0)
    is_far_higher = lead > 2 * A_LITTLE * spread[labelled].max()
    is_preferred = wins > np.where(is_far_higher, SELDOM, OFTEN) + errors / 2
    return np.asarray(is_flat | is_an_amount | (is_preferred & (errors < OFTEN)))


def _far_larger(scores: Matrix, usual: Indexes) -> AnyArray:
    """Whether each column is of another order of size than the `usual` ones."""
    low, high = _quantiles(np.abs(scores), [0.25, 0.95])
    size = np.median(high[usual])
    return np.asarray((low > TIMES_LARGER * size) & (scores.max(axis=0) > max(size, 1)))


def _quantiles(values: Matrix, shares: list[float]) -> Matrix:
    """Of each column, without its NaNs. NumPy's own function takes a Python step for each."""
    last = (~np.isnan(values)).sum(axis=0) - 1
    rows = np.outer(shares, last).round().astype(np.intp)
    return np.take_along_axis(np.sort(values, axis=0), rows, axis=0)
