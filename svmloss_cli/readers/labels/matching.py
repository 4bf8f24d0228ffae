"""From a label, as it was written, to the index of its class."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

import numpy as np

from svmloss_cli.core.arrays import Coded, Indexes
from svmloss_cli.messages import (
    UserError,
    comma_list,
    counted,
    listing,
    quote,
    suggestion,
    to_paste,
)
from svmloss_cli.readers.cells import (
    is_number,
    number_in,
    numbers_among,
    spelling_key,
    whole_number,
)
from svmloss_cli.readers.columns.spellings import Names, numbering
from svmloss_cli.readers.labels.classes import Classes

NEEDS_EACH_CLASS = (
    "The loss needs a score for each class, such as a model's logits or decision values."
)
_SIGNS = {"-1": 0, "0": 0, "false": 0, "1": 1, "true": 1}
# For one score an example. The second of each pair is the positive class.
_WORD_PAIRS = (
    ("no", "yes"), ("neg", "pos"), ("negative", "positive"), ("-", "+"), ("label_0", "label_1"),
)  # fmt: skip
_SIGNED_WORDS = {word: sign for pair in _WORD_PAIRS for sign, word in enumerate(pair)}
_NO_LABEL = (
    "-1", "-9", "-99", "-999", "-9999", "99", "255", "999", "9999", "65535", "?", "na", "n/a",
    "nan", "none", "null", "unknown", "unlabeled", "unlabelled", "ignore",
)  # fmt: skip


class LabelError(UserError):
    """A label means none of the classes. Another reading of the table may help."""


def marks_no_label(label: str, class_count: int) -> bool:
    """Whether this value usually says that an example has no label, and is no likely class."""
    return (
        spelling_key(label) in _NO_LABEL and not 0 <= (whole_number(label) or -1) < 2 * class_count
    )


def sorted_classes(names: Iterable[str]) -> list[str]:
    """By value if all are numbers, and otherwise by the alphabet."""
    if all(map(is_number, names := list(names))):
        return sorted(names, key=lambda name: number_in(name) or 0)
    return sorted(names, key=lambda name: (name.casefold(), name))


class Matcher(ABC):
    def __init__(self) -> None:
        self._known: dict[str, int] = {}
        self.positions_used: set[int] = set()
        """The labels that were taken as positions from 0, without the user having said so."""

    @abstractmethod
    def index(self, label: str) -> int: ...

    def class_of(self, label: str) -> int:
        if not label:
            raise UserError("the label is missing: it is empty, null or NaN.")
        if label not in self._known:
            self._known[label] = self.index(label)
        return self._known[label]

    def has_class(self, name: str) -> bool:
        """Whether a class is known by this very name."""
        return False

    def encode(self, labels: Coded, locate: Callable[[int], str]) -> Indexes:
        """Each label's class, or an error at the first that has none."""
        errors: dict[int, UserError] = {}
        for code, text in enumerate(labels.texts):
            try:
                self.class_of(text)
            except UserError as error:
                errors[code] = error
                if len(errors) > 20:  # each may have cost a search for a near miss
                    break
        if errors:
            row = int(np.isin(labels.codes, list(errors)).argmax())
            raise LabelError(errors[int(labels.codes[row])].problem, locate(row))
        return np.array([self._known[text] for text in labels.texts], dtype=np.intp)[labels.codes]


class ClassMatcher(Matcher):
    """A label is a class's name, or else the position of its score in the label's own input."""

    def __init__(
        self,
        classes: Classes,
        base: int | None = None,
        order: Indexes | None = None,
        first_labels: Iterable[str] = (),
        called: str = "the label ",
    ) -> None:
        """`first_labels` serve only to explain a label that fits no class."""
        super().__init__()
        self._first_labels = first_labels
        self._classes, self._base, self._called = classes, base, called
        self._class_at = None if order is None else np.argsort(order)
        spellings = classes.spellings
        if spellings == [numbering(classes.count)] and order is None:
            spellings = []
        self._spellings = list(spellings)
        self._exact = {name: i for names in reversed(spellings) for i, name in enumerate(names)}
        self._names_are_numbers = any(numbers_among(self._exact))

    @cached_property
    def _by_key(self) -> dict[str, set[int]]:
        found: dict[str, set[int]] = {}
        for spelling in self._spellings:
            for index, name in enumerate(spelling):
                found.setdefault(spelling_key(name), set()).add(index)
        return found

    def _spelled_like(self, label: str) -> Collection[int]:
        """Most runs need no table for this, which is slow to make for a million classes."""
        may_be_a_name = self._names_are_numbers or not is_number(label)
        return self._by_key.get(spelling_key(label), ()) if may_be_a_name else ()

    def index(self, label: str) -> int:
        key, position = spelling_key(label), whole_number(label)
        if position is not None and self._base is not None:
            return self._at(position, self._base, label)
        if label in self._exact:
            return self._exact[label]
        if len(found := self._spelled_like(label)) == 1:
            return min(found)
        if key in ("false", "true") and self._classes.count == 2 and not found:
            return self.index(str(_SIGNS[key]))
        if position is None or self._names_are_numbers:
            raise self._unknown(label)
        self.positions_used.add(position)
        return self._at(position, 0, label)

    def has_class(self, name: str) -> bool:
        return bool(self._spelled_like(name))

    def _at(self, position: int, base: int, label: str) -> int:
        count = self._classes.count
        if base <= position < base + count:
            index = position - base
            return index if self._class_at is None else int(self._class_at[index])
        raise UserError(
            f"label {label[:60]} is out of range for {counted(count, 'class')} "
            f"({base} to {base + count - 1})." + self._ways_out(position, label)
        )

    def _ways_out(self, position: int, label: str) -> str:
        """The flags that could make sense of a label out of range, given the other labels."""
        count = self._classes.count
        seen = {position, *(n for n in map(whole_number, set(self._first_labels)) if n is not None)}
        if self._base is None and position == count and min(seen) > 0 and max(seen) == count:
            return " If your labels count from 1, pass --label-base 1."
        if self._base is None and len(seen) == count:
            flags = to_paste(["--classes", comma_list(map(str, sorted(seen)))])
            return f" If the labels are names, list the classes in the scores' order: {flags}."
        if marks_no_label(label, count):
            return f" If it marks examples to leave out, pass --ignore-label {position}."
        if len(seen) > count:
            return f" {NEEDS_EACH_CLASS}"
        return " If the labels are names, list the classes in the scores' order with --classes."

    def _unknown(self, label: str) -> UserError:
        problem = (
            f"{self._called}{quote(label)} is not one of the classes "
            f"({listing(self._classes.names)})."
        )
        if len(parts := re.split(r"\s*[;,|]\s*", label)) > 1 and all(map(self.has_class, parts)):
            advice = " An example has several labels, but this loss needs one true class."
        elif whole_number(label) is not None:
            advice = " If labels are positions, pass --label-base 0 or --label-base 1."
        elif not self._exact and not is_number(label):
            advice = " Name the classes, in the order of the scores, with --classes."
        else:
            advice = suggestion(label, self._classes.names[:10_000])
        return UserError(problem + advice)


