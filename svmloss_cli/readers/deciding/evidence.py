"""What a rule looks at: the header, and running counts that are the same in any order of rows."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import AnyArray, Coded, Indexes, distinct_values
from svmloss_cli.core.clusters import KeyCount
from svmloss_cli.messages import Offer, Question, UserError, listing, quote
from svmloss_cli.readers.cells import spelling_key, whole_number
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.lookup import called
from svmloss_cli.readers.columns.roles import unasked_columns
from svmloss_cli.readers.columns.spellings import spellings_of
from svmloss_cli.readers.deciding.kinds import SLACK, rounding_of
from svmloss_cli.readers.deciding.reading import Alignment, Reading
from svmloss_cli.readers.labels.matching import sorted_classes

ENOUGH = 20  # examples; in fewer, values fall into a pattern by chance
# To predict every example would slow a large file. So after these, only one in `STEP` is predicted.
FIRST_CELLS, FIRST_ROWS, STEP = 1 << 17, 2000, 101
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
        self.as_written: dict[str, Counter[tuple[str, int]]] = defaultdict(Counter)
        """What `guesses` gives, before the labels are respelled."""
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
        sample, own = scores[some], labels._replace(codes=labels.codes[some]).cells()
        guesses = {"highest": loss.predictions(sample), "lowest": loss.predictions(-sample)}
        if (classes := pair_classes(width)) and len(self.labels) <= classes:
            first, second = np.eye(classes)[np.array(np.triu_indices(classes, 1))]
            guesses["votes"] = (np.sign(sample) @ (first - second)).argmax(axis=1)
        for name, places in guesses.items():
            self.as_written[name].update(zip(own, places.tolist(), strict=True))

    def guesses(self, way: str) -> Pairs:
        """The place that is predicted: by the "highest" score, the "lowest", or "votes"."""
        pairs: Pairs = Counter()
        for (label, place), count in self.as_written[way].items():
            pairs[spelling_key(label), str(place)] += count
        return pairs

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


LONGEST_LIST = 56  # characters of column names, so that a flag fits on a line


class Header:
    """A reading, with the names and the first rows that it follows from."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.task, self.options = reading, reading.task, reading.options
        (self.table, self.roles), self.width = reading.first, reading.first.width
        self.values, self.name, options = self.roles.values, self.table.name, self.options
        self.skipped = unasked_columns(*reading.first)
        self.are_chosen = bool(options.score_columns) or len(options.classes or ()) == self.width
        self.is_kind_open = not (options.kinds or options.checks_a_number or options.typed_rows)
        self.is_numbered = "".join(self.roles.spelling or "").isdecimal()
        is_bare = not self.table.has_names and self.roles.label is None
        self.is_matrix = bool(self.table.list_columns) or is_bare
        """Whether the numbers stand by themselves, as in an array."""

    @cached_property
    def is_family(self) -> bool:
        """Whether the format or the names show that all the columns are of one kind."""
        is_shown = self.table.list_columns or self.roles.spelling
        return bool(is_shown or spellings_of(list(map(self.name, self.values)))[1:])

    def are_named(self, words: frozenset[str]) -> bool:
        """Whether the list of scores, or each of their columns, has one of these words."""
        own = [self.table.list_name] if self.table.list_name else map(self.name, self.values)
        return all(names.has_word(name, words) for name in own)

    def titles(self, columns: Iterable[int]) -> str:
        shown = [quote(name) if (name := self.name(c)) else str(c + 1) for c in columns]
        return f"the column{'s' if shown[1:] else ''} {listing(shown, 6)}"

    def ask(self, sentence: str, *offers: Offer, otherwise: str = "") -> Question:
        return Question(self.table.source, sentence, offers, otherwise).about(self.reading)

    def taking(self, columns: Sequence[int], words: str = "") -> Offer:
        """The choice of these columns, in this order, as the scores or features."""
        words, own = words or f"Use {self.titles(columns)}.", called(self.table, columns)
        if len(",".join(own)) <= LONGEST_LIST or self.options.has_other_inputs:
            return Offer(words, score_columns=own)
        rest = sorted({*self.values, *self.skipped, *self.roles.carried.values()} - set(columns))
        if len(rest) < len(own) / 2 and list(columns) == sorted(columns):
            skips = {"skip_columns": called(self.table, rest)} if rest else {}
            return Offer(words, score_columns=("*",), **skips)
        numbers = tuple(str(column + 1) for column in columns)
        return Offer(words, score_columns=own if {*numbers} & {*self.table.names} else numbers)

    def skipping(self, columns: Sequence[int], words: str, is_final: bool = False) -> Offer:
        """`is_final` names the other columns instead, so that nothing more is asked about them."""
        others_may_lack_them = self.options.has_other_inputs or self.options.files[1:]
        if is_final or others_may_lack_them or len(columns) > max(12, self.width / 2):
            return self.taking([c for c in self.values if c not in columns], words)
        return Offer(words, skip_columns=called(self.table, columns))


