"""The optional dependencies, each installed by an extra."""

from functools import cache
from importlib.util import find_spec

from svmloss_cli.errors import UserError

_MODULES = {
    "parquet": "pyarrow",
    "excel": "python_calamine",
    "plot": "matplotlib",
    "scipy": "scipy",
}


@cache
def has_extra(extra: str) -> bool:
    """Whether its library is installed. It is not imported."""
    return find_spec(_MODULES[extra]) is not None


def require_extra(extra: str, what: str) -> None:
    """Refuses `what` unless the extra is installed."""
    if not has_extra(extra):
        raise UserError(f"{what} needs the {extra} extra. {how_to_install(extra)}")


def how_to_install(extra: str) -> str:
    """The last sentence of a message."""
    return f'In the project\'s folder, run: pip install ".[{extra}]"'
