import pytest

from blotbook.analysis.transcribe import as_blot, as_foreign
from blotbook.notation import UnwritableError, parse, write_blot
from blotbook.notation.formats.mat_writer import write_mat
from blotbook.notation.formats.position_ids import read_position_id, write_gnu_id, write_xgid
from blotbook.notation.formats.sgf_writer import write_sgf
from tests.support import POWER, course, random_match, record, replayed

OPENING = "  1) 31: 8/5 6/5                 42: 8/4 6/4"
RIGHT = " " * 34


def mat(*rows, length=3, tags="", score=" Ann : 0                        Bob : 0"):
    return replayed("\n".join([tags, f" {length} point match", "", " Game 1", score, *rows]))


def outcome(replay):
    assert not replay.errors
    return replay.games[0].result.winner.letter, replay.games[0].result.points


@pytest.mark.parametrize(
    ("line", "names"),
    [
        (" Ann de Vries 2 : 0    Bob: the Blot : 0", ("Ann de Vries 2", "Bob: the Blot")),
        (" ann,1520 : 0          bob,1788.5 : 0", ("ann", "bob")),
        ("Fox: 0      Harbor8: 0 ", ("Fox", "Harbor8")),
        (" Ann : 0                : 0", ("Ann", "Black")),
    ],
)
def test_names_come_from_the_score_line(line, names):
    assert mat(OPENING, score=line, tags='; [Player 1 "Other"]').names == names


def test_cells_are_split_where_an_action_starts_and_a_lone_one_goes_by_its_column():
    replay = mat(
        f"  1){RIGHT}31: 8/5 6/5",
        "  2) 11: 8/7 8/7 6/5 6/5 21: 13/11 11/10",
        "  3)",
        f"{RIGHT}Wins 1 point",
    )
    assert (replay.games[0].turns, outcome(replay)) == (3, ("B", 1))


@pytest.mark.parametrize("last", ["???", "????", ""])
def test_a_last_roll_without_a_play_is_a_resignation(last):
    replay = mat(OPENING, f"  2) 65: {last:<24}Wins 2 points")
    assert (replay.games[0].turns, outcome(replay)) == (2, ("B", 2))


def test_a_blank_in_mid_game_is_an_error_if_the_roll_has_several_plays():
    assert [
        d.code for d in mat("  1) 31: 8/5 6/5                 42:", "  2) 65: 24/13").errors
    ] == ["unplayed-die"]


def test_hits_need_no_star():
    replay = mat("  1) 62: 24/18 13/11             61: 13/7 8/7", "  2) 11: 25/24 6/5(3)")
    assert [d.code for d in replay.diagnostics] == ["unfinished"]


@pytest.mark.parametrize(
    ("written", "points"),
    [("2 points", 2), ("7 points", 7), ("4016 point", 7), ("1 point and the match", 7)],
)
def test_a_resignation_may_be_of_the_whole_match(written, points):
    assert outcome(mat(OPENING, f"      Wins {written}", length=7)) == ("W", points)


def test_a_resignation_of_an_impossible_size_is_an_error():
    assert [d.code for d in mat(OPENING, "      Wins 5 points", length=7).errors] == [
        "wrong-result"
    ]


def test_a_second_beaver_is_a_raccoon():
    rows = (
        OPENING,
        "  2)  Doubles => 2                Beavers => 4",
        "  3)  Beavers => 8",
        "      Wins 8 points",
    )
    assert outcome(mat(*rows, length=0)) == ("W", 8)


def test_galaxys_sixteen_point_match_is_money_play_with_jacoby():
    rules = mat(OPENING, length=16, tags='; [Site "BackgammonGalaxy"]').rules
    assert (rules.length, rules.jacoby) == (0, True)


def test_money_play_that_does_not_say_has_jacoby_if_its_results_do():
    text = write_mat(
        [
            as_foreign(
                replayed(random_match(2, games=6, Setup="hypergammon", Jacoby="on", Beavers="off"))
            )
        ]
    )
    replay = replayed(text.replace('; [Jacoby "On"]', ""))
    assert replay.rules.jacoby
    assert not replay.errors