def class_index(name: str, classes: Classes, base: int | None) -> int:
    """The class that an option names, in any way that a label could."""
    return ClassMatcher(classes, base, called="").index(name)


class BinaryMatcher(Matcher):
    """For one score an example: -1/+1, 0/1, false/true, no/yes and the like, or the names given."""

    def __init__(self, given: Names | None, base: int | None, first_labels: Names = ()) -> None:
        super().__init__()
        self._given, self._base = [spelling_key(name) for name in given or ()], base
        self._signs = {} if any(numbers_among(self._given)) else _SIGNS
        self._signs = self._signs if given else self._signs | _SIGNED_WORDS
        self._negative: str | None = None
        self._first_labels = first_labels

    def has_class(self, name: str) -> bool:
        return spelling_key(name) in self._given

    def index(self, label: str) -> int:
        key, position = spelling_key(label), whole_number(label)
        if self._base is not None and position is not None:
            if position - self._base in (0, 1):
                return position - self._base
        elif key in self._given:
            return self._given.index(key)
        elif key in self._signs:
            if self._signs[key] == 0 and self._negative is None:
                self._negative = key
            if self._signs[key] == 1 or key == self._negative:  # -1, 0 and 1 are three classes
                return self._signs[key]
        problem = f"the label {quote(label)} does not fit: one score is for two classes"
        if near := suggestion(label, self._given):
            raise UserError(f"{problem}.{near}")
        if len(seen := {key, *map(spelling_key, self._first_labels)}) > 2:
            raise UserError(f"{problem}, and there are {len(seen):,}. {NEEDS_EACH_CLASS}")
        raise UserError(
            f"{problem}, such as -1/+1, 0/1 or no/yes. Name others with --classes "
            "negative,positive."
        )


def is_binary_pair(labels: Sequence[str]) -> bool:
    """Whether these are the usual names of two classes, such as 0 and 1, or no and yes."""
    signs = _SIGNS | _SIGNED_WORDS
    return sorted(signs.get(spelling_key(label), -1) for label in labels) == [0, 1]


def binary_names(labels: Sequence[str], base: int | None) -> Names:
    """What to call the two classes, going by the first labels."""
    keys = set(map(spelling_key, set(labels)))
    if base is not None:
        return [str(base), str(base + 1)]
    if keys & {"false", "true"}:
        return ["false", "true"]
    if pair := next((pair for pair in _WORD_PAIRS if keys & set(pair)), None):
        written = {spelling_key(label): label for label in reversed(labels)}
        return [written.get(word, word) for word in pair]
    return ["0", "1"] if "0" in keys else ["-1", "1"]


class ClassCollector(Matcher):
    """For training, where the labels themselves say which classes there are."""

    def __init__(self, first_labels: Iterable[str], declared: Sequence[str] = ()) -> None:
        """Labels that the file has `declared` are different classes, however alike they look."""
        super().__init__()
        keys = Counter(map(spelling_key, set(declared)))
        self._alike = {y for y in declared if keys[spelling_key(y)] > 1 and not is_number(y)}
        self._has_numbers = any(numbers_among(first_labels))
        self._indexes: dict[str, int] = {}
        self._names: list[str] = []

    def index(self, label: str) -> int:
        key = label if label in self._alike else spelling_key(label)
        if key == "nan" and self._has_numbers:
            raise UserError("the label is missing: it is NaN.")
        if key not in self._indexes:
            self._indexes[key] = len(self._names)
            self._names.append(key if is_number(label) else label)
        return self._indexes[key]

    def in_sorted_order(self, is_binary: bool) -> tuple[Names, Indexes]:
        """The classes found, sorted, and the new place of each index given out."""
        names = sorted_classes(self._names)
        if is_binary and list(map(spelling_key, names)) == ["+", "-"]:  # the second is positive
            names.reverse()
        position = {name: index for index, name in enumerate(names)}
        return names, np.array([position[name] for name in self._names])
