"""From a label, as it was written, to the index of its class."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.core.categories import Coded
from svmloss_cli.errors import UserError, comma_list, counted, listing, quote, suggestion
from svmloss_cli.readers.cells import (
    is_number,
    number_in,
    numbers_among,
    spelling_key,
    whole_number,
)
from svmloss_cli.readers.columns.spellings import Names, numbering
from svmloss_cli.readers.labels.classes import Classes

_SIGNS = {"-1": 0, "0": 0, "false": 0, "1": 1, "true": 1}


class Matcher(ABC):
    def __init__(self) -> None:
        self._known: dict[str, int] = {}
        self.positions_used: set[int] = set()
        """The labels that were taken as positions from 0, without the user having said so."""

    @abstractmethod
    def index(self, label: str) -> int: ...

    def has_class(self, name: str) -> bool:
        """Whether a class is known by this very name."""
        return False

    def encode(self, labels: Coded, locate: Callable[[int], str]) -> Indexes:
        """Each label's class, or an error at the first that has none."""
        errors: dict[int, UserError] = {}
        for code, text in enumerate(labels.texts):
            try:
                if not text:
                    raise UserError("the label is missing: it is empty, null or NaN.")
                if text not in self._known:
                    self._known[text] = self.index(text)
            except UserError as error:
                errors[code] = error
                if len(errors) > 20:  # each may have cost a search for a near miss
                    break
        if errors:
            row = int(np.isin(labels.codes, list(errors)).argmax())
            raise errors[int(labels.codes[row])].at(locate(row))
        return np.array([self._known[text] for text in labels.texts], dtype=np.intp)[labels.codes]


class ClassMatcher(Matcher):
    """A label is a class's name, or else the position of its score in the label's own input."""

    def __init__(
        self,
        classes: Classes,
        base: int | None = None,
        order: Indexes | None = None,
        hint: Callable[[str], str] = lambda label: "",
        called: str = "the label ",
        first_labels: Iterable[str] = (),
    ) -> None:
        """`hint` and `first_labels` serve only to explain a label that fits no class."""
        super().__init__()
        self._first_labels = first_labels
        self._classes, self._base, self._hint, self._called = classes, base, hint, called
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
            f"({base} to {base + count - 1})."
            + self._ways_out(position, base, label)
            + self._hint(str(position))
        )

    def _ways_out(self, position: int, base: int, label: str) -> str:
        """The flags that could make sense of a label out of range, given the other labels."""
        count = self._classes.count
        seen = {position, *(n for n in map(whole_number, set(self._first_labels)) if n is not None)}
        if self._base is None and position == count and min(seen) > 0 and max(seen) == count:
            return " If your labels count from 1, pass --label-base 1."
        advice = ""
        if len(seen) > 1 and all(base <= other < base + count for other in seen - {position}):
            advice += f" If it marks examples to leave out, pass --ignore-label {label[:60]}."
        if self._base is None and 1 < len(seen) <= count:
            listed = comma_list(map(str, sorted(seen)))
            flag = f"--classes {listed}" if len(seen) == count else "--classes"
            advice += (
                f" If the labels are names, list the classes in the scores' order with {flag}."
            )
        return advice or " If it is a class's name, list the classes with --classes."

    def _unknown(self, label: str) -> UserError:
        problem = (
            f"{self._called}{quote(label)} is not one of the classes "
            f"({listing(self._classes.names)})."
        )
        if whole_number(label) is not None:
            advice = " If labels are positions, pass --label-base 0 or --label-base 1."
        elif not self._exact and not is_number(label):
            advice = " Name the classes, in the order of the scores, with --classes."
        else:
            advice = suggestion(label, self._classes.names[:10_000])
        return UserError(problem + (self._hint(label) or advice))


def class_index(name: str, classes: Classes, base: int | None) -> int:
    """The class that an option names, in any way that a label could."""
    return ClassMatcher(classes, base, called="").index(name)


class BinaryMatcher(Matcher):
    """For one score an example: -1/+1, 0/1, false/true, or the two names given."""

    def __init__(self, given: Names | None, base: int | None) -> None:
        super().__init__()
        self._given, self._base = [spelling_key(name) for name in given or ()], base
        self._negative: str | None = None

    def has_class(self, name: str) -> bool:
        return spelling_key(name) in self._given

    def index(self, label: str) -> int:
        key, position = spelling_key(label), whole_number(label)
        if self._base is not None and position is not None:
            if position - self._base in (0, 1):
                return position - self._base
        elif key in self._given:
            return self._given.index(key)
        elif key in _SIGNS and not any(numbers_among(self._given)):
            if _SIGNS[key] == 0 and self._negative is None:
                self._negative = key
            if _SIGNS[key] == 1 or key == self._negative:  # -1, 0 and 1 are three classes
                return _SIGNS[key]
        raise UserError(
            f"the label {quote(label)} does not fit: with one score per example, labels are "
            "-1/+1, 0/1, false/true, or two names given as --classes negative,positive. With more "
            "classes, give a score for each class, not the predicted class."
            + suggestion(label, self._given)
        )


def binary_names(labels: Sequence[str], base: int | None) -> Names:
    """What to call the two classes, going by the first labels."""
    keys = set(map(spelling_key, set(labels)))
    if base is not None:
        return [str(base), str(base + 1)]
    if keys & {"false", "true"}:
        return ["false", "true"]
    return ["0", "1"] if "0" in keys else ["-1", "1"]


class ClassCollector(Matcher):
    """For training, where the labels themselves say which classes there are."""

    def __init__(self, first_labels: Iterable[str], declared: Sequence[str] = ()) -> None:
        """Labels that the file has `declared` are different classes, however alike they look."""
        super().__init__()
        keys = Counter(map(spelling_key, set(declared)))
        self._alike = {
            name for name in declared if keys[spelling_key(name)] > 1 and not is_number(name)
        }
        self.merged: list[tuple[str, str]] = []
        """Pairs of labels that differ in letter case, and were taken for one class."""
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
        name = self._names[self._indexes[key]]
        if name != label and name.casefold() == label.casefold():
            self.merged.append((name, label))
        return self._indexes[key]

    def in_sorted_order(self) -> tuple[Names, Indexes]:
        """The classes found, sorted, and the new place of each index given out."""
        if all(map(is_number, self._names)):
            names = sorted(self._names, key=lambda name: number_in(name) or 0)
        else:
            names = sorted(self._names, key=lambda name: (name.casefold(), name))
        position = {name: index for index, name in enumerate(names)}
        return names, np.array([position[name] for name in self._names])
