"""The minimum of a convex function of one number, such as the loss along a sweep."""

from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from svmloss_cli.core.arrays import Vector

Function = Callable[[float], float]
_GOLDEN = (3 - 5**0.5) / 2
NOISE = 1e-14  # relative; two values this close are the same
MOST_STEPS = 3000  # enough to narrow the whole range of a float


class Minimum(NamedTuple):
    start: float
    stop: float
    """The same as `start`, unless the bottom is flat."""
    value: float


def minimum(function: Function, xs: Vector, values: Vector) -> Minimum:
    """The minimum within the range of `xs`, which are in order, and give these values."""
    best = int(values.argmin())
    around = sorted(xs[[max(best - 1, 0), min(best + 1, len(xs) - 1)]].tolist())
    lowest, x = min(
        (float(values[best]), float(xs[best])), _descend(function, *around), key=itemgetter(0)
    )
    ends = float(xs.min()), float(xs.max())

    def is_lowest(at: float, slack: float = NOISE) -> bool:
        return ends[0] <= at <= ends[1] and function(at) <= lowest * (1 + slack)

    # A curved bottom also looks flat from very near, so look from further out, then halfway in.
    left, right = (_edge(partial(is_lowest, slack=1e-10), x, end) for end in ends)
    if right > left and all(
        is_lowest(left + share * (right - left), 1e-12) for share in (0.25, 0.75)
    ):
        left, right = (_edge(is_lowest, x, end) for end in ends)
        if right - left > 1e-9 * max(abs(left), abs(right)):
            return Minimum(_tidied(left, is_lowest), _tidied(right, is_lowest), lowest)
    x = _tidied(x, is_lowest)
    return Minimum(x, x, min(lowest, function(x)))


def _descend(function: Function, low: float, high: float) -> tuple[float, float]:
    """Golden-section search. Returns the lowest value found, and where."""
    x = low + _GOLDEN * (high - low)
    value, at_low, at_high = function(x), function(low), function(high)
    for _ in range(MOST_STEPS):
        trial = x + _GOLDEN * ((high if high - x > x - low else low) - x)
        if trial == x or not value or max(at_low, at_high) <= value * (1 + NOISE / 10):
            break
        if (at_trial := function(trial)) < value:
            x, value, trial, at_trial = trial, at_trial, x, value
        if trial < x:
            low, at_low = trial, at_trial
        else:
            high, at_high = trial, at_trial
    return value, x


def _edge(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """The last point on the way from `inside` to `outside` at which `holds` is true."""
    if holds(outside):
        return outside
    for _ in range(MOST_STEPS):
        middle = inside / 2 + outside / 2
        if abs(outside - inside) <= 1e-14 * max(abs(inside), 1e-6):
            break
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside


def _tidied(x: float, is_lowest: Callable[[float], bool]) -> float:
    """The shortest decimal very near x that is as low: 3 for 2.9999999999."""
    shorter = (0.0, *(float(f"{x:.{digits}g}") for digits in range(1, 11)))
    return next((s for s in shorter if abs(s - x) <= 1e-6 * max(abs(x), 1e-3) and is_lowest(s)), x)
