"""Shortcuts for testing candidates, of which a large class needs tens of thousands.

On so few numbers, plain Python is much quicker than the arrays of `core/loss.py`. That stays the
definition: every answer and mark comes from it, and a test holds these shortcuts to it.
"""

from collections.abc import Callable, Iterator

from svmloss_cli.core.linear import LinearModel
from svmloss_cli.lessons.cases import Case

_PLACE_WHEN_SORTED = (1, 0, 2)  # of cat, car and frog


def violations(case: Case) -> list[list[float]]:
    """Those of each example's rivals, with Δ = 1. Whole tenths keep the sums exact."""
    scores = case.values @ case.model.weights.T + case.model.bias if case.model else case.values
    pairs = zip((10 * scores).round().tolist(), case.labels, strict=True)
    if scores.shape[1] == 1:
        return [[(10 - (score if label else -score)) / 10] for [score], label in pairs]
    return [[(s - row[y] + 10) / 10 for j, s in enumerate(row) if j != y] for row, y in pairs]


def linear_losses(case: Case, model: LinearModel, reg: float) -> Iterator[float]:
    """The loss of a `linear` problem, and then what each of its slips gives."""
    examples, weights = violations(case), model.weights.ravel().tolist()
    data_loss, squares = _average(examples, _hinge), sum(w * w for w in weights)
    penalties = {
        "right": reg * squares,
        "half-lambda": reg * squares / 2,
        "no-penalty": 0,
        "no-lambda": squares,
        "bias-in-penalty": reg * (squares + float(model.bias @ model.bias)),
        "weights-not-squared": reg * sum(map(abs, weights)),
    }
    data_losses = {
        "true-class-included": data_loss + 1,
        "sum-not-mean": data_loss * len(examples),
        "divided-by-rivals": data_loss / 2,
        "no-margin": _average(examples, lambda v: _hinge(v - 1)),
        "no-clamp": _average(examples, lambda v: v),
        "flipped-sign": _average(examples, lambda v: _hinge(2 - v)),
        "squared": _average(examples, lambda v: _hinge(v) ** 2),
        "worst-rival-only": _average([[max(example)] for example in examples], _hinge),
    }
    yield from (data_loss + penalty for penalty in penalties.values())
    yield from (slipped + penalties["right"] for slipped in data_losses.values())
    for misread in _misread(case, model):
        yield _average(violations(misread), _hinge) + penalties["right"]


def _misread(case: Case, model: LinearModel) -> Iterator[Case]:
    """Without b, with sorted classes, and with labels that are off by one."""
    yield case.with_model(model.weights)
    yield case._replace(labels=[_PLACE_WHEN_SORTED[y] for y in case.labels])
    yield case._replace(labels=[(y - 1) % 3 for y in case.labels])
    if max(case.labels) < 2:
        yield case._replace(labels=[y + 1 for y in case.labels])


def _hinge(violation: float) -> float:
    return max(violation, 0)


def _average(examples: list[list[float]], term: Callable[[float], float]) -> float:
    return sum(term(violation) for example in examples for violation in example) / len(examples)
