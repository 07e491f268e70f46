"""The order of the layers, as the table in docs/dev/architecture.md gives it."""

import ast
import re
from graphlib import TopologicalSorter

from tests.support import ROOT

PAGE = (ROOT / "docs" / "dev" / "architecture.md").read_text("utf-8")
TABLE = PAGE[PAGE.index("| Folder or file") : PAGE.index("## Design")]
# A module may import from its own row and from those above it.
LAYERS = {
    path.removesuffix(".py").strip("/").replace("/", "."): row
    for row, cell in enumerate(re.findall(r"(?m)^\| (`.*?) \|", TABLE))
    for path in re.findall(r"`(.*?)`", cell)
}


def imports():
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts): path
        for folder in ("notation", "analysis", "cli")
        for path in (ROOT / folder).rglob("*.py")
        if path.name != "__init__.py"
    }
    graph = {}
    for name, path in paths.items():
        nodes = [n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.ImportFrom)]
        named = {f"{n.module}{tail}" for n in nodes for a in n.names for tail in ("", f".{a.name}")}
        graph[name] = {each.removeprefix("blotbook.") for each in named} & paths.keys()
    return graph


def layer(module):
    return LAYERS[max((name for name in LAYERS if f"{module}.".startswith(f"{name}.")), key=len)]


def test_imports_run_down_the_table_and_have_no_cycle():
    graph = imports()
    assert len([*TopologicalSorter(graph).static_order()]) == len(graph)
    assert [(a, b) for a, used in graph.items() for b in used if layer(b) > layer(a)] == []


def test_every_row_of_the_table_has_modules():
    assert {*map(layer, imports())} == {*LAYERS.values()}


def test_only_the_commands_are_imported_by_a_string():
    sources = (
        path for top in ("notation", "analysis", "cli") for path in (ROOT / top).rglob("*.py")
    )
    assert [path.name for path in sources if b"import_module" in path.read_bytes()] == ["main.py"]
