"""The library's calls do what the commands do."""

from datetime import date

import pytest

from blotbook.analysis import api
from blotbook.analysis.referee import replay
from blotbook.analysis.review import grading
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.running import workers
from blotbook.analysis.store.database import Store
from blotbook.notation import parse, read
from tests.support import SAMPLES, record, rows, run

PLAIN, EVENT = SAMPLES / "backgammon.mat", SAMPLES / "tournament"
FAST = "--level=fast"


def test_check_takes_paths_and_records_and_prints_nothing(capsys):
    checked = api.check([EVENT, *parse(record("W 31: 8/4 6/5"))])
    found = [(path, d.span.line, d.code) for path, d, _ in checked.faults]
    printed = [
        (r["path"], d["line"], d["code"]) for r in rows("check", EVENT) for d in r["diagnostics"]
    ]
    assert found[: len(printed)] == printed
    assert ("<record 1>", 2, "wrong-distance") in found
    assert (checked.status, capsys.readouterr()) == (1, ("", ""))


def test_check_mends_files(write):
    path = write("m.blot", record("W 31: 8/5* 6/5; B resigns"))
    checked = api.check(path, fix=True, strict=True)
    assert (checked.status, "*" in checked.fixed[0].old, "*" in path.read_text()) == (
        0,
        True,
        False,
    )


def test_analyze_gives_the_commands_decisions():
    found = api.analyze(PLAIN, level="fast").decisions
    printed = rows("analyze", PLAIN, FAST)
    assert [(each.decision.line, each.decision.mark) for each in found] == [
        (row["line"], row["mark"]) for row in printed
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "call",
    [
        lambda **options: api.analyze(PLAIN, level="fast", **options),
        lambda **options: api.find(PLAIN, level="fast", **options),
        lambda **options: api.study(PLAIN, level="fast", **options),
        lambda **options: api.standings(PLAIN, analyze=True, level="fast", **options),
        lambda **options: api.hint(f"{PLAIN}:15", level="fast", **options),
        lambda **options: grading.review(replay(read(PLAIN)[0]), "fast", **options),
    ],
    ids=["analyze", "find", "study", "standings", "hint", "review"],
)
def test_each_call_uses_the_store_unless_it_is_told_not_to(call, store, monkeypatch):
    call(store=False)
    assert not store.exists()
    call()
    assert Store(store).count()
    monkeypatch.delattr("blotbook.analysis.hints.advising.advise")
    monkeypatch.delattr(grading, "start_engine")
    call()


def test_find_and_study_take_the_commands_filters():
    found = api.find(EVENT, level="fast", kind="missed-double", top=3, since=date(2000, 1, 1))
    printed = rows("find", EVENT, FAST, "--kind=missed-double", "--top=3", "--since=2000-01-01")
    assert [(each.path, each.decision.line) for each in found.decisions] == [
        (row["path"], row["line"]) for row in printed
    ]
    [ada] = api.study(EVENT, level="fast", player="Ada Anchor", kind=["play"]).studies
    [row] = rows("study", EVENT, FAST, "--player=Ada Anchor", "--kind=play")
    assert ada.rating.value == pytest.approx(row["rating"], abs=0.01)


@pytest.mark.parametrize(
    ("options", "error"),
    [({"kind": "typo"}, ValueError), ({"away": "x"}, ValueError), ({"kinds": "play"}, TypeError)],
)
def test_a_wrong_option_raises(options, error):
    with pytest.raises(error, match=r"typo|'x'|kinds"):
        api.find(PLAIN, **options)


def test_standings_take_a_roster_of_names():
    table = api.standings(EVENT, roster=["Ada Anchor", "Bo Blitz"])
    assert [entry.standing.name for entry in table.entries] == ["Ada Anchor", "Bo Blitz"]
    assert table.strangers
    assert table.status == run("standings", EVENT).exit_code == 1


def test_a_hint_is_a_decision_that_may_have_no_play_yet():
    [advice] = api.hint(Situation.opening("backgammon"), roll="31", level="fast").hints
    assert (advice.decision.best.text, advice.graded) == ("8/5 6/5", None)
    [advice] = api.hint("4HPwATDgc/ABMA", play="31: 24/20", level="fast").hints
    assert advice.graded.mark == "??"
    assert "makes the 5-point" in advice.reason()


def test_a_script_gets_no_spawned_workers_unless_it_asks(monkeypatch):
    monkeypatch.setattr(workers, "_start_method", lambda: "spawn")
    assert workers.default_jobs() == 1
