"""Side lines are checked and kept, and never count."""

import pytest

from tests.support import CASES, EVERY_KIND, course, random_match, record, replayed, rows, run

ARTICLE = (CASES / "writer" / "variation.blot").read_text("utf-8")
NESTED = record(
    "1. W 31: 8/5 6/5; 2. B 42: 8/4 6/4; (; 2. B 42: 24/22 13/9 ?; W doubles; B takes; (; "
    "B drops; W wins 1; ); 3. W 61: 13/7 8/7; ); (; {Or run.}; 2. B 42: 24/18; ); "
    "3. W 65: 24/13; B resigns; (; 4. B 11: 8/7(2) 6/5(2); ); W wins 1",
    White="Ana",
    Black="Ben",
)


def faults(text, *, repair=True):
    found = replayed(text, repair=repair).diagnostics
    return [(d.span.line, d.code) for d in found if d.code != "unfinished"]


def main_line(text):
    kept, depth = [], 0
    for line in text.split("\n"):
        depth += line == "("
        if not depth:
            kept.append(line)
        depth -= line == ")"
    return "\n".join(kept)


def converted(text, to):
    done = run("convert", "-", "--to", to, stdin=text)
    assert done.exit_code == 0
    return done.stdout


def skeleton(text):
    """The brackets, and each statement's first words."""
    lines = [line for line in text.split("\n") if line and line[0] not in "[{#G"]
    return [line.partition(":")[0].partition(" {")[0] for line in lines]


@pytest.mark.parametrize("text", [ARTICLE, NESTED], ids=["article", "nested"])
def test_they_are_legal_tidy_and_count_for_nothing(text):
    assert faults(text) == []
    assert run("fmt", "--check", "-", stdin=text.replace('"]\nGame', '"]\n\nGame')).exit_code == 0
    assert course(replayed(text)) == course(replayed(main_line(text)))
    for command in (["check"], ["standings", "--analyze", "--level=fast"]):
        assert rows(*command, "-", stdin=text) == rows(*command, "-", stdin=main_line(text))


@pytest.mark.parametrize("tags", EVERY_KIND, ids=str)
def test_any_stretch_of_a_game_is_a_legal_alternative_to_itself(tags):
    lines = random_match(5, games=1, turns=12, **tags).split("\n")
    at = next(n for n, line in enumerate(lines) if line.startswith("4. "))
    side = [line.partition(" -> ")[0] for line in lines[at : at + 2]]
    text = "\n".join([*lines[: at + 1], "(", *side, ")", *lines[at + 1 :]])
    [game] = replayed(text).games
    [line] = game.side_lines.values()
    assert replayed(text).errors == []
    assert [e.after for e in line.events] == [e.after for e in game.events if e.turn >= 4][:2]


def test_an_error_in_one_is_an_error_with_a_repair_and_leaves_the_match_alone():
    text = ARTICLE.replace("24/15", "24/16")
    [error] = replayed(text, repair=True).errors
    assert (error.span.line, error.code) == (17, "wrong-distance")
    assert "4. W 63: 24/15 {Running walks into the threes.}" in [fix.text for fix in error.fixes]
    assert run("check", "-", stdin=text).exit_code == 1
    assert rows("standings", "-", stdin=text) == rows("standings", "-", stdin=ARTICLE)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("4. W 63: 24/15", "4. W 52: 24/22 13/8", (17, "roll-not-held")),
        ("4. W 63: 24/15", "4. B 63: 24/15", (17, "wrong-turn")),
        ("13/10*(2)", "13/10(2)", (18, "unmarked-hit")),
        ("24/15", "24/1x", (17, "syntax")),
        ("\n)\n", "\n", (16, "side-line")),
        ("\n)\n", "\n)\n)\n", (20, "side-line")),
        ("Game 1\n", "Game 1\n(\nW holds 11\n)\n", (10, "side-line")),
    ],
)
def test_one_slip_gives_one_diagnostic(old, new, fault):
    assert faults(ARTICLE.replace(old, new)) == [fault]


