"""Text tables with the classes down the rows and the examples across, as in lecture notes."""

from collections.abc import Sequence

from svmloss_cli.readers.cells import is_word, spelling_key
from svmloss_cli.readers.columns.names import is_label_name, labelled_example, role_key
from svmloss_cli.readers.grid import grid
from svmloss_cli.readers.options import InputOptions
from svmloss_cli.readers.table import Table
from svmloss_cli.readers.text.rows import TextBody


def labelled_examples(table: Table) -> list[tuple[str, str]] | None:
    """The id and label in each of the headers, if all are like `image1(class=cat)`."""
    examples = []
    headings = table.names[1:] if _first_column_names_classes(table) else table.names
    for name in headings:
        if (example := labelled_example(name or "")) is None:
            return None
        examples.append(example)
    # P(class=cat), P(class=dog) are two classes, not two examples.
    return examples if len({name for name, _ in examples}) == len(examples) > 0 else None


def _first_column_names_classes(table: Table) -> bool:
    corner = table.names[0]
    if corner is not None and (role_key(corner) == "" or is_label_name(corner)):
        return True
    return any(map(is_word, table.sample(0)))


def transposed(body: TextBody, options: InputOptions) -> Table:
    """The table with an example in each row."""
    table, header, lines = body.table, body.header, body.all_lines()
    rows = [body.cells_of(line) for line in lines]
    numbers = [line.number for line in lines]
    skip = int(_first_column_names_classes(table))
    names: list[str | None] = [row[0] if skip else None for row in rows]
    columns: list[Sequence[str]] = [row[skip:] for row in rows]

    if header:
        headings = header.cells[skip:]
        extras: dict[str, Sequence[str]] = {"": headings}
        if examples := labelled_examples(table):
            extras = {"": [name for name, _ in examples], "label": [y for _, y in examples]}
        elif skip and _holds_labels(header.cells, rows, options):
            extras = {"label": headings}
        names += extras
        columns += extras.values()
        numbers += [header.number] * len(extras)

    def locate(row: int, column: int | None) -> str:
        line = "" if column is None else f"line {numbers[column]}"
        return table.place(line, row + skip)

    by_example = list(zip(*columns, strict=True))
    return grid(table.source, names, by_example, locate, body.shape.decimal_comma)


def _holds_labels(header: list[str], rows: list[list[str]], options: InputOptions) -> bool:
    """Whether a corner such as "label" is about the header beside it, or the classes below."""
    corner, *headings = header
    if options.labels or options.labels_file or not is_label_name(corner):
        return False
    classes = {spelling_key(row[0]) for row in rows}
    return role_key(corner) != "class" or all(spelling_key(cell) in classes for cell in headings)
