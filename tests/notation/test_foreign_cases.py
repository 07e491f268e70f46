"""A field that changes the game is honoured, or refused by name."""

import re
import struct
import zlib

import pytest

from blotbook.notation import UnreadableError, parse, read
from blotbook.notation.formats.position_ids import read_position_id
from tests.support import CASES, course, record, replay, replayed, rows, run

FORMATS = CASES / "formats"
START = "XGID=-b----E-C---eE---c-e----B-"
RACE = "XGID=-CC--------------------cc-"


def converted(source, to):
    given = {"stdin": source} if isinstance(source, str) else {}
    done = run("convert", "-" if given else source, "--to", to, **given)
    assert done.exit_code == 0
    return done.stdout


def xgid(*source):
    return next(line for line in run("show", *source).stdout.split("\n") if "XGID" in line)


@pytest.mark.parametrize(
    ("name", "setup", "winner", "points", "manner"),
    [
        ("setpos.mat", "standard", 0, 1, "double dropped"),
        ("roll-then-wins.mat", "standard", 0, 1, "resigned"),
        ("site-black-starts.sgf", "standard", 0, 1, "resigned"),
        ("cube-only.xg", "standard", 0, 1, "double dropped"),
        ("autodouble.xg", "standard", 0, 2, "double dropped"),
        ("settle.xg", "standard", 0, 3, "settled"),
        ("raccoon.xg", "standard", 0, 8, "resigned"),
        ("hyper.xg", "hypergammon", 0, 2, "gammon"),
        ("nack.xg", "nackgammon", 0, 1, "resigned"),
    ],
)
def test_a_legal_game_keeps_its_result_through_blot(name, setup, winner, points, manner):
    original = replay(read(FORMATS / name)[0])
    for each in (original, replayed(converted(FORMATS / name, "blot"))):
        result = each.games[0].result
        assert (each.diagnostics, each.rules.setup, course(each)) == ([], setup, course(original))
        assert (result.winner, result.points, result.manner) == (winner, points, manner)


@pytest.mark.parametrize(
    ("name", "position"),
    [
        ("cube-position.xgp", f"{RACE}:0:0:1:00:1:2:0:7:10"),
        ("co.sgf", "XGID=----BCC------------dcb----:1:-1:1:00:0:0:0:7:10"),
        ("incremental.sgf", "XGID=-b----E-C---eE---c-e---B--:0:0:1:31:0:0:2:0:10"),
        ("range.sgf", "XGID=-AAAAAA------------baaaaa-:0:0:1:31:0:0:2:0:10"),
    ],
)
def test_a_position_is_set_up(name, position):
    assert xgid(FORMATS / name) == position


def test_sgf_set_up_adds_to_the_board_as_the_moves_left_it():
    done = run("convert", "-", "--to=blot", stdin="(;GM[6];W[31hefe];AE[e];AW[d][d];PL[B])")
    assert "W has 24(2) 13(5) 8(2) 6(4) 4(2)\n" in done.stdout


@pytest.mark.parametrize(("cube", "owner"), [("1", 1), ("-1", 0)])
def test_set_pos_has_the_cube_as_gnu_backgammon_reads_it(cube, owner):
    text = (FORMATS / "setpos.mat").read_text().replace("-/0", f"-/{cube}")
    assert replayed(text).games[0].events[0].before.cube == (2, owner)


def test_a_result_in_the_right_players_cell_is_theirs():
    text = (FORMATS / "roll-then-wins.mat").read_text()
    assert replayed(text.replace("65: Wins", "65: 24/13" + " " * 19 + "21: Wins")).winner == 1


def test_a_mat_file_that_starts_at_match_point_starts_with_the_crawford_game():
    mat, sgf = (
        [(row["turn"], row["kind"], row["loss"]) for row in rows("analyze", path, "--level=fast")]
        for path in (FORMATS / "crawford.mat", FORMATS / "crawford.sgf")
    )
    assert (mat, {kind for _, kind, _ in mat}) == (sgf, {"play"})
    doubled = (
        " 5 point match\n Game 1\n A : 4   B : 2\n  1) 21: 13/10" + " " * 20 + "Doubles => 2\n"
    )
    assert not replayed(doubled).errors


