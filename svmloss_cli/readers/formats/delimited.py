"""Text tables: comma, semicolon, tab, spaces or Markdown."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from svmloss_cli.readers.formats.catalog import ParseOptions
from svmloss_cli.readers.limits import HEAD_ROWS
from svmloss_cli.readers.source import Source, not_utf8
from svmloss_cli.readers.text import blocks, dialect
from svmloss_cli.readers.text.blocks import QUOTE, TextBlock
from svmloss_cli.readers.text.rows import TextRows

FEWEST_HEAD_ROWS = 4  # however long they are
MOST_KEPT_COMMENTS = 50  # the last may name the columns

_NO_COMMENT = rb"(?m)^(?!#(?:[ \t].*|[^,;\t|\n]*)$)."


def parse(source: Source, options: ParseOptions) -> TextRows:
    return text_rows(source, blocks.line_blocks(source), options)


def text_rows(source: Source, text: Iterator[TextBlock], options: ParseOptions) -> TextRows:
    """Reads enough rows to find the separator, and for others to find the header.

    Only the text decides how many rows that is, never the timing of a pipe.
    """
    skip, is_large = options.skip_lines or 0, blocks.is_large(source)
    rest: Iterator[TextBlock] = (blocks.not_too_wide(block.from_line(skip + 1)) for block in text)
    opening = _from_last_comments(TextBlock(b"", source.name, skip + 1), rest)
    lines, size = HEAD_ROWS + 1, blocks.HEAD_BYTES
    while True:
        while (end := _end_of_head(opening, lines, size)) is None:
            if source.pauses_after(opening.data) or not (block := next(rest, None)):
                break
            opening = blocks.joined([opening, block])
        part = opening.with_data(opening.data[:end])
        is_last_try = end is None or end > blocks.LINE_LIMIT // 2
        is_long = len(part.data) > size
        lines, size = (0, 3 * len(part.data)) if is_long else (3 * lines, size)
        if not is_last_try and part.line_count <= FEWEST_HEAD_ROWS:
            continue
        separator, head = _split(part, options)
        is_enough = is_last_try or _has_enough_rows(head, is_long)
        # So much text in so few rows is likely a quote that never closes. This finds it quickly.
        if is_enough or len(part.data) > blocks.LARGE_BYTES:
            opening, rest = _in_whole_rows(opening, rest, separator)
        if is_enough:
            break
    may_end_in_quotes = end is not None and QUOTE in part.data and len(head) > 2
    head = (head[:-1] if may_end_in_quotes else head)[:HEAD_ROWS]
    return TextRows(
        source.name, separator, head, opening, rest, options.decimal_comma, is_large, source.is_live
    )


def _has_enough_rows(head: list[dialect.Line], is_long: bool) -> bool:
    rows = sum(line.cells[0].partition(" ")[0] != "#" for line in head)
    return len(head) >= HEAD_ROWS or (is_long and rows > FEWEST_HEAD_ROWS)


def _in_whole_rows(
    opening: TextBlock, rest: Iterator[TextBlock], separator: str
) -> tuple[TextBlock, Iterator[TextBlock]]:
    """The same text, in blocks that do not end inside a quoted cell."""
    if separator == dialect.MARKDOWN:
        return opening, rest
    rest = blocks.record_blocks(chain([opening], rest), separator)
    return next(rest, opening), rest


def _from_last_comments(opening: TextBlock, rest: Iterator[TextBlock]) -> TextBlock:
    """Reads up to the first line that is no comment, and drops all but the last comments."""
    for block in rest:
        opening = blocks.joined([opening, block])
        first = re.search(_NO_COMMENT, opening.data)
        comments = opening.data.count(b"\n", 0, first.start() if first else None)
        opening = opening.from_line(opening.first_line + comments - MOST_KEPT_COMMENTS)
        if first:
            break
    return opening


def _end_of_head(opening: TextBlock, lines: int, size: int) -> int | None:
    """The end of the line that passes `size` or, if sooner, of so many filled lines (0 for any).

    It is None if more must be read first.
    """
    end = opening.data.find(b"\n", size) + 1 or None
    if not lines:
        return end
    filled = re.compile(rb"\S.*\n").finditer(opening.data, 0, end or len(opening.data))
    return next((line.end() for line in islice(filled, lines - 1, None)), end)


def _split(part: TextBlock, options: ParseOptions) -> tuple[str, list[dialect.Line]]:
    """The separator, and the first rows."""
    if (at := part.data.find(b"\0")) >= 0:  # valid in UTF-8, but the mark of UTF-16 or of binary
        raise not_utf8(part.source, part.first_line + part.data.count(b"\n", 0, at))
    declared, text = dialect.split_off_sep_line(part.text())
    if given := options.delimiter or declared:
        separator = dialect.dialect_of(given, text)
    else:
        separator = dialect.find_separator(text, options.decimal_comma, options.wants_text)
    if separator != dialect.MARKDOWN and "#" in text:
        text = blocks.without_open_comments(part.with_data(text.encode()), separator).text()
    return separator, list(
        islice(dialect.split_lines(text, separator, part.first_line), HEAD_ROWS + 1)
    )
