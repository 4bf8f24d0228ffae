"""Checking a gradient: a user's against ours and its slips, and ours against differences of L."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import ROUNDING, AnyArray, Matrix, finite
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.gradient import Gradient, from_slopes
from svmloss_cli.core.judging.chance import Rarity, common_unit, is_seldom
from svmloss_cli.core.judging.kinks import Kinks
from svmloss_cli.core.problem import Problem
from svmloss_cli.core.totals import loss_sum

LARGEST_ALLOWANCE, RELATIVE_ALLOWANCE = 1e-4, 1e-3
MOST_CELLS_BY_CHANCE = 12  # more wrong cells never all land on a slip's values by chance
SLIPS = {
    "not-divided-by-n": (
        "it were not divided by N",
        "L is an average, so its gradient is one too.",
    ),
    "c-missing": (
        "the hinge's part were not multiplied by C",
        "C multiplies the summed loss, and so its gradient too.",
    ),
    "half-penalty": (
        "the penalty's gradient were halved",
        "The derivative of λW² is 2λW, not λW.",
    ),
    "penalty-missing": (
        "the penalty's gradient were left out",
        "Add it once, after averaging.",
    ),
    "sign": (
        "the sign were reversed",
        "The gradient points uphill. It is the update that subtracts it.",
    ),
    "transposed": (
        "rows and columns were swapped",
        "A gradient has the same shape as the scores, or as W.",
    ),
    "true-class-once": (
        "the true class got -1 only once",
        "The true class gets -1 for each violated margin.",
    ),
    "true-class-missing": (
        "the true class got nothing",
        "The true class gets -1 for each violated margin.",
    ),
}
"""For each slip: the words that follow "You would get this gradient if", and advice."""
_NOT_WITH_C = ("not-divided-by-n", "half-penalty")


class GradientVerdict(NamedTuple):
    theirs: Matrix
    right: Matrix
    allowance: float
    """How far any entry may be off, in addition to 0.1% of its size."""
    wrong_cells: Sequence[tuple[int, int]] = ()
    """The worst first; none if the shapes differ."""
    matches: Sequence[Sequence[str]] = ()
    """The smallest sets of slips that give the user's gradient."""
    is_likely: bool = False
    """Whether chance would seldom have given such a match."""
    at_kink: bool = False
    """Whether `right` is only one of the gradients that are right."""

    @property
    def ok(self) -> bool:
        return self.theirs.shape == self.right.shape and not self.wrong_cells

    @property
    def slips(self) -> Sequence[str]:
        return self.matches[0] if self.matches else ()

    @property
    def is_rounded(self) -> bool:
        rounded = (self.right.round(places) for places in range(1, 9))
        return bool(self.theirs.any()) and any(np.array_equal(r, self.theirs) for r in rounded)


def _usual_allowance(right: Matrix, denominator: float = 1) -> float:
    """How far an entry may be off. It follows the entries' size, since they shrink as 1/N."""
    sizes = np.abs(right[right != 0])
    return min(LARGEST_ALLOWANCE, (float(np.median(sizes)) if len(sizes) else 1 / denominator) / 10)


def _excess(theirs: Matrix, right: Matrix, allowance: float | None) -> Matrix:
    """Each cell's error as a multiple of what is allowed."""
    allowed = allowance or _usual_allowance(right) + RELATIVE_ALLOWANCE * np.abs(right)
    return np.asarray(np.abs(theirs - right) / allowed)


