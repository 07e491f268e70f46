"""The order of the layers, as docs/architecture.md gives it."""

import ast
from graphlib import TopologicalSorter

from tests.support import ROOT

# A module may import from its own layer and from those before it.
LAYERS = [
    "notation",
    "analysis.rules",
    "analysis.replay analysis.engine",
    "analysis.repair analysis.referee",
    "analysis",
    "cli",
]


def imports():
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts): path
        for folder in ("notation", "analysis", "cli")
        for path in (ROOT / folder).rglob("*.py")
    }
    graph = {}
    for name, path in paths.items():
        nodes = [n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.ImportFrom)]
        named = {f"{n.module}{tail}" for n in nodes for a in n.names for tail in ("", f".{a.name}")}
        graph[name] = {each.removeprefix("blotbook.") for each in named} & paths.keys()
    return graph


def layer(module):
    names = [tuple(f"{name}." for name in row.split()) for row in LAYERS]
    return next(index for index, row in enumerate(names) if f"{module}.".startswith(row))


def test_imports_run_one_way_and_have_no_cycle():
    graph = imports()
    assert len([*TopologicalSorter(graph).static_order()]) == len(graph)
    assert not [(a, b) for a, used in graph.items() for b in used if layer(b) > layer(a)]


def test_the_engine_does_not_import_the_replay():
    used = {b for a, each in imports().items() if a.startswith("analysis.engine") for b in each}
    assert "analysis.rules.situation" in used
    assert not [name for name in used if name.startswith("analysis.replay")]
