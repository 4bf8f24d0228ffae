"""Numbers as they are written on paper: fractions, LaTeX matrices, and scores with their classes.

Only the command line takes these. In a file, `1/3` is more often a date.
"""

import re

from svmloss_cli.errors import UserError, listing, quote
from svmloss_cli.readers.cells import is_number, plain, spelling_key, to_number

_FRACTION = r"([-+]?)\s*\\[dt]?frac\s*(?:\{([^{}]*)\}|(\d))\s*(?:\{([^{}]*)\}|(\d))"
_MATRIX = (
    r"(?s)(.*?)\\begin\{(?:[bBp]?matrix|smallmatrix|array\}\s*\{[^{}]*)\}(.*?)\\end\{\w+\}(.*)"
)
_DECORATION = r"\$|\\[\[\]()]|\\(?:left|right)|[\[\]()\s]"
_NAME_OF_MATRIX = r"(?:[^\W\d]\w*|\\\w+\{\w+\})(?:_\{\w+\})?="
_SPACING = r"\\[,;:!]|\\q?quad|\\hline|\\phantom\{[^{}]*\}|~"
# Within double quotes, a shell turns the \\ that ends a row into one backslash.
_ROW_END = r"\\\\(?:\[[^\]]*\])?|\\(?=[-\s\d.]|$)"
_NAMED_SCORE = r"\s*([^=,]+?)\s*=\s*([^\s,=]+(?:,\d+(?![^\s,]))?)\s*,?"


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


def as_decimal(text: str) -> str:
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
    return to_number(as_decimal(text))


def is_latex_matrix(text: str) -> bool:
    """Whether the text is meant as one, even if it cannot be read."""
    return "\\begin{" in text


def latex_rows(text: str) -> list[list[str]]:
    """The cells of a LaTeX matrix. A factor or a transpose sign beside it is refused."""
    if not (found := re.fullmatch(_MATRIX, text)):
        raise UserError(r"write a LaTeX matrix as \begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}.")
    before, after = (re.sub(_DECORATION, "", side) for side in (found[1], found[3]))
    if beside := re.sub(f"^{_NAME_OF_MATRIX}", "", before) + after.strip(".,"):
        raise UserError(f"{quote(beside)} is beside the matrix. Give the matrix alone.")
    rows = (re.sub(_SPACING, "", row).replace("{,}", ".") for row in re.split(_ROW_END, found[2]))
    return [
        [re.sub(r"^([-+])\s+", r"\1", cell.strip()) for cell in row.split("&")]
        for row in rows
        if row.strip()
    ]


def has_class_names(text: str) -> bool:
    """Whether scores are typed as in `cat=3.2,car=5.1`."""
    return bool(re.match(r"[^=(\[\\]+=\s*[^\s(\[\\$]", text))


def named_rows(texts: list[str]) -> tuple[list[str], list[list[str]]]:
    """The classes of the first row, and every row's scores in that order."""
    rows = [_named_row(row) for text in texts for row in re.split(r"[;\r\n]", text) if row.strip()]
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
        raise UserError(f"in {quote(row.strip())}, give every score a class: cat=3.2,car=5.1.")
    found = {spelling_key(name): (name, score) for name, score in pairs}
    if len(found) < len(pairs):
        raise UserError(f"{quote(row.strip())} names a class twice.")
    return found
