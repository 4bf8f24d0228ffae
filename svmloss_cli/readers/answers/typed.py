"""An answer as it was typed. Its digits are kept, since they say how exact it is meant to be."""

import re
import unicodedata
from decimal import Decimal
from typing import Any, NamedTuple

from svmloss_cli.core.arrays import Matrix, NamedMatrix
from svmloss_cli.core.solving.attempt import TypedNumber
from svmloss_cli.messages import UserError, quote
from svmloss_cli.readers.answers.line import end_of_chain, typed_line
from svmloss_cli.readers.cells import is_number, plain, to_number
from svmloss_cli.readers.layouts import typed
from svmloss_cli.readers.options import MATRIX, Task
from svmloss_cli.readers.parameters.matrices import like_the_right_one, matrix_of, read_gradient

MOST_CHARACTERS = 2000
_SIGN = r"[=≈~]|\\approx|(?<=[^\W\d]):"
_WORDS = r"(?i)^((the|my|final|answer|average|total|hinge|loss|is|about|approx\.?|L)\s+)+"
_MIXED = r"(\d{1,6}) +(\d{1,6}) */ *(\d{1,6})"


class _Fraction(Decimal):
    """A typed fraction. It is compared to every digit, and shown as it was typed."""

    text = ""

    def __format__(self, *_: Any) -> str:  # type: ignore[override, unused-ignore]
        return self.text


def is_empty(answer: str) -> bool:
    """Whether there is no answer, for which Moodle writes a hyphen."""
    return not answer.strip(" -")


def with_its_digits(text: str) -> Decimal:
    """A typed number or fraction. Trailing zeros are kept."""
    number = typed.typed_number(text)
    if typed.is_written_fraction(text):
        fraction = _Fraction(f"{number:#.7g}")
        fraction.text = text.strip()
        return fraction
    return cell_with_its_digits(text)


def cell_with_its_digits(cell: str) -> Decimal:
    """The number in a cell that is known to hold one. Trailing zeros are kept."""
    try:
        return Decimal(plain(cell).replace(",", "."))
    except ArithmeticError:
        raise UserError(f"{quote(cell)} has too large an exponent.") from None


class TypedAnswer(NamedTuple):
    """An answer to a practice problem, which is read in the way that the problem asks for."""

    text: str
    task: Task
    flag: str | None = None
    """The option that gave it. Only there can it be the name of a file."""

    def number(self) -> Decimal:
        """The answer as one number, as in 3.25, 3,25, 13/4, 3 1/4 or L = 13/4 = 3.25."""
        text = _as_one_fraction(self._result())
        if is_number(text):  # no loss on paper is in the thousands, so a comma is a decimal mark
            number = cell_with_its_digits(text)
            to_number(str(number))
            return number
        if not typed.is_written_fraction(text):
            raise UserError(f"{quote(self.text)} is not one number, such as 3.25 or 13/4.")
        return with_its_digits(text)

    def matrix(self, right: NamedMatrix) -> Matrix:
        """The answer as a matrix, in the order of the right one's rows and columns."""
        is_file = self.flag and not typed.is_typed(self.text) and not re.search(_SIGN, self.text)
        if self.flag and is_file:
            return read_gradient(self.text, right, self.task, flag=self.flag)
        side = self.task.side_file(MATRIX)
        table = typed.typed_table(self.flag or "the answer", [self._result()], side)
        return like_the_right_one(matrix_of(table, side.notes), right)

    def line(self, feature_count: int) -> list[TypedNumber]:
        """The answer as a line: w and then b."""
        self._check_length()
        decimal_comma = self.task.options.decimal_comma
        return typed_line(self.text, feature_count, decimal_comma=decimal_comma)

    def _check_length(self) -> None:
        if len(self.text) > MOST_CHARACTERS:
            raise UserError(f"an answer can have at most {MOST_CHARACTERS:,} characters.")

    def _result(self) -> str:
        """What follows the last equals sign, without words or punctuation round it."""
        self._check_length()
        text = self.text.strip().strip("$")
        if typed.is_typed(text) and text.endswith(")"):  # as in tensor(1.5, grad_fn=…)
            return text
        last = end_of_chain(re.split(_SIGN, text), self.text)
        return re.sub(r"(?<=[\d\]])[.!]$", "", re.sub(_WORDS, "", last.strip(" $")))


def _as_one_fraction(text: str) -> str:
    """3 1/4 and 3¼ as 13/4."""
    spaced = re.sub("[¼½¾⅐-⅞]", lambda sign: " " + unicodedata.normalize("NFKC", sign[0]), text)
    text = spaced.replace("\u2044", "/").strip()
    if mixed := re.fullmatch(_MIXED, text):
        whole, top, bottom = map(int, mixed.groups())
        return f"{whole * bottom + top}/{bottom}"
    return text
