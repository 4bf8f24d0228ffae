"""The optional dependencies: `fast` and `plot`."""

from functools import cache
from importlib.util import find_spec

from svmloss_cli.errors import UserError

_MODULES = {"fast": "pyarrow", "plot": "matplotlib"}


@cache
def has_extra(extra: str) -> bool:
    return find_spec(_MODULES[extra]) is not None


def how_to_install(extra: str) -> str:
    return f'In the project\'s folder, run: pip install ".[{extra}]"'


def require_extra(extra: str, what: str) -> None:
    if not has_extra(extra):
        raise UserError(f"{what} needs the {extra} extra. {how_to_install(extra)}")
