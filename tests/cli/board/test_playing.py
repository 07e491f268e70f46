"""The board as its page uses it, with no server between."""

import re
from random import Random

import pytest

from blotbook.analysis.play.midway import Midway
from blotbook.analysis.rules.dealing import roll_dice
from blotbook.analysis.rules.position import Hop
from blotbook.notation.actions import Roll
from tests.support import POWER, random_match, record, replayed, rows, run, situation

OWN_DICE = {"Mode": "two-players"}
ENGINE = {"Engine": "B", "Level": "fast", "Seed": "1"}
EMPTY = record("", Variant="backgammon")
EVERY_RULE = dict.fromkeys(("last-pip", "enter-24", "free-tandem", "declared-answers"), "on")
GAMES = [
    {"variant": "backgammon", "setup": "race"},
    {"variant": "single-choice", "setup": "hypergammon", "length": "3"},
    {"variant": "triple-choice", "dice": "dominoes", "stock": "discard"},
    {"variant": "power-transfer"},
    {"variant": "power-transfer", **EVERY_RULE},
]
PLACES = [*map(str, range(1, 25)), "bar", "in", "off", "a", "b", "3@20"]


def last_line(path):
    return path.read_text("utf-8").splitlines()[-1]


def position(white, black, **tags):
    return record(f"W has {white}; B has {black}; W to play", **tags)


@pytest.mark.parametrize("mode", ["two-players", "own-dice", "transcribe", "engine"])
@pytest.mark.parametrize("game", GAMES, ids=lambda game: "-".join(game.values()))
def test_whatever_is_clicked_the_file_is_legal_and_holds_what_is_shown(board, path, game, mode):
    page, rng = board(asleep=mode != "engine").start(mode=mode, level="fast", **game), Random(1)
    for _ in range(130):
        buttons = [name for name in page.buttons() if not name.startswith(("new", "res", "tut"))]
        if "new" in page.buttons("main"):
            break
        if rng.random() < 0.1:
            page(rng.choice(["point", "lift", "drop"]), rng.choice(PLACES))
        elif rng.random() < 0.05:
            page(rng.choice(buttons))
        else:
            page(*page.whim(rng))
    replay = replayed(path.read_text())
    assert replay.errors == []
    assert sum(game.turns for game in replay.games) >= 3
    assert page.board._match.recording.text == path.read_text()


def _ends(turn, seen):
    if (turn.position, turn.dice) not in seen:
        seen.add((turn.position, turn.dice))
        ways = turn.ways()
        if not ways:
            assert turn.ruling.play.after == turn.position
            yield turn.position
        for way in ways:
            yield from _ends(way.after, seen)


@pytest.mark.parametrize("setup", ["standard", "race", "hypergammon"])
def test_pointing_reaches_the_legal_plays_of_checkers_and_no_others(setup):
    rng, text = Random(2), random_match(5, games=2, Setup=setup, Cube="off")
    events = [event for game in replayed(text).games for event in game.events]
    for event in [*events[::9], *events[-8:]]:
        table = event.before
        roll = roll_dice(table, rng)
        legal = {play.after for play in table.legal_plays(roll)}
        assert {*_ends(Midway.start(table, roll), set())} == legal


def test_every_turn_of_power_transfer_can_be_made_by_pointing():
    [game] = replayed(random_match(3, games=1, turns=80, Cube="off", **POWER)).games
    for event in game.events:
        turn = Midway.start(event.before, event.play.roll)
        for step in event.play.steps:
            offered = [way.after.step for way in turn.ways()]
            if isinstance(step, Hop):
                # The pick-ups and the die that pays are changed afterwards.
                assert step[:3] in [each[:3] for each in offered if isinstance(each, Hop)]
            else:
                assert step in offered
            turn = turn.then(step)
        assert turn.ruling.play.after == event.play.after


def test_the_higher_die_is_the_only_one_offered_where_just_one_can_be_played():
    table = situation("W has 13; B has 23(2); W to play")
    assert [str(way.target) for way in Midway.start(table, Roll((6, 5))).ways()] == ["7"]


def test_a_checker_goes_both_dice_at_once_and_the_route_is_asked_only_if_it_hits(board, path):
    page = board(position("13 6(2)", "18 6(2)")).do("die-6 die-5 13/2")
    assert page.text("choices") == "13/8 8/2 13/7* 7/2"
    page(page.buttons("choices")[1])
    page.do("back 13/8 8/2 back back 13/7 7/2 confirm")
    assert last_line(path) == "1. W 65: 13/7*/2"


