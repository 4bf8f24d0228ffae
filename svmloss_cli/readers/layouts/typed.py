"""Numbers and labels as on paper, or as Python prints them: after a flag, or as a small file."""

import os
import re
from collections.abc import Collection, Sequence

from svmloss_cli.messages import UserError, listing, located, quote
from svmloss_cli.readers.cells import FORM, is_number, is_word, plain, spelling_key, to_number
from svmloss_cli.readers.options import SCORES, Task
from svmloss_cli.readers.table import Table, matrix_grid

# Compiled on first use, which spares start-up the time where nothing is typed.
_TYPED_START = r"[\s\[(]*((np\.|torch\.)?(tensor|array)\(|[-+−–]?\.?\d)|\s*\[|-?\\[dt]?frac"
_FILE_NAME = r"(?s).*(/.*[^\W\de]|\.[^\W\d]\w\w)\w*"
MAKER = r"(?:<tf\.Tensor: [^\[]*numpy=\s*)?(?:\w+\.)?(?:[tT]ensor|[aA]rray|matrix)"
_CALL = rf"(?s)\s*(?:{MAKER})?\((.*?)(?:,\s*\w+=.*)?\)>?\s*"
ASSIGNMENT = rf"\s*([^\W\d][\w ]*=)\s*(?:[\[(]|{MAKER}\()"
_SCALAR = r"np\.\w+\(([^()]*)\)"
_ITEM = r"""\s*(?:"([^"]*)"|'([^']*)'(?=[\s,;]|$)|([^,;\n]*))\s*(?:[,;\n]|$|(?=['"]))"""

_FRACTION = r"([-+]?)\s*\\[dt]?frac\s*(?:\{([^{}]*)\}|(\d))\s*(?:\{([^{}]*)\}|(\d))"
_MATRIX = (
    r"(?s)(.*?)\\begin\{(?:[bBp]?matrix|smallmatrix|array\}\s*\{[^{}]*)\}(.*?)\\end\{\w+\}(.*)"
)
_DECORATION = r"\$|\\[\[\]()]|\\(?:left|right)|[\[\]()\s]"
_NAME_OF_MATRIX = r"(?:[^\W\d]\w*|\\\w+\{\w+\})(?:_\{\w+\})?="
SPACING = r"\\[,;:!]|\\q?quad|\\hline|\\phantom\{[^{}]*\}|~"
# Within double quotes, a shell turns the \\ that ends a row into one backslash.
ROW_END = r"\\\\(?:\[[^\]]*\])?|\\(?=[-\s\d.]|$)"
_NAMED_SCORE = r"""\s*['"]?([^=,]+?)['"]?\s*=\s*([^\s,=]+(?:,\d+(?![^\s,]))?)\s*,?"""


def is_typed(argument: str) -> bool:
    """Whether an option that takes numbers or a file was given numbers."""
    if is_number(argument) or _is_latex_matrix(argument):
        return True
    looks_typed = re.match(_TYPED_START, argument) and not re.fullmatch(_FILE_NAME, argument)
    return bool(looks_typed) and not os.path.exists(argument)


def typed_table(flag: str, texts: Sequence[str], task: Task) -> Table:
    """The numbers given to a flag, perhaps several times, as rows."""
    names, transpose = None, task.options.transpose
    texts = [text.strip() for text in texts]
    with located(flag):
        for found in filter(None, (re.match(ASSIGNMENT, text) for text in texts)):
            raise UserError(f"leave out {quote(found[1])}, and any other code. {FORM}")
        if task.purpose.columns_are_classes and any(map(_has_class_names, texts)):
            if transpose:
                raise UserError("scores that name their classes cannot go with --transpose.")
            names, rows = _named_rows(list(texts))
        else:
            rows = [row for text in texts for row in typed_cells(flag, text, task)]
        rows = [list(map(_as_decimal, row)) for row in rows]
        for word in (cell for row in rows for cell in row if is_word(cell)):
            raise UserError(f"{quote(word)} is not a number. {FORM}")
    if not rows:
        raise UserError("there are no numbers.", flag)
    # On paper, one example's scores or features stand in a column.
    is_vector = len(texts) == 1 and _is_latex_matrix(texts[0]) and len(rows[0]) == 1
    table = matrix_grid(flag, rows, transpose)
    return table._replace(classes=names, is_vector=is_vector and transpose is None, is_typed=True)


def typed_cells(flag: str, text: str, task: Task) -> list[list[str]]:
    """The rows of a typed list or matrix, with each number as it was written."""
    if _is_latex_matrix(text):
        return _latex_rows(text)
    return [
        re.split(r"\s*,\s*|\s+", row if "[" in text else _with_points(flag, row, task))
        for row in _rows(flag, re.sub(r" */ *", "/", text))
    ]


