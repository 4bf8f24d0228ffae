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
from svmloss_cli.core.evaluation.columns import computed

_SHIFT = 45  # keeps the exponent of a float, and 7 bits of its digits
_LOWEST, _HIGHEST = (int(np.float64(2.0**power).view(np.int64)) >> _SHIFT for power in (-60, 60))
_HALF = _HIGHEST - _LOWEST + 1  # the fine bins on each side of 0
MOST_BARS = 24


class Histogram(NamedTuple):
    negative: int
    inside: int
    met: int
    edges: list[float]
    counts: list[int]
    """How many margins are in each bar. Only the last bar includes its upper edge."""
    delta: float


class Margins:
    def __init__(self, delta: float) -> None:
        self._delta, self._fine = delta, np.zeros(2 * _HALF, np.int64)
        self._count = self._inside = self._met = 0
        self._least, self._most = np.inf, -np.inf

    def add(self, scored: Scored) -> None:
        margins = computed("margin", scored)
        are_met = loss.are_met(margins, scored.batch.values, scored.batch.labels, self._delta)
        self._met += int(are_met.sum())
        self._inside += int((~are_met & (margins >= 0)).sum())
        self._count += len(margins)
        finite = margins[np.isfinite(margins)]  # with every rival masked, a margin is infinite
        # 2.3 - 1.3 is a hair under 1 in floats, but belongs in the bar that starts at 1.
        nudged = finite + 1e-12 * np.abs(finite)
        self._fine += np.bincount(_fine_bins(nudged), minlength=len(self._fine))
        self._least, self._most = finite.min(initial=self._least), finite.max(initial=self._most)

    def histogram(self) -> Histogram:
        """The counts of all batches so far. Infinite margins are in the last bar."""
        below = np.append(0, self._fine.cumsum())  # how many are below each fine bin
        low, high = _bulk(below) if below[-1] else (0.0, 0.0)
        total, edges = self._count, self._edges(_even_edges(low, high))
        before = below[_fine_bins(np.array(edges))]
        before[edges.index(self._delta)] = total - self._met  # Δ may lie inside a fine bin
        before[[0, -1]] = 0, total
        counts = np.diff(np.maximum.accumulate(before)).tolist()
        negative = int(below[_HALF])
        return Histogram(negative, self._inside, self._met, edges, counts, self._delta)

    def _edges(self, even: list[float]) -> list[float]:
        """The even edges, 0 and Δ, and one more for the outliers at each end."""
        edges = sorted({*even, 0.0, self._delta})
        if self._least < edges[0]:
            edges.insert(0, float(self._least))
        if self._most > edges[-1]:
            edges.append(float(self._most))
        if edges[-1] == self._delta:  # a bar always starts at Δ
            edges.append(self._delta + max(even[1] - even[0], self._delta / 64))
        return edges


def _bulk(below: Indexes) -> tuple[float, float]:
    """The range of the margins, without the outliers: those far beyond the middle half."""

    def without_ends(share: float) -> tuple[float, float]:
        skipped = round(share * (below[-1] - 1))
        first, last = np.searchsorted(below, [skipped, below[-1] - 1 - skipped], side="right") - 1
        return _lower_edge(first), _lower_edge(last)

    low, high = without_ends(0.25)
    if low == high:
        low, high = without_ends(0.02)
    (least, most), room = without_ends(0), 3 * (high - low)
    return max(least, low - room), min(most, high + room)


def _even_edges(low: float, high: float) -> list[float]:
    """Edges that cover the range in steps of a power of two, so each is an edge of a fine bin."""
    finest = max(abs(low), abs(high), 2.0**-52) / 64
    wanted = (high - low) / MOST_BARS or 0.25
    step = 2.0 ** math.ceil(math.log2(max(wanted, finest)))
    return [step * n for n in range(math.floor(low / step), math.floor(high / step) + 2)]


def _fine_bins(values: Vector) -> Indexes:
    """The fine bin of each value. A bin includes its lower edge and not its upper one."""
    is_negative = values < 0
    leading_bits = (np.abs(values).view(np.int64) - is_negative) >> _SHIFT
    steps = leading_bits.clip(_LOWEST, _HIGHEST) - _LOWEST
    return np.asarray(np.where(is_negative, _HALF - 1 - steps, _HALF + steps))


def _lower_edge(fine_bin: int) -> float:
    steps = fine_bin - _HALF
    size = np.int64((abs(steps) + _LOWEST) << _SHIFT).view(np.float64)
    return math.copysign(size, steps) if steps else 0.0