def test_a_first_illegal_play_may_set_up_nackgammon():
    board = "0;-2;-2;0;0;0;4;0;3;0;0;0;-4;4;0;0;0;-3;0;-4;0;0;0;2;2;0"
    replay = mat(
        f"  1){RIGHT}12: Illegal play (1;0;1;0;1;A;B;0;0;0;1;0;{board};6;4;)",
        "  2) 43: 24/20 23/20",
    )
    assert (replay.rules.setup, replay.errors) == ("nackgammon", [])


@pytest.mark.parametrize("write", [write_mat, write_sgf])
@pytest.mark.parametrize(
    "tags",
    [
        {},
        {"Length": 7},
        {"Setup": "nackgammon", "Cube": "off"},
        {"Setup": "hypergammon", "Jacoby": "on"},
    ],
    ids=str,
)
@pytest.mark.parametrize("seed", range(3))
def test_a_round_trip_keeps_the_replay(write, tags, seed):
    original = replayed(random_match(seed, games=3, turns=40 + 100 * seed, **tags))
    foreign = replayed(write([as_foreign(original)]))
    back = replayed(write_blot([as_blot(foreign)]))
    assert course(original) == course(foreign) == course(back)
    assert original.rules == back.rules
    assert {d.code for d in back.diagnostics} <= {"unfinished"}


@pytest.mark.parametrize("write", [write_mat, write_sgf])
def test_a_round_trip_keeps_tags_comments_and_marks(write):
    body = "W 31: 8/5 6/4 stands ?! {a: b] c}; B 42: 8/4 6/4 ! # 11: so; W resigns"
    text = write([as_foreign(replayed(record(body, White="Zoë", Event="Open [A]", Referee="R")))])
    back = write_blot([as_blot(replayed(text))])
    for kept in (
        '[White "Zoë"]',
        '[Event "Open [A]"]',
        '[Referee "R"]',
        "6/4 stands ?!\n{a: b] c}",
        "6/4 !\n# 11: so",
    ):
        assert kept in back


def test_sgf_holds_a_position():
    original = replayed(record("W has bar 13(2); B has 6(2) 3; cube 4 B; W to play 54"))
    assert replayed(write_sgf([as_foreign(original)])).games[0].end == original.games[0].end


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (record("W holds 21", Variant="single-choice"), "held pairs"),
        (record("W 4: in/21", **POWER), "faces"),
        (record("W 21: in/22", Setup="race"), "race"),
        (record("W has 6; B has 6"), "position"),
        (record("W 31: 8/5 6/5; nonsense"), "would be lost"),
    ],
)
def test_mat_refuses_what_it_cannot_hold(text, reason):
    with pytest.raises(UnwritableError, match=reason):
        write_mat([as_foreign(replayed(text))])


def test_a_file_may_hold_several_matches():
    text = write_mat(
        as_foreign(replayed(random_match(n, turns=4, White=f"P{n}"))) for n in range(3)
    )
    assert [match.names[0] for match in parse(text)] == ["P0", "P1", "P2"]


# Each GNU Backgammon ID is the one that GNU Backgammon 1.07 gives for the XGID.
@pytest.mark.parametrize(
    ("xgid", "gnu_id"),
    [
        ("XGID=--aAa--------------a------:0:0:1:31:0:0:0:0:10", "IAAgQQAAAAAAAA:cIkFAAAAAAAE"),
        ("XGID=aB-B--C-A---dD-a-c-e----BA:1:-1:1:53:2:4:0:7:10", "4HPiAaAZJ3gALA:QYnuAEAAEAAE"),
    ],
)
def test_position_ids(xgid, gnu_id):
    snapshot = read_position_id(xgid)
    assert (write_xgid(snapshot), write_gnu_id(snapshot)) == (xgid, gnu_id)
    assert read_position_id(gnu_id) == snapshot