def _with_points(flag: str, row: str, task: Task) -> str:
    """The row with points for its decimal commas, if that is what they are."""
    words = re.split(r",?\s+", row)
    commas = sum("," in word for word in words)
    are_numbers = all(is_number(word) or is_written_fraction(word) for word in words)
    if not commas or not are_numbers or any(word != word.strip(",") for word in words):
        return row
    # Other than in scores, the flag may be there for a file, and a lone `1,2` is two numbers.
    if task.options.decimal_comma and (len(words) > 1 or task.purpose is SCORES):
        return " ".join(words).replace(",", ".")
    if commas > 1:
        raise UserError(
            f"the commas in {quote(row)} could be decimal commas. Pass --decimal-comma if they "
            'are. If not, separate the numbers in one way, and the rows with ";".',
            flag,
        )
    if task.options.decimal_comma or len(words) > 1:
        task.notes.note(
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
    """The items of a typed list, which spaces may separate too, except inside a known name."""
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
    if re.match(rf"{MAKER}\(|\[.*\]$", text, re.DOTALL):
        text = re.sub(r"\][\s,]*\[", ",", _unwrap(flag, text)).strip("[] \n")
    found = [
        (match[match.lastindex or 3].strip(), match.lastindex != 3)
        for match in re.finditer(_ITEM, text)
        if match.start() < len(text)
    ]
    if not found or not all(item for item, _ in found):
        raise UserError("an item of the list is empty.", flag)
    return found


def fraction_parts(text: str) -> tuple[str, str, str] | None:
    """The sign, the numerator and the denominator."""
    if found := re.fullmatch(_FRACTION, plain(text)):
        return found[1], found[2] or found[3] or "", found[4] or found[5] or ""
    top, slash, bottom = text.partition("/")
    return ("", top, bottom) if slash else None


def is_written_fraction(text: str) -> bool:
    """Whether the text is one number over another."""
    parts = fraction_parts(text)
    return parts is not None and all(map(is_number, parts[1:]))


def _as_decimal(text: str) -> str:
    """A fraction as a decimal with all its digits. Any other text stays as it is."""
    if not (parts := fraction_parts(text)) or not is_written_fraction(text):
        return text
    sign, top, bottom = parts
    if not to_number(bottom):
        raise UserError(f"{quote(text)} divides by zero.")
    return repr(to_number(top) / to_number(bottom) * (-1 if sign == "-" else 1))


def typed_number(text: str) -> float:
    """One number from the command line, which may be a fraction."""
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", plain(text)):
        advice = "Write decimals with a point, and thousands without a comma."
        raise UserError(f"{quote(text)} could be a decimal or thousands. {advice}")
    return to_number(_as_decimal(text))


def _is_latex_matrix(text: str) -> bool:
    """Whether the text is meant as a LaTeX matrix, even if it cannot be read."""
    return "\\begin{" in text


def _latex_rows(text: str) -> list[list[str]]:
    """The cells of a LaTeX matrix. A factor or a transpose sign beside it is refused."""
    if not (found := re.fullmatch(_MATRIX, text)):
        raise UserError(r"write a LaTeX matrix as \begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}.")
    before, after = (re.sub(_DECORATION, "", side) for side in (found[1], found[3]))
    if beside := re.sub(f"^{_NAME_OF_MATRIX}", "", before) + after.strip(".,"):
        raise UserError(f"{quote(beside)} is beside the matrix. Give the matrix alone.")
    rows = (re.sub(SPACING, "", row).replace("{,}", ".") for row in re.split(ROW_END, found[2]))
    cells = (map(str.strip, row.split("&")) for row in rows if row.strip())
    return [[re.sub(r"^([-+])\s+", r"\1", cell) for cell in row] for row in cells]


def _has_class_names(text: str) -> bool:
    """Whether scores are typed as in `cat=3.2,car=5.1`, or `cat: 3.2, car: 5.1`."""
    return bool(re.match(r"[^=:(\[\\<]+[=:]\s*[^\s(\[\\$]", text))


def _named_rows(texts: list[str]) -> tuple[list[str], list[list[str]]]:
    """The classes of the first row, and every row's scores in that order."""
    texts = [text if "=" in text else text.replace(":", "=") for text in texts]
    lines = [line.strip("{} ") for text in texts for line in re.split(r"[;\r\n]", text)]
    rows = list(map(_named_row, filter(None, lines)))
    if all(len(row) == 1 for row in rows) and len(set(map(min, rows))) > 1:  # a class on each line
        rows = [_named_row(",".join(line.rstrip(",") for line in lines if line))]
    names = [name for name, _ in rows[0].values()]
    for number, row in enumerate(rows, 1):
        if row.keys() != rows[0].keys():
            own = listing([name for name, _ in row.values()])
            raise UserError(f"row {number} has the classes {own}, but row 1 has {listing(names)}.")
    return names, [[row[key][1] for key in rows[0]] for row in rows]


def _named_row(row: str) -> dict[str, tuple[str, str]]:
    pairs = re.findall(_NAMED_SCORE, row)
    # In `cat=3.2 5.1 frog=1`, a score without a class would become part of the next name.
    has_strays = any(" " in name and is_number(name.split()[0]) for name, _ in pairs)
    if has_strays or re.sub(_NAMED_SCORE, "", row).strip():
        raise UserError(
            f"in {quote(row.strip())}, give every score a class, as in cat=3.2,car=5.1, or none."
        )
    found = {spelling_key(name): (name, score) for name, score in pairs}
    if len(found) < len(pairs):
        raise UserError(f"{quote(row.strip())} names a class twice.")
    return found
