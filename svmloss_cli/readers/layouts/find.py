"""Opens a file of any format, and finds the table in it: its header, its list, its direction."""

from collections.abc import Sequence
from itertools import chain

from svmloss_cli.messages import UserError
from svmloss_cli.readers.cells import is_word, refuse_uncomputed, spelling_key
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.columns.names import is_label_name, labelled_example, role_key
from svmloss_cli.readers.formats import catalog
from svmloss_cli.readers.layouts.header import find_header
from svmloss_cli.readers.layouts.pasted import as_pasted
from svmloss_cli.readers.layouts.typed import typed_table, typed_words
from svmloss_cli.readers.limits import CLASS_LIMIT, check_classes, check_width
from svmloss_cli.readers.options import InputOptions, Task
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Table, grid
from svmloss_cli.readers.text.rows import TextBody, TextRows


class EmptyTableError(UserError):
    """The file is readable, but has no rows."""


def parsed(source: Source, task: Task, found: catalog.Format) -> catalog.Content:
    """What a file of any format holds, before its table is looked for."""
    options, purpose = task.options, task.purpose
    if found.only_holds and purpose.columns_are_classes:
        advice = "Give it to `svmloss train`, or as --features with --model."
        raise UserError(f"{found.only_holds}, not scores. {advice}", source.name)
    if not found.has_lines:
        options.refuse_text_options(source.name)
    if options.sheet is not None and not found.has_sheets:
        raise UserError("--sheet applies only to a workbook.", source.name)
    if found.is_text and not (options.delimiter or options.skip_lines):
        if isinstance(pasted := as_pasted(source), str):
            return pasted
        source, found = pasted, found if pasted is source else catalog.DELIMITED
    given = options.delimiter, options.decimal_comma, options.skip_lines, options.sheet
    parsing = catalog.ParseOptions(task.notes, *given, purpose.values_are_text, options.index_base)
    return found.parse(source, parsing)


def open_table(source: Source, task: Task) -> Table:
    """Any file as a table with an example, a label or a row of a matrix in each row."""
    content = parsed(source, task, catalog.find_format(source, task.options.encoding))
    table, purpose = table_in(content, source.name, task), task.purpose
    check_width(len(table.names), source.name)
    if not table.head or not table.names:
        raise EmptyTableError(f"there are no {purpose.row_noun} in it.", source.name)
    has_list = any(isinstance(cell, str) and "[" in cell for cell in table.head[0])
    if has_list and purpose.has_examples:
        from svmloss_cli.readers.layouts.cells import with_list_spread

        return with_list_spread(table, task)
    return table


def table_in(content: catalog.Content, source: str, task: Task) -> Table:
    if isinstance(content, str) and task.purpose.values_are_text:
        return grid(source, [None], [[label] for label in typed_words(source, content)])
    if isinstance(content, str):
        return typed_table(source, [content], task)
    if isinstance(content, TextRows):
        return _text_table(content, task)
    if isinstance(content, catalog.Arrays):
        from svmloss_cli.readers.layouts.arrays import arrays_table

        return arrays_table(source, content.named, task)
    if isinstance(content, catalog.Document):
        from svmloss_cli.readers.layouts.documents import document_table

        return document_table(source, content.value, task)
    task.options.refuse_transpose(source)
    if isinstance(content, Table):
        return content
    from svmloss_cli.readers.layouts.records import record_table

    return record_table(content, task)


def _text_table(text: TextRows, task: Task) -> Table:
    _refuse_too_many_numbers(text, task)
    body = TextBody(text, *find_header(text, task))
    is_sideways = task.options.transpose
    if is_sideways is None:
        is_sideways = bool(body.table.head and _labelled_examples(body.table))
    if is_sideways and body.table.head:
        return _transposed(body, task.options)
    # `train` holds all its examples anyway. Labels that are apart are matched by the first ids.
    is_held = task.preparation and task.preparation.is_training and not task.options.labels_file
    return body.with_fair_head() if is_held else body.table


def _refuse_too_many_numbers(text: TextRows, task: Task) -> None:
    """Refuses by a rough count, since deciding a million roles takes most of a minute."""
    options, last = task.options, text.head[-1].cells if text.head else []
    if len(last) > CLASS_LIMIT and not options.score_columns and not options.transpose:
        roles = {*names.HAVE_A_ROLE, *names.ALSO_DATA, *names.SAMPLE_WEIGHT, *names.ALWAYS_SKIPPED}
        named = sum(cell.casefold() in roles for cell in text.head[0].cells)
        has_labels = not options.labels and not options.labels_file
        given = sum(map(bool, (options.id_column, options.sample_weight_column, has_labels)))
        words = sum(cell[:1].isalpha() for cell in last)
        check_classes(len(last) - max(named, given) - words, text.source)


def _labelled_examples(table: Table) -> list[tuple[str, str]] | None:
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


def _transposed(body: TextBody, options: InputOptions) -> Table:
    """The table with an example in each row."""
    table, header, lines = body.table, body.header, body.all_lines()
    rows = [body.cells_of(line) for line in lines]
    numbers = [line.number for line in lines]
    skip = int(_first_column_names_classes(table))
    names: list[str | None] = [row[0].removesuffix(":") if skip else None for row in rows]
    columns: list[Sequence[str]] = [row[skip:] for row in rows]

    if header:
        headings = header.cells[skip:]
        extras: dict[str, Sequence[str]] = {"": headings}
        if examples := _labelled_examples(table):
            extras = {"": [name for name, _ in examples], "label": [y for _, y in examples]}
        elif skip and _holds_labels(header.cells, rows, options):
            extras = {"label": headings}
        names += extras
        columns += extras.values()
        numbers += [header.number] * len(extras)

    def locate(row: int, column: int | None) -> str:
        line = "" if column is None else f"line {numbers[column]}"
        return table.place(line, row + skip)

    for cell in chain(filter(None, names), *columns) if body.has_formulas else ():
        refuse_uncomputed(cell, table.source)
    by_example = list(zip(*columns, strict=True))
    return grid(table.source, names, by_example, locate, body.shape.decimal_comma)


def _holds_labels(header: list[str], rows: list[list[str]], options: InputOptions) -> bool:
    """Whether a corner such as "label" is about the header beside it, or the classes below."""
    corner, *headings = header
    if options.labels or options.labels_file or not is_label_name(corner):
        return False
    classes = {spelling_key(row[0]) for row in rows}
    return role_key(corner) != "class" or all(spelling_key(cell) in classes for cell in headings)
