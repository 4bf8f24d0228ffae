"""What one cell is: a number, a whole number, or text."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import filterfalse

from svmloss_cli.messages import UserError, quote

_SIGNS = str.maketrans(dict.fromkeys("\u2212\u2013\u2010\u2011\uff0d", "-") | {"\uff0e": "."})
FORM = 'Give only the numbers, with ; or a new line between examples: -s "3.2 5.1; 1.3 4.9" -y 0,1'
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_NUMBER_START = re.compile(r"[-+(\[$€£]*\s*[.,]?\d")
# As PyTorch, NumPy and TensorFlow print one number: tensor(1.5, grad_fn=<…>), np.float64(1.5).
_WRAPPED_NUMBER = (
    r"(?:(?:tensor|tf\.Tensor|[aA]rray|np\.\w+)\(\[*\s*|<tf\.Tensor: .*numpy=)"
    r"([-+.\w]+)\s*\]*(?:,\s*\w+=.*)?[)>]"
)
_WRAPPED_ENDS = (")", ">")
_NO_VALUE = re.compile(
    r"[-+]?(nan|inf|infinity|∞)|n/?a|<na>|null|none|[-?.~]*|#(n/a|[\w/]+[!?])", re.IGNORECASE
)
UNCOMPUTED = "#UNCOMPUTED_"  # `#UNCOMPUTED_B2!` stands for a workbook's formula that has no result
_GAPS = {"", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "?", "~"}


class TextForNumberError(UserError):
    """A cell holds text where a number belongs, so perhaps its column holds no scores."""


class MissingNumberError(UserError):
    """A cell is empty, or holds a mark such as NA."""


class Missing:
    """A key that a JSON record lacks."""


def plain(cell: str) -> str:
    """The cell without spaces or a wrapper such as `tensor(…)`, and with ASCII signs."""
    bare = (cell if cell.isascii() else cell.translate(_SIGNS)).strip()
    wrapped = re.fullmatch(_WRAPPED_NUMBER, bare) if bare.endswith(_WRAPPED_ENDS) else None
    return wrapped[1] if wrapped else bare


def number_in(cell: str) -> float | None:
    """The number that a cell seems to hold, for deciding a layout. `to_number` is stricter."""
    bare = plain(cell)
    return float(bare.replace(",", ".")) if _NUMBER.fullmatch(bare) else None


def is_number(cell: str) -> bool:
    if cell[:1].isalpha() and not cell.rstrip().endswith(_WRAPPED_ENDS):
        return False
    return bool(_NUMBER.fullmatch(cell) or _NUMBER.fullmatch(plain(cell)))


def numbers_among(cells: Iterable[str]) -> Iterator[str]:
    """The cells that seem to hold numbers. It is quick to pass over a header of plain names."""
    return filter(is_number, filterfalse(str.isidentifier, cells))


def is_fraction(cell: str) -> bool:
    """Whether a cell holds a number that is not whole."""
    number = number_in(cell)
    return number is not None and not number.is_integer()


def whole_number(cell: str) -> int | None:
    """The whole number in a cell, also if it is written as 2.0."""
    number = number_in(cell)
    return int(number) if number is not None and number.is_integer() else None


def is_bit(cell: str) -> bool:
    """Whether a cell is 0 or 1, or false or true."""
    return spelling_key(cell) in ("0", "1", "false", "true")


def begins_like_number(cell: str) -> bool:
    """Whether a cell is a number, perhaps a damaged one."""
    return bool(_NUMBER_START.match(plain(cell)))


def is_word(cell: str) -> bool:
    """Whether a cell is text that is neither a damaged number nor a mark for a missing one."""
    return not begins_like_number(cell) and not _NO_VALUE.fullmatch(plain(cell))


def is_gap(cell: str) -> bool:
    """Whether a cell surely stands for a missing number. A dash or `none` might mean 0."""
    return cell == "None" or cell.casefold() in _GAPS


def shows_decimal_commas(cells: Iterable[str]) -> bool:
    """Whether some number has a comma that cannot be a thousands separator."""
    return any(
        "," in c and "," in plain(c) and is_number(c) and not _THOUSANDS.fullmatch(plain(c))
        for c in cells
    )


def to_number(value: object, decimal_comma: bool = False, may_be_mask: bool = False) -> float:
    """A cell as a finite float, or as -inf if `may_be_mask`. Its errors name no place."""
    if value is Missing:
        raise MissingNumberError("this key is missing.")
    text = as_text(value)
    bare = plain(text)
    if not bare:
        raise MissingNumberError("the cell is empty, but it needs a number.")
    if not _NUMBER.fullmatch(bare):
        if may_be_mask and bare.casefold() in ("-inf", "-infinity", "-∞"):
            return -math.inf
        refuse_uncomputed(bare)
        if is_gap(bare):
            raise MissingNumberError(f"{quote(text)} is not a number.")
        if re.search(r"^[\[(]|[\])]`?$", bare) and not is_word(bare):
            raise UserError(f"{quote(text)} is not a number. {FORM}")
        # A date, a UUID or a file's name may begin like a number.
        is_code = re.search(r"\d[-:/]\w|\w[-:/]\d| |\d\.?[a-z]{2}", bare)
        kind = TextForNumberError if is_word(bare) or is_code else UserError
        raise kind(f"{quote(text)} is not a number.")
    if ("." if decimal_comma else ",") in bare and _THOUSANDS.fullmatch(bare):
        advice = "Write it with a comma" if decimal_comma else "Pass --decimal-comma for decimals"
        raise UserError(
            f"{quote(text)} could have a decimal mark or a thousands separator. {advice}, "
            "or remove the separator."
        )
    number = float(bare.replace(",", "."))
    if not math.isfinite(number):
        raise UserError(f"{quote(text)} is too large for a float.")
    return number


def refuse_uncomputed(cell: str, place: str = "") -> None:
    if cell.startswith(UNCOMPUTED):
        raise UserError(
            f"the formula in the cell {cell.removeprefix(UNCOMPUTED).rstrip('!')} was never "
            "computed. Open the workbook in a spreadsheet program, recalculate it, and save it.",
            place,
        )


def as_text(value: object) -> str:
    """A cell of any format as a text table would hold it."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace").strip()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return "" if value is Missing else "null" if value is None else str(value)


def as_category(value: object) -> str:
    """A cell as text, but empty for null and NaN, which name no category."""
    return (
        "" if value is None or (isinstance(value, float) and math.isnan(value)) else as_text(value)
    )


@lru_cache(maxsize=1 << 12)
def spelling_key(name: str) -> str:
    """A key that is equal for two spellings of one name: " Cat." and "cat", "2.0" and "2"."""
    if name.isascii() and name[:1].isalpha() and name[-1].isalnum():  # as most are
        return " ".join(name.lower().split())
    bare = plain(name)
    if bare.isascii() and bare.isdigit():  # not through a float, which merges long ids
        return bare.lstrip("0") or "0"
    if (number := number_in(bare)) is not None:
        return str(int(number)) if number.is_integer() else repr(number)
    words = " ".join(unicodedata.normalize("NFKC", bare).casefold().split())
    return re.sub(r"(?<=[^\W\d]{3})\.$", "", words)  # but a column `No.` is not the class `no`
