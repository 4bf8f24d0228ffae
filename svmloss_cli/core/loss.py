"""The one definition of the loss, with each derivative beside its value.

    term(i, j) = C[y_i, j] · max(0, s_j - s_y + Δ)^p
    L_i        = w[y_i] · Σ_j term(i, j)

Scores have the shape (examples, classes). In the binary case they have one column, and the
labels are 0 for the negative class and 1 for the positive. A rival's score may be -inf: that class
is masked, and max(0, ·) makes its term 0 before anything multiplies it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import arrays
from svmloss_cli.core.arrays import AnyArray, Indexes, Matrix, Numbers, Vector
from svmloss_cli.core.settings import Settings


def is_binary(scores: Matrix) -> bool:
    """Whether an example has one score."""
    return bool(scores.shape[1] == 1)


def compares_rivals(scores: Matrix, settings: Settings) -> bool:
    """Whether a term compares a score with the true class's score, and not with zero."""
    return not is_binary(scores) and settings.formulation != "one-vs-all"


def takes_worst(scores: Matrix, settings: Settings) -> bool:
    """Whether L_i is the largest term, and not the sum."""
    return not is_binary(scores) and settings.formulation == "worst-rival"


def true_cells(labels: Indexes) -> tuple[Indexes, Indexes]:
    """The index of each example's true class in a matrix of scores."""
    return np.arange(len(labels)), labels


def targets(scores: Matrix, labels: Indexes) -> Matrix:
    """t for every score: +1 for the true class, -1 otherwise."""
    columns = np.array([1]) if is_binary(scores) else np.arange(scores.shape[1])
    return np.where(labels[:, None] == columns, 1.0, -1.0)


def violations(scores: Matrix, labels: Indexes, settings: Settings) -> Matrix:
    """What goes into max(0, ·): s_j - s_y + Δ, or Δ - t·s. The true class is no rival of itself."""
    delta = settings.delta
    if not compares_rivals(scores, settings):
        return _add_delta(-targets(scores, labels) * scores, delta, np.zeros(len(labels)))
    true = scores[true_cells(labels)]
    others = (
        np.where(np.isfinite(scores), scores.clip(0), scores) if settings.floor_rivals else scores
    )
    found = _add_delta(others - true[:, None], delta, true)  # subtract first: 1e17 + 1 is 1e17
    found[true_cells(labels)] = -np.inf if takes_worst(scores, settings) else 0
    return found


def _add_delta(gaps: Matrix, delta: float, true: Vector) -> Matrix:
    """Adds Δ to the gaps in place, and removes float noise from the sums that are nearly 0."""
    gaps += delta
    widest = 1e-3 * (np.abs(true).max(initial=0) + abs(delta))
    [places] = ((gaps < widest) & (gaps > -widest)).ravel().nonzero()
    if not np.count_nonzero(near := gaps.flat[places]):  # an exact 0 has no noise
        return gaps
    rows, columns = np.divmod(places, gaps.shape[1])
    magnitudes = np.abs(true[rows]) + abs(delta)
    # Where the scores' last place is as coarse as Δ, noise and Δ look alike.
    is_fine = arrays.ROUNDING * magnitudes < 1e-2 * (abs(delta) or 1)
    # Equal scores leave Δ exactly.
    is_noisy = is_fine & (np.abs(near) < 1e-3 * magnitudes) & (near != delta)
    gaps[rows, columns] = np.where(is_noisy, arrays.denoise(near, magnitudes), near)
    return gaps


def costs(scores: Matrix, labels: Indexes, settings: Settings) -> Matrix:
    """C[y_i, j] for every term. A true class's own term, in one-vs-all, costs 1."""
    if settings.cost_matrix is not None:
        found = settings.cost_matrix[labels]
    elif settings.class_costs is not None:
        found = np.tile(settings.class_costs, (len(labels), 1))
    else:
        return np.ones(scores.shape)
    if is_binary(scores):
        return found[true_cells(1 - labels)][:, None]
    found[true_cells(labels)] = 1
    return found


def clamp(violation: Matrix) -> Matrix:
    """max(0, v)."""
    clamped = np.zeros_like(violation)  # np.maximum takes twice as long with a scalar 0
    return np.maximum(violation, clamped, out=clamped)


class Steps(NamedTuple):
    """The steps that a slip can replace. By default they are the right ones."""

    violations: Callable[[Matrix, Indexes, Settings], Matrix] = violations
    clamp: Callable[[Matrix], Matrix] = clamp


DEFINITION = Steps()


def power(value: Numbers, settings: Settings) -> Numbers:
    """v^p."""
    return value * value if settings.squared else value


def has_kink(settings: Settings) -> bool:
    """Whether the slope of `hinge` jumps at 0."""
    return not settings.squared


def hinge(violation: Matrix, settings: Settings, steps: Steps = DEFINITION) -> Matrix:
    """max(0, v)^p."""
    return power(steps.clamp(violation), settings)