def judge(
    theirs: Matrix,
    problem: Problem,
    batch: Batch,
    found: Gradient,
    laid_out: Callable[[AnyArray], AnyArray],
    allowance: float | None = None,
) -> GradientVerdict:
    """The fewest slips that give the user's gradient, if it is wrong.

    `laid_out` puts a gradient in the order and direction that the user's has. Theirs may have one
    more entry for each class, which is for b. `allowance`, if given, is all that one may be off.
    """

    def with_bias(values: Matrix, of: Gradient, share: int = 1) -> Matrix:
        if of.linear is None or theirs.size == values.size:
            return values
        return np.column_stack([values, share * of.linear.d_bias])

    ours = with_bias(found.linear.d_weights if found.linear else found.d_scores, found)
    right, d_data = laid_out(ours), laid_out(with_bias(found.d_data, found))
    d_penalty = laid_out(with_bias(found.linear.d_penalty, found, 0)) if found.linear else 0
    fixed, kinks = (
        allowance or _usual_allowance(right, found.denominator),
        Kinks(problem, batch, found),
    )
    verdict = GradientVerdict(theirs, right, fixed, at_kink=bool(kinks))
    if theirs.shape == right.shape:
        relative = 0 if allowance else RELATIVE_ALLOWANCE
        excess = np.abs(theirs - right) / (fixed + relative * np.abs(right))
        worst = np.argsort(-excess, axis=None, kind="stable")[: np.count_nonzero(excess > 1)]
        like_ours = np.empty(ours.shape)
        like_ours.flat[laid_out(np.arange(ours.size).reshape(ours.shape))] = theirs
        if not len(worst) or (
            kinks and kinks.allow(like_ours - ours, fixed + relative * np.abs(like_ours))
        ):
            return verdict
        verdict = verdict._replace(wrong_cells=[divmod(n, right.shape[1]) for n in worst.tolist()])
    others = {
        name: laid_out(with_bias(slipped.d_data, slipped))
        for name, slipped in _true_class_slips(problem, batch, found)
    }

    has_c = problem.settings.slack_cost is not None
    unscaled = "c-missing" if has_c else "not-divided-by-n"
    known = [name for name in SLIPS if name not in (_NOT_WITH_C if has_c else ["c-missing"])]

    def made_by(slips: Sequence[str]) -> list[Matrix]:
        data = next((others[name] for name in slips if name in others), d_data)
        data = data * (found.denominator if unscaled in slips else 1)
        share = 0 if "penalty-missing" in slips else 0.5 if "half-penalty" in slips else 1
        signed = [data + share * d_penalty]
        if "sign" in slips:  # of the whole, or of the hinge's part alone
            signed = [-signed[0], share * d_penalty - data]
        oriented = (made.T if "transposed" in slips else made for made in signed)
        return [made for made in oriented if made.shape == theirs.shape]

    def fits(slips: Sequence[str]) -> bool:
        return any((_excess(theirs, made, allowance) <= 1).all() for made in made_by(slips))

    tried: list[Sequence[str]] = []
    for size, rarity in ((1, Rarity.COMMON), (2, Rarity.TWO_AT_ONCE)):
        tried += (sets := list(combinations(known, size)))
        if matches := list(filter(fits, sets)):
            every = chain.from_iterable(map(made_by, tried))
            share = _share_that_match(verdict, every, found.denominator)
            is_likely = is_seldom(share, rarity) and not verdict.is_rounded
            return verdict._replace(matches=matches, is_likely=is_likely)
    return verdict


def _share_that_match(
    verdict: GradientVerdict, slipped: Iterable[Matrix], denominator: float
) -> float:
    """Of the gradients that are wrong in as many cells as the user's, the share that slips give."""
    right, wrong = verdict.right, len(verdict.wrong_cells)
    if not 0 < wrong <= MOST_CELLS_BY_CHANCE:
        return 0.0
    alike = (made for made in slipped if np.count_nonzero(_excess(made, right, None) > 1) == wrong)
    as_wrong = {made.tobytes() for made in alike}
    spacing = max(common_unit(right * denominator) / denominator, 2 * verdict.allowance)
    largest = float(max(np.abs(right).max(), np.abs(verdict.theirs).max()))
    values_of_a_cell = min(2 * max(largest / spacing, 1), 1e9)  # wrong ones, of either sign
    return max(len(as_wrong), 1) / (math.comb(right.size, wrong) * values_of_a_cell**wrong)


def _true_class_slips(
    problem: Problem, batch: Batch, found: Gradient
) -> Iterator[tuple[str, Gradient]]:
    if not loss.compares_rivals(batch.values, problem.settings):
        return
    for name, share in (("true-class-once", 1), ("true-class-missing", 0)):
        d_examples = found.d_examples.copy()
        d_examples[loss.true_cells(batch.labels)] = -share * found.d_examples.max(axis=1)
        yield name, from_slopes(problem, batch, d_examples)


STEP = 1e-5
RELATIVE_ERROR = 1e-6
MOST_PROBES = 200