class Evidence(Header):
    """The same, with the counts over all the rows. A place is a position among the scores."""

    def __init__(self, reading: Reading, aligned: Alignment) -> None:
        super().__init__(reading)
        self.counts, self._aligned = Counts(self.width), aligned

    def at(self, places: Iterable[int]) -> list[int]:
        return [self.values[place] for place in places]

    def in_order(self, columns: Sequence[int]) -> Offer:
        """The choice of these columns as the scores, with the label that each is then for."""
        base, own = self.options.label_base or 0, called(self.table, columns)
        labels = self.labels if len(self.labels) == len(own) else range(base, base + len(own))
        pairs = [f"{label} = {quote(name)}" for label, name in zip(labels, own, strict=True)]
        offer = self.taking(columns, f"Label {listing(pairs, 6)}.")
        offer.options |= {} if self.fit else {"classes": tuple(self.labels)}
        return offer

    def places_of(self, labels: Iterable[str]) -> dict[str, int]:
        """The place that each label means, by its spelling key, if it means one."""
        found, (order, matcher, _) = {}, self._aligned
        for label in labels:
            with suppress(UserError):
                index = matcher.class_of(label)
                found[spelling_key(label)] = index if order is None else int(order[index])
        return found

    @cached_property
    def labels(self) -> list[str]:
        """The different labels, sorted, and each in one spelling."""
        return sorted_classes({spelling_key(y): y for y in sorted(self.counts.labels)}.values())

    @cached_property
    def places(self) -> dict[str, int]:
        return self.places_of(self.labels[: 2 * self.width + 20])

    @property
    def fit(self) -> bool:
        """Whether every label means a class."""
        return len(self.places) == len(self.labels)

    @cached_property
    def are_positions(self) -> bool:
        """Whether the labels count the columns, and do not name them."""
        base = self.options.label_base or 0
        numbers = [whole_number({"false": "0", "true": "1"}.get(y, y)) for y in self.places]
        counts_columns = numbers == [place + base for place in self.places.values()]
        return bool(numbers) and counts_columns and not self.reading.label_names

    @property
    def name_columns(self) -> bool:
        """Whether the labels are the names of their columns."""
        return self.fit and not self.are_positions

    @property
    def is_order_open(self) -> bool:
        is_closed = self.is_numbered or self.are_named(names.RAW_WORDS)
        is_open = self.width > 1 and not is_closed and not self.options.say_everything
        return is_open and self.are_positions

    def accuracy(self, way: str = "highest", places: dict[str, int] | None = None) -> Accuracy:
        return Accuracy.of(self.counts.guesses(way), places or self.places)

    @cached_property
    def best_order(self) -> tuple[dict[str, int], Accuracy]:
        """For each label, the place that is most often predicted, while that is free."""
        best, free = {}, dict.fromkeys(range(max(self.width, 2)))
        guesses = self.counts.guesses("highest")
        for label, guess in sorted(guesses, key=lambda pair: (-guesses[pair], pair)):
            if label not in best and int(guess) in free:
                best[label] = int(guess)
                del free[int(guess)]
        rest = (key for key in map(spelling_key, self.labels) if key not in best)
        best |= dict(zip(rest, free, strict=False))
        found = self.accuracy(places=best)  # in which each choice gains one example for nothing
        return best, found._replace(right=found.right - len(best.items() - self.places.items()))

    def lie_below(self, end: int) -> bool:
        """Whether all the numbers lie between 0 and this."""
        return bool(self.counts.low.min() >= 0 and self.counts.high.max() <= end * (1 + SLACK))

    @cached_property
    def row_total(self) -> int | None:
        """1 or 100, if the numbers of every row add up to that."""
        sums, most = (self.counts.low_sum, self.counts.high_sum), rounding_of(self.width)
        totals = (t for t in (1, 100) if all(abs(s / t - 1) <= most for s in sums))
        return next(filter(self.lie_below, totals), None) if self.width > 1 else None
