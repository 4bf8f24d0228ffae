"""The formats for people. Each is a module here with a `render` function, and a line below."""

from collections.abc import Sequence
from importlib import import_module

from svmloss_cli.render.document import Block

RENDERERS = {"table": "terminal", "markdown": "markdown", "latex": "latex"}


def render_document(format: str, blocks: Sequence[Block], is_terminal: bool) -> str:
    """The blocks as text. Only the renderer that is needed is imported."""
    return str(import_module(f"{__name__}.{RENDERERS[format]}").render(blocks, is_terminal))