@pytest.mark.parametrize(
    ("text", "script", "ends", "why"),
    [
        (EMPTY, "die-6 die-5", "24/19", "Black holds the 19-point"),
        (EMPTY, "die-6 die-5", "13/9", "13/9 is 4 pips"),
        (position("bar 13(2)", "6(2)"), "die-2 die-1", "13/11", "on the bar to enter first"),
        (position("13 6 5", "6(2)"), "die-6 die-1", "6/off", "cannot bear off"),
        (
            position("2@13", "5@15", **POWER),
            "die-3 die-1",
            "13/10",
            "only a 2 against a stack of 5",
        ),
        (position("2@13", "5@1", **POWER), "die-3 die-3 a/13", "13/a", "cannot receive"),
        (position("6@13", "5@1", **POWER), "die-3 die-1", "a/13", "cannot go above six"),
    ],
)
def test_a_refusal_names_its_rule(board, path, text, script, ends, why):
    page, (source, target) = board(text).do(script), ends.split("/")
    assert not (page("lift", source) and page("drop", target))
    assert why in page.text("news")


def test_an_unfinished_turn_is_not_confirmed(board, path):
    page = board(EMPTY).do("die-3 die-1 8/5")
    assert not page("confirm")
    assert "As many dice as possible must be played" in page.text("news")
    assert last_line(path) == "Game 1"


def test_pick_ups_start_with_just_enough_and_can_be_changed(board, path):
    text = position("2@17 5@15 1@14 3@14 in(11)", "6@13 in(14)", **POWER)
    page = board(text).do("die-5 die-1 17/12")
    assert "picking up the 5 on 15." in page.text("news")
    assert not page("pickup-0")
    page.do("pickup-1 pickup-2 pickup-0 b/24 confirm")
    assert last_line(path) == "1. W 51: 17+1@14+3@14/12* in/24"


def test_a_thrown_die_on_its_own_entry_point_asks_what_is_meant(board, path):
    page = board(position("2@21 in(14)", "in(15)", **POWER)).do("die-4 die-1 a/21")
    assert page.text("choices") == "Enter as a 4 Give the 2 a pip"
    page(page.buttons("choices")[1])
    page.do("again a/23 b/24 confirm")
    assert last_line(path) == "1. W 41: a>21(2) in/23 in/24"


def test_either_of_two_equal_dice_can_pay(board):
    page = board(position("2@13 in(14)", "in(15)", **POWER)).do("die-5 die-3 a/b 13/9")
    assert "thrown-b" in page.buttons()
    assert "thrown-a" in page.do("payer").buttons()


def test_a_button_is_placed_and_declared_answered(board, path):
    text = position("2@13 in(14)", "5@8 in(14)", House="declared-answers", **POWER)
    page = board(text).do("die-2 die-1 a/23 b/24")
    page("point", "17")
    page.do("way-odd@17-3 confirm die-2 die-1")
    page("point", "8")
    page.do("way-answer@8-0 8/6 b/24 confirm")
    assert last_line(path) == "2. B 21: answer@8 8/6 in/24"


@pytest.mark.parametrize(
    ("mode", "house"), [("engine", "last-pip"), ("own-dice", "last-pip, declared-answers")]
)
def test_answers_are_declared_only_between_two_people(board, path, mode, house):
    rules = {"last-pip": "on", "declared-answers": "on"}
    board(asleep=True).start(mode=mode, level="fast", variant="power-transfer", **rules)
    assert f'[House "{house}"]' in path.read_text("utf-8")


def test_play_refuses_declared_answers_against_the_engine(tmp_path):
    options = "--engine=B", "--variant=power-transfer", "--house=declared-answers"
    done = run("play", tmp_path / "game.blot", *options)
    assert (done.exit_code, "would never charge" in done.stderr) == (2, True)


def test_what_is_no_decision_happens_by_itself(board, path):
    closed = "6(2) 5(2) 4(2) 3(2) 2(2) 1(2) 24(3)"
    page = board(position("bar 6(5)", closed, Cube="off", Seed="1", **OWN_DICE))
    assert last_line(path).endswith(": pass")
    assert page.text("prompt").startswith("Black, move")
    assert "cannot move" in page.board.film(1)["frames"][0][1]


