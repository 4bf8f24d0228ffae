"""Draws the README's picture from what `svmloss explain` writes to a terminal."""

import io
import sys
from contextlib import redirect_stdout
from os import environ
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

from svmloss_cli.cli.group import run

ROOT = Path(__file__).resolve().parent.parent
WIDTH = 120
BACKGROUND, INK = (255, 255, 255), (31, 35, 40)
RED, GREEN, BLUE = (207, 34, 46), (26, 127, 55), (9, 105, 218)
THEME = TerminalTheme(BACKGROUND, INK, [INK, RED, GREEN, INK, BLUE, INK, INK, INK] * 2)

# Rich's own frame fetches a web font, which a picture in a README may not do.
FRAME = """<svg viewBox="0 0 {width} {terminal_height}" xmlns="http://www.w3.org/2000/svg">
<style>
text {{ font: {char_height}px "DejaVu Sans Mono", Menlo, Consolas, monospace }}
{styles}
</style>
<defs>{lines}</defs>
<rect width="100%" height="100%" fill="white"/>
<g xml:space="preserve" transform="translate(12, 12)">{matrix}</g>
</svg>
"""


class Terminal(io.BytesIO):
    def isatty(self):
        return True


def picture():
    environ.update(COLUMNS=str(WIDTH), TERM="xterm", NO_COLOR="")
    with redirect_stdout(io.TextIOWrapper(Terminal())) as screen:
        run(["explain", str(ROOT / "samples/lecture.csv")])
    console = Console(file=io.StringIO(), width=WIDTH, record=True)
    console.print("$ svmloss explain samples/lecture.csv\n", style="dim", highlight=False)
    console.print(Text.from_ansi(screen.buffer.getvalue().decode().rstrip()), end="\n\n")
    return console.export_svg(
        theme=THEME, code_format=FRAME, unique_id="t", font_aspect_ratio=0.602
    )


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(picture(), encoding="utf-8")
