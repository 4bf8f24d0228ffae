"""Which example of the new file is which of the old. Anything without a partner is an error."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmloss_cli.core.batch import Batch, Scored, gather_scored
from svmloss_cli.core.diff import Pairs
from svmloss_cli.load.scores import Loaded
from svmloss_cli.messages import Offer, Question, UserError, quote
from svmloss_cli.readers.cells import spelling_key
from svmloss_cli.readers.columns.names import is_prediction_name
from svmloss_cli.readers.columns.roles import skipped_columns
from svmloss_cli.readers.labels.ids import PackedIds, RowsById, id_key, packed_ids

SAME_WEIGHT = 1e-6  # relative: one file may hold float32


class Side(NamedTuple):
    """One of the two inputs."""

    name: str
    loaded: Loaded
    batches: Iterator[Scored]

    @property
    def has_ids(self) -> bool:
        return self.loaded.reading.first.roles.id is not None


class _Queue:
    """Batches from which any number of examples can be taken."""

    def __init__(self, batches: Iterator[Scored]) -> None:
        self._batches, self.front = batches, next(batches, None)

    def take(self, count: int) -> Scored:
        """The next examples: `count` of them, or fewer if the front batch ends first."""
        assert self.front
        taken = _sliced(self.front, slice(count))
        self.front = _sliced(self.front, slice(count, None)) or next(self._batches, None)
        return taken

    def rest(self) -> Iterator[Scored]:
        while self.front:
            yield self.take(len(self.front))


def _sliced(scored: Scored, rows: slice) -> Scored:
    """Unlike `take`, this copies nothing."""
    batch = scored.batch
    part = Batch(
        batch.values[rows],
        batch.labels[rows],
        batch.positions[rows],
        None if batch.ids is None else batch.ids[rows],
        None if batch.sample_weights is None else batch.sample_weights[rows],
        carried={name: own._replace(codes=own.codes[rows]) for name, own in batch.carried.items()},
    )
    return Scored(part, scored.losses[rows], scored.predicted[rows])


def _held(batches: Iterator[Scored]) -> tuple[Scored, PackedIds]:
    """The batches as one. Their ids are set apart at once, so that the file's text can be freed."""
    parts, ids = [], PackedIds()
    for scored in batches:
        ids.parts.append(packed_ids(scored.batch.ids or ()))
        parts.append(replace(scored, batch=replace(scored.batch, ids=None)))
    return gather_scored(parts), ids


