"""What may be behind labels that do not fit the examples."""

from itertools import pairwise

import numpy as np

from svmloss_cli.errors import either, listing, to_paste
from svmloss_cli.readers.cells import as_text, is_number, spelling_key
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.families import families_of
from svmloss_cli.readers.columns.lookup import as_argument
from svmloss_cli.readers.columns.report import skipped_columns
from svmloss_cli.readers.dataset.head import Dataset
from svmloss_cli.readers.dataset.parts import Part
from svmloss_cli.readers.labels.classes import pairwise_advice
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.table import Table

_TRANSPOSE = " If each row is a class, pass --transpose."


RANKED_LIST = (
    "columns look like a ranked list: a class and its score, the best first. Its positions are "
    "not classes. Save one column for each class, or name the scores with --score-columns."
)


def is_ranked_list(table: Table) -> bool:
    """Whether columns of classes alternate with columns of scores that never rise."""
    if table.list_columns or not 4 <= len(table.names) <= 200 or len(table.head) < 2:
        return False
    is_score = list(map(table.has_fractions, table.columns))
    scores = [column for column in table.columns if is_score[column]]
    if len(scores) < 2 or any(after - before != 2 for before, after in pairwise(scores)):
        return False
    for side in (-1, 1):
        if scores[0] + side >= 0 and scores[-1] + side < len(table.names):
            rows = [[as_text(row[column + side]) for column in scores] for row in table.head]
            are_rankings = all(len(set(row)) == len(row) for row in rows)
            is_shared = not {row[0] for row in rows}.isdisjoint(row[1] for row in rows)
            if are_rankings and is_shared:
                return bool((np.diff(table.numbers_in(scores)) <= 0).all())
    return False


def advice_on_label(part: Part, options: InputOptions, label: str) -> str:
    """For a label that fits no class: a sentence after a space, or nothing."""
    table, roles = part
    row_names = table.sample(0 if table.is_text(0) and not table.list_columns else None)
    keys = list(map(spelling_key, row_names))
    has_row = spelling_key(label) in keys and len(set(keys)) == len(keys) > 1
    if has_row and (roles.label != 0 or names.role_key(table.names[0] or "") == "class"):
        return "" if options.transpose else _TRANSPOSE
    if is_ranked_list(table):
        return f" The {RANKED_LIST}"
    if not is_number(label) and (
        families := families_of(table, roles.values, {spelling_key(label)})
    ):
        choices = [to_paste(["--score-columns", family.pattern]) for family in families[:3]]
        return f" If the scores are only some of the columns, pass {either(choices)}."
    skipped = [
        column
        for column in skipped_columns(table, roles)
        if table.has_fractions(column) or (roles.spelling and table.is_whole(column))
    ]
    if skipped and not options.score_columns and not options.skip_columns:
        columns = sorted([*roles.values, *skipped])
        flags = to_paste(["--score-columns", as_argument(table, columns)])
        titles = listing(list(map(table.title, skipped)))
        return (
            f" If {titles} is a class, pass {flags if len(columns) <= 30 else '--score-columns'}."
        )
    return pairwise_advice(part.width, len(set(table.sample(roles.label))))


def advice_on_counts(dataset: Dataset, labels: int, examples: int) -> str:
    """For more labels than examples, or fewer."""
    options, first, advice = dataset.options, dataset.first, ""
    if (
        labels == first.width
        and not options.transpose
        and dataset.reading.purpose.columns_are_classes
    ):
        advice += _TRANSPOSE
    elif labels == first.width and examples == 1 and options.typed_rows:
        advice += " If each number is an example, put ; between them."
    if labels == examples + 1 and options.labels_file:
        advice += ' If the first label is a header, change it to "label".'
    if labels == examples - 1 and options.files and not first.table.has_names:
        advice += " If the first example is a header, pass --header."
    return advice
