"""Records with known verdicts: our own, and other people's where they are to be had."""

import json
import os
from pathlib import Path

import pytest

from blotbook.analysis.transcribe import as_blot, as_foreign
from blotbook.notation import UnwritableError, read, write_blot
from blotbook.notation.formats.mat_writer import write_mat
from blotbook.notation.formats.sgf_writer import write_sgf
from tests.support import CASES, ROOT, course, replay, replayed

OUTSIDE = Path(os.environ.get("BLOTBOOK_CORPUS", ROOT.parent / "shared" / "corpus"))
# A file that is in both is tested once.
PATHS = {
    path.relative_to(corpus): path
    for corpus in (OUTSIDE, ROOT / "tests" / "corpus")
    for path in sorted(corpus.glob("*/*"))
}
LABELS = {
    Path(labels.parent.name, row["file"]): row
    for corpus in (OUTSIDE, ROOT / "tests" / "corpus")
    for labels in sorted(corpus.glob("*/expected.jsonl"))
    for row in map(json.loads, labels.read_text("utf-8").splitlines())
}
EXPECTED = [pytest.param(PATHS[name], row, id=name.name) for name, row in LABELS.items()]
FILES = [path for path in PATHS.values() if path.suffix != ".jsonl"]
TWINS = [CASES / "formats" / "crawford.sgf"]
TWINS += [p for p in FILES if p.suffix in (".xg", ".sgf") and p.with_suffix(".mat").exists()]


@pytest.mark.slow
@pytest.mark.parametrize(("path", "label"), EXPECTED)
def test_verdict(path, label):
    replays = [replay(match) for match in read(path)]
    errors = [error for each in replays for error in each.errors]
    if fault := label.get("fault"):
        [error] = errors
        assert (error.span.line, error.code in fault["codes"]) == (fault["line"], True)
    elif label.get("verdict") == "illegal":
        assert [error.span.line for error in errors] == label["lines"]
    elif "games" in label:
        results = [game.result for each in replays for game in each.games]
        assert [r and {"winner": r.winner.letter, "points": r.points} for r in results] == label[
            "games"
        ]
        assert not errors
    else:
        assert all(each.games for each in replays)


@pytest.mark.slow
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_round_trips(path):
    for original in (replay(match, repair=False) for match in read(path)):
        texts = [write_blot([as_blot(original)])]
        # SGF writes an illegal pass and an unrecorded play alike.
        alike = any(error.code == "unplayed-die" for error in original.errors)
        for write in (write_mat,) if alike else (write_mat, write_sgf):
            try:
                texts.append(write([as_foreign(original)]))
            except UnwritableError:
                assert original.rules.variant.name != "backgammon" or path.suffix != ".mat"
        for copy in map(replayed, texts):
            assert course(copy) == course(original)
            assert len(copy.errors) == len(original.errors)


@pytest.mark.parametrize("path", TWINS, ids=lambda path: path.name)
def test_two_formats_give_the_same_match(path):
    def by_name(file):
        each = replay(read(file)[0], repair=False)
        return len(each.errors), [
            (
                each.names[game.result.winner],
                [
                    (each.names[e.before.player], e.before.cube.value, e.after)
                    for e in game.events
                    if e.after
                ],
            )
            for game in each.games
        ]

    assert by_name(path) == by_name(path.with_suffix(".mat"))
