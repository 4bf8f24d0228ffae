"""Numbers as they were written, as fractions: 0.1 is 1/10."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np

from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.core.judging.guess import MOST_DIGITS
from svmloss_cli.core.solving.attempt import TypedNumber
from svmloss_cli.errors import UserError, counted, quote
from svmloss_cli.readers.cells import plain
from svmloss_cli.readers.layouts.notation import fraction_parts, typed_number

LONGEST = 50  # digits of one typed number, and of its power of ten

_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_UNSIGNED = rf"\\[dt]?frac(?:\s*(?:\{{[^{{}}]*\}}|\d)){{2}}|{_DECIMAL}(?: */ *[-+−]?{_DECIMAL})?"
_DECORATION = r"\b(?:w_?\d*|b)\s*=|[\[\]()]"


def exact_number(text: str) -> Fraction:
    """One number from the command line, which may be a fraction."""
    size = abs(typed_number(text))
    if size and not 10.0**-LONGEST <= size <= 10.0**LONGEST:
        raise _too_long(text)
    sign, top, bottom = fraction_parts(text) or ("", text, "1")
    return Fraction(_decimal(top)) / Fraction(_decimal(bottom)) * (-1 if sign == "-" else 1)


def _decimal(text: str) -> Decimal:
    bare = plain(text).replace(",", ".")
    if re.search(r"[eE][-+]?0*[1-9]\d\d", bare) or len(bare) > LONGEST:
        raise _too_long(text)
    return Decimal(bare)


def _too_long(text: str) -> UserError:
    return UserError(f"{quote(text)} needs over {LONGEST} digits, too many for exact arithmetic.")


def exact_rows(values: AnyArray, typed: Sequence[str]) -> list[list[Fraction]]:
    """The readers give floats. Each becomes what was typed, or else its shortest decimal."""
    written: dict[float, Fraction] = {}
    for text in re.findall(_UNSIGNED, ";".join(typed)):
        number = abs(exact_number(text))
        if written.setdefault(abs(typed_number(text)), number) != number:
            raise UserError(
                f"{quote(text)} differs from another number only after the 15th digit. Write "
                "them alike, or with fewer digits."
            )

    def exact(value: np.generic) -> Fraction:
        shortest = Fraction(str(value))  # NumPy's text is as short as its type of float allows
        size = written.get(abs(float(shortest)), abs(shortest))
        return size if shortest > 0 else -size

    return [
        list(map(exact, row)) for row in (values.astype(int) if values.dtype == bool else values)
    ]


def are_widened(values: AnyArray) -> bool:
    """Whether these were float32 numbers, whose 0.1 has become 0.10000000149011612."""
    is_long = any(float(f"{value:.15g}") != value for value in values.ravel().tolist())
    return values.dtype == np.float64 and is_long and np.array_equal(values, values.astype("f4"))


def typed_line(
    text: str, feature_count: int, has_bias: bool = True, decimal_comma: bool = False
) -> list[TypedNumber]:
    """w and then b, as in `0.4,0.8,-2.2` or `w = (2/5, 4/5), b = -11/5`."""
    bare = re.sub(r" */ *", "/", re.sub(_DECORATION, " ", text)).strip(" ,;")
    has_decimal_commas = decimal_comma and re.search(r"[\s;]", bare)
    words = re.split(r"[,;]?\s+|;" if has_decimal_commas else r"\s*[,;]\s*|\s+", bare)
    numbers = [_with_its_rounding(word) for word in words if word]
    if not has_bias and len(numbers) == feature_count:
        numbers.append(TypedNumber(Fraction(0)))
    if len(numbers) != feature_count + 1:
        parts = [f"w{n + 1}" for n in range(feature_count)] + ["b"] * has_bias
        raise UserError(
            f"give {counted(len(parts), 'number')}, as {','.join(parts)}. "
            f"{quote(text)} has {len(numbers)}."
        )
    return numbers


def _with_its_rounding(text: str) -> TypedNumber:
    """A whole number or a fraction is meant exactly. A decimal is rounded at its last digit."""
    value = exact_number(text)
    if fraction_parts(text) or not re.search(r"[.,]\d|[eE]-", text):
        return TypedNumber(value)
    digits = _decimal(text)
    last_digit = max(int(digits.as_tuple().exponent), digits.adjusted() - MOST_DIGITS + 1)
    return TypedNumber(value, Fraction(10) ** last_digit / 2)
