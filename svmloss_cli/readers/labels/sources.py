"""Opening the labels of `-y`, or of a file of their own."""

import os
import re
from collections.abc import Collection, Iterator, Sequence

from svmloss_cli.core.arrays import encode
from svmloss_cli.messages import Notes, Question, UserError, quote
from svmloss_cli.readers import cells
from svmloss_cli.readers.columns import lookup, names
from svmloss_cli.readers.columns.roles import Roles, other_labels
from svmloss_cli.readers.columns.spellings import numbering
from svmloss_cli.readers.labels.feed import LabelFeed, Labels, LabelsFile, is_one_hot
from svmloss_cli.readers.labels.ids import find_key
from svmloss_cli.readers.layouts.cells import with_booleans
from svmloss_cli.readers.layouts.find import open_table
from svmloss_cli.readers.layouts.typed import typed_words
from svmloss_cli.readers.options import LABELS, Task
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Table

MOST_NAMES_TRIED = 100_000


def open_labels(task: Task, examples: Table) -> LabelFeed:
    """The labels that are given apart from the examples: with -y, or else in a file."""
    options = task.options
    if options.labels:
        known = [*filter(None, examples.names), *(options.classes or examples.classes or ())]
        for text in options.labels:
            if text not in known and re.search(r"[/\\]|\.[^\W\d]", text) and os.path.isfile(text):
                raise UserError(f"{quote(text)} is a file. Give it as --labels-file.", "-y")
        words = [word for text in options.labels for word in typed_words("-y", text, known)]
        return _listed("-y", words, task.notes)
    return _from_file(options.labels_file or "", task, examples)


def _from_file(path: str, task: Task, examples: Table) -> LabelFeed:
    source, side = Source(path), task.side_file(LABELS)
    side = side._replace(position_shape=examples.position_shape)
    side = side._replace(class_names=_class_names(examples, task))
    table = open_table(source, side)
    label = lookup.find_column(table, task.options.label_column, "label")
    one_hot = _named_one_hot(table, side) if label is None else {}
    label = _label_column(table, side, bool(one_hot)) if label is None else label
    file, rest = _with_roles(table, label, one_hot if label is None else {}, task, examples)
    if file.roles.label is not None:
        return LabelFeed(table.source, _pieces(source, file, None), task.notes, file)
    first_row = [cells.as_text(table.head[0][column]) for column in rest]
    if len(table.head) == 1 and not table.has_names and not is_one_hot(first_row):
        source.close()
        return _listed(table.source, list(map(cells.as_category, table.head[0])), task.notes)
    if len(rest) < 2 or not all(
        cells.is_bit(cell) or cells.whole_number(cell) for cell in first_row
    ):
        offers = [lookup.as_label(table, column) for column in rest[::-1]]
        otherwise = "If the rows are meant to be one-hot, write them in 0s and 1s."
        raise Question(table.source, "which column has the labels?", offers, otherwise)
    classes = [one_hot.get(column, table.name(column)) for column in rest]
    table = with_booleans(table, set(filter(table.is_boolean, set(rest) - set(table.list_columns))))
    file = file._replace(table=table, roles=file.roles._replace(one_hot=rest))
    pieces = _pieces(source, file, classes if all(classes) else numbering(len(rest)))
    return LabelFeed(table.source, pieces, task.notes, file, None if all(classes) else len(rest))


def _with_roles(
    table: Table, label: int | None, one_hot: Collection[int], task: Task, examples: Table
) -> tuple[LabelsFile, Sequence[int]]:
    """The file with its id and other roles, and the columns that may be one-hot."""
    options, weight = task.options, _sample_weight_column(table, task, examples)
    own = (name for name in options.carried_columns if not lookup.has_column(examples, name))
    carried = {n: lookup.column_called(table, n, "") for n in own if lookup.has_column(table, n)}
    free = sorted(set(table.columns) - {label, weight, *table.list_columns, *one_hot})
    id_, key = find_key(table, free, examples, options)
    unused = sorted(set(table.columns) - {id_, weight, *carried.values()})
    rest = table.list_columns or list(one_hot) or unused
    if label is None and len(rest) == 1:  # a pandas Series, or a key and one more column
        has_key = table.is_text(rest[0]) and id_ is not None and table.has_names
        label = rest[0] if has_key or table.names[0] == "" else None
    texts = filter(table.is_text, set(free) - {label, *carried.values()})
    if id_ is None and not options.labels_in_order and list(texts):
        reason = "no column holds the examples' ids"
        task.notes.note(f"{table.source}: took the labels in order, since {reason}.")
    roles = Roles([], label, None if options.labels_in_order else id_, weight, carried)
    if not options.label_column:
        roles = roles._replace(watched={} if label is None else other_labels(table, roles))
    return LabelsFile(table, roles, None if key is None else examples.name_or_number(key)), rest