@pytest.mark.parametrize("crawford", [True, False])
def test_convert_keeps_the_crawford_flag(crawford):
    text = record(
        f"Game 1 (4-2){' Crawford' if crawford else ''}; W 21: 13/10; W resigns", Length=5
    )
    for to in ("mat", "sgf", "blot", "sgf", "mat", "blot"):
        text = converted(text, to)
        assert replayed(text).games[0].events[0].before.crawford is crawford


def test_an_untagged_nackgammon_match_is_named_as_that():
    [error] = replay(read(FORMATS / "nack-untagged.mat")[0]).errors
    assert "legal from the Nackgammon setup" in error.message
    assert error.fixes[0].text.startswith('; [Variation "NackGammon"]\n')


def test_the_cubes_limit_holds_in_every_format_and_for_the_engine():
    text = (FORMATS / "cubelimit.mat").read_text()
    for to in ("blot", "sgf", "mat"):
        assert [error.message for error in replayed(text).errors] == ["the cube's limit is 2"]
        text = run("convert", "-", "--to", to, stdin=text).stdout
    assert replayed(record("W 21: 13/10; B doubles; W beavers", CubeLimit=2)).errors
    assert xgid(limited := f"{RACE}:1:1:1:00:0:0:0:0:1") == limited
    assert rows("hint", limited)[0]["cube"]["available"] is False
    live, dead = (rows("hint", f"{START}:0:0:1:00:0:0:0:0:{n}")[0]["cube"] for n in (10, 1))
    assert live["double_take"] < dead["double_take"] - 0.1


def test_a_pending_double_is_the_other_players_decision():
    doubled = f"{RACE}:0:0:-1:D:0:0:0:7:10"
    shown = run("show", doubled).stdout
    assert "Black has doubled, White to take or drop" in shown
    assert xgid(shown.split()[-1]) == xgid(doubled) == doubled
    assert (rows("hint", doubled)[0]["doubled"], "Answer: " in run("hint", doubled).stdout) == (
        True,
        True,
    )


@pytest.mark.parametrize(
    ("text", "field"),
    [
        (f"{RACE}:0:0:1:B:0:0:2:0:10", "beaver"),
        (f"{RACE}:0:0:1:R:0:0:2:0:10", "raccoon"),
        ("4HPwATDgc/ABMA:cCkAAAAAAAAA", "resignation"),
        ("4HPwATDgc/ABMA:cAoAAAAAAAAA", "over"),
    ],
)
def test_an_id_is_refused_for_what_cannot_be_honoured(text, field):
    with pytest.raises(UnreadableError, match=field):
        read_position_id(text)


def test_what_a_format_cannot_hold_is_refused_by_name():
    assert "settlement" in run("convert", FORMATS / "settle.xg", "--to=mat").stderr
    assert "resigned" in run("convert", CASES / "fixes/resign-swap.blot", "--to=mat").stderr
    assert "plakoto" in replayed("(;GM[6]RU[Plakoto];W[31hefe])").errors[0].message


def test_dates_go_out_in_each_formats_spelling():
    sgf = converted(FORMATS / "date.mat", "sgf")
    assert ("DT[2026-03-14]" in sgf, '[EventDate "2026.03.14"]' in converted(sgf, "mat")) == (
        True,
        True,
    )


@pytest.mark.parametrize(
    "comment", ['[Setup "nackgammon"]', "Set Pos=x", "W ?", "{not shown}", "# twice"]
)
@pytest.mark.parametrize("to", ["mat", "sgf"])
def test_a_comment_stays_a_comment(comment, to):
    text = (FORMATS / "commented-tag.blot").read_text().replace('[Setup "nackgammon"]', comment)
    back = converted(converted(f"{text}# {comment}\n", to), "blot")
    assert (back.count(f"\n# {comment}\n"), replayed(back).rules.setup) == (2, "standard")


