"""The distribution of the margins, in one pass and with no range known beforehand.

Margins are counted in fine bins, 128 for each power of two, which are read off the bits of each
float. At the end these are joined into a few bars, whose edges are edges of fine bins.
"""

import math
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Indexes, Vector
from svmloss_cli.core.batch import Scored

_SHIFT = 45  # keeps the exponent of a float, and 7 bits of its digits
_LOWEST, _HIGHEST = (int(np.float64(2.0**power).view(np.int64)) >> _SHIFT for power in (-60, 60))
_HALF = _HIGHEST - _LOWEST + 1  # the fine bins on each side of 0
MOST_BARS = 20


class Histogram(NamedTuple):
    negative: int
    inside: int
    met: int
    edges: list[float]
    counts: list[int]
    """From each edge up to the next; the last also has its upper edge."""
    margin: float


class Margins:
    def __init__(self, margin: float) -> None:
        self._margin, self._fine = margin, np.zeros(2 * _HALF, np.int64)
        self._inside = self._met = 0
        self._least, self._most = np.inf, -np.inf

    def add(self, scored: Scored) -> None:
        """Takes in the next batch."""
        leads = scored.margins
        are_met = loss.are_met(leads, scored.batch.values, scored.batch.labels, self._margin)
        self._met += int(are_met.sum())
        self._inside += int((~are_met & (leads >= 0)).sum())
        # 2.3 - 1.3 is a hair under 1 in floats, but belongs in the bar that starts at 1.
        self._fine += np.bincount(
            _fine_bins(leads * (1 + 1e-12 * np.sign(leads))), minlength=2 * _HALF
        )
        finite = leads[np.isfinite(leads)]  # with every rival masked, a margin is infinite
        self._least, self._most = finite.min(initial=self._least), finite.max(initial=self._most)

    def histogram(self) -> Histogram:
        """Bars of one width over the bulk, one more for each far end, and edges at 0 and Δ."""
        below = np.append(0, self._fine.cumsum())  # how many are below each fine bin
        total, delta = int(below[-1]), self._margin
        grid = self._grid(below)
        top = max(0, delta) + grid[1] - grid[0]
        ends = [
            end
            for end in (self._least, self._most)
            if np.isfinite(end) and not grid[0] <= end <= grid[-1]
        ]
        edges = sorted(
            {*grid, *ends, 0.0, delta, *([top] if max([grid[-1], *ends]) <= max(0, delta) else [])}
        )
        before = np.where(
            np.equal(edges, delta), total - self._met, below[_fine_bins(np.array(edges))]
        )
        before[[0, -1]] = 0, total
        counts = np.diff(np.maximum.accumulate(before)).tolist()
        return Histogram(
            int(below[_HALF]), self._inside, self._met, list(map(float, edges)), counts, delta
        )

    def _grid(self, below: Indexes) -> list[float]:
        """Even edges that reach as far beyond the middle half as values are not yet outliers."""
        shares = np.array([0, 0.02, 0.25, 0.75, 0.98, 1]) * (below[-1] - 1)
        least, *middle, most = _lower_edges(
            np.searchsorted(below, shares, side="right") - 1
        ).tolist()
        low, high = middle[1:3] if middle[1] < middle[2] else middle[::3]
        room = 3 * (high - low)
        low, high = max(least, low - room), min(most, high + room)
        finest = max(abs(low), abs(high), 2.0**-52) / 64
        step = 2.0 ** math.ceil(
            math.log2(max((high - low) / MOST_BARS, finest) if high > low else max(finest, 0.25))
        )
        return [step * n for n in range(math.floor(low / step), math.floor(high / step) + 2)]


def _fine_bins(values: Vector) -> Indexes:
    """Each bin has its lower edge and not its upper one, also below 0."""
    is_negative = values < 0
    bins = ((np.abs(values).view(np.int64) - is_negative) >> _SHIFT).clip(
        _LOWEST, _HIGHEST
    ) - _LOWEST
    return np.asarray(np.where(is_negative, _HALF - 1 - bins, _HALF + bins))


def _lower_edges(bins: Indexes) -> Vector:
    is_negative = bins < _HALF
    steps = np.where(is_negative, _HALF - bins, bins - _HALF).astype(np.int64)
    sizes = ((steps + _LOWEST) << _SHIFT).view(np.float64)
    return np.asarray(np.where(is_negative, -sizes, np.where(steps, sizes, 0)))
