"""Arithmetic as TeX math, for LaTeX and for Markdown."""

import re
from collections.abc import Callable, Sequence

from svmloss_cli.render.document import Equation, filled

LINE_LENGTH = 62  # characters of arithmetic that fit a page

COMMANDS = {
    "max": r"\max",
    "inf": r"\infty",
    "×": r"\times",
    "²": "^2",
    "≈": r"\approx",
    "≠": r"\ne ",
    "∂": r"\partial ",
    "Σ": r"\textstyle\sum",
    "Δ": r"\Delta",
    "λ": r"\lambda ",
    "·": r"\cdot ",
    "α": r"\alpha",
    "ξ": r"\xi",
    "½": r"\tfrac{1}{2}",
    "‖": r"\Vert ",
    "≤": r"\le ",
    "≥": r"\ge ",
    "→": r"\quad\Rightarrow\quad",
}
_NOTATION = {
    r"(?<![\w.√])(\d+)/(\d+)(?![\d.])": r"\\tfrac{\1}{\2}",
    r"√(\d+)": r"\\sqrt{\1}",
    r"_(\d\d+)": r"_{\1}",
    r"(?<![a-z])([wxX])(\d+)": r"\1_{\2}",
}


def as_math(text: str) -> str:
    """A formula in TeX. Nothing is escaped, so it must hold no text of the user's."""
    for pattern, command in _NOTATION.items():
        text = re.sub(pattern, command, text)
    for plain, command in COMMANDS.items():
        text = text.replace(plain, command)
    return re.sub(r"(?<=\d)e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", text)


def aligned_lines(equations: Sequence[Equation], escape: Callable[[str], str]) -> str:
    """The equations as TeX lines that align at `&`. `escape` is for a subscript that is a name."""
    lines = []
    for symbol, subscript, steps in equations:
        is_index = subscript == "i" or (subscript.isascii() and subscript.isdecimal())
        index = subscript if is_index else rf"\text{{{escape(subscript)}}}"
        name = as_math(symbol) + (f"_{{{index}}}" if subscript else "")
        for sign, pieces in steps:
            first, *rest = filled(pieces, LINE_LENGTH)
            lines.append(f"{name} &{as_math(sign)} {as_math(first)}".lstrip())
            lines += [rf"&\quad {as_math(part)}" for part in rest]
            name = ""
    return " \\\\\n".join(lines)
