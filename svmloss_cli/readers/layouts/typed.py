"""Numbers and labels typed on the command line, or pasted as NumPy or PyTorch prints them."""

import os
import re
from collections.abc import Collection, Sequence

from svmloss_cli.errors import UserError, quote
from svmloss_cli.readers.cells import is_number, spelling_key
from svmloss_cli.readers.grid import matrix_grid
from svmloss_cli.readers.layouts.notation import (
    as_decimal,
    has_class_names,
    is_latex_matrix,
    is_written_fraction,
    latex_rows,
    named_rows,
)
from svmloss_cli.readers.options import Reading
from svmloss_cli.readers.purpose import SCORES
from svmloss_cli.readers.table import Table

# Compiled on first use, which spares start-up the time where nothing is typed.
_TYPED_START = r"[\s\[(]*((np\.|torch\.)?(tensor|array)\(|[-+−–]?\.?\d)|\s*\[|-?\\[dt]?frac"
_FILE_NAME = r"(?s).*(/.*[^\W\de]|\.[^\W\d]\w\w)\w*"
_CALL = r"(?s)\s*(?:(?:np\.|torch\.)?(?:tensor|array))?\((.*?)(?:,\s*\w+=.*)?\)\s*"
_SCALAR = r"np\.\w+\(([^()]*)\)"
_ITEM = r"""\s*(?:"([^"]*)"|'([^']*)'(?=[\s,;]|$)|([^,;\n]*))\s*(?:[,;\n]|$|(?=['"]))"""


def is_typed(argument: str) -> bool:
    """Whether an option that takes numbers or a file was given numbers."""
    if is_number(argument) or is_latex_matrix(argument):
        return True
    looks_typed = re.match(_TYPED_START, argument) and not re.fullmatch(_FILE_NAME, argument)
    return bool(looks_typed) and not os.path.exists(argument)


def typed_table(flag: str, texts: Sequence[str], reading: Reading) -> Table:
    """The numbers given to a flag, perhaps several times, as rows."""
    names, transpose = None, reading.options.transpose
    try:
        if reading.purpose.columns_are_classes and any(map(has_class_names, texts)):
            if transpose:
                raise UserError("scores that name their classes cannot go with --transpose.")
            names, rows = named_rows(list(texts))
        else:
            rows = [row for text in texts for row in typed_cells(flag, text, reading)]
        rows = [list(map(as_decimal, row)) for row in rows]
    except UserError as error:
        raise error.at(flag) from None
    if not rows:
        raise UserError("there are no numbers.", flag)
    # On paper, one example's scores or features stand in a column.
    is_vector = len(texts) == 1 and is_latex_matrix(texts[0]) and len(rows[0]) == 1
    table = matrix_grid(flag, rows, transpose)
    return table._replace(classes=names, is_vector=is_vector and transpose is None)


def typed_cells(flag: str, text: str, reading: Reading) -> list[list[str]]:
    """The rows of a typed list or matrix, with each number as it was written."""
    if is_latex_matrix(text):
        return latex_rows(text)
    return [
        re.split(r"\s*,\s*|\s+", row if "[" in text else _with_points(flag, row, reading))
        for row in _rows(flag, re.sub(r" */ *", "/", text))
    ]


def _with_points(flag: str, row: str, reading: Reading) -> str:
    """The row with points for its decimal commas, if that is what they are."""
    words = re.split(r",?\s+", row)
    commas = sum("," in word for word in words)
    are_numbers = all(is_number(word) or is_written_fraction(word) for word in words)
    if not commas or not are_numbers or any(word != word.strip(",") for word in words):
        return row
    # Other than in scores, the flag may be there for a file, and a lone `1,2` is two numbers.
    if reading.options.decimal_comma and (len(words) > 1 or reading.purpose is SCORES):
        return " ".join(words).replace(",", ".")
    if commas > 1:
        raise UserError(
            f"the commas in {quote(row)} could be decimal commas. Pass --decimal-comma if they "
            'are. If not, separate the numbers in one way, and the rows with ";".',
            flag,
        )
    if reading.options.decimal_comma or len(words) > 1:
        reading.notes.note(
            f"{flag}: the comma in {quote(row)} separates two numbers. Write decimals with a point."
        )
    return row


def _rows(flag: str, text: str) -> list[str]:
    text = _unwrap(flag, text)
    if re.match(r"\s*[\[(]\s*[\[(]\s*[\[(]", text):
        raise UserError("the list has three levels, but a matrix has two.", flag)
    if re.search(r"[\])][\s,]*[\[(]|^\s*\[\s*\[", text):
        lines = re.split(r"[\])][\s,;]*[\[(]", text)  # a printed row may wrap over lines
    elif text.startswith("["):
        lines = text.split(";")
    else:
        lines = re.split(r"[;\r\n]", text)
    rows = (line.strip().strip("[]() \t\r\n").removesuffix(",").strip("[]() ") for line in lines)
    return list(filter(None, rows))


def _unwrap(flag: str, text: str) -> str:
    """What is inside `tensor(…, grad_fn=…)` or `array(…, dtype=…)`."""
    text = re.sub(_SCALAR, r"\1", text) if text.lstrip().startswith("[") else text
    if "..." in text or "…" in text:
        raise UserError(
            'the "..." stands for values that were not printed. Print them all, or save a file.',
            flag,
        )
    call = re.fullmatch(_CALL, text)
    return (call[1] if call and not re.search(r"\)[\s,]*\(", text) else text).strip()


def typed_list(flag: str, text: str) -> list[str]:
    """Items separated by commas, semicolons or line ends. Quotes keep an item whole."""
    return [item for item, _ in _items(flag, text)]


def typed_words(flag: str, text: str, known: Collection[str] = ()) -> list[str]:
    """The same, and spaces separate items too where nothing else does, except in a known name."""
    keys = {spelling_key(name) for name in known if " " in name}
    items = _items(flag, text)
    lone = len(items) == 1

    def words(item: str, quoted: bool) -> list[str]:
        parts = item.split()
        splits = not quoted and (lone or all(map(is_number, parts)))
        return parts if splits and parts and spelling_key(item) not in keys else [item]

    return [word for item in items for word in words(*item)]


def _items(flag: str, text: str) -> list[tuple[str, bool]]:
    text = text.strip()
    if re.match(r"(np\.|torch\.)?(tensor|array)\(|\[.*\]$", text, re.DOTALL):
        text = re.sub(r"\][\s,]*\[", ",", _unwrap(flag, text)).strip("[] \n")
    found = [
        (match[match.lastindex or 3].strip(), match.lastindex != 3)
        for match in re.finditer(_ITEM, text)
        if match.start() < len(text)
    ]
    if not found or not all(item for item, _ in found):
        raise UserError("an item of the list is empty.", flag)
    return found