class Pairing:
    def __init__(self, old: Side, new: Side, classes: Sequence[str], label_advice: str) -> None:
        """`label_advice` is added to the error for an example whose two labels differ."""
        self._old, self._new, self._classes, self._label_advice = old, new, classes, label_advice
        self._has_ids = old.has_ids and new.has_ids
        self.paired_by = "id" if self._has_ids else "position"
        if not self._has_ids:
            _check_unused_ids(old.loaded, new.loaded)

    def pairs(self) -> Iterator[Pairs]:
        """Batches of pairs, in the old file's order."""
        for pairs in self._matched():
            self._check(pairs)
            yield pairs

    def _matched(self) -> Iterator[Pairs]:
        olds, news, is_at_start = _Queue(self._old.batches), _Queue(self._new.batches), True
        while olds.front and news.front and (count := _in_step(olds.front.batch, news.front.batch)):
            yield Pairs(olds.take(count), news.take(count))
            is_at_start = False
        old, new = (queue.front.batch if queue.front else None for queue in (olds, news))
        if old and new and old.ids and new.ids:
            yield from self._looked_up(olds, news, old.ids if is_at_start else [])
        elif old and not (new and new.positions[0] < old.positions[0]):
            raise self._alone(_called(old, 0), self._old, self._new)
        elif new:
            raise self._alone(_called(new, 0), self._new, self._old)

    def _looked_up(self, olds: _Queue, news: _Queue, first_ids: Sequence[str]) -> Iterator[Pairs]:
        """Pairs by id once the files' orders differ. That holds the rest of the new file."""
        held, ids = _held(news.rest())
        try:
            by_id = RowsById(ids, self._new.name, first_ids)
        except UserError as error:
            advice = "Such ids cannot pair the examples, so save both files in the same order."
            raise error.with_advice(advice) from None
        self.paired_by = by_id.matched_by
        for old in olds.rest():
            rows = by_id.rows_of(old.batch.ids or [])
            if rows.min() < 0:
                raise self._alone(_called(old.batch, int(rows.argmin())), self._old, self._new)
            yield Pairs(old, held.take(rows))
        if (row := by_id.first_left()) is not None:
            raise self._alone(f"example {quote(ids[row])}", self._new, self._old)

    def _alone(self, example: str, own: Side, other: Side) -> UserError:
        rule = "Both files must hold the same examples" + (", each once" if self._has_ids else "")
        rule += ", and have an ignored label on the same ones" if other.loaded.ignored else ""
        return UserError(f"{example} has no partner in {other.name}. {rule}.", own.name)

    def _check(self, pairs: Pairs) -> None:
        old, new = pairs.old.batch, pairs.new.batch
        for row in np.flatnonzero(old.labels != new.labels)[:1].tolist():
            labels = [quote(self._classes[own.labels[row]]) for own in (old, new)]
            error = self._differing(old if old.ids else new, row, "label", *labels)
            raise error.with_advice(self._label_advice) if self._label_advice else error
        if old.sample_weights is None or new.sample_weights is None:
            return
        gaps = np.abs(old.sample_weights - new.sample_weights)
        for row in np.flatnonzero(gaps > SAME_WEIGHT * old.sample_weights)[:1].tolist():
            weights = [f"{own[row]:.10g}" for own in (old.sample_weights, new.sample_weights)]
            raise self._differing(old if old.ids else new, row, "sample weight", *weights)

    def _differing(self, batch: Batch, row: int, what: str, old: str, new: str) -> UserError:
        return UserError(
            f"{_called(batch, row)} has the {what} {old} in {self._old.name}, but {new} in "
            f"{self._new.name}. The examples were paired by {self.paired_by}. If a column of "
            "both files names them better, choose it with --id-column."
        )


def _in_step(old: Batch, new: Batch) -> int:
    """How many of the first examples are the same in both."""
    count = min(len(old), len(new))
    if old.ids is None or new.ids is None:
        differing = np.flatnonzero(old.positions[:count] != new.positions[:count])
        return int(next(iter(differing), count))
    if old.ids[:count] == new.ids[:count]:
        return count
    both = enumerate(zip(old.ids, new.ids, strict=False))
    return next((row for row, (a, b) in both if a != b and id_key(a) != id_key(b)), count)


def _called(batch: Batch, row: int) -> str:
    """An example's name in a message: its id, or else its position."""
    return f"example {quote(batch.ids[row]) if batch.ids else batch.positions[row]}"


def _check_unused_ids(old: Loaded, new: Loaded) -> None:
    """Objects to pairing by position if a skipped column looks like ids that do not agree."""
    sources, of_new = [own.reading.first.table.source for own in (old, new)], _unused_ids(new)
    for name, ids in _unused_ids(old).items():
        others = of_new.get(name, ())
        differing = (pair for pair in zip(ids, others, strict=False) if pair[0] != pair[1])
        if (pair := next(differing, None)) is None:
            continue
        question = (
            f"the column {quote(name)} has {quote(pair[0])} where {sources[1]} has "
            f"{quote(pair[1])}. Does it name the examples?"
        )
        offers = [
            Offer("Yes, pair the examples by it.", id_column=name),
            Offer("No, pair them by position.", skip_columns=(name,)),
        ]
        otherwise = "If the files have other examples, they cannot be compared."
        raise Question(sources[0], question, offers[set(ids).isdisjoint(others) :], otherwise)


def _unused_ids(loaded: Loaded) -> dict[str, list[str]]:
    """The skipped columns in which every example has a value of its own, and not a class."""
    table, roles = loaded.reading.first
    found, classes = {}, set(map(spelling_key, loaded.classes.names))
    for column in {*skipped_columns(table, roles), *roles.carried.values()} - set(roles.unwanted):
        name, cells = table.names[column], list(table.sample(column))
        is_result = is_prediction_name(name or "") or classes >= set(map(spelling_key, cells))
        if name and len(set(cells)) == len(cells) > 2 and table.is_text(column) and not is_result:
            found[name] = cells
    return found
