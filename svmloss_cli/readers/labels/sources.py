"""Opening the labels of `-y`, or of a file of their own."""

import os
import re
from collections.abc import Iterator, Sequence

from svmloss_cli.core.categories import encode
from svmloss_cli.errors import Offer, Question, UserError, quote
from svmloss_cli.notes import Notes
from svmloss_cli.readers.cells import (
    as_category,
    as_text,
    is_bit,
    is_word,
    spelling_key,
    whole_number,
)
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.lookup import (
    called,
    column_called,
    columns_named,
    find_column,
    has_column,
)
from svmloss_cli.readers.columns.roles import Roles, other_labels
from svmloss_cli.readers.columns.spellings import numbering
from svmloss_cli.readers.labels.feed import LabelFeed, Labels, LabelsFile, is_one_hot
from svmloss_cli.readers.labels.ids import find_key
from svmloss_cli.readers.layouts.cells import with_booleans
from svmloss_cli.readers.layouts.find import open_table
from svmloss_cli.readers.layouts.typed import typed_words
from svmloss_cli.readers.options import Task
from svmloss_cli.readers.purpose import LABELS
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
    options, source = task.options, Source(path)
    side = task.side_file(LABELS)._replace(
        position_shape=examples.position_shape, class_names=_class_names(examples, task)
    )
    table = open_table(source, side)
    label = find_column(table, options.label_column, "label")
    one_hot = _named_one_hot(table, side) if label is None else {}
    if label is None:
        label = _label_column(table, side, bool(one_hot))
    sample_weight = _sample_weight_column(table, task, examples)
    own = (
        n for n in options.carried_columns if has_column(table, n) and not has_column(examples, n)
    )
    carried = {name: column_called(table, name, "") for name in own}
    one_hot = one_hot if label is None else {}
    taken = {label, sample_weight, *table.list_columns, *one_hot}
    free = [column for column in table.columns if column not in taken]
    id_, key = find_key(table, free, examples, options)
    bits = (
        table.list_columns
        or list(one_hot)
        or [
            column
            for column in table.columns
            if column not in (id_, sample_weight, *carried.values())
        ]
    )
    if (
        label is None
        and len(bits) == 1
        and (
            table.names[0] == "" or (table.is_text(bits[0]) and id_ is not None and table.has_names)
        )
    ):
        [label] = bits  # a pandas Series, or a key and one more column
    has_other_text = (label is not None or bool(one_hot)) and any(
        map(table.is_text, set(free) - {id_, *carried.values()})
    )
    if id_ is None and has_other_text and not options.labels_in_order:
        task.notes.note(
            f"{table.source}: took the labels in order, since no column holds the examples' ids."
        )
    roles = Roles([], label, None if options.labels_in_order else id_, sample_weight, carried)
    if label is not None and not options.label_column:
        roles = roles._replace(watched=other_labels(table, roles))
    file = LabelsFile(table, roles, None if key is None else examples.name_or_number(key))
    if label is not None:
        return LabelFeed(table.source, _pieces(source, file, None), task.notes, file)

    first_row = [as_text(table.head[0][column]) for column in bits]
    if len(table.head) == 1 and not table.has_names and not is_one_hot(first_row):
        source.close()
        return _listed(table.source, list(map(as_category, table.head[0])), task.notes)
    if len(bits) < 2 or not all(is_bit(cell) or whole_number(cell) for cell in first_row):
        offers = [
            Offer(f"The labels are in {table.title(column)}.", label_column=name)
            for column, name in zip(bits[::-1], called(table, bits[::-1]), strict=True)
        ]
        otherwise = "If the rows are meant to be one-hot, write them in 0s and 1s."
        raise Question(table.source, "which column has the labels?", offers, otherwise)
    classes = [one_hot.get(column, table.names[column] or "") for column in bits]
    table = with_booleans(table, set(filter(table.is_boolean, set(bits) - set(table.list_columns))))
    file = file._replace(table=table, roles=roles._replace(one_hot=bits))
    pieces = _pieces(source, file, classes if all(classes) else numbering(len(bits)))
    return LabelFeed(table.source, pieces, task.notes, file, None if all(classes) else len(bits))


def _class_names(examples: Table, task: Task) -> set[str]:
    """Those that are given, or else the words in the names of the score columns."""
    given = task.options.classes or examples.classes
    if given is None and task.purpose.columns_are_classes:
        own = [name for name in examples.names[:MOST_NAMES_TRIED] if name]
        own = [name for name in own if names.role_key(name) not in names.ID + names.LABEL]
        given = own + [name.removeprefix(names.start_of(name)) for name in own]
    return {spelling_key(name) for name in given or () if is_word(name)}


def _named_one_hot(table: Table, task: Task) -> dict[int, str]:
    """The columns of 0s and 1s that are named like classes, as `cat` and `label_cat` are."""
    found = {}
    for column, name in enumerate(table.names):
        spelling = task.class_in_name(name or "")
        if spelling and all(map(is_bit, table.sample(column))):
            found[column] = spelling
    are_one_hot = all(is_one_hot([as_text(row[c]) for c in found]) for row in table.head)
    return found if len(found) > 1 and are_one_hot else {}


def _label_column(table: Table, task: Task, has_one_hot: bool) -> int | None:
    """By its name or its mark; or else the only one whose cells all name classes."""
    named = [
        *table.marked("class"),
        *columns_named(table, table.columns, names.LABEL),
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
        cells = list(table.sample(named[0]))
        named = named if any(task.names_a_class(c) or not is_word(c) for c in cells) else []
    return next(iter(named), naming[0] if len(naming) == 1 and len(table.head) > 1 else None)


def _worded(table: Table) -> list[int]:
    """The one column with a name such as `actual_label`."""
    found = [c for c, name in enumerate(table.names) if name and names.says_label(name)]
    return found if len(found) == 1 and not table.has_fractions(found[0]) else []


def _sample_weight_column(table: Table, task: Task, examples: Table) -> int | None:
    """The examples' own sample weights come first."""
    if (given := task.options.sample_weight_column) is not None:
        is_here = has_column(table, given) and not has_column(examples, given)
        return find_column(table, given, "sample-weight") if is_here else None
    if columns_named(examples, examples.columns, names.SAMPLE_WEIGHT):
        return None
    return next(iter(columns_named(table, table.columns, names.SAMPLE_WEIGHT)), None)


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
