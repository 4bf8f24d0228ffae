"""JSON for programs: a key on each line, and numbers without float noise."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from svmloss_cli.render.escaping import json_string
from svmloss_cli.render.numbers import EVERY_DIGIT, as_typed, for_programs


class Verbatim(NamedTuple):
    """What the user gave, which `--precision` does not round."""

    value: object


def render(fields: Mapping[str, object], precision: int | None) -> str:
    """The fields as one object."""
    return "{\n" + members(fields, precision) + "\n}\n"


def members(fields: Mapping[str, object], precision: int | None) -> str:
    """The fields without the braces, for an object that is written in parts."""
    return ",\n".join(f'  "{key}": {_member(value, precision)}' for key, value in fields.items())


def on_one_line(value: object, precision: int | None) -> str:
    """Any value, such as an object of JSON Lines."""
    return _value(value, precision)


def _member(value: object, precision: int | None) -> str:
    if isinstance(value, list) and value and isinstance(value[0], list | dict):
        return "[\n" + ",\n".join(f"    {_value(item, precision)}" for item in value) + "\n  ]"
    return _value(value, precision)


def _value(value: object, precision: int | None, verbatim: bool = False) -> str:
    if isinstance(value, float):
        if not math.isfinite(value):  # a masked score, which JSON has no number for
            return "null"
        is_typed = verbatim and precision != EVERY_DIGIT
        text = as_typed(value) if is_typed else for_programs(value, precision)
        return text if "." in text or "e" in text else f"{text}.0"
    if isinstance(value, str):
        return json_string(value)
    if isinstance(value, Verbatim):
        return _value(value.value, precision, verbatim=True)
    if isinstance(value, Mapping):
        pairs = (
            f"{json_string(key)}: {_value(item, precision, verbatim)}"
            for key, item in value.items()
        )
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, Sequence):
        return "[" + ", ".join(_value(item, precision, verbatim) for item in value) + "]"
    return "null" if value is None else str(value).lower()