def test_a_side_line_follows_the_main_lines_repair():
    assert faults(ARTICLE.replace("24/23 13/9", "24/23 13/8")) == [(14, "wrong-distance")]


def test_fix_puts_a_hit_mark_into_one(write):
    path = write("m.blot", ARTICLE.replace("13/10*(2)", "13/10(2)"))
    run("check", "--fix", path)
    assert path.read_text() == ARTICLE


def test_brackets_may_share_a_line_with_a_move():
    typed = ARTICLE.replace("(\n4.", "(4)").replace("(2)\n)", "(2))")
    assert run("fmt", "-", stdin=typed).stdout == ARTICLE
    chess = record("W 31: 8/5 6/5 (W 31: 24/20 (W 31: 13/9) B 11: 6/5(2) 8/7(2)) B to play")
    assert skeleton(run("fmt", "-", stdin=chess).stdout) == [
        *("1. W 31", "(", "1. W 31", "(", "1. W 31", ")", "2. B 11", ")", "B to play")
    ]


@pytest.mark.parametrize(
    "line", ["(a fine move)", "B 42: 8/4 6/4 (fine)", "B 33: 8/5(2 6/3(2)", "B 33: 8/5 2) 6/3(2)"]
)
def test_other_brackets_open_and_close_nothing(line):
    text = record(f"W 31: 8/5 6/5; {line}")
    assert (faults(text), replayed(text).games[0].side_lines) == ([(3, "syntax")], {})


@pytest.mark.parametrize("lines", ["(B doubles; W taks)", "(B doubels; W takes)", "(42: 24/18)"])
def test_a_typo_beside_a_bracket_stays_in_its_side_line(lines):
    replay = replayed(record(f"W 31: 8/5 6/5; B 42: 8/4 6/4; {lines}; W resigns gammon"))
    assert (replay.score, replay.errors) == ((0, 2), replay.side_line_faults)


def test_square_brackets_round_a_move_are_no_tag():
    text = record("W 31: 8/5 6/5; [W 31: 24/20 {[%diagram]}; B 21: 13/10]; [1. W 31: 13/9]")
    assert (faults(text), len(replayed(text).games[0].side_lines)) == ([], 2)


def test_a_forgotten_bracket_is_put_back_or_leaves_the_numbers_alone(write):
    path = write("m.blot", ARTICLE.replace("\n)\n", "\n"))
    run("check", "--fix", "--guess", path)
    assert skeleton(path.read_text()) == skeleton(ARTICLE)
    unopened = ARTICLE.replace("\n(\n", "\n")
    assert run("fmt", "-", stdin=unopened).stdout == unopened


def test_one_that_goes_on_from_the_move_is_explained_and_not_rewritten(write):
    path = write(
        "m.blot", text := record("W 31: 8/5 6/5; B 42: 8/4 6/4; (; W 21: 13/10; ); W to play")
    )
    assert "repeat it first" in run("check", "--fix", "--guess", path).stdout
    assert path.read_text() == text


def test_standings_report_a_side_line_that_swallows_the_game():
    assert run("standings", "-", stdin=ARTICLE.replace("\n)\n", "\n")).exit_code == 1


@pytest.mark.parametrize("last", ["3. W 61: 14/7 8/7", "2. B 42: 8/4 6/4; 3. W 65: 24/13"])
def test_they_have_no_say_in_the_main_lines_repair(last):
    def repairs(text):
        errors = replayed(text, repair=True).errors
        return [(e.code, bool(e.guess), [fix.text for fix in e.fixes]) for e in errors][:1]

    body = "1. W 31: 8/5 6/5; 2. B 42: 8/4 6/4; (; B 42: 24/18; ); {}; (; {{So.}}; )"
    assert repairs(record(body.format(last))) == repairs(main_line(record(body.format(last))))


def test_a_guess_at_a_name_is_not_written_into_one():
    text = NESTED.replace(". B ", ". Zed ").replace("B resigns", "Zed resigns")
    assert run("annotate", "-", "--no-engine", stdin=text).stdout.count("Zed") == text.count("Zed")


