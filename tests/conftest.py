import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.browser import Browser
from tests.support import CASES

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _tracebacks(monkeypatch):
    """A crash must fail a test, and not pass for a refusal."""
    monkeypatch.setenv("BLOTBOOK_TRACEBACK", "1")


@pytest.fixture(autouse=True)
def _own_receipts_and_log(monkeypatch, tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "state"
    monkeypatch.setattr("blotbook.cli.output.receipts.user_state_path", lambda *_, **__: folder)
    monkeypatch.setattr("blotbook.analysis.drills.log.user_data_path", lambda *_, **__: folder)


@pytest.fixture(autouse=True, scope="session")
def _never_the_users_store(tmp_path_factory):
    os.environ["BLOTBOOK_STORE"] = str(tmp_path_factory.mktemp("store") / "analysis.sqlite")


@pytest.fixture(autouse=True)
def store(monkeypatch, tmp_path_factory):
    """Each test starts with none, so that it cannot pass on another's answers."""
    path = tmp_path_factory.mktemp("cache") / "store" / "analysis.sqlite"
    monkeypatch.setenv("BLOTBOOK_STORE", str(path))
    return path


@pytest.fixture
def case(write):
    """A copy of one of the cases, which a test may change."""
    return lambda name: write(Path(name).name, (CASES / name).read_bytes())


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    opened = Browser(tmp_path_factory.mktemp("profile"))
    yield opened
    opened.close()
