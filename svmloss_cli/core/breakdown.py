"""One example's loss, with every value on the way to it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Vector, as_dense, finite
from svmloss_cli.core.batch import Scored
from svmloss_cli.core.problem import Problem


class Term(NamedTuple):
    column: int
    score: float
    target: float
    violation: float
    clamped: float
    """max(0, violation)."""
    hinge: float
    """max(0, violation)^p."""
    cost: float
    loss: float
    slope: float
    """∂L_i / ∂violation."""


class Breakdown(NamedTuple):
    id: str
    number: int
    label: int
    predicted: int
    features: Vector | None
    scores: Vector
    compares_rivals: bool
    takes_worst: bool
    terms: list[Term]
    combined: float
    """The sum of the terms, or the largest."""
    class_weight: float | None
    loss: float


def breakdowns(problem: Problem, scored: Scored) -> Iterator[Breakdown]:
    """Each example, with the steps of its loss."""
    settings, batch = problem.settings, scored.batch
    scores, labels = batch.values, batch.labels
    violations = loss.violations(scores, labels, settings)
    terms = loss.terms(scores, labels, settings)
    combined = loss.combine(terms, settings)
    compares_rivals = loss.compares_rivals(scores, settings)
    steps = (
        scores,
        loss.targets(scores, labels),
        violations,
        loss.clamp(violations),
        loss.hinge(violations, settings),
        loss.costs(scores, labels, settings),
        terms,
        loss.term_slopes(scores, labels, settings),
    )
    for row, label in enumerate(labels.tolist()):
        columns = np.arange(scores.shape[1])
        columns = columns[columns != label] if compares_rivals else columns
        unmasked = columns[np.isfinite(scores[row, columns])]
        finite(violations[row, unmasked], "a difference of two scores")
        yield Breakdown(
            id=batch.id_of(row),
            number=int(batch.positions[row]),
            label=label,
            predicted=int(scored.predicted[row]),
            features=None if batch.features is None else as_dense(batch.features[[row]])[0],
            scores=scores[row],
            compares_rivals=compares_rivals,
            takes_worst=loss.takes_worst(scores, settings),
            terms=list(map(Term, columns.tolist(), *(s[row, columns].tolist() for s in steps))),
            combined=float(combined[row]),
            class_weight=None if (w := settings.class_weights) is None else float(w[label]),
            loss=float(scored.losses[row]),
        )
