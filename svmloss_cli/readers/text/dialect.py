"""How the lines of a text table are split into cells."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from svmloss_cli.readers.cells import is_number, numbers_among
from svmloss_cli.readers.text.blocks import CLOSING_QUOTE, COMMENT, LINE_LIMIT

SPACES = " "
MARKDOWN = "Markdown"  # bars, with rules, emphasis and escapes, and without quotes
MOST_TRIED_ROWS = 5000  # with each separator

_COMMENT_OR_QUOTED = rf"""(?m)(?:{COMMENT}|^#\t.*)\n|(?P<quoted>(?<![^\s,;|])(?:"[^"]*")+)"""
_NUMBERED_NAME = (
    r"(?<!\S)([A-Z][a-z]+|class|image|img|example|sample|score|point) (\d{1,3}):?(?!\S)"
)
_TWO_WORDS = (
    "(?i:(?:true|correct|actual|ground) (?:class|label|truth)(?:e?s)?)|(?:Sample|Image|Class) [A-Z]"
)
_SCORE_OF = r"(?i:\bscore (?:for |of )?[^\W\d]\w*)"
_FENCE = re.compile(r"\s*(```|~~~)[\w\s]*")
_RULE = re.compile(r"[\s|:+-]*---[\s|:+-]*|\s*\|?(\s*:?-+:?\s*\|)+[\s:-]*")
_EMPHASIS = re.compile(r"(\*\*|__|`)(.+)\1")
_DECLARED = re.compile(r'\s*"?sep=([^\n"])"?[^\w\n]*\n', re.IGNORECASE)


class Line(NamedTuple):
    """A row of a text table that is not empty."""

    number: int
    cells: list[str]
    """Without the empty cells at the end."""
    written: int
    """How many cells were written, with those empty ones."""
    text: str = ""
    """The row as it was written, where a reader needs that."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class RowShape(NamedTuple):
    separator: str
    width: int
    written_width: int
    """The width with the empty cells that separators at the end of a row make."""
    decimal_comma: bool


def split_lines(text: str, separator: str, first_line: int = 1) -> Iterator[Line]:
    """The rows of the text that are not empty."""
    for offset, cells in _cells(text, separator):
        written = len(cells)
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (len(cells) == 1 and _FENCE.fullmatch(cells[0])):
            yield Line(first_line + offset, cells, written)


def _cells(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The cells of each row, with the number of lines above it. Empty rows cost next to nothing."""
    is_markdown = separator == MARKDOWN
    text = _with_names_quoted(text) if separator == SPACES and len(text) < 1 << 16 else text
    next_line = re.compile(rf"(?:[\s{'|' if is_markdown else re.escape(separator)}]*\n)?(.*\n?)")
    start = end = 0  # of the row that is being split

    def lines() -> Iterator[str]:
        """The reader takes a further line for the same row only while a quote is open."""
        nonlocal start, end
        while end < len(text):
            if start == end:
                start, end = next(next_line.finditer(text, end)).span(1)
                first = start
            elif closing := re.compile(CLOSING_QUOTE).search(text, end):
                first, end = end, text.find("\n", closing.end()) + 1 or len(text)
            else:
                end = len(text)
                return
            yield text[first:end]

    offset = counted = 0
    for cells in map(_markdown_cells, lines()) if is_markdown else _csv(lines(), separator):
        offset += text.count("\n", counted, start)
        counted, start = start, end
        yield offset, cells


def _with_names_quoted(text: str) -> str:
    """Where spaces separate, `Image 1 Image 2` and `True class` are still one name each."""
    numbers = defaultdict(list)
    for word, number in re.findall(_NUMBERED_NAME, text):
        numbers[word].append(int(number))
    words = [w for w, n in numbers.items() if n[1:] and n == list(range(n[0], n[0] + len(n)))]
    names = [*(rf"{word} \d+" for word in words), _TWO_WORDS, r"[^\W\d]\w*(?= \()"]
    names += [_SCORE_OF] * (len(re.findall(_SCORE_OF, text)) > 1)
    name = rf"(?<!\S)((?:{'|'.join(names)})(?: \([^()\n]*\))?:?)(?!\S)"
    return text if '"' in text else re.sub(name, r'"\1"', text)


def _csv(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == SPACES:
        lines = map(_with_plain_spaces, lines)
    # Python 3.10's csv module refuses a NUL.
    lines = (line.replace("\0", "\ufffd") for line in lines)
    csv.field_size_limit(2 * LINE_LIMIT)
    for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True):
        yield [cell.strip() for cell in cells]


def _with_plain_spaces(lines: str) -> str:
    return "\n".join(line.strip(" ") for line in re.sub(r"[^\S\n]", " ", lines).split("\n"))


def _markdown_cells(line: str) -> list[str]:
    is_sentence = "|" not in line and not re.search(r"\d[.,\s]+-?\d", line)
    if is_sentence or _RULE.fullmatch(line):
        return []
    cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))]
    bare = (match[2] if (match := _EMPHASIS.fullmatch(cell)) else cell for cell in cells)
    return [re.sub(r"\\([^\w\s]|_)", r"\1", cell) for cell in bare]


