"""Text in blocks of whole records, so that each can be parsed on its own."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from svmloss_cli.core.arrays import AnyArray, Indexes
from svmloss_cli.messages import UserError
from svmloss_cli.readers.limits import CLASS_LIMIT, check_width
from svmloss_cli.readers.source import Source, decode
from svmloss_cli.scanner import has_scanner

BLOCK_BYTES = 2 << 20
HEAD_BYTES = 1 << 16  # from which a layout is decided
QUICK_BYTES = 1 << 12  # below this, importing a quick parser takes longer than it saves
LARGE_BYTES = 4 << 20  # above this, a missing scanner is worth a note
LINE_LIMIT = 64 << 20

QUOTE, LINE_END = ord('"'), ord("\n")
CLOSING_QUOTE = r'"(?<!"")(?:"")*(?!")'  # inside a quoted cell, the next one that is not doubled
# `#tag,"two` may begin a row. Programs that write tables put no space before a quote.
COMMENT = r'^ *#(?: |[^"\n]* ").*'

NumberedLine = tuple[int, str]


class TextBlock:
    """Lines that each end in a bare line feed."""

    def __init__(self, data: bytes, source: str, first_line: int) -> None:
        self.data, self.source, self.first_line = data, source, first_line

    @cached_property
    def line_count(self) -> int:
        # `bytes.count` takes several times as long as either of these.
        if len(self.data) >= QUICK_BYTES and has_scanner():
            from svmloss_cli.scanner import _scanner

            return _scanner.count_lines(self.data)
        return int(np.count_nonzero(np.frombuffer(self.data, np.uint8) == LINE_END))

    def with_data(self, data: bytes) -> "TextBlock":
        """A block of other lines, which start at the same place."""
        return TextBlock(data, self.source, self.first_line)

    def text(self) -> str:
        return decode(self.data, self.source, self.first_line)

    def numbered_lines(self) -> Iterator[NumberedLine]:
        """Each line that is not empty, with its number, and without spaces at its ends."""
        lines = enumerate(map(str.strip, self.text().split("\n")), self.first_line)
        return ((number, line) for number, line in lines if line)

    def lines_longer_than(self, size: int) -> Iterator[bytes]:
        start = 0  # moves up to `size` bytes at a step, so short lines cost almost no time
        while start + size < len(self.data):
            end = self.data.rfind(LINE_END, start, start + size + 1)
            if end < 0:
                end = self.data.index(LINE_END, start)
                yield self.data[start:end]
            start = end + 1

    def valid_bytes(self) -> bytes:
        """The bytes, checked to be UTF-8, for a parser that does not check."""
        if not self.data.isascii():
            self.text()
        return self.data

    def place(self, offset: int = 0) -> str:
        return f"{self.source}, line {self.first_line + self.data.count(LINE_END, 0, offset)}"

    def from_line(self, line: int) -> "TextBlock":
        skip = max(0, line - self.first_line)
        *skipped, rest = self.data.split(b"\n", min(skip, len(self.data)))
        return TextBlock(rest, self.source, self.first_line + len(skipped))


def is_large(source: Source) -> bool:
    """Whether the text is so large that the scanner would save time that the user notices."""
    return not source.is_pipe and len(source.peek(LARGE_BYTES)) == LARGE_BYTES


def line_blocks(source: Source) -> Iterator[TextBlock]:
    """The whole source, a block at a time. A block ends early where a pipe pauses."""
    line, ahead = 1, b""
    while True:
        data, ahead = _whole_lines(source, ahead, line)
        if not data:
            return
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        block = TextBlock(data if data.endswith(b"\n") else data + b"\n", source.name, line)
        line += block.line_count
        yield block


def _whole_lines(source: Source, ahead: bytes, line: int) -> tuple[bytes, bytes]:
    """The next lines, which start with `ahead`, and what was read beyond them."""
    parts = [ahead]
    while more := source.read_what_has_come(BLOCK_BYTES):
        if more.endswith(b"\n") or (not source.is_pipe and len(more) < BLOCK_BYTES):
            return b"".join(filter(None, [*parts, more])), b""
        # A carriage return at the very end may be half of a Windows line end.
        if end := more.rfind(b"\n") + 1 or more.rfind(b"\r", 0, -1) + 1:
            return b"".join([*parts, memoryview(more)[:end]]), more[end:]
        parts.append(more)
        if sum(map(len, parts)) > LINE_LIMIT:
            raise UserError(
                f"the line is longer than the limit of {LINE_LIMIT >> 20} MB.",
                f"{source.name}, line {line}",
            )
    return b"".join(parts), b""


def joined(blocks: Sequence[TextBlock]) -> TextBlock:
    return blocks[0].with_data(b"".join(block.data for block in blocks))


def first_lines(
    blocks: Iterator[TextBlock], lines_of: Callable[[TextBlock], Iterable[NumberedLine]], count: int
) -> tuple[list[NumberedLine], Iterator[TextBlock]]:
    """Up to `count` lines, which do not depend on where blocks end, and the blocks from them on."""
    lines: list[NumberedLine] = []
    seen, size = [], 0
    for block in blocks:
        seen.append(block)
        for number, line in lines_of(block):
            lines.append((number, line))
            size += len(line)
            if len(lines) == count or size >= BLOCK_BYTES:
                return lines, chain(seen, blocks)
        if not lines or lines[-1][0] < block.first_line:
            seen.pop()
    return lines, iter(seen)


def not_too_wide(block: TextBlock) -> TextBlock:
    """Refuses a line with too many cells before it is split, which takes 30 times its size."""
    for line in block.lines_longer_than(2 * CLASS_LIMIT):
        check_width(_cell_count(line), block.source)
    return block


def _cell_count(line: bytes) -> int:
    """How many cells a line has, whatever its separator."""
    text = outside_quotes(line.strip(b" \t,;|"))
    counts = [np.count_nonzero(text == mark) for mark in b"\t;|,"]
    # Where another mark is about as common as the comma, the commas are decimal ones.
    marks = next(count for count in counts if count >= max(counts) - 1)
    is_space = text == ord(" ")
    return 1 + int(marks or np.count_nonzero(is_space[1:] & ~is_space[:-1]))


def outside_quotes(line: bytes) -> AnyArray:
    """The bytes of a line that do not stand between double quotes."""
    text = np.frombuffer(line, np.uint8)
    return text[~np.logical_xor.accumulate(text == QUOTE)] if QUOTE in line else text


def record_blocks(blocks: Iterable[TextBlock], separator: str) -> Iterator[TextBlock]:
    """Cuts blocks anew where a quoted cell, with line ends in it, runs on from one to the next."""
    held: list[TextBlock] = []
    for block in blocks:
        if held and not re.search(CLOSING_QUOTE.encode(), block.data):
            held.append(block)
        else:
            block = without_open_comments(joined([*held, block]) if held else block, separator)
            cut = _open_record(block, separator) if QUOTE in block.data else None
            whole = block if cut is None else block.with_data(block.data[:cut])
            held = [] if cut is None else [block.from_line(block.first_line + whole.line_count)]
            if whole.data:
                yield whole
        if sum(len(part.data) for part in held) > LINE_LIMIT:
            problem = f"a quote opens here and does not close within {LINE_LIMIT >> 20} MB."
            raise UserError(problem, held[0].place())
    if held:
        raise UserError("a quote opens here and never closes.", held[0].place())


def without_open_comments(block: TextBlock, separator: str) -> TextBlock:
    """Empties each comment that leaves a quote open, which would take in the lines below it."""
    if b"#" not in block.data or not re.search(rb'\n *#.*"', b"\n" + block.data):
        return block
    quoted = _quoted_cell(separator)

    def kept(found: re.Match[bytes]) -> bytes:
        cells = re.finditer(quoted, found["comment"] or b"")
        return b"" if any(cell["unclosed"] is not None for cell in cells) else found[0]

    pattern = rb"(?m)(?P<comment>%b)|%b" % (COMMENT.encode(), quoted)
    return block.with_data(re.sub(pattern, kept, block.data))


def _quoted_cell(separator: str) -> bytes:
    """A pattern for a cell that begins with a quote."""
    edge = re.escape(separator).encode() + (rb"\t" if separator == " " else b"")
    opening, inside = rb'(?<![^%b\n]) *"' % edge, rb'[^"]*(?:""[^"]*)*'
    return opening + inside + rb'(?:"(?P<end> *[%b\n])?|(?P<unclosed>\Z))' % edge


def paired_quotes(data: bytes, separator: str) -> Indexes | None:
    """Where the quotes are, if each opens or closes a cell or is doubled inside one."""
    text = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(text == QUOTE)
    # Before the first byte stands, by wrapping round, the block's last line end.
    beside = np.concatenate([text[quotes[::2] - 1], text[quotes[1::2] + 1]])
    allowed = np.isin(beside, list(f'{separator}"\n'.encode()))
    return quotes if len(quotes) % 2 == 0 and allowed.all() else None


def _open_record(block: TextBlock, separator: str) -> int | None:
    """Where the record starts whose quote is still open at the end of the block."""
    data = block.data
    if paired_quotes(data, separator) is not None:
        return None
    record_start = searched = 0
    for cell in re.finditer(_quoted_cell(separator), data):
        record_start = data.rfind(b"\n", searched, cell.start()) + 1 or record_start
        searched = cell.end() - 1 if cell["end"] else cell.end()
        if cell["unclosed"] is not None:
            return record_start
        if cell["end"] is None and b"\n" in cell[0]:
            raise UserError(
                "a stray quote here would make the lines below it part of one cell. Remove it, or "
                "quote the whole cell and double the quotes inside.",
                block.place(cell.start()),
            )
    return None
