"""The size of the terminal, and whether it takes colour."""

import os
import sys
from contextlib import suppress
from typing import NamedTuple


class Screen(NamedTuple):
    width: int
    height: int
    is_terminal: bool
    has_colour: bool


def screen_of(is_terminal: bool) -> Screen:
    """COLUMNS and LINES count first. Output in a pipe, as to a pager, still fits the terminal."""
    size = (0, 0)
    for stream in (1, 2, 0):
        with suppress(OSError):
            size = size if all(size) else os.get_terminal_size(stream)
    width, height = (
        int(given)
        if (given := os.environ.get(name, "")).isdecimal() and int(given)
        else own or usual
        for name, own, usual in zip(("COLUMNS", "LINES"), size, (80, 24), strict=True)
    )
    return Screen(width, height, is_terminal, is_terminal and _takes_colour())


def can_redraw() -> bool:
    """Jupyter runs a command in a terminal of its own, but cannot move the cursor up."""
    is_notebook = "JPY_PARENT_PID" in os.environ or "_inline" in os.environ.get("MPLBACKEND", "")
    return not is_notebook and os.environ.get("TERM") not in ("dumb", "unknown")


def _takes_colour() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") in ("dumb", "unknown"):
        return False
    if sys.platform == "win32":
        from rich.console import detect_legacy_windows

        return not detect_legacy_windows()
    return True