def dialect_of(mark: str, text: str) -> str:
    """`MARKDOWN` for the bars of a Markdown table, and otherwise the mark itself."""
    is_markdown = mark == "|" and re.search(
        r"(?m)^[ \t]*\||^[ \t|:+]*-[ \t|:+-]*$|\*\*|`|__|\\\|", text
    )
    return MARKDOWN if is_markdown else mark


def split_off_sep_line(text: str) -> tuple[str | None, str]:
    """The separator that Excel's `sep=` line names, and the text with that line left blank."""
    match = _DECLARED.match(text)
    return (match[1], "\n" * match[0].count("\n") + text[match.end() :]) if match else (None, text)


def find_separator(text: str, decimal_comma: bool, has_phrases: bool) -> str:
    """The first of bar, tab, semicolon and comma that splits the rows into numbers, or spaces."""
    text = re.sub(_COMMENT_OR_QUOTED, lambda found: found["quoted"] or "", text)
    marks = [dialect_of(mark, text) for mark in "|\t;," if mark in text]
    if marks == [","] and _are_commas_decimal(text, decimal_comma):
        marks = []
    tables = {mark: list(islice(split_lines(text, mark), MOST_TRIED_ROWS)) for mark in marks}
    fits = {mark: _rows_with_numbers(lines) for mark, lines in tables.items()}
    for mark, count in fits.items():
        if count and 2 * count >= max(fits.values()):
            return mark
    spaced = list(islice(split_lines(text, SPACES), MOST_TRIED_ROWS))
    all_numbers = bool(spaced) and all(map(is_number, spaced[-1].cells))
    if all_numbers or (_rows_with_numbers(spaced) and not has_phrases):
        return SPACES
    # No row splits into numbers: a table of words, or a single column.
    splitting = (mark for mark, lines in tables.items() if lines and lines[-1].written > 1)
    return next(splitting, "\t" if decimal_comma or "," in marks else ",")


def _rows_with_numbers(lines: Sequence[Line]) -> int:
    """How many rows have several cells, a number among them; 0 if only a title seems to."""
    count = sum(line.written > 1 and any(numbers_among(line.cells[:1000])) for line in lines)
    return count if count and (lines[-1].written > 1 or 2 * count > len(lines)) else 0


def _are_commas_decimal(text: str, is_said: bool) -> bool:
    """As in `3,2 5,1 cat`. In a file with commas between its cells, decimal commas are quoted."""
    last_line = text.rstrip().rpartition("\n")[2].split()
    with_commas = [word for word in last_line if "," in word]
    is_shown = len(last_line) > 1 and bool(with_commas) and all(map(is_number, with_commas))
    return (is_said or is_shown) and not re.search(r'"[-+−]?\d+,\d+"', text)


def can_separate(mark: str) -> bool:
    """Whether this is one ASCII mark that no number or quoted cell needs."""
    return len(mark) == 1 and mark.isascii() and not mark.isalnum() and mark not in '"\r\n\0.+-'


def repeats(line: Line, header: Line) -> bool:
    """Whether a line is the header again. A header of numbers alone could be a row too."""
    if line.cells[-1].lstrip("\ufeff") not in header.cells[-2:]:
        return False
    cells = filter(None, (cell.lstrip("\ufeff").strip('"') for cell in line.cells))
    return list(cells) == list(filter(None, header.cells)) and not all(map(is_number, header.cells))
