"""The folder of compiled code never serves stale kernels, and does not pile up."""

import re
from importlib.util import find_spec
from pathlib import Path

from blotbook.analysis.engine.cache import cache_folder, frozen_sources
from tests.support import ROOT


def test_the_key_covers_every_module_that_the_engine_imports():
    sources = [path.read_text("utf-8") for path in (ROOT / "analysis" / "engine").rglob("*.py")]
    names = set(re.findall(r"^from (blotbook\S+) import", "\n".join(sources), re.MULTILINE))
    assert any(".rules." in name for name in names)
    assert {Path(find_spec(name).origin) for name in names} <= set(frozen_sources())


def test_older_folders_are_removed_and_no_others(tmp_path, monkeypatch):
    older = ["0123456789abcdef", "0.1.0-0123456789abcdef"]
    others = ["99.0.0-0123456789abcdef", "notes"]
    for name in older + others:
        (tmp_path / "blotbook" / name).mkdir(parents=True)
        (tmp_path / "blotbook" / name / "kernel.nbc").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    ours = cache_folder.__wrapped__()
    assert {path.name for path in ours.parent.iterdir()} == {ours.name, *others}
