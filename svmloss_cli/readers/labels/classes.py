"""The classes of a data set, and how each input's own names line up with them."""

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.messages import UserError, counted, listing
from svmloss_cli.readers.cells import spelling_key
from svmloss_cli.readers.columns.spellings import (
    Names,
    check_distinct,
    numbering,
    order_of,
    spellings_of,
)

PAIRWISE = (
    "one column for each pair of classes (one-vs-one). The loss needs a score for each class. "
    'With scikit-learn\'s SVC, set decision_function_shape="ovr".'
)


class Classes:
    """The classes of a data set, with every spelling met so far. Each is in class order."""

    def __init__(self, count: int, origin: str = "--classes") -> None:
        self.count, self._origin, self._may_rename = count, origin, False
        self.spellings: list[Names] = []

    @classmethod
    def named(cls, names: Names, file: str | None = None, may_rename: bool = False) -> "Classes":
        """As a file lists them, or else --classes, which may always rename an input's own."""
        classes = cls(len(names)) if file is None else cls(len(names), file)
        check_distinct(names, "class", classes._origin)
        classes.spellings, classes._may_rename = [list(names)], may_rename or file is None
        return classes

    @property
    def names(self) -> Names:
        return self.spellings[0] if self.spellings else numbering(self.count)

    def find(self, own: Names) -> Indexes | None:
        """Where each class stands among these names, if they are the classes' names."""
        pairs = ((mine, known) for known in self.spellings for mine in spellings_of(own))
        return next((order for pair in pairs if (order := order_of(*pair)) is not None), None)

    def line_up(
        self, own: Names | None, count: int, source: str, also: Names | None = None
    ) -> Indexes | None:
        """Where each class stands among an input's own; None where they are in class order.

        `also` is one more spelling of the input's own names.
        """
        if own is not None:
            check_distinct(own, "class", source)
        if count != self.count:
            shown = f" ({listing(own)})" if own else ""
            problem = f"there are {counted(count, 'class')}{shown}, but {self._origin} has"
            advice = "--score-columns chooses the columns. If rows are classes, pass --transpose."
            advice += pairwise_advice(count, self.count)
            raise UserError(f"{problem} {self.count:,}. {advice}", source)
        if not self.spellings:
            self._origin = source
        if own is None:
            return None
        order, spellings = self.find(own), spellings_of(own)
        if order is None and self.spellings:
            if spellings[0] == numbering(count):
                return None
            if not self._may_rename or not _renames(spellings[0], self.names):
                problem = f"its classes ({listing(spellings[0])}) are not those of {self._origin}"
                raise UserError(f"{problem} ({listing(self.names)}).", source)
        self._may_rename = False
        if order is not None and (order == np.arange(count)).all():
            order = None
        for spelling in [*spellings, also] if also else spellings:
            ordered = spelling if order is None else [spelling[index] for index in order]
            if ordered not in self.spellings:
                self.spellings.append(ordered)
        return order


def _renames(old: Names, new: Names) -> bool:
    """Whether `new` can replace `old` by position: no name that both have changes its place."""
    position = {spelling_key(name): index for index, name in enumerate(old)}
    return all(position.get(spelling_key(name), index) == index for index, name in enumerate(new))


def pairwise_advice(scores: int, classes: int) -> str:
    """For a score for each pair of classes: a sentence after a space. Otherwise nothing."""
    if classes < 4 or scores != classes * (classes - 1) // 2:
        return ""
    return f" {scores} scores for {classes} classes may be {PAIRWISE}"
