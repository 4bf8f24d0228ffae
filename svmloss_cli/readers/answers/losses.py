"""A user's loss for every example, for `--expect-each`."""

from collections.abc import Sequence
from contextlib import closing
from decimal import Decimal
from typing import NamedTuple

from svmloss_cli.core.batch import Batch
from svmloss_cli.core.judging.guess import MOST_DIGITS
from svmloss_cli.messages import UserError, counted, located
from svmloss_cli.readers.answers.typed import cell_with_its_digits, with_its_digits
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.lookup import columns_named
from svmloss_cli.readers.layouts.find import open_table
from svmloss_cli.readers.layouts.typed import is_typed, typed_cells
from svmloss_cli.readers.options import Purpose, Task
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Table, Wanted, present

FLAG = "--expect-each"
LOSSES = Purpose("losses", "losses", ("loss", "losses", "l_i", "answer"))


class Losses(NamedTuple):
    source: str
    numbers: Sequence[Decimal]
    ids: Sequence[str] = ()

    def for_examples(self, batch: Batch, ignored: int) -> Sequence[Decimal]:
        """One for each example: by id if the ids are the same, and otherwise in order.

        The list may have numbers for the examples that were left out too.
        """
        by_id = dict(zip(self.ids, self.numbers, strict=False))
        if len(by_id) == len(self.numbers) == len(batch) and by_id.keys() == set(batch.all_ids()):
            return [by_id[name] for name in batch.all_ids()]
        if len(self.numbers) == len(batch):
            return self.numbers
        if len(self.numbers) == len(batch) + ignored:
            return [self.numbers[position - 1] for position in batch.positions.tolist()]
        given, needed = counted(len(self.numbers), "number"), counted(len(batch), "example")
        problem = f"this has {given}, but the input has {needed}. Give one loss for each example."
        if self.source == FLAG and len(self.numbers) > len(batch):
            problem += " If a comma is a decimal mark, pass --decimal-comma."
        raise UserError(problem, self.source)


def read_losses(argument: str, task: Task) -> Losses:
    """The losses that are typed, or in a file with one list of numbers or a column `loss`."""
    side = task.side_file(LOSSES)._replace(numbered_header=False)
    if is_typed(argument):
        with located(FLAG):
            cells = [cell for row in typed_cells(FLAG, argument, side) for cell in row]
            return Losses(FLAG, list(map(with_its_digits, cells)))
    with closing(Source(argument)) as source:
        return _from_table(open_table(source, side))


def _from_table(table: Table) -> Losses:
    id_column = next(iter(columns_named(table, table.columns, names.ID)), None)
    others = [column for column in table.columns if column != id_column]
    columns = columns_named(table, others, LOSSES.list_names)[:1] or others
    if not columns or (len(columns) > 1 and len(table.head) > 1):
        problem = 'give one number on each line, or call the column of losses "loss".'
        raise UserError(problem, table.source)
    cells: list[str] = []
    ids: list[str] = []
    for chunk in table.chunks(Wanted(columns, texts=[*columns, *present(id_column)])):
        cells += (cell for column in chunk.texts[: len(columns)] for cell in column)
        ids += chunk.texts[-1] if id_column is not None else ()
    numbers = list(map(cell_with_its_digits, cells))
    if any(len(number.as_tuple().digits) > MOST_DIGITS for number in numbers):
        # A program wrote them, so its 3.0 is no rounded 2.96.
        numbers = [Decimal(f"{float(number):#.9g}") for number in numbers]
    return Losses(table.source, numbers, ids)