@pytest.mark.parametrize("names", [("Team,1", "R2 : 0"), ("R2 : 0", "Ann,1520"), ("; x", "a:b")])
def test_names_survive_the_score_line(names):
    text = record("W 31: 8/5 6/5; B resigns", White=names[0], Black=names[1])
    assert replayed(converted(text, "mat")).names == names


def test_sgf_matches_are_told_apart_and_read_in_any_case():
    first, second = read(FORMATS / "game1.sgf")
    assert (first.names, second.names, second.games[0].heading.number) == (
        ("Ann", "Bob"),
        ("Cy", "Di"),
        1,
    )
    assert replay(read(FORMATS / "micase.sgf")[0]).rules.length == 3


def test_sgf_game_information_survives():
    back = converted(converted(FORMATS / "gc.sgf", "blot"), "sgf")
    assert [
        kept
        for kept in ("GC[Club final]", "AN[Cy]", "WR[1710]", "BR[1495]", "C[fine]")
        if kept not in back
    ] == []


def test_round_0_is_no_round():
    text = '; [Round "Round 0"]\n' + (FORMATS / "date.mat").read_text()
    assert "double-booked" not in run("check", "-", stdin=text + text.replace("Bob", "Cy")).stdout
    assert [read(FORMATS / "nack.xg")[0].round, next(parse(text)).round] == ["R3", ""]


def test_xgs_comments_are_annotations(write):
    data = (FORMATS / "nack.xg").read_bytes()
    records = bytearray(zlib.decompress(data[8232:]))
    for number, at, index in ((0, 576, 0), (3, 2524, 2)):
        struct.pack_into("<i", records, 2560 * number + at, index)
    for at in (580, 2560 + 56, 2560 + 60):
        struct.pack_into("<i", records, at, -1)
    comments = (
        rb"{\rtf1\ansi{\fonttbl{\f0 Tahoma;}}\f0 Club final}",
        b"",
        b"{\\rtf1 Tr\\'e8s\\par\1\2bien}",
    )
    streams = zlib.compress(records), zlib.compress(b"\r\n".join(comments))
    entries = (
        struct.pack("<256p256xiii8x", name, 0, len(stream), start)
        for name, stream, start in zip(
            (b"temp.xg", b"temp.xgc"), streams, (0, len(streams[0])), strict=True
        )
    )
    directory = zlib.compress(b"".join(entries))
    trailer = struct.pack("<4x5i12x", 2, 1, len(directory), sum(map(len, streams)), 1)
    text = converted(write("m.xg", b"".join([data[:8232], *streams, directory, trailer])), "blot")
    assert "{Club final}\n\nGame 1 (0-0)\n1. W 31: 8/5 6/5\n{Très\nbien}\n" in text


def test_a_mat_tag_with_a_remark_after_it_is_still_a_tag():
    text = '; [Variation "NackGammon"] as agreed\n' + (FORMATS / "nack-untagged.mat").read_text()
    assert (replayed(text).errors, "# as agreed" in converted(text, "blot")) == ([], True)


@pytest.mark.parametrize(
    ("row", "winner"),
    [
        ("  2) 65: Resigns", 1),
        ("  2) 65: Resigns        Wins 1 point", 1),
        ("  2) 65: Losses 1 point                 Wins 1 point", 1),
        ("  2) 65: 24/13                   21: Resigns\n      Wins 1 point", 0),
        ("  2) 65: 24/18 18/13 Wins 1 point", 0),
        ("  2) 65: 24/18 18/13             Resigns", 0),
    ],
)
def test_a_result_belongs_to_the_column_that_it_is_in(row, winner):
    each = replayed(
        (FORMATS / "roll-then-wins.mat").read_text().replace("  2) 65: Wins 1 point", row)
    )
    assert (each.winner, each.errors) == (winner, [])


def test_a_double_in_the_crawford_game_stays_an_error_in_mat():
    text = record("Game 1 (4-2) Crawford; W 21: 13/10; B doubles", Length=5)
    mat = run("convert", "-", "--to=mat", stdin=text).stdout
    assert [error.code for error in replayed(mat).errors] == ["cube-unavailable"]


