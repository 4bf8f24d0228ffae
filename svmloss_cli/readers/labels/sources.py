"""Opening the labels of `-y`, or of a file of their own."""

from collections.abc import Iterator, Sequence

from svmloss_cli.errors import UserError
from svmloss_cli.notes import Notes
from svmloss_cli.readers.cells import as_text, is_number, whole_number
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.lookup import columns_named, find_column
from svmloss_cli.readers.columns.roles import id_by_name
from svmloss_cli.readers.columns.spellings import numbering
from svmloss_cli.readers.labels.feed import LabelFeed, Labels, is_one_hot
from svmloss_cli.readers.layouts import open_table
from svmloss_cli.readers.layouts.typed import typed_words
from svmloss_cli.readers.options import Reading
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Coded, Table, Wanted, encode, present


def open_labels(reading: Reading, examples: Table) -> LabelFeed | None:
    """The labels that are given apart from the examples, if any are."""
    options, notes = reading.options, reading.notes
    if options.labels:
        known = [*filter(None, examples.names), *(options.classes or examples.classes or ())]
        return _listed(
            "-y", [w for text in options.labels for w in typed_words("-y", text, known)], notes
        )
    if options.labels_file is None:
        return None
    source = Source(options.labels_file)
    table = open_table(source, reading.side_file("labels"))
    columns = table.columns
    label = find_column(table, options.label_column, "label")
    if label is None:
        named = iter(columns_named(table, columns, names.LABEL))
        label = next(named, 0 if len(columns) == 1 else None)
    others = [column for column in columns if column != label and column not in table.list_columns]
    has_id_column = options.id_column is not None and options.id_column in table.names
    id_ = (
        find_column(table, options.id_column, "id") if has_id_column else id_by_name(table, others)
    )
    key = None
    have_ids = options.id_column is not None or (_has_named_id(table) and _has_named_id(examples))
    if not have_ids and (shared := _shared_key(table, others, examples)) is not None:
        id_, key = shared, table.names[shared]
    bits = table.list_columns or [column for column in columns if column != id_]
    if label is None and len(bits) == 1 and table.names[0] == "":  # a pandas Series
        [label] = bits
    if label is not None:
        pieces = _column(table, Wanted((), [label], present(id_)))
        return LabelFeed(table.source, _closing(source, pieces), notes, key=key)

    first_row = [as_text(table.head[0][column]) for column in bits]
    if len(table.head) == 1 and not table.has_names and not is_one_hot(first_row):
        source.close()
        return _listed(table.source, [as_text(cell) for cell in table.head[0]], notes)
    if len(bits) < 2 or any(whole_number(cell) is None for cell in first_row):
        raise UserError(
            "say which column holds the labels with --label-column, or write one-hot rows in 0s "
            "and 1s.",
            table.source,
        )
    classes = [table.names[column] or "" for column in bits]
    positions = None if all(classes) else len(bits)
    pieces = _one_hot(
        table, Wanted(bits, texts=present(id_)), numbering(len(bits)) if positions else classes
    )
    return LabelFeed(table.source, _closing(source, pieces), notes, positions, key)


def _has_named_id(table: Table) -> bool:
    """An unnamed index may only count the rows."""
    named = [column for column, name in enumerate(table.names) if name and names.role_key(name)]
    return id_by_name(table, named) is not None


def _shared_key(table: Table, columns: Sequence[int], examples: Table) -> int | None:
    """A column that the examples have too, with another text in each row, such as `path`."""
    for column in columns:
        name, cells = table.names[column], list(table.sample(column))
        is_shared = bool(name) and name in examples.names
        has_role = names.role_key(name or "") in names.LABEL + names.SKIPPED_IF_WHOLE
        is_key = len(set(cells)) == len(cells) and not any(map(is_number, cells))
        if is_shared and is_key and not has_role:
            return column
    return None


def _listed(source: str, labels: Sequence[str], notes: Notes) -> LabelFeed:
    piece = Labels(encode(labels), lambda row: f"{source}, label {row + 1}")
    return LabelFeed(source, iter([piece]), notes)


def _closing(source: Source, pieces: Iterator[Labels]) -> Iterator[Labels]:
    yield from pieces
    source.close()


def _column(table: Table, wanted: Wanted) -> Iterator[Labels]:
    for chunk in table.chunks(wanted):
        yield Labels(chunk.categories[0], chunk.locator(wanted.categories[0]), *chunk.texts)


def _one_hot(table: Table, wanted: Wanted, classes: Sequence[str]) -> Iterator[Labels]:
    for chunk in table.chunks(wanted):
        bits = chunk.numbers
        fits = ((bits == 1).sum(axis=1) == 1) & ((bits != 0).sum(axis=1) == 1)
        if not fits.all():
            raise UserError(
                "a one-hot row has a single 1 among 0s, and this one does not. If one column "
                "holds the labels, name it with --label-column.",
                chunk.locate(int(fits.argmin()), None),
            )
        yield Labels(Coded(bits.argmax(axis=1), classes), chunk.locator(None), *chunk.texts)
