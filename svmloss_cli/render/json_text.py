"""JSON for programs: a key on each line, and numbers without float noise."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from svmloss_cli.render.escaping import json_string
from svmloss_cli.render.numbers import EVERY_DIGIT, as_typed, for_programs


class Verbatim(NamedTuple):
    """What the user gave, which `--precision` does not round."""

    value: object


def render(fields: Mapping[str, object], precision: int | None) -> str:
    return "{\n" + members(fields, precision) + "\n}\n"


def members(fields: Mapping[str, object], precision: int | None) -> str:
    """The fields without the braces around them, for an object that is written in parts."""
    return ",\n".join(f'  "{key}": {_member(value, precision)}' for key, value in fields.items())


def lines(objects: Iterable[object], precision: int | None) -> str:
    return "".join(on_one_line(each, precision) + "\n" for each in objects)


def _member(value: object, precision: int | None) -> str:
    if isinstance(value, list) and value and isinstance(value[0], list | dict):
        return "[\n" + ",\n".join(f"    {on_one_line(item, precision)}" for item in value) + "\n  ]"
    return on_one_line(value, precision)


def on_one_line(value: object, precision: int | None, verbatim: bool = False) -> str:
    if isinstance(value, float):
        if not math.isfinite(value):  # a masked score, which JSON has no number for
            return "null"
        is_typed = verbatim and precision != EVERY_DIGIT
        text = as_typed(value) if is_typed else for_programs(value, precision)
        return text if "." in text or "e" in text else f"{text}.0"
    if isinstance(value, str):
        return json_string(value)
    if value is None or isinstance(value, int):
        return "null" if value is None else str(value).lower()
    if isinstance(value, Verbatim):
        return on_one_line(value.value, precision, verbatim=True)
    if isinstance(value, (dict, Mapping)):
        pairs = (
            f"{json_string(key)}: {on_one_line(item, precision, verbatim)}"
            for key, item in value.items()
        )
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, (tuple, list, Sequence)):
        return "[" + ", ".join(on_one_line(item, precision, verbatim) for item in value) + "]"
    return str(value).lower()  # a whole number or a truth value of NumPy's
