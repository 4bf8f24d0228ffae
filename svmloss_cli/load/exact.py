"""The features as they were written, as fractions: 0.1 is 1/10."""

import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from svmloss_cli.core.arrays import AnyArray
from svmloss_cli.errors import UserError, quote
from svmloss_cli.readers.layouts.exact import exact_number
from svmloss_cli.readers.layouts.typed import typed_number

_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_UNSIGNED = rf"\\[dt]?frac(?:\s*(?:\{{[^{{}}]*\}}|\d)){{2}}|{_DECIMAL}(?: */ *[-+−]?{_DECIMAL})?"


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
