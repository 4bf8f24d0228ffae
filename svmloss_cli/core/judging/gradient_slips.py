"""A user's gradient compared with the right one, and the slips that explain a wrong one."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Matrix
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.gradient import Gradient, from_slopes
from svmloss_cli.core.problem import Problem

LARGEST_ALLOWANCE, RELATIVE_ALLOWANCE = 1e-4, 1e-3
ADVICE = {
    "not-divided-by-n": "Yours is not divided by N. L is an average, so its gradient is one too.",
    "half-penalty": "Yours has half the penalty's gradient: the derivative of λW² is 2λW, not λW.",
    "penalty-missing": "Yours lacks the penalty's gradient. Add it once, after averaging.",
    "sign": "Yours has the opposite sign. The gradient points uphill; the update subtracts it.",
    "transposed": "Yours is transposed. The gradient for W has the same shape as W.",
    "true-class-once": "The true class gets -1 only once, not once for each violated margin.",
    "true-class-missing": "The true class gets nothing. It should get -1 for each violated margin.",
}


class Verdict(NamedTuple):
    theirs: Matrix
    right: Matrix
    wrong_cells: Sequence[tuple[int, int]]
    """The worst first; none if the shapes differ."""
    slips: Sequence[str]

    @property
    def ok(self) -> bool:
        return self.theirs.shape == self.right.shape and not self.wrong_cells

    @property
    def is_rounded(self) -> bool:
        rounded = (self.right.round(places) for places in range(1, 9))
        return bool(self.theirs.any()) and any(np.array_equal(r, self.theirs) for r in rounded)


def allowance(right: Matrix) -> float:
    """How far any entry may be off, beside its 0.1%. Entries shrink as 1/N, so this does too."""
    sizes = np.abs(right[right != 0])
    return min(LARGEST_ALLOWANCE, float(np.median(sizes)) / 10) if len(sizes) else LARGEST_ALLOWANCE


def _excess(theirs: Matrix, right: Matrix) -> Matrix:
    """Each cell's error as a multiple of what is allowed."""
    return np.asarray(
        np.abs(theirs - right) / (allowance(right) + RELATIVE_ALLOWANCE * np.abs(right))
    )


def judge(
    theirs: Matrix,
    problem: Problem,
    batch: Batch,
    found: Gradient,
    laid_out: Callable[[Matrix], Matrix],
) -> Verdict:
    """The fewest slips that give the user's gradient, if it is wrong.

    `laid_out` puts a gradient in the order and direction that the user's has.
    """
    d_data = laid_out(found.d_data)
    d_penalty = laid_out(found.linear.d_penalty) if found.linear else np.zeros_like(d_data)
    right = laid_out(found.linear.d_weights) if found.linear else d_data
    cells: list[tuple[int, int]] = []
    if theirs.shape == right.shape:
        excess = _excess(theirs, right)
        worst = np.argsort(-excess, axis=None, kind="stable")[: np.count_nonzero(excess > 1)]
        if not (cells := [divmod(cell, right.shape[1]) for cell in worst.tolist()]):
            return Verdict(theirs, right, [], [])
    others = {name: laid_out(slipped) for name, slipped in _true_class_slips(problem, batch, found)}

    def made_by(slips: Sequence[str]) -> bool:
        data = next((others[name] for name in slips if name in others), d_data)
        data = data * (found.denominator if "not-divided-by-n" in slips else 1)
        share = 0 if "penalty-missing" in slips else 0.5 if "half-penalty" in slips else 1
        signed = [data + share * d_penalty]
        if "sign" in slips:  # of the whole, or of the hinge's part alone
            signed = [-signed[0], share * d_penalty - data]
        oriented = [made.T if "transposed" in slips else made for made in signed]
        return any(m.shape == theirs.shape and (_excess(theirs, m) <= 1).all() for m in oriented)

    tried = (slips for size in (1, 2) for slips in combinations(ADVICE, size))
    return Verdict(theirs, right, cells, next(filter(made_by, tried), ()))


def _true_class_slips(
    problem: Problem, batch: Batch, found: Gradient
) -> Iterator[tuple[str, Matrix]]:
    if not loss.compares_rivals(batch.values, problem.settings):
        return
    for name, share in (("true-class-once", 1), ("true-class-missing", 0)):
        d_examples = found.d_examples.copy()
        d_examples[loss.true_cells(batch.labels)] = -share * found.d_examples.max(axis=1)
        yield name, from_slopes(problem, batch, d_examples).d_data
