"""What a rule looks at, and the words and flags with which it asks."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from svmloss_cli.errors import Offer, Question, UserError, listing, quote
from svmloss_cli.readers.cells import spelling_key, whole_number
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.lookup import called
from svmloss_cli.readers.columns.roles import unasked_columns
from svmloss_cli.readers.columns.spellings import spellings_of
from svmloss_cli.readers.deciding.counts import Accuracy, Counts
from svmloss_cli.readers.deciding.kinds import SLACK, rounding_of
from svmloss_cli.readers.deciding.reading import Alignment, Reading
from svmloss_cli.readers.labels.matching import sorted_classes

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
        return Accuracy.of(self.counts.guesses[way], places or self.places)

    @cached_property
    def best_order(self) -> tuple[dict[str, int], Accuracy]:
        """For each label, the place that is most often predicted, while that is free."""
        best, free = {}, dict.fromkeys(range(max(self.width, 2)))
        guesses = self.counts.guesses["highest"]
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