def hinge_slope(violation: Matrix, settings: Settings, from_right: bool = False) -> Matrix:
    """The derivative of `hinge`. At the kink it is 0, or 1 `from_right`."""
    if settings.squared:
        return 2 * np.maximum(violation, 0)
    return (violation >= 0 if from_right else violation > 0).astype(float)


def hinge_curvature(violation: Matrix, settings: Settings) -> Matrix:
    """The derivative of `hinge_slope`, away from 0."""
    return 2.0 * (violation > 0) * settings.squared


def terms(scores: Matrix, labels: Indexes, settings: Settings, steps: Steps = DEFINITION) -> Matrix:
    """C[y_i, j] · max(0, violation)^p for every score."""
    found = hinge(steps.violations(scores, labels, settings), settings, steps)
    return found * costs(scores, labels, settings) if settings.has_costs else found


def combine(all_terms: Matrix, settings: Settings) -> Vector:
    """Each example's terms as one number: their sum, or the largest."""
    if takes_worst(all_terms, settings):
        return np.asarray(all_terms.max(axis=1))
    # From left to right. NumPy's own sums choose an order, on which the last digit depends.
    if all_terms.shape[1] > len(all_terms):
        return all_terms.cumsum(axis=1)[:, -1]
    total = all_terms[:, 0].copy()
    for column in all_terms.T[1:]:
        total += column
    return total


def example_factors(labels: Indexes, settings: Settings) -> Vector:
    """What multiplies each example's combined terms: w[y], and a library's 1/K."""
    by_class = settings.class_weights
    return (np.ones(len(labels)) if by_class is None else by_class[labels]) / settings.divisor


def example_losses(
    scores: Matrix, labels: Indexes, settings: Settings, steps: Steps = DEFINITION
) -> Vector:
    """L_i for every example."""
    all_terms = terms(scores, labels, settings, steps)
    return combine(all_terms, settings) * example_factors(labels, settings)


def term_slopes(scores: Matrix, labels: Indexes, settings: Settings) -> Matrix:
    """∂L_i / ∂violation. Among equal worst rivals, the first takes the whole slope."""
    slopes = hinge_slope(violations(scores, labels, settings), settings)
    slopes *= costs(scores, labels, settings) * example_factors(labels, settings)[:, None]
    if takes_worst(scores, settings):
        worst = terms(scores, labels, settings).argmax(axis=1)
        slopes *= worst[:, None] == np.arange(scores.shape[1])
    return slopes


def score_slopes(slopes: Matrix, labels: Indexes, settings: Settings) -> Matrix:
    """From slopes by violation to slopes by score: what a rival gains, the true class loses."""
    if not compares_rivals(slopes, settings):
        return -targets(slopes, labels) * slopes
    found = slopes.copy()
    found[true_cells(labels)] -= slopes.sum(axis=1)
    return found


def regularizer(weights: Matrix, settings: Settings) -> float:
    """R(W): ΣW² or Σ|W|."""
    return float((np.square(weights) if settings.penalty == "l2" else np.abs(weights)).sum())


def penalty(weights: Matrix | None, settings: Settings) -> float:
    """λR(W)."""
    if weights is None or not settings.reg:
        return 0.0
    return arrays.finite(settings.reg * regularizer(weights, settings), "the penalty")


def penalty_slopes(weights: Matrix, settings: Settings) -> Matrix:
    """The derivative of `penalty`; 0 at the kink of |W|."""
    return settings.reg * (2 * weights if settings.penalty == "l2" else np.sign(weights))


def predictions(scores: Matrix) -> Indexes:
    """The first highest score; in the binary case, the positive class where s > 0."""
    return (scores[:, 0] > 0).astype(np.intp) if is_binary(scores) else scores.argmax(axis=1)


def rivals(scores: Matrix, labels: Indexes) -> Indexes:
    """For each example, the first class with the highest score apart from its own."""
    if is_binary(scores):
        return 1 - labels
    others = scores.copy()
    others[true_cells(labels)] = -np.inf
    found = others.argmax(axis=1)
    found[found == labels] = 1  # with every rival masked, argmax gave 0: the true class itself
    return np.asarray(found)


def margins(scores: Matrix, labels: Indexes, rival_classes: Indexes) -> Vector:
    """How far the true class leads its rival: s_y - s_rival, or t·s."""
    if is_binary(scores):
        return np.asarray(targets(scores, labels)[:, 0] * scores[:, 0] + 0.0)
    return np.asarray(scores[true_cells(labels)] - scores[true_cells(rival_classes)])


def are_met(example_margins: Vector, scores: Matrix, labels: Indexes, delta: float) -> AnyArray:
    """Whether each of these margins is Δ or more, with float noise forgiven as in the loss."""
    true = np.zeros(len(labels)) if is_binary(scores) else scores[true_cells(labels)]
    return _add_delta(-example_margins[:, None], delta, true)[:, 0] <= 0