class Probe(NamedTuple):
    """One coordinate: its analytic slope, and the slopes of the loss just left and right of it."""

    parameter: str
    row: int
    column: int
    analytic: float
    left: float
    right: float
    noise: float

    @property
    def central(self) -> float:
        return (self.left + self.right) / 2

    @property
    def error(self) -> float:
        return abs(self.analytic - self.central)

    @property
    def slack(self) -> float:
        return self.noise + RELATIVE_ERROR * max(abs(self.left), abs(self.right))

    @property
    def ok(self) -> bool:
        """L is convex, so even at a kink a true slope lies between the one-sided ones."""
        return self.left - self.slack <= self.analytic <= self.right + self.slack

    @property
    def at_kink(self) -> bool:
        return self.ok and self.error > self.slack


class NumericCheck(NamedTuple):
    probes: Sequence[Probe]
    coordinates: int

    @property
    def ok(self) -> bool:
        return all(probe.ok for probe in self.probes)


def numeric_check(problem: Problem, batch: Batch, found: Gradient) -> NumericCheck:
    """Probes a sample of the scores, or of W and b if there is a model."""
    if found.linear is None:
        return NumericCheck(list(_score_probes(problem, batch, found)), found.d_scores.size)
    size = found.linear.d_weights.size + found.linear.d_bias.size
    return NumericCheck(list(_model_probes(problem, batch, found)), size)


def _sample(shape: tuple[int, ...]) -> list[list[int]]:
    size = int(np.prod(shape))
    chosen = np.random.default_rng(0).choice(size, min(size, MOST_PROBES), replace=False)
    return [
        [*map(int, cell)] for cell in zip(*np.unravel_index(np.sort(chosen), shape), strict=True)
    ]


def _slopes(
    moved: Callable[[float], float], step: float, reach: float
) -> tuple[float, float, float]:
    """Left slope, right slope, and how far rounding can move them.

    `reach` is the size of the numbers whose last places can get into the loss.
    """
    below, here, above = (finite(moved(change)) for change in (-step, 0.0, step))
    noise = 8 * ROUNDING * (max(abs(below), abs(above)) + reach) / step
    return (here - below) / step, (above - here) / step, noise


def _score_probes(problem: Problem, batch: Batch, found: Gradient) -> Iterator[Probe]:
    def moved(example: Batch, column: int, change: float) -> float:
        scores = example.values.copy()
        scores[0, column] += change
        return loss_sum(example.with_values(scores), problem.settings).loss / found.denominator

    for row, column in _sample(found.d_scores.shape):
        example = batch.take(np.array([row]))  # no other example's loss moves
        size = float(np.abs(example.values[np.isfinite(example.values)]).max())
        reach = size * float(np.abs(found.d_scores[row]).sum())
        slopes = _slopes(partial(moved, example, column), STEP * max(1, 1e-4 * size), reach)
        yield Probe("s", row, column, float(found.d_scores[row, column]), *slopes)


def _model_probes(problem: Problem, batch: Batch, found: Gradient) -> Iterator[Probe]:
    model, settings, features = problem.model, problem.settings, batch.features
    assert model and found.linear and features is not None
    size = float(np.abs(batch.values).max())
    reach = size * float(np.abs(found.d_scores).sum())

    def moved(row: int, x: Matrix, weight: float | None, change: float) -> float:
        scores = batch.values.copy()
        scores[:, row] += change * x
        data_loss = loss_sum(batch.with_values(scores), settings).data_loss(settings)
        return data_loss + loss.penalty(
            None if weight is None else np.array([weight + change]), settings
        )

    def slopes(row: int, x: Matrix, weight: float | None) -> tuple[float, float, float]:
        step = STEP * max(1, 1e-4 * size) / max(1, float(np.abs(x).max()))
        return _slopes(partial(moved, row, x, weight), step, reach)

    for row, column in _sample(model.weights.shape):
        analytic, weight = found.linear.d_weights[row, column], model.weights[row, column]
        x = model.input_column(features, column)
        yield Probe("W", row, column, float(analytic), *slopes(row, x, float(weight)))
    for [row] in _sample(model.bias.shape):
        ones = np.ones(len(batch))
        yield Probe("b", row, 0, float(found.linear.d_bias[row]), *slopes(row, ones, None))
