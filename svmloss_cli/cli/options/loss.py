"""The loss options as flags, made from their declarations in `core/settings.py`."""

from typing import Any

import click

from svmloss_cli.cli.command import Section, flag, option
from svmloss_cli.cli.options.values import InputPath, Number
from svmloss_cli.core.judging.conventions import CONVENTIONS
from svmloss_cli.core.settings import LOSS_OPTIONS, LossOption, ValueKind
from svmloss_cli.load.options import LossOptions


def _flag_for(name: str, declared: LossOption) -> click.Option:
    if declared.kind is ValueKind.SWITCH:
        return flag(f"{declared.flag}/--no-{declared.flag[2:]}", name, help=declared.help)
    value_types: dict[ValueKind, Any] = {
        ValueKind.NUMBER: Number(),
        ValueKind.AMOUNT: Number(may_be_negative=False),
        ValueKind.CHOICE: click.Choice(list(declared.choices)),
        ValueKind.PER_PAIR: InputPath(),
    }
    return option(
        declared.flag,
        *declared.other_flags,
        name,
        type=value_types.get(declared.kind),
        multiple=declared.kind is ValueKind.PER_CLASS,
        metavar=declared.metavar,
        help=declared.help,
    )


def _loss_options(convention: str | None = None, **values: Any) -> LossOptions:
    given = {name: value for name, value in values.items() if value not in (None, ())}
    return LossOptions(given, convention)


_FLAGS = [_flag_for(name, declared) for name, declared in LOSS_OPTIONS.items()]
_LIBRARIES = [convention.name for convention in CONVENTIONS if convention.can_be_applied]
_AS = option(
    "--as",
    "convention",
    type=click.Choice(_LIBRARIES),
    metavar="LIBRARY",
    help=f"Use a library's definition: {', '.join(_LIBRARIES)}.",
)

LOSS = Section("Loss", _FLAGS, "loss", _loss_options)
LOSS_OR_LIBRARY = LOSS._replace(options=[*_FLAGS, _AS])
