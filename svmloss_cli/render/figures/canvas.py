"""Matplotlib, untouched by the user's own settings, and how a figure is saved."""

import io
import logging
import os
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind viewers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555")
Draw = Callable[["Figure"], None]
_STYLE = {
    "font.size": 16,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlepad": 14,
    "legend.frameon": False,
    "lines.linewidth": 3,
    "svg.hashsalt": "svmloss",
    "text.parse_math": False,  # a class may be called $x$
}


def saved(draw: Draw, kind: str) -> tuple[bytes, str]:
    """The figure as a file, and the characters that no installed font has."""
    matplotlib = _matplotlib()
    data, missing = _drawn(matplotlib, draw, kind, [])
    fonts = _fonts_with(missing) if missing else []
    return _drawn(matplotlib, draw, kind, fonts) if fonts else (data, missing)


def _matplotlib() -> ModuleType:
    """On import it obeys MPLBACKEND, and any `matplotlibrc` in the folder or the user's home."""
    os.environ |= {"MPLBACKEND": "agg", "MATPLOTLIBRC": os.devnull}
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    folder = os.getcwd()
    os.chdir(os.path.dirname(__file__))
    try:
        return import_module("matplotlib")
    finally:
        os.chdir(folder)


def _drawn(matplotlib: ModuleType, draw: Draw, kind: str, fonts: list[str]) -> tuple[bytes, str]:
    from matplotlib.figure import Figure

    buffer, style = io.BytesIO(), _STYLE | {"font.family": ["DejaVu Sans", *fonts]}
    with matplotlib.rc_context(style), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure = Figure(figsize=(12.8, 7.2), dpi=150, layout="constrained")
        figure.get_layout_engine().set(w_pad=0.2, h_pad=0.2)  # type: ignore[union-attr, call-arg]
        draw(figure)
        figure.savefig(buffer, format=kind)
    codes = re.findall(r"Glyph (\d+)", " ".join(str(warning.message) for warning in caught))
    return buffer.getvalue(), "".join(dict.fromkeys(chr(int(code)) for code in codes))


def _fonts_with(characters: str) -> list[str]:
    from matplotlib import font_manager

    found: dict[str, str] = {}
    for entry in font_manager.fontManager.ttflist:
        with suppress(OSError, RuntimeError):
            font = font_manager.get_font(entry.fname)
            if font.scalable and "Last" not in entry.name:  # Last Resort draws only boxes
                found = {c: entry.name for c in characters if font.get_char_index(ord(c))} | found
    return sorted(set(found.values()))
