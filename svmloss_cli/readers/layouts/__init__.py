"""Finding the table in what a format has parsed: its header, its list, its direction."""

from svmloss_cli.errors import UserError
from svmloss_cli.readers.columns import names
from svmloss_cli.readers.contents import Arrays, Content, Document, ParseOptions
from svmloss_cli.readers.formats import find_format
from svmloss_cli.readers.layouts.header import find_opening
from svmloss_cli.readers.layouts.sideways import labelled_examples, transposed
from svmloss_cli.readers.limits import CLASS_LIMIT, check_classes, check_width
from svmloss_cli.readers.options import Reading
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Table
from svmloss_cli.readers.text.rows import TextBody, TextRows


class EmptyTableError(UserError):
    """The file is readable, but has no rows."""


def parsed(source: Source, reading: Reading) -> Content:
    """What a file of any format holds, before its table is looked for."""
    options, purpose = reading.options, reading.purpose
    found = find_format(source, options.encoding)
    if found.only_holds and purpose.columns_are_classes:
        advice = "Give it to `svmloss train`, or as --features with --model."
        raise UserError(f"{found.only_holds}, not scores. {advice}", source.name)
    if not found.has_lines:
        options.refuse_text_options(source.name)
    if options.sheet is not None and not found.has_sheets:
        raise UserError("--sheet applies only to a workbook.", source.name)
    parsing = ParseOptions(
        reading.notes,
        options.delimiter,
        options.decimal_comma,
        options.skip_lines,
        options.sheet,
        wants_text=purpose.values_are_text,
    )
    return found.parse(source, parsing)


def open_table(source: Source, reading: Reading) -> Table:
    """Any file as a table with an example, a label or a row of a matrix in each row."""
    table, purpose = table_in(parsed(source, reading), source.name, reading), reading.purpose
    check_width(len(table.names), source.name)
    if not table.head or not table.names:
        raise EmptyTableError(f"there are no {purpose.row_noun} in it.", source.name)
    has_list = any(isinstance(cell, str) and "[" in cell for cell in table.head[0])
    if has_list and purpose.has_examples:
        from svmloss_cli.readers.layouts.cells import with_list_spread

        return with_list_spread(table, reading)
    return table


def table_in(content: Content, source: str, reading: Reading) -> Table:
    """The table in what a format has parsed."""
    if isinstance(content, TextRows):
        return _text_table(content, reading)
    if isinstance(content, Arrays):
        from svmloss_cli.readers.layouts.arrays import arrays_table

        return arrays_table(source, content.named, reading)
    if isinstance(content, Document):
        from svmloss_cli.readers.layouts.documents import document_table

        return document_table(source, content.value, reading)
    reading.options.refuse_transpose(source)
    if isinstance(content, Table):
        return content
    from svmloss_cli.readers.layouts.records import record_table

    return record_table(content, reading)


def _text_table(text: TextRows, reading: Reading) -> Table:
    _refuse_too_many_numbers(text, reading)
    titles, header, rows = find_opening(text.head, text.separator, reading, text.source)
    if titles:
        span = " to ".join(map(str, sorted({titles[0].number, titles[-1].number})))
        reading.notes.note(f"{text.source}: skipped line {span} as a title.")
    body = TextBody(text, header, rows)
    is_sideways = reading.options.transpose
    if body.table.head and (is_sideways or (is_sideways is None and labelled_examples(body.table))):
        return transposed(body, reading.options)
    return body.table


def _refuse_too_many_numbers(text: TextRows, reading: Reading) -> None:
    """By a rough count, since deciding a million roles takes most of a minute."""
    options, last = reading.options, text.head[-1].cells if text.head else []
    if len(last) > CLASS_LIMIT and not options.score_columns and not options.transpose:
        roles = {
            *names.LABEL,
            *names.ID,
            *names.SAMPLE_WEIGHT,
            *names.SKIPPED_IF_WHOLE,
            *names.ALWAYS_SKIPPED,
        }
        named = sum(cell.casefold() in roles for cell in text.head[0].cells)
        given = (
            options.id_column,
            reading.sample_weight_column,
            not options.labels and not options.labels_file,
        )
        check_classes(
            len(last) - max(named, sum(map(bool, given))) - sum(c[:1].isalpha() for c in last),
            text.source,
        )
