"""The two inputs of `diff`: each is opened as `loss` would, and both are scored in one way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Indexes
from svmloss_cli.core.batch import Batch, Scored, score
from svmloss_cli.core.clusters import Keys
from svmloss_cli.core.diff import LABEL, Pairs
from svmloss_cli.core.evaluation.columns import column_names
from svmloss_cli.load.clusters import Clusters, with_cluster
from svmloss_cli.load.options import LossOptions, Request
from svmloss_cli.load.pairing import Pairing, Side
from svmloss_cli.load.scores import Loaded, load
from svmloss_cli.messages import (
    Notes,
    UserError,
    comma_list,
    listing,
    to_paste,
)
from svmloss_cli.parallel import ordered_map
from svmloss_cli.readers.cells import whole_number
from svmloss_cli.readers.columns.spellings import numbering
from svmloss_cli.readers.labels.ids import keys_of_ids
from svmloss_cli.readers.source import size_of

COMPUTED = column_names(is_standard=False)


def load_old(
    request: Request, keys: Sequence[str], shown: Sequence[str], cluster: str | None
) -> Loaded:
    """Loads the old file, which decides the settings, the groups and the clusters."""
    files = request.inputs.files
    if len(files) != 2:
        raise UserError("diff needs two files of scores: OLD, and then NEW.")
    if files == ("-", "-"):
        raise UserError("OLD and NEW cannot both be standard input.")
    carried = [key for key in keys if key != LABEL] + [n for n in shown if n not in COMPUTED]
    old = request.with_inputs(
        files=files[:1], carried_columns=tuple(carried), has_other_inputs=True
    )
    return load(with_cluster(old, cluster), needs_clusters=True)


class Inputs:
    def __init__(self, request: Request, old: Loaded, shown: Sequence[str]) -> None:
        """`old` is what `load_old` returns. This opens the new file."""
        self.names = ["standard input" if path == "-" else path for path in request.inputs.files]
        self.old, self.new = old, _load_new(request, old)
        self.clusters = Clusters(old.reading, self.new.reading)
        self._keeps_scores = not set(shown).isdisjoint(COMPUTED)
        self._require_same_weighting()
        order = class_order(old, self.new)
        takes_new_names = names_its_classes(self.new) and not names_its_classes(old)
        classes = (self.new if takes_new_names else old).problem.classes
        self.problem = old.problem._replace(classes=classes)
        self._sides = (
            Side(self.names[0], old, self._scored(self.names[0], old, None)),
            Side(self.names[1], self.new, self._scored(self.names[1], self.new, order)),
        )
        self.pairing = Pairing(*self._sides, classes, self._label_advice(order))

    def pairs(self) -> Iterator[Pairs]:
        """Batches of pairs. After the last, a question about either file is asked."""
        yield from self.pairing.pairs()
        self.old.stream.check(self.new.stream)

    def keys_of_ids(self, pairs: Pairs) -> Keys | None:
        """Only for ids that are counted, so that a repeat raises a question."""
        roles = self.old.reading.first.roles
        return keys_of_ids(pairs.ids) if pairs.ids and roles.id in roles.other_ids else None

    def notes(self) -> Notes:
        """The notes of both files, each naming its file. They are complete after the last pair."""
        notes = Notes(quiet=self.old.notes.quiet)
        for side, other_side in (self._sides, self._sides[::-1]):
            notes.suggest(side.loaded.notes.suggestions)
            for note in side.loaded.notes:
                is_clear = note in other_side.loaded.notes or note.text.startswith(side.name)
                notes.note(note.text if is_clear else f"{side.name}: {note.text}")
            if other_side.has_ids and not side.has_ids:
                notes.note(f"{side.name} has no ids, so the examples were paired by position.")
            if names_its_classes(other_side.loaded) and not names_its_classes(side.loaded):
                notes.note(f"{side.name} does not name its classes, so they were paired in order.")
        if self.pairing.paired_by not in ("id", "position"):
            notes.note(f"paired the examples by {self.pairing.paired_by}.")
        return notes

    def _scored(self, name: str, loaded: Loaded, order: Indexes | None) -> Iterator[Scored]:
        def scored_batch(batch: Batch) -> Scored:
            scored = score(
                batch if order is None else in_order(batch, order), self.problem.settings
            )
            lean = replace(
                scored.batch,
                values=scored.batch.values if self._keeps_scores else np.empty((len(batch), 0)),
                ids=(batch.ids or batch.all_ids()) if has_ids else None,
                carried=batch.carried if loaded is self.old else {},
            )
            return replace(scored, batch=lean)

        has_ids = loaded.reading.first.roles.id is not None
        try:
            yield from ordered_map(scored_batch, loaded.batches)
        except UserError as error:
            if str(error).startswith(name):
                raise
            raise error.at(f"{error.place} (with {name})" if error.place else name) from None

    def _require_same_weighting(self) -> None:
        old, new = (own.reading.sample_weight_column is None for own in (self.old, self.new))
        if old != new:
            problem = f"only one of this and {self.names[0]} has sample weights."
            raise UserError(problem, self.names[1])

    def _label_advice(self, order: Indexes | None) -> str:
        """Advice for when the reading, and not the files, may give an example two labels."""
        reading = self.old.reading
        are_positions = all(whole_number(label) is not None for label in reading.label_sample)
        if order is not None and are_positions and (columns := reading.first.names):
            flags = to_paste(["--score-columns", comma_list(columns)])
            return (
                "A label that is a position counts each file's own columns, and their orders "
                f"differ. To count those of {self.names[0]} in both, pass {flags}."
            )
        labels_have_ids = reading.labels_file and reading.labels_file.roles.id is not None
        if self.old.stream.feed and not labels_have_ids:
            return "Labels without ids fit only files that have their examples in one order."
        return ""


def _load_new(request: Request, old: Loaded) -> Loaded:
    """Loads the new file. A column that the old file is grouped by is never taken for a score."""
    path = request.inputs.labels_file
    if path == "-" or (path and size_of(path) is None):
        problem = "the labels are needed for both files, and a pipe cannot be read twice."
        raise UserError(f"{problem} Save them in a file.", "--labels-file")
    table, roles = old.reading.first
    carried = tuple(
        table.names[roles.carried[key]] or key if key in roles.carried else key
        for key in old.reading.options.carried_columns
    )
    old_ids = tuple(map(table.name, [roles.id, *roles.other_ids]))
    inputs = old.reading.options._replace(files=request.inputs.files[1:], old_ids=old_ids)
    inputs = inputs._replace(carried_columns=carried, may_lack_carried=True)
    given = {name: v for name, v in request.loss.given.items() if name == "sample_weight_column"}
    return load(Request(inputs, loss=LossOptions(given)), needs_clusters=True)


def class_order(old: Loaded, new: Loaded) -> Indexes | None:
    """Where each of the old classes stands among the new; None where they are in one order."""
    old_source, new_source = (own.reading.first.table.source for own in (old, new))
    new.reading.first.require_width(old.reading.first.width, "score", old_source)
    orders = (old.classes.find(names) for names in new.classes.spellings)
    if (order := next((order for order in orders if order is not None), None)) is not None:
        return None if (order == np.arange(len(order))).all() else order
    if names_its_classes(old) and names_its_classes(new):
        raise UserError(
            f"its classes ({listing(new.classes.names)}) are not those of {old_source} "
            f"({listing(old.classes.names)}). If only the names differ, and not the order, "
            "give one set of names with --classes.",
            new_source,
        )
    return None


def names_its_classes(loaded: Loaded) -> bool:
    """Whether the classes have names of their own, and not only numbers."""
    if loaded.problem.binary:
        return loaded.reading.given_classes() is not None
    return list(loaded.classes.names) != numbering(loaded.classes.count)


def in_order(batch: Batch, order: Indexes) -> Batch:
    """The batch with its classes in this order. In the binary case, the two change places."""
    values = -batch.values if loss.is_binary(batch.values) else batch.values.take(order, axis=1)
    return replace(batch, values=values, labels=np.argsort(order)[batch.labels])