def _class_names(examples: Table, task: Task) -> set[str]:
    """Those that are given, or else the words in the names of the score columns."""
    given = task.options.classes or examples.classes
    if given is None and task.purpose.columns_are_classes:
        own = [name for name in examples.names[:MOST_NAMES_TRIED] if name]
        own = [name for name in own if names.role_key(name) not in names.ID + names.LABEL]
        given = own + [name.removeprefix(names.start_of(name)) for name in own]
    return {cells.spelling_key(name) for name in given or () if cells.is_word(name)}


def _named_one_hot(table: Table, task: Task) -> dict[int, str]:
    """The columns of 0s and 1s that are named like classes, as `cat` and `label_cat` are."""
    found = {}
    for column, name in enumerate(table.names):
        spelling = task.class_in_name(name or "")
        if spelling and all(map(cells.is_bit, table.sample(column))):
            found[column] = spelling
    are_one_hot = all(is_one_hot([cells.as_text(row[c]) for c in found]) for row in table.head)
    return found if len(found) > 1 and are_one_hot else {}


def _label_column(table: Table, task: Task, has_one_hot: bool) -> int | None:
    """By its name or its mark; or else the only one whose cells all name classes."""
    named = [
        *table.marked("class"),
        *lookup.columns_named(table, table.columns, names.LABEL),
        *table.marked("nominal")[-1:],
        *([] if has_one_hot else _worded(table)),
    ]
    ignored = task.options.ignored_labels()
    naming = [
        column
        for column in table.columns
        if task.class_names and not names.is_prediction_name(table.names[column] or "")
        if all(task.names_a_class(c) or c in ignored for c in table.sample(column))
    ]
    if len(table.names) == 1:
        return 0
    if named and (has_one_hot or len(naming) == 1):  # its name is no proof against those
        first = list(table.sample(named[0]))
        named = named if any(task.names_a_class(c) or not cells.is_word(c) for c in first) else []
    return next(iter(named), naming[0] if len(naming) == 1 and len(table.head) > 1 else None)


def _worded(table: Table) -> list[int]:
    """The one column with a name such as `actual_label`."""
    found = [c for c, name in enumerate(table.names) if name and names.says_label(name)]
    return found if len(found) == 1 and not table.has_fractions(found[0]) else []


def _sample_weight_column(table: Table, task: Task, examples: Table) -> int | None:
    """The examples' own sample weights come first."""
    if (given := task.options.sample_weight_column) is not None:
        is_here = lookup.has_column(table, given) and not lookup.has_column(examples, given)
        return lookup.find_column(table, given, "sample-weight") if is_here else None
    if lookup.columns_named(examples, examples.columns, names.SAMPLE_WEIGHT):
        return None
    return next(iter(lookup.columns_named(table, table.columns, names.SAMPLE_WEIGHT)), None)


def _listed(source: str, labels: Sequence[str], notes: Notes) -> LabelFeed:
    piece = Labels(encode(labels), lambda row: f"{source}, label {row + 1}")
    return LabelFeed(source, iter([piece]), notes)


def _pieces(source: Source, file: LabelsFile, one_hot: Sequence[str] | None) -> Iterator[Labels]:
    roles = file.roles
    for chunk in file.table.chunks(roles.wanted):
        coded = roles.labels_in(chunk)
        yield Labels(
            coded if one_hot is None else coded._replace(texts=one_hot),
            chunk.locator(roles.label),
            None if roles.id is None else chunk.texts[0],
            roles.sample_weights_in(chunk),
            roles.carried_in(chunk),
        )
    source.close()
