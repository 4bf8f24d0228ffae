"""The new file's classes, lined up with the old file's by name."""

from dataclasses import replace

import numpy as np

from svmloss_cli.core import loss
from svmloss_cli.core.arrays import Indexes
from svmloss_cli.core.batch import Batch
from svmloss_cli.errors import UserError, listing
from svmloss_cli.load.scores import Loaded
from svmloss_cli.readers.columns.spellings import numbering
from svmloss_cli.readers.dataset.classes import given_classes


def class_order(old: Loaded, new: Loaded) -> Indexes | None:
    """Where each of the old classes stands among the new; None where they are in one order."""
    old_source, new_source = (own.dataset.first.table.source for own in (old, new))
    new.dataset.first.require_width(old.dataset.first.width, "score", old_source)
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
        return given_classes(loaded.dataset) is not None
    return list(loaded.classes.names) != numbering(loaded.classes.count)


def in_order(batch: Batch, order: Indexes) -> Batch:
    """The batch with its classes in this order. In the binary case, the two change places."""
    values = -batch.values if loss.is_binary(batch.values) else batch.values.take(order, axis=1)
    return replace(batch, values=values, labels=np.argsort(order)[batch.labels])
