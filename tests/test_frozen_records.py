"""Files that a release accepted open, whole, in every later one.

The files of a format use what its grammar added. Each `.replay` was written by the
release that brought the format, and neither is ever changed.
"""

import pytest

from tests.frozen.describing import described
from tests.support import ROOT

FROZEN = ROOT / "tests" / "frozen"
FILES = sorted([*FROZEN.glob("format-*/*.blot"), *FROZEN.glob("format-*/*.sheet")])


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_it_replays_as_it_did(path):
    replay = path.with_name(path.name.removesuffix(".blot") + ".replay")
    assert described(path) == replay.read_text("utf-8")