def test_convert_names_the_sgf_properties_that_it_drops():
    done = run("convert", "-", "--to=blot", stdin="(;GM[6]US[Di];W[31hefe]BM[1]C[#1 choice])")
    assert ("properties BM US" in done.stderr, "{#1 choice}" in done.stdout) == (True, True)


def test_a_mat_match_is_found_after_a_long_report():
    assert (
        replayed("It was a fine evening.\n" * 99 + (FORMATS / "date.mat").read_text()).winner == 0
    )


@pytest.mark.parametrize(
    ("name", "score"),
    [
        ("resigned-game.mat", (0, 3)),
        ("long-arrow.mat", (0, 2)),
        ("resign-gammon-word.mat", (0, 2)),
        ("no-roll-slot.mat", (2, 0)),
        ("zero-die.mat", (1, 0)),
        ("half-play-then-resign.mat", (1, 1)),
        ("wins-on-bearoff-row.mat", (1, 0)),
        ("one-game.gam", (1, 0)),
    ],
)
@pytest.mark.parametrize("form", ["", "blot", "mat", "sgf", "sheet"])
def test_what_sites_write_has_the_score_that_gnu_backgammon_gives(name, score, form):
    found = replayed(converted(FORMATS / name, form) if form else (FORMATS / name).read_text())
    assert (found.errors, found.score, found.names[0][:4]) == ([], score, "Ines")


@pytest.mark.parametrize(("second", "end"), [((7, 6), (8, 6)), ((7, 2), (8, 2))])
def test_an_excerpt_is_graded_at_its_written_scores(second, end):
    text = (FORMATS / "excerpt.mat").read_text().replace("Lind : 6", f"Lind : {second[1]}")
    found = replayed(text)
    [error] = found.errors
    assert "missing" in error.message
    assert (found.games[1].events[0].before.score, found.score) == (second, end)


def test_dice_without_a_player_are_the_next_players():
    assert "W to play 61" in converted(FORMATS / "dice-without-pl.sgf", "blot")


def test_a_beaver_is_taken_in_so_many_words():
    assert re.search(r"Beavers => 4\n.*Takes", converted(FORMATS / "beaverresign.blot", "mat"))


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("long.blot", "from the standard setup"),
        ("nocraw.blot", "with game 2 as the Crawford game"),
        ("resmatch.blot", "with game 1 resigned for 3 points, not 7"),
    ],
)
def test_convert_says_where_gnu_backgammon_will_read_otherwise(name, how):
    assert f"will read the .mat file {how}" in run("convert", FORMATS / name, "--to=mat").stderr


def test_the_analysis_says_what_it_assumes_of_the_jacoby_rule():
    for command in (
        "analyze",
        "analyze --format=jsonl",
        "annotate",
        "study",
        "hint",
        "standings --analyze",
    ):
        arguments = [*command.split(), "--level=fast"]
        assert "assumes it does not" in run(*arguments, FORMATS / "one-game.gam").output
    stated = converted(FORMATS / "beaverresign.blot", "mat")
    assert "Jacoby" not in run("analyze", "-", "--level=fast", stdin=stated).output


@pytest.mark.parametrize(
    "ending",
    [
        "  3) Resigns                          Accepts\n{right}Wins 1 point",
        "  3) Resigns                          Rejects\n  4) 65: 24/13\n{right}Wins 1 point",
        "  3) Concedes\n{right}Wins 1 point (resigned)",
        "  3) Loses 1 point\n{right}Wins 1 point by resignation",
    ],
)
def test_a_resignation_may_be_in_other_words(ending):
    start = (FORMATS / "resign-gammon-word.mat").read_text().partition("  3)")[0]
    found = replayed(start + ending.format(right=" " * 38))
    assert (found.errors, found.score) == ([], (0, 1))


def test_another_players_game_is_not_credited_to_the_first_pair():
    text = (FORMATS / "resigned-game.mat").read_text().replace("Otto Lind : 1", "Cy : 1")
    found = replayed(text)
    assert ([error.code for error in found.errors], found.winner) == (["wrong-names"], None)
