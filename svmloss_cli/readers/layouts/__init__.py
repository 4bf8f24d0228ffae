"""Finding the table in what a format has parsed: its header, its list, its direction."""

from svmloss_cli.errors import UserError
from svmloss_cli.readers.contents import Arrays, Content, Document, ParseOptions
from svmloss_cli.readers.formats import DELIMITED, find_format
from svmloss_cli.readers.layouts.header import find_opening
from svmloss_cli.readers.layouts.records import record_table
from svmloss_cli.readers.layouts.sideways import labelled_examples, transposed
from svmloss_cli.readers.limits import check_width
from svmloss_cli.readers.options import Reading
from svmloss_cli.readers.source import Source
from svmloss_cli.readers.table import Table
from svmloss_cli.readers.text.rows import TextBody, TextRows


def open_table(source: Source, reading: Reading) -> Table:
    """Any file as a table with an example, a label or a row of a matrix in each row."""
    options, purpose = reading.options, reading.purpose
    found = find_format(source, options.encoding)
    if found.only_holds and purpose == "scores":
        advice = "Give it to `svmloss train`, or as --features with --model."
        raise UserError(f"{found.only_holds}, not scores. {advice}", source.name)
    if found is not DELIMITED:
        options.refuse_text_options(source.name)
    parsing = ParseOptions(
        options.delimiter,
        options.decimal_comma,
        options.skip_lines,
        has_phrases=purpose == "labels",
    )
    table = _table_in(found.parse(source, parsing), source.name, reading)
    check_width(len(table.names), source.name)
    if not table.head or not table.names:
        wanted = {"labels": "labels", "matrix": "numbers"}.get(purpose, "examples")
        raise UserError(f"there are no {wanted} in it.", source.name)
    return table


def _table_in(content: Content, source: str, reading: Reading) -> Table:
    if isinstance(content, TextRows):
        return _text_table(content, reading)
    if isinstance(content, Arrays):
        from svmloss_cli.readers.layouts.arrays import arrays_table

        return arrays_table(source, content.named, reading)
    if isinstance(content, Document):
        from svmloss_cli.readers.layouts.documents import document_table

        return document_table(source, content.value, reading)
    reading.options.refuse_transpose(source)
    return content if isinstance(content, Table) else record_table(content, reading)


def _text_table(text: TextRows, reading: Reading) -> Table:
    titles, header, rows = find_opening(text.head, text.separator, reading, text.source)
    if titles:
        span = " to ".join(map(str, sorted({titles[0].number, titles[-1].number})))
        reading.notes.note(f"{text.source}: skipped line {span} as a title.")
    body = TextBody(text, header, rows)
    if rows and (reading.options.transpose or labelled_examples(body.table)):
        return transposed(body, reading.options)
    return body.table
