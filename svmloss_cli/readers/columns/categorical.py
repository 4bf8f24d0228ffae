"""Which columns hold categories."""

from collections.abc import Iterable, Sequence
from itertools import chain

from svmloss_cli.messages import UserError, quote
from svmloss_cli.readers.cells import begins_like_number, is_gap, is_number, is_word
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.category_keys import category_key
from svmloss_cli.readers.columns.lookup import chosen_columns
from svmloss_cli.readers.options import AUTO, Task
from svmloss_cli.readers.table import Table

FEWEST_TEXTS = 0.1  # of a column's filled cells; fewer are likelier to be mistyped numbers


def named_categories(table: Table, task: Task) -> list[int]:
    given = task.preparation.categorical if task.preparation else ()
    columns = chosen_columns(table, [name for name in given if name != AUTO], "--categorical")
    skipped = chosen_columns(table, task.options.skip_columns, "--skip-columns")
    for column in set(columns).intersection(skipped):
        if (name := table.name_or_number(column)) in given or set(columns) <= set(skipped):
            problem = f"--categorical cannot apply to {quote(name)}, since --skip-columns has it."
            raise UserError(problem, table.source)
    return columns


def automatic_categories(table: Table, task: Task, columns: Iterable[int]) -> list[int]:
    """Which of these columns `--categorical auto` takes."""
    if not task.preparation or AUTO not in task.preparation.categorical:
        return []
    return possible_categories(table, columns)


def possible_categories(table: Table, columns: Iterable[int]) -> list[int]:
    """The columns that are declared nominal or hold text, and have no other role."""
    unused = {*table.marked("class", "index", "ignore", "meta", "weight"), *table.list_columns}
    nominal = set(table.nominal)
    return [
        column
        for column in columns
        if column not in unused
        and not _has_a_role(table.names[column])
        and (column in nominal or _holds_text(table, column))
    ]


def _has_a_role(name: str | None) -> bool:
    if name is None or names.role_key(name) in names.ALSO_DATA:
        return False
    is_known = names.role_key(name) in names.LABEL + names.ID + names.SKIPPED_IF_WHOLE
    return is_known or names.is_prediction_name(name)


def _holds_text(table: Table, column: int) -> bool:
    """Whether a column has text, which includes `20-29`, and `more` beside 2 and 4."""
    cells = list(table.sample(column))
    others = [cell for cell in cells if not is_number(cell)]
    texts = sum(is_word(cell) or begins_like_number(cell) for cell in others)
    is_mixed = texts < FEWEST_TEXTS * (texts + len(cells) - len(others))
    return texts > 0 and not is_mixed and not table.is_boolean(column)


def advice_on_text(table: Table, task: Task, unused: Iterable[int]) -> str:
    """A sentence, after a space, if `train` could make features of some of these columns."""
    preparation = task.preparation
    if not preparation or not preparation.is_training or AUTO in preparation.categorical:
        return ""
    if not possible_categories(table, unused):
        return ""
    return " --categorical auto makes features of the columns of text."


def starts_with_an_example(rows: Sequence[Sequence[str]], task: Task) -> bool:
    """Whether a first row of words and gaps is no header, since its words are values too."""
    preparation = task.preparation
    if not preparation or not (preparation.categorical or preparation.missing):
        return False
    first, *below = rows
    below = [row for row in below if row != first]
    encoding = preparation.encoding
    known = set(map(category_key, chain(*encoding.categories.values()))) if encoding else set()
    are_values = [
        category_key(cell) in known or any(cell in row[column : column + 1] for row in below)
        for column, cell in enumerate(first)
        if not is_gap(cell) and not is_number(cell)
    ]
    return 2 * sum(are_values) > len(are_values)


def is_first_a_category(table: Table, task: Task) -> bool:
    """Whether the words in the first column of a table without a header are no ids."""
    if table.has_names or not task.preparation or not automatic_categories(table, task, [0]):
        return False
    cells = set(map(category_key, table.sample(0)))
    if encoding := task.preparation.encoding:
        known = encoding.categories.get(encoding.columns[0], ())
        return not cells.isdisjoint(map(category_key, known))
    return len(cells) < len(table.head)
