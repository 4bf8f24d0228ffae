"""How numbers are written."""

from decimal import ROUND_HALF_UP, Context, Decimal

DECIMALS = 4
EVERY_DIGIT = 17
"""The precision at which a float is written so that it reads back the same."""
_CONTEXT = Context(prec=40, rounding=ROUND_HALF_UP)


def for_people(value: float, precision: int | None = None) -> str:
    """The number, rounded as by hand and without trailing zeros. Only zero is written as 0."""
    if not value:
        return "0"
    decimals = DECIMALS if precision is None else precision
    if precision == EVERY_DIGIT:
        return repr(float(value)).removesuffix(".0")
    units = abs(value) * 10**decimals
    if 1 <= units < 1e9 and abs(units % 1 - 0.5) > 0.01:  # far from a tie, all ways to round agree
        text = f"{value:.{decimals}f}"
        return text.rstrip("0").rstrip(".") if decimals else text
    if abs(value) == float("inf"):
        return str(value)
    if abs(value) < 1e15:
        # Shedding the last digits first lets 0.00125 round up, though its float is a little less.
        digits = min(15, max(12, len(str(int(abs(value)))) + decimals + 3))
        rounded = _CONTEXT.quantize(Decimal(f"{value:.{digits}g}"), Decimal(1).scaleb(-decimals))
        if rounded:
            return f"{_CONTEXT.normalize(rounded):f}"
    mantissa, exponent = f"{value:.{min(decimals, 14)}e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.')}e{exponent}"


def for_programs(value: float, precision: int | None = None) -> str:
    """The number with 10 significant digits, unless decimals are asked for."""
    return f"{value + 0.0:.10g}" if precision is None else for_people(value, precision)


def as_typed(value: float) -> str:
    """A number that the user gave, with all its digits."""
    return f"{value + 0.0:.15g}"


def is_short(value: float) -> bool:
    """Whether a setting could have been typed as a decimal. 1/3 and a computed weight could not."""
    return float(f"{value:.12g}") == float(as_typed(value))


def percent(share: float) -> str:
    """The share as a percentage. It is 0% or 100% only if that is exact."""
    return f"{min(max(round(100 * share, 2), 0.01), 99.99) if 0 < share < 1 else 100 * share:g}%"
