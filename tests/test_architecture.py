"""The rules of docs/architecture.md, checked on the source."""

import ast
from graphlib import TopologicalSorter

from helpers import ROOT

# A module imports only from its own layer and from those before it. The longest name counts.
LAYERS = [
    ("", "messages", "extras", "parallel"),
    ("core", "scanner"),
    ("readers", "readers.text"),
    ("readers.formats",),
    ("readers.options", "readers.columns"),
    ("readers.layouts",),
    ("readers.labels",),
    ("readers.deciding",),
    ("readers.dataset",),
    ("readers.parameters",),
    ("readers.answers",),
    ("load",),
    ("render",),
    ("views",),
    ("lessons",),
    ("practice",),
    ("cli",),
    ("__main__",),
]
PACKAGE = ROOT / "svmloss_cli"
TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text(encoding="utf-8")
    )
    for path in PACKAGE.rglob("*.py")
}


def imported_names(tree):
    """Also those inside functions."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


IMPORTS = {
    module: {
        name if name in TREES else name.rpartition(".")[0] or name for name in imported_names(tree)
    }
    for module, tree in TREES.items()
}


def is_in(module, *packages):
    return any(f"{module}.".startswith(f"svmloss_cli.{package}.") for package in packages)


def layer(module):
    fits = [(len(n), rank) for rank, names in enumerate(LAYERS) for n in names if is_in(module, n)]
    return max(fits)[1] if module != "svmloss_cli" else 0


def importers(is_meant):
    return {module for module, names in IMPORTS.items() if any(map(is_meant, names))}


def test_imports_point_one_way():
    pairs = [(module, other) for module in TREES for other in IMPORTS[module] & TREES.keys()]
    assert len(pairs) > 100
    assert [(module, other) for module, other in pairs if layer(other) > layer(module)] == []


def test_there_is_no_cycle():
    assert set(TopologicalSorter(IMPORTS).static_order()) >= TREES.keys()


def test_only_the_command_line_knows_click():
    users = importers(lambda name: name.partition(".")[0] == "click")
    assert users and all(is_in(module, "cli") for module in users)


def test_the_mathematics_and_the_output_know_nothing_of_reading():
    users = importers(lambda name: is_in(name, "readers", "load"))
    assert users and all(is_in(module, "readers", "load", "practice", "cli") for module in users)
