"""A typed number as a fraction, without rounding: 0.1 is 1/10."""

import re
from decimal import Decimal
from fractions import Fraction

from svmloss_cli.messages import UserError, quote
from svmloss_cli.readers.cells import plain
from svmloss_cli.readers.layouts.typed import fraction_parts, typed_number

LONGEST = 50  # digits of one typed number, and of its power of ten


def exact_number(text: str) -> Fraction:
    """One number from the command line, which may be a fraction."""
    size = abs(typed_number(text))
    if size and not 10.0**-LONGEST <= size <= 10.0**LONGEST:
        raise _too_long(text)
    sign, top, bottom = fraction_parts(text) or ("", text, "1")
    quotient = Fraction(exact_decimal(top)) / Fraction(exact_decimal(bottom))
    return -quotient if sign == "-" else quotient


def exact_decimal(text: str) -> Decimal:
    """The number in a text that is known to hold one, with all its digits."""
    bare = plain(text).replace(",", ".")
    if re.search(r"[eE][-+]?0*[1-9]\d\d", bare) or len(bare) > LONGEST:
        raise _too_long(text)
    return Decimal(bare)


def _too_long(text: str) -> UserError:
    return UserError(f"{quote(text)} needs over {LONGEST} digits, too many for exact arithmetic.")
