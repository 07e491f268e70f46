"""The folder of compiled code never serves stale kernels, and does not pile up."""

import ast
import os
import time
from functools import cache
from pathlib import Path

import pytest

from blotbook import analysis
from blotbook.analysis.engine.cache import cache_folder, frozen_sources

# The source that is installed, which need not be the clone's.
ROOT = Path(analysis.__file__).resolve().parents[1]
DAY = 24 * 3600


def path_of(module):
    path = ROOT.joinpath(*module.split(".")[1:])
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def statements(path):
    return ast.parse(path.read_bytes()).body


def names_in(statement):
    """A class is compiled in by its fields. Kernels cannot call its methods."""
    parts = [statement]
    if isinstance(statement, ast.ClassDef):
        parts = statement.bases + [s for s in statement.body if not isinstance(s, ast.FunctionDef)]
    return {node.id for part in parts for node in ast.walk(part) if isinstance(node, ast.Name)}


def defines(statement, name):
    """Any statement that might change a global counts, such as `TABLE[0] = 1` or a loop."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return statement.name == name
    if isinstance(statement, ast.Assign):
        return any(name in names_in(target) for target in statement.targets)
    if isinstance(statement, ast.AnnAssign):
        return name in names_in(statement.target)
    return name in names_in(statement)


def uses(path, name):
    """The globals that this one is made from, each with its file."""
    for statement in statements(path):
        if isinstance(statement, ast.ImportFrom) and statement.module.startswith("blotbook"):
            for alias in statement.names:
                if (alias.asname or alias.name) == name:
                    # Names that are read from a whole module would not be followed.
                    assert not path_of(f"{statement.module}.{alias.name}").exists()
                    yield path_of(statement.module), alias.name
        elif defines(statement, name):
            yield from ((path, used) for used in names_in(statement))


def files_compiled_in():
    """Follows every name in every kernel to its definition, and so on from there."""
    waiting = [
        (path, used)
        for path in (ROOT / "analysis").rglob("*.py")
        for statement in statements(path)
        if "kernel" in (names := names_in(statement))
        for used in names
    ]
    reached = set()
    while waiting:
        if (name := waiting.pop()) not in reached:
            reached.add(name)
            waiting += uses(*name)
    return {path for path, _ in reached}


def test_the_key_covers_the_files_that_kernels_compile_in_and_no_others():
    compiled_in = files_compiled_in()
    assert any("rules" in path.parts for path in compiled_in)
    file_format = ROOT / "analysis" / "engine" / "cache.py"
    assert {path.resolve() for path in frozen_sources()} == {*compiled_in, file_format}


@pytest.fixture
def base(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    return tmp_path / "blotbook"


def last_used(folder, days_ago):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "kernel.nbc").touch()
    os.utime(folder, (time.time() - days_ago * DAY,) * 2)


def test_folders_long_unused_are_removed_and_no_others(base):
    unused = ["0123456789abcdef", "99.0.0-0123456789abcdef", "kernels-0123456789abcdef"]
    in_use = ["0.1.0-fedcba9876543210", "kernels-fedcba9876543210"]
    for name in [*unused, "notes"]:
        last_used(base / name, 31)
    for name in in_use:
        last_used(base / name, 29)
    ours = cache_folder.__wrapped__()
    assert {path.name for path in base.iterdir()} == {ours.name, "notes", *in_use}


def test_each_use_marks_the_folder_and_keeps_its_kernels(base):
    ours = cache_folder.__wrapped__()
    last_used(ours, 31)
    assert cache_folder.__wrapped__() == ours
    assert (ours / "kernel.nbc").exists()
    assert time.time() - ours.stat().st_mtime < DAY
