"""The compiled scanner, which reads and writes large text. Everything works without it."""

import os
from functools import cache
from importlib import import_module

HOW_TO_BUILD = "Install a C++ compiler, and then svmloss again."


def has_scanner() -> bool:
    """Whether it was built, and SVMLOSS_NO_SCANNER does not turn it off."""
    return not os.environ.get("SVMLOSS_NO_SCANNER") and _is_built()


@cache
def _is_built() -> bool:
    try:
        import_module(f"{__name__}._scanner")
    except ImportError:
        return False
    return True
