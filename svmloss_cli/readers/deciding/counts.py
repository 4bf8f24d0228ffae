"""Running counts over all the rows. They are the same in any order, and need little memory."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import AnyArray, Indexes
from svmloss_cli.core.categories import Coded, distinct_values
from svmloss_cli.core.clusters import KeyCount
from svmloss_cli.readers.cells import spelling_key

ENOUGH = 20  # examples; in fewer, values fall into a pattern by chance
# To predict every example would slow a large file. So after these, only one in `STEP` is predicted.
FIRST_CELLS, FIRST_ROWS, STEP = 1 << 19, 2000, 101
MOST_PAIRS = 100_000

Pairs = Counter[tuple[str, str]]
"""How often each label stands beside each value, as `spelling_key` spells them."""


class Counts:
    def __init__(self, width: int) -> None:
        self.rows = 0
        self.labels: set[str] = set()
        self.were_looked_up = False
        """Whether the labels stood in another order than the examples, and were found by id."""
        self.low, self.high = np.full(width, np.inf), np.full(width, -np.inf)
        self.is_whole = np.ones(width, bool)
        self.low_sum, self.high_sum = np.inf, -np.inf
        """The least and the greatest sum of a row."""
        self.with_zero: set[tuple[str, int]] = set()
        """Each label and column where a 0 stands in that label's row, if no number is negative."""
        self.guesses: dict[str, Pairs] = defaultdict(Counter)
        """The column that is predicted: by the "highest" score, the "lowest", or "votes"."""
        self.beside: dict[str, Pairs] = defaultdict(Counter)
        """The values of each watched column."""
        self.ids: dict[int, KeyCount] = defaultdict(KeyCount)
        """The different values of each column that is named like an id."""
        self.rising: dict[int, float] = dict.fromkeys(range(min(width, MOST_PAIRS)), -np.inf)
        """The features that are whole numbers and have risen in every row, with their last."""

    def add_labels(self, labels: Coded, watched: Mapping[str, Coded]) -> None:
        self.rows += len(labels.codes)
        self.labels.update(filter(None, labels.texts))
        for name, column in watched.items():
            if len(self.beside[name]) < MOST_PAIRS:
                self.beside[name].update(_pairs(labels, column.codes, column.texts))

    def add_scores(self, numbers: AnyArray, scores: AnyArray, labels: Coded) -> None:
        """`numbers` are as they were written. This comes before `add_labels`."""
        width, before = len(self.low), self.rows
        whole = min(max(FIRST_ROWS, FIRST_CELLS // width, before) - before, len(numbers))
        some = np.r_[:whole, whole + -(before + whole) % STEP : len(numbers) : STEP]
        # Once there are numbers of each sign, and all columns vary, overlap and have fractions, no
        # later row can change what the rules find, except for the sum of two columns.
        is_mixed = self.low.min() < 0 < self.high.max() and self.low.max() < self.high.min()
        if not is_mixed or self.is_whole.any() or width == 2:
            self._add_numbers(numbers, labels)
        sample, own = scores[some], labels._replace(codes=labels.codes[some])
        guesses = {"highest": loss.predictions(sample), "lowest": loss.predictions(-sample)}
        if (classes := pair_classes(width)) and len(self.labels) <= classes:
            first, second = np.eye(classes)[np.array(np.triu_indices(classes, 1))]
            guesses["votes"] = (np.sign(sample) @ (first - second)).argmax(axis=1)
        for name, places in guesses.items():
            self.guesses[name].update(_pairs(own, places, range(max(width, 2))))

    def _add_numbers(self, numbers: AnyArray, labels: Coded) -> None:
        self.low = np.minimum(self.low, numbers.min(axis=0))
        self.high = np.maximum(self.high, numbers.max(axis=0))
        self.is_whole &= (numbers == np.rint(numbers)).all(axis=0)
        sums = numbers.sum(axis=1, dtype=float)
        self.low_sum, self.high_sum = min(self.low_sum, sums.min()), max(self.high_sum, sums.max())
        if self.low.min() >= 0:
            rows, columns = np.nonzero(numbers == 0)
            zeros = _pairs(labels._replace(codes=labels.codes[rows]), columns, range(len(self.low)))
            self.with_zero.update((y, int(c)) for y, c in zeros if len(self.with_zero) < MOST_PAIRS)

    def add_features(self, numbers: AnyArray) -> None:
        rising = np.fromiter(self.rising, np.intp)
        rows = np.vstack([list(self.rising.values()), numbers[:, rising]])
        rising = rising[((np.diff(rows, axis=0) > 0) & (rows[1:] % 1 == 0)).all(axis=0)]
        self.rising = dict(zip(rising.tolist(), numbers[-1, rising].tolist(), strict=True))


def pair_classes(width: int) -> int | None:
    """How many classes have exactly this many pairs."""
    classes = math.isqrt(2 * width) + 1
    return classes if 3 <= classes <= 30 and math.comb(classes, 2) == width else None


def _pairs(labels: Coded, codes: Indexes, texts: Sequence[object]) -> Pairs:
    found, places = distinct_values(labels.codes.astype(np.int64) * len(texts) + codes)
    pairs: Pairs = Counter()
    for pair, count in zip(found.tolist(), np.bincount(places).tolist(), strict=True):
        label, code = divmod(pair, len(texts))
        pairs[spelling_key(labels.texts[label]), spelling_key(str(texts[code]))] += count
    return pairs


class Accuracy(NamedTuple):
    total: int
    right: int
    by_chance: float
    """How many would be right if the predictions were shuffled."""

    @staticmethod
    def of(guesses: Pairs, meaning: Mapping[str, object]) -> "Accuracy":
        """`meaning` has the guess that is right for each label."""
        true, guessed, right = Counter[str](), Counter[str](), 0
        for (label, guess), count in guesses.items():
            true[wanted := str(meaning.get(label))] += count
            guessed[guess] += count
            right += count * (wanted == guess)
        by_chance = sum(count * guessed[guess] for guess, count in true.items())
        return Accuracy(true.total(), right, by_chance / max(true.total(), 1))

    @property
    def lead(self) -> float:
        """How far it is above guessing, in standard deviations."""
        variance = self.by_chance * (1 - self.by_chance / max(self.total, 1))
        return (self.right - self.by_chance) / math.sqrt(variance + 1e-9)

    @property
    def skill(self) -> float:
        """0 for guessing, and 1 where every prediction is right."""
        return (self.right - self.by_chance) / (self.total - self.by_chance + 1e-9)

    @property
    def is_good(self) -> bool:
        return self.total >= ENOUGH and self.skill > 0.3 and self.lead > 2.5

    def beats(self, other: "Accuracy") -> bool:
        """Whether this is good, and the other makes clearly more errors."""
        errors, more = self.total - self.right, other.total - other.right
        differing = min(errors + more, self.right + other.right)  # at most so many examples
        return self.is_good and more - errors > max(errors / 3, 3 * math.sqrt(differing))
