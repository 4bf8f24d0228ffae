"""The formats for people. Each is a module here with a `render` function, and a line below."""

from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from svmloss_cli.render.document import Block


class Renderer(NamedTuple):
    module: str
    extensions: tuple[str, ...]


RENDERERS = {
    "table": Renderer("terminal", ("", ".txt", ".out", ".log")),
    "markdown": Renderer("markdown", (".md", ".markdown")),
    "latex": Renderer("latex", (".tex",)),
}


def render_document(format: str, blocks: Sequence[Block], is_terminal: bool) -> str:
    """The blocks as text. Only the renderer that is needed is imported."""
    return str(import_module(f"{__name__}.{RENDERERS[format].module}").render(blocks, is_terminal))