def test_two_people_double_beaver_and_raccoon(board, path):
    page = board(record("W 31: 8/5 6/5", Seed="1", **OWN_DICE))
    assert page.buttons("main") == ["doubles", "roll"]
    page.do("doubles beavers raccoons")
    assert page.text("prompt").startswith("Black, move")
    assert replayed(path.read_text()).games[0].end.cube.value == 8
    page.do("resign-gammon")
    assert "White wins 16" in page.text("prompt")


def test_transcribing_with_a_missed_reroll_a_note_and_an_illegal_play(board, path):
    page = board().start(mode="transcribe", variant="double-choice", white="Ana")
    page.do("die-3 die-1 die-6 die-6 die-2 die-1 die-4 die-2 pair-31 8/5 6/5 missed")
    page.do("pair-21 illegal 13/9 die-5 die-5")
    assert page("note", "Nobody {saw} it\n# at all")
    page.do("die-4 die-3 13/9 13/10 die-1 die-1")
    assert path.read_text().splitlines()[-5:] == [
        "W holds 31 66",
        "B holds 21 42",
        "1. W 31: 8/5 6/5 -> xx",
        "2. B 21: 13/9 stands -> 55 {Nobody (saw) it # at all}",
        "3. W 43: 13/10 13/9 -> 11",
    ]
    assert run("check", path).exit_code == 0


def test_an_earlier_turn_is_corrected_unless_a_later_one_would_break(board, path):
    page = board(record("1. B 31: 8/5 6/5 {Good}; 2. W 21: 13/10; 3. B 32: 5/2 5/3"))
    before = path.read_text()
    page("view", "0")
    assert not page.do("correct 24/20")("confirm")
    assert "turn 3 would then be illegal" in page.text("news")
    assert path.read_text() == before
    page.do("cancel")("view", "1")
    page.do("correct back die-4 die-1 13/8 confirm")
    assert path.read_text() == before.replace("21: 13/10", "41: 13/8")


def test_a_hint_and_an_undo_are_marked_and_left_out_of_the_rating(board, path):
    page = board(record("", Cube="off", **OWN_DICE)).do("die-3 die-1 hint")
    assert "Play 31: 8/5 6/5. It makes the 5-point" in page.text("news")
    assert 'class="best"' in page.view["regions"]["board"]
    page.do("6/2 confirm die-4 die-2 8/4 6/4 confirm undo die-4 die-2 8/2 confirm")
    page.do("die-6 die-1 13/7 8/7 confirm")
    assert path.read_text().splitlines()[-3:] == [
        "1. W 31: 6/2 {[%hint]}",
        "2. B 42: 8/2 {[%retry]}",
        "3. W 61: 13/7 8/7",
    ]
    graded = [row for row in rows("analyze", path) if "counts" in row]
    assert [row["counts"] for row in graded] == [False, False, True]
    assert graded[0]["mark"] == "??"
    page.do("resign-game")
    rating = float(re.search(r"White rates (\S+) over 1 decision", page.text("report"))[1])
    assert rating == pytest.approx(500 * graded[2]["loss"], abs=0.1)
    assert "Black had no decision to rate" in page.text("report")


def test_a_transcriber_may_ask_and_undo_without_marking_the_players(board, path):
    board(EMPTY).do("die-3 die-1 6/2 confirm undo die-3 die-1 hint advised confirm")
    assert last_line(path) == "1. W 31: 8/5 6/5"


def test_the_tutor_speaks_before_a_blunder_is_saved(board, path):
    page = board(record("", **OWN_DICE)).do("tutor die-3 die-1 6/2 confirm")
    assert "31: 8/5 6/5 is better by" in page.text("news")
    assert last_line(path) == "Game 1"
    page.do("heed advised confirm die-4 die-2 8/2 confirm anyway tutor die-6 die-1 13/6 confirm")
    lines = ["1. W 31: 8/5 6/5 {[%hint]}", "2. B 42: 8/2", "3. W 61: 13/6"]
    assert path.read_text().splitlines()[-3:] == lines


def test_the_tutor_speaks_before_a_double_is_missed(board, path):
    page = board(position("2(2)", "1(2)", Beavers="off", **ENGINE)).do("roll")
    assert "Doubling is better by" in page.text("news")
    page.do("heed doubles")
    assert "W doubles {[%hint]}" in path.read_text()


