"""A user's own w and b, as in `0.4,0.8,-2.2` or `w = (2/5, 4/5), b = -11/5`."""

import re
from collections.abc import Sequence
from fractions import Fraction

from svmloss_cli.core.judging.guess import MOST_DIGITS
from svmloss_cli.core.solving.attempt import TypedNumber
from svmloss_cli.errors import UserError, counted, quote
from svmloss_cli.readers.cells import is_number
from svmloss_cli.readers.layouts.exact import exact_decimal, exact_number
from svmloss_cli.readers.layouts.typed import fraction_parts, is_written_fraction

_DECORATION = r"\\left|\\right|\^\{?(T|\\top)\}?|[\[\]()$ᵀ]|\band\b|\.\s*$"
_NAME = r"[wW](?:_?\{?\d+\}?)?|[bB]"
_EQUALS = "[=≈:]"
_NAMING = rf"\b((?:{_NAME})(?:\s*,\s*(?:{_NAME}))*)\s*{_EQUALS}"
_AT_EVERY_COMMA, _AT_SPACED_COMMAS = r"[\s,;]+", r",?[\s;]+"


def typed_line(
    text: str, feature_count: int, has_bias: bool = True, decimal_comma: bool = False
) -> list[TypedNumber]:
    """w and then b. Commas are decimal marks if only that gives the right count of numbers."""
    wanted = [f"w{n + 1}" for n in range(feature_count)] + ["b"] * has_bias
    how = f"give {counted(len(wanted), 'number')}, as {','.join(wanted)}."
    names, values = _names_and_values(text, feature_count)
    splits = [_words(values, _AT_EVERY_COMMA), _words(values, _AT_SPACED_COMMAS)]
    if not all(is_number(word) or is_written_fraction(word) for word in splits[0]):
        raise UserError(f"{how} {quote(text)} is not a list of numbers.")
    if decimal_comma and len(splits[1]) > 1:
        del splits[0]
    fitting = (words for words in splits if len(wanted) <= len(words) <= feature_count + 1)
    if (words := next(fitting, None)) is None:
        raise UserError(f"{how} {quote(text)} has {len(splits[0])}.")
    if names:
        words = _in_order(words, names, text)
    numbers = list(map(_with_its_rounding, words))
    return numbers if len(numbers) > feature_count else [*numbers, TypedNumber(Fraction(0))]


def _names_and_values(text: str, feature_count: int) -> tuple[list[str], str]:
    """Each number's name, if it has one. Of `b = -11/5 = -2.2`, the last value counts."""
    bare = re.sub(r" */ *", "/", re.sub(_DECORATION, " ", text))
    bare = re.sub(r"(?<![\d}])([-−+]) +", r"\1", bare)
    unnamed, *parts = re.split(_NAMING, bare)
    named = re.findall(_NAME, " ".join(parts[::2]).lower())
    values = (re.split(_EQUALS, part)[-1] for part in parts[1::2])
    weights = [f"w{n + 1}" for n in range(feature_count)]
    names = [own for name in named for own in (weights if name == "w" else [name])]
    return [] if named == ["w"] else names, " ".join([unnamed, *values])


def _words(values: str, separator: str) -> list[str]:
    return list(filter(None, re.split(separator, values.strip(" ,;"))))


def _in_order(words: Sequence[str], names: Sequence[str], text: str) -> list[str]:
    """Where there is no b, w0 is the bias, as in some books."""
    places = [int(re.sub(r"\D", "", name) or -1) for name in names]
    if not len(set(places)) == len(places) == len(words):
        raise UserError(f"in {quote(text)}, give every number a name of its own, or none.")
    bias = -1 if "b" in names else 0
    pairs = sorted(zip(places, words, strict=True), key=lambda pair: (pair[0] == bias, pair[0]))
    return [word for _, word in pairs]


def _with_its_rounding(text: str) -> TypedNumber:
    """A whole number or a fraction is meant exactly. A decimal is rounded at its last digit."""
    value = exact_number(text)
    if fraction_parts(text) or not re.search(r"[.,]\d|[eE]-", text):
        return TypedNumber(value)
    digits = exact_decimal(text)
    last_digit = max(int(digits.as_tuple().exponent), digits.adjusted() - MOST_DIGITS + 1)
    return TypedNumber(value, Fraction(10) ** last_digit / 2)
