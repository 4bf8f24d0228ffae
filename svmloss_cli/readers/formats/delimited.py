"""Text tables: comma, semicolon, tab, spaces or Markdown."""

import re
from itertools import islice

import numpy as np

from svmloss_cli.readers.formats.catalog import ParseOptions
from svmloss_cli.readers.source import Source, not_utf8
from svmloss_cli.readers.table import CLASS_LIMIT, HEAD_ROWS, check_width
from svmloss_cli.readers.text import blocks
from svmloss_cli.readers.text.blocks import QUOTE, TextBlock
from svmloss_cli.readers.text.dialect import (
    dialect_of,
    find_separator,
    split_lines,
    split_off_sep_line,
)
from svmloss_cli.readers.text.rows import TextRows

FEWEST_HEAD_ROWS = 4  # however long they are
MOST_KEPT_COMMENTS = 50  # the last may name the columns
_COMMENTS = rb"(?:(?:#(?:[ \t].*|[^,;\t|\n]*))?\n)*"


def parse(source: Source, options: ParseOptions) -> TextRows:
    """Reads enough rows to find the separator, and for others to find the header."""
    skip, is_large = options.skip_lines or 0, blocks.is_large(source)
    rest = (_not_too_wide(block.from_line(skip + 1)) for block in blocks.line_blocks(source))
    opening, size = TextBlock(b"", source.name, skip + 1), blocks.HEAD_BYTES
    while True:
        while len(opening.data) <= size and (block := next(rest, None)):
            opening = opening.with_data(opening.data + block.data)
        comments = opening.data[: len(re.findall(b"^" + _COMMENTS, opening.data)[0])].count(b"\n")
        if comments > MOST_KEPT_COMMENTS:
            opening = opening.from_line(opening.first_line + comments - MOST_KEPT_COMMENTS)
            continue
        is_whole = len(opening.data) <= size
        part = opening.with_data(opening.data[: opening.data.find(b"\n", size) + 1 or None])
        is_last_try = is_whole or len(part.data) > blocks.LINE_LIMIT // 2
        size = 3 * len(part.data)
        if not is_last_try and part.line_count <= FEWEST_HEAD_ROWS:
            continue
        text, first_line = part.text(), part.first_line
        if "\0" in text:  # valid in UTF-8, but the mark of UTF-16 or of a binary file
            raise not_utf8(part.source, first_line + text.count("\n", 0, text.index("\0")))
        declared, text = split_off_sep_line(text)
        given = options.delimiter or declared
        separator = (
            dialect_of(given, text)
            if given
            else find_separator(
                text, options.decimal_comma, options.wants_text, options.rank_header
            )
        )
        head = list(islice(split_lines(text, separator, first_line), HEAD_ROWS))
        if is_last_try or len(head) > FEWEST_HEAD_ROWS:
            break
    may_end_in_quotes = not is_whole and '"' in text and len(head) > 2
    head = head[:-1] if may_end_in_quotes else head
    return TextRows(source.name, separator, head, opening, rest, options.decimal_comma, is_large)


def _not_too_wide(block: TextBlock) -> TextBlock:
    """Refuses a line with too many cells before it is split, which takes 30 times its size."""
    for line in block.lines_longer_than(2 * CLASS_LIMIT):
        check_width(_cell_count(line), block.source)
    return block


def _cell_count(line: bytes) -> int:
    """How many cells a line has, whatever its separator. What stands in quotes is one cell."""
    text = np.frombuffer(line.strip(b" \t,;|"), np.uint8)
    if QUOTE in line:
        text = text[~np.logical_xor.accumulate(text == QUOTE)]
    counts = [np.count_nonzero(text == mark) for mark in b"\t;|,"]
    # Where another mark is about as common as the comma, the commas are decimal ones.
    marks = next(count for count in counts if count >= max(counts) - 1)
    is_space = text == ord(" ")
    return 1 + int(marks or np.count_nonzero(is_space[1:] & ~is_space[:-1]))