def test_a_games_end_shows_the_worst_mistakes_and_each_opens(board, path):
    page = board(record("W 31: 6/2; B 42: 8/4 6/4; W 61: 13/7 8/7; W resigns", **ENGINE))
    assert "White rates" in page.text("report")
    assert 'id="worst-0-play"' in page.view["regions"]["report"]
    page("view", "0")
    assert "Blunder. 31: 8/5 6/5 is better by" in page.text("news")
    assert 'class="best"' in page.view["regions"]["board"]


def test_the_engine_refuses_too_small_a_resignation(board, path):
    page = board(position("13(15)", "3(3) 1(3)", Cube="off", **ENGINE))
    assert not page("resign-game")
    assert "resign a gammon" in page.text("news")
    assert "Black wins 2" in page.do("resign-gammon").text("prompt")


def test_undoing_resuming_and_notes_change_no_dice(board, path):
    page = board().start(mode="two-players")
    rng, prompts = Random(1), []
    while len(prompts) < 3:
        if "roll" in page.buttons():
            prompts.append(page.do("roll").text("prompt"))
        else:
            page(*page.whim(rng))
    page("note", "Hm")
    assert page.do("undo").text("prompt") == prompts[-1]
    assert board().do("roll").text("prompt") == prompts[-1]
    assert board().do("undo roll").text("prompt") == prompts[-2]


def test_all_but_the_engine_works_while_it_is_not_ready(board, path):
    page = board(position("13(2)", "6(2)", Cube="off", **ENGINE), asleep=True)
    while "thinking" not in page.text("prompt"):
        page(*page.whim(Random(1)))
    assert last_line(path).startswith("1. W")
    assert page.do("undo").text("prompt").startswith("Your turn")


def test_a_turn_that_cannot_be_saved_is_not_shown_and_can_be_tried_again(board, path):
    page = board(EMPTY).do("die-3 die-1 8/5 6/5")
    saved = path.read_text()
    path.write_text(saved + "# somebody else's\n")
    assert not page("confirm")
    assert "changed by another program" in page.text("news")
    assert (page.text("turns"), last_line(path)) == ("", "# somebody else's")
    path.write_text(saved)
    page.do("confirm")
    assert last_line(path) == "1. W 31: 8/5 6/5"


def test_an_action_for_an_earlier_table_does_nothing(board, path):
    page = board(record("W 31: 8/5 6/5")).do("doubles")
    stale = {"act": "undo", "step": page.view["step"]}
    assert [page.board.act(stale)["done"] for _ in range(2)] == [True, False]
    assert last_line(path) == "W 31: 8/5 6/5"


def test_each_new_match_has_its_own_file(board, path):
    page = board(None, "--event=Club night").start(white="Ana").do("new resume new")
    page.start(variant="power-transfer", **{"free-tandem": "on"}, setup="race", jacoby="on")
    [second] = path.parent.glob("blotbook-*.blot")
    assert '[White "Ana"]' in path.read_text()
    assert replayed(second.read_text()).rules.house.names == ["free-tandem"]
    assert '[Event "Club night"]' in second.read_text()


@pytest.mark.parametrize("wrong", [{"variant": "x"}, {"length": "-1"}, {"mode": ""}, {"dice": "x"}])
def test_a_form_that_makes_no_sense_starts_nothing(board, path, wrong):
    page = board()
    form = {"variant": "single-choice", "mode": "engine", "level": "club", "length": "0"}
    assert not page("start", **form | wrong)
    assert page.text("news").startswith("Not done")
    assert not path.exists()


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("triple-choice", ["*", "bar/", "pass", "doubles", "/off"]),
        ("power-transfer", ["in/", "a>b", "a>18", "20>b", "+15/12*", "low@", "bar/", "/off"]),
    ],
)
def test_a_guided_game_has_the_learner_make_each_kind_of_action(board, path, name, kinds):
    page, made = board(asleep=True).do(f"learn-{name}"), ""
    while "new" not in page.buttons("main"):
        guide, steps = page.board._shown, page.buttons("main")
        made += guide.recording.text if "scene" in steps else ""
        if steps := steps or [each for each in page.buttons() if each.startswith(("pair", "way"))]:
            page(steps[0])
            continue
        source, target, _ = guide.entry.ways[0]
        if source:
            page("point", str(source))
            assert not page("drop", "11")
            assert "not the next step" in page.text("news")
        assert page("point", str(target))
    lines = (made + page.board._shown.recording.text).splitlines()
    whites = " ".join(line for line in lines if "W " in line and " has " not in line)
    assert [kind for kind in kinds if kind not in whites] == []
    assert not path.exists()