def test_words_after_one_stay_after_it_in_sgf():
    text = record("W 31: 8/5 6/5; (; W 31: 24/20; ) {After.}; B to play")
    assert ")\n{After.}\nB to play" in converted(converted(text, "sgf"), "blot")


def test_an_unreadable_variation_does_not_keep_a_match_from_mat():
    assert "42: 8/4 6/4" in converted("(;GM[6];W[31hefe](;B[42qusu])(;B[zz]))", "mat")


def test_undo_leaves_a_bracket_that_shares_the_line(write):
    path = write("m.blot", record("W 31: 8/5 6/5; (W 31: 24/20; ) B 42: 8/4 6/4"))
    run("record", path, stdin="undo\n61: 13/7 8/7\n")
    assert path.read_text().endswith("(W 31: 24/20\n)\n2. B 61: 13/7 8/7\n")


def test_fmt_numbers_them_from_the_turn_that_they_replace():
    bare = "\n".join(line[3:] if line[1:3] == ". " else line for line in NESTED.split("\n"))
    assert skeleton(run("fmt", "-", stdin=bare).stdout) == skeleton(NESTED)


def test_annotate_keeps_them_as_they_are():
    once = run("annotate", "-", "--level=fast", stdin=ARTICLE).stdout
    assert ARTICLE[ARTICLE.index("\n(\n") : ARTICLE.index("\n)\n") + 3] in once
    assert run("annotate", "-", "--level=fast", stdin=once).stdout == once


@pytest.mark.parametrize(("text", "to"), [(NESTED, "sgf"), (NESTED, "sheet"), (ARTICLE, "sheet")])
def test_other_formats_carry_them_both_ways(text, to):
    back = converted(converted(text, to), "blot")
    assert skeleton(back) == skeleton(text)
    assert [back.count(mark) for mark in "?{"] == [text.count(mark) for mark in "?{"]


def test_a_question_in_sgf_keeps_its_answers():
    text = record("W has 6 5; B has 6; W to play 21; (; 1. W 21: 6/3; ); (; 1. W 21: 5/2; )")
    assert skeleton(converted(converted(text, "sgf"), "blot")) == skeleton(text)


def test_an_illegal_side_line_in_sgf_is_kept_with_a_warning():
    done = run("convert", CASES / "formats" / "variation.sgf", "--to=blot")
    assert (done.exit_code, "warning[no-piece]" in done.stderr) == (0, True)
    assert "(\n6. B 21: 18/16 17/16\n{my side line}\n)\n7. W 66" in done.stdout


def test_mat_says_that_it_drops_them():
    done = run("convert", "-", "--to=mat", stdin=NESTED)
    assert "dropped 4 side lines" in done.stderr
    assert course(replayed(done.stdout)) == course(replayed(NESTED))


def test_a_record_with_them_is_not_replaced_by_one_without(write):
    path = write("m.blot", NESTED.replace("{Or run.}\n", ""))
    assert run("convert", "-", "-o", path, stdin=main_line(NESTED)).exit_code == 2


def test_a_line_number_picks_a_moment_in_one():
    shown = run("show", "-", "--line=18", stdin=ARTICLE).stdout
    assert shown.startswith("Game 1, turn 5, in a side line: Ben Okafor to play")
    assert "holds 44 32 xx" in shown


def test_record_resumes_past_them_and_takes_none(write):
    path = write("m.blot", ARTICLE.partition("5. B 33: 9/6")[0])
    done = run("record", path, stdin="33: 9/3 13/10(2) -> 21\n(\n63: 13/7 13/10 -> 54\n")
    assert (done.exit_code, "side lines afterwards" in done.stderr) == (1, True)
    assert path.read_text().endswith(")\n5. B 33: 9/3 13/10(2) -> 21\n")


@pytest.mark.parametrize(
    "text",
    [
        record("W 31: 8/5 6/5" + "; (; W 31: 8/4" * 5000),
        "(;GM[6];W[31hefe]" + "(;B[21mo])(;B[21mo]" * 5000 + ")" * 5001,
    ],
    ids=["blot", "sgf"],
)
def test_their_depth_has_a_limit(text):
    assert "at most 50 deep" in run("check", "-", stdin=text).stdout
