"""Text in blocks of whole records, so that each can be parsed on its own."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from svmloss_cli.core.arrays import Indexes
from svmloss_cli.errors import UserError
from svmloss_cli.readers.source import Source, decode
from svmloss_cli.scanner import has_scanner

BLOCK_BYTES = 2 << 20
HEAD_BYTES = 1 << 16  # from which a layout is decided
QUICK_BYTES = 1 << 12  # below this, importing a quick parser takes longer than it saves
LARGE_BYTES = 4 << 20  # above this, a missing scanner is worth a note
LINE_LIMIT = 64 << 20

QUOTE, LINE_END = ord('"'), ord("\n")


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

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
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
    return len(source.peek(LARGE_BYTES)) == LARGE_BYTES


def line_blocks(source: Source) -> Iterator[TextBlock]:
    """The whole source, a block at a time."""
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
    while len(more := source.read(BLOCK_BYTES)) == BLOCK_BYTES:
        # A carriage return at the very end may be half of a Windows line end.
        if end := more.rfind(b"\n") + 1 or more.rfind(b"\r", 0, -1) + 1:
            return b"".join([*parts, memoryview(more)[:end]]), more[end:]
        parts.append(more)
        if sum(map(len, parts)) > LINE_LIMIT:
            raise UserError(
                f"the line is longer than the limit of {LINE_LIMIT >> 20} MB.",
                f"{source.name}, line {line}",
            )
    return b"".join([*parts, more]), b""


def record_blocks(blocks: Iterable[TextBlock], separator: str) -> Iterator[TextBlock]:
    """Cut blocks anew where a quoted cell, with line ends in it, runs over from one to the next."""
    held: TextBlock | None = None
    for block in blocks:
        if held:
            block = held.with_data(held.data + block.data)
        cut = _open_record(block, separator) if b'"' in block.data else None
        if cut is None:
            held = None
            yield block
            continue
        whole = block.with_data(block.data[:cut])
        held = TextBlock(block.data[cut:], block.source, block.first_line + whole.data.count(b"\n"))
        if len(held.data) > LINE_LIMIT:
            raise UserError(
                f"a quote opens here and does not close within {LINE_LIMIT >> 20} MB.", held.place()
            )
        if whole.data:
            yield whole
    if held:
        raise UserError("a quote opens here and never closes.", held.place())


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
    edge = re.escape(separator).encode() + (rb"\t" if separator == " " else b"")
    quoted = rb'(?<![^%b\n]) *"[^"]*(?:""[^"]*)*(?:"( *[%b\n])?|(\Z))' % (edge, edge)
    record_start = searched = 0
    for cell in re.finditer(quoted, data):
        record_start = data.rfind(b"\n", searched, cell.start()) + 1 or record_start
        searched = cell.end() - 1 if cell[1] else cell.end()
        if cell[2] is not None:
            return record_start
        if cell[1] is None and b"\n" in cell[0]:
            raise UserError(
                "a stray quote here would make the lines below it part of one cell. Remove it, or "
                "quote the whole cell and double the quotes inside.",
                block.place(cell.start()),
            )
    return None
