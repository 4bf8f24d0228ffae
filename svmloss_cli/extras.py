"""The optional dependencies, each installed by an extra."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from svmloss_cli.messages import UserError

_MODULES = {
    "parquet": "pyarrow.parquet",
    "excel": "python_calamine",
    "plot": "matplotlib",
    "scipy": "scipy.sparse",
}


@cache
def has_extra(extra: str) -> bool:
    """Whether its library is installed. It is not imported."""
    return find_spec(_MODULES[extra].partition(".")[0]) is not None


def require_extra(extra: str, what: str) -> ModuleType:
    """The extra's library. `what` is refused if that is missing, or cannot be loaded."""
    if not has_extra(extra):
        raise UserError(f"{what} needs the {extra} extra. {how_to_install(extra)}")
    try:
        return import_module(_MODULES[extra])
    except Exception as error:  # a build for another NumPy fails in many ways
        raise UserError(
            f"{what} needs the {extra} extra, which is installed but cannot be loaded. "
            f"{_MODULES[extra]} says: {' '.join(str(error).split())}"
        ) from None


def how_to_install(extra: str) -> str:
    """The last sentence of a message."""
    return f'In the project\'s folder, run: pip install ".[{extra}]"'
