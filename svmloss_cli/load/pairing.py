"""Which example of the new file is which of the old. Anything without a partner is an error."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.diff import Outcomes, Pairs, gather_outcomes
from svmloss_cli.errors import UserError, quote
from svmloss_cli.load.scores import Loaded
from svmloss_cli.readers.labels.ids import RowsById, id_key

SAME_WEIGHT = 1e-6  # relative: one file may hold float32


class Side(NamedTuple):
    """One of the two inputs."""

    name: str
    loaded: Loaded
    outcomes: Iterator[Outcomes]

    @property
    def has_ids(self) -> bool:
        return self.loaded.dataset.first.roles.id is not None


class _Queue:
    """Batches from which any number of examples can be taken."""

    def __init__(self, batches: Iterator[Outcomes]) -> None:
        self._batches, self.front = batches, next(batches, None)

    def take(self, count: int) -> Outcomes:
        """The next examples: `count` of them, or fewer if the front batch ends first."""
        assert self.front
        taken, self.front = self.front[:count], self.front[count:] or next(self._batches, None)
        return taken

    def rest(self) -> Iterator[Outcomes]:
        while self.front:
            yield self.take(len(self.front))


class Pairing:
    def __init__(self, old: Side, new: Side, classes: Sequence[str], label_advice: str) -> None:
        """`label_advice` is added to the error for an example whose two labels differ."""
        self._old, self._new, self._classes, self._label_advice = old, new, classes, label_advice
        self._has_ids = old.has_ids and new.has_ids
        self.paired_by = "id" if self._has_ids else "position"

    def pairs(self) -> Iterator[Pairs]:
        """Batches of pairs, in the old file's order."""
        for pairs in self._matched():
            self._check(pairs)
            yield pairs

    def _matched(self) -> Iterator[Pairs]:
        old, new, is_at_start = _Queue(self._old.outcomes), _Queue(self._new.outcomes), True
        while old.front and new.front and (count := self._in_step(old.front, new.front)):
            yield Pairs(old.take(count), new.take(count))
            is_at_start = False
        if old.front and new.front and old.front.ids and new.front.ids:
            yield from self._looked_up(old, new, old.front.ids if is_at_start else [])
        elif old.front and not (new.front and new.front.positions[0] < old.front.positions[0]):
            raise self._alone(old.front, self._old, self._new)
        elif new.front:
            raise self._alone(new.front, self._new, self._old)

    def _in_step(self, old: Outcomes, new: Outcomes) -> int:
        """How many of the first examples are the same in both."""
        count = min(len(old), len(new))
        if old.ids is None or new.ids is None:
            differing = np.flatnonzero(old.positions[:count] != new.positions[:count])
            return int(next(iter(differing), count))
        if old.ids[:count] == new.ids[:count]:
            return count
        both = enumerate(zip(old.ids, new.ids, strict=False))
        return next((row for row, (a, b) in both if a != b and id_key(a) != id_key(b)), count)

    def _looked_up(self, old: _Queue, new: _Queue, first_ids: Sequence[str]) -> Iterator[Pairs]:
        """Pairs by id once the files' orders differ. That holds the rest of the new file."""
        held = gather_outcomes(new.rest())
        by_id = RowsById(held.ids or [], self._new.name, first_ids)
        self.paired_by = by_id.matched_by
        for outcomes in old.rest():
            rows = np.array(by_id.take(outcomes.ids or []))
            if rows.min() < 0:
                raise self._alone(outcomes[np.flatnonzero(rows < 0)], self._old, self._new)
            yield Pairs(outcomes, held[rows])
        if (row := by_id.first_left()) is not None:
            raise self._alone(held[row:], self._new, self._old)

    def _alone(self, examples: Outcomes, own: Side, other: Side) -> UserError:
        rule = "Both files must hold the same examples" + (", each once" if self._has_ids else "")
        rule += ", and have an ignored label on the same ones" if other.loaded.ignored else ""
        return UserError(
            f"{_called(examples, 0)} has no partner in {other.name}. {rule}.", own.name
        )

    def _check(self, pairs: Pairs) -> None:
        old, new = pairs.old, pairs.new
        for row in np.flatnonzero(old.labels != new.labels)[:1].tolist():
            labels = [quote(self._classes[own.labels[row]]) for own in (old, new)]
            error = self._differing(pairs, row, "label", *labels)
            raise error.with_advice(self._label_advice) if self._label_advice else error
        gaps = np.abs(old.sample_weights - new.sample_weights)
        for row in np.flatnonzero(gaps > SAME_WEIGHT * old.sample_weights)[:1].tolist():
            weights = [f"{own.sample_weights[row]:.10g}" for own in (old, new)]
            raise self._differing(pairs, row, "sample weight", *weights)

    def _differing(self, pairs: Pairs, row: int, what: str, old: str, new: str) -> UserError:
        example = _called(pairs.old if pairs.old.ids else pairs.new, row)
        return UserError(
            f"{example} has the {what} {old} in {self._old.name}, but {new} in "
            f"{self._new.name}. The examples were paired by {self.paired_by}. If a column of "
            "both files names them better, choose it with --id-column."
        )


def _called(examples: Outcomes, row: int) -> str:
    """An example's name in a message: its id, or else its position."""
    return f"example {quote(examples.ids[row]) if examples.ids else examples.positions[row]}"
