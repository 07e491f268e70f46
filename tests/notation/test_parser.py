from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blotbook.notation import UnreadableError, parse, write_blot
from blotbook.notation.blot import lines
from blotbook.notation.blot.lines import parse_line
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.records import NOWHERE, Unreadable
from tests.support import EVERY_KIND, random_match


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        ("12.  white 6-1 :\t13/7 ,8/7", "W 61: 13/7 8/7"),
        ("b 33: 25/22 6/0 13/7(2)* 8 / 5 (2)", "B 33: bar/22 6/off 13/7*(2) 8/5(2)"),
        ("W 61: can’t move → 5–4", "W 61: pass -> 54"),
        ("W 61: ->XX ?!", "W 61: pass ?! -> xx"),
        ("W 61: 13/7 8/6 -> 45 stands", "W 61: 13/7 8/6 stands -> 54"),
        ("W\xa065: 24/18*/13", "W 65: 24/18*/13"),
        ("7) W 6-1 13-7* 8–7 => 2-1", "W 61: 13/7* 8/7 -> 21"),
        ("W 44 24/20x2 13 - 9 ×2 (65)", "W 44: 24/20(2) 13/9(2) -> 65"),
        ("W 63: 13/7 13/10(54)", "W 63: 13/7 13/10 -> 54"),
        ("W 63: 13/7 13/10 (1-1)", "W 63: 13/7 13/10 -> 11"),
        ("W 11: 6/5(11) stands", "W 11: 6/5(11) stands"),
        ("W 21: 6-off bar-23 reroll 66", "W 21: 6/off bar/23 -> 66"),
        ("W 32 10/7 6/4 11 ? {so}", "W 32: 10/7 6/4 ? -> 11 {so}"),
        ("W 32 10/7 6/4 1-4", "W 32: 10/7 6/4 -> 41"),
        ("W 66 21", "W 66: pass -> 21"),
        ("W 66 pass re-roll 21", "W 66: pass -> 21"),
        ("W 35 a>bx2 a>13 x2 in-23-17", "W 35: a>b(2) a>13(2) in/23/17"),
        ("W 35: a> 21", "W 35: a>21"),
        ("W has 24x2 13(11) low@3 13 12", "W has 24(2) 13(11) 13 12 low@3"),
        ("W double", "W doubles"),
        ("W redouble to 4", "W doubles to 4"),
        ("B take", "B takes"),
        ("B pass", "B drops"),
        ("B drop", "B drops"),
        ("B resign gammon", "B resigns gammon"),
        ("W win 1 pt", "W wins 1"),
        ("[White Ana Ruiz ]", '[White "Ana Ruiz"]'),
        ("[Round: '2']", '[Round "2"]'),
        ('[Player 1 "Ana"]', '[Player 1 "Ana"]'),
        ("B ACCEPTS", "B takes"),
        ("B passes ??", "B drops ??"),
        ("W wins 2 points", "W wins 2"),
        ("W holds 63, 4-4, 16", "W holds 63 44 61"),
        (
            "W 63R: A>B(2) 3@BAR>a 6@24+6@22/19* HIGH@19 answer@17",
            "W 63r: a>b(2) 3@bar>a 6@24+6@22/19* high@19 answer@17",
        ),
        (
            "W has 6@24 5@22(2) in(12) high@19 hl(2) eo(0)",
            "W has 6@24 5@22(2) in(12) high@19 hl(2) eo(0)",
        ),
        ("cube 2 black", "cube 2 B"),
        ("game 2 ( 3 - 1 )", "Game 2 (3-1)"),
        (r'[White "A \"B\" \\ #1 {x}"]', r'[White "A \"B\" \\ #1 {x}"]'),
        ("[White “Ana”]", '[White "Ana"]'),
        ("W 61: 13/7 {why\nnot} 8/7 # so", "W 61: 13/7 8/7 {why\nnot} # so"),
    ],
)
def test_habits_are_read_and_written_tidily(typed, tidy):
    assert statement_text(parse_line(typed)) == tidy


@pytest.mark.parametrize(
    ("typed", "column", "words", "fix"),
    [
        ("W 61; 13/7", 5, "a colon follows the roll", "W 61: 13/7"),
        ("W 71 13/6", 3, "a die shows 1 to 6", None),
        ("W 71: 13/6", 3, "a die shows 1 to 6", None),
        ("W 61: 13\\7", 7, "a slash", "W 61: 13/7"),
        ("W 61: 13/7 28/22", 12, "does not exist", None),
        ("W 61: 13/7 -> 5", 12, "a re-roll is one pair", None),
        ("W dubles", 3, "doubles, takes", "W doubles"),
        ("cube", 5, "expected a number, but the line ends", None),
        ("[White Ana", 11, "ends with", '[White "Ana"]'),
        ("W 61: 13/7 {open", 12, "never closed", "W 61: 13/7 {open}"),
    ],
)
def test_a_syntax_error_is_in_a_players_words(typed, column, words, fix):
    diagnostic = parse_line(typed).diagnostic
    assert (diagnostic.span.column, words in diagnostic.message) == (column, True)
    assert [found.text for found in diagnostic.fixes] == ([fix] if fix else [])


def test_parsing_goes_on_at_the_next_line():
    [match] = parse("Game 1\nW 61: {open\nB 21: 13/10 {shut}\nnonsense\nW doubles\n")
    kinds = [(type(s).__name__, s.span.line) for s in match.games[0].statements]
    assert kinds == [("Unreadable", 2), ("Turn", 3), ("Unreadable", 4), ("CubeAction", 5)]


def test_an_annotation_that_spans_lines_keeps_later_lines_numbered():
    [match] = parse('Game 1\n{one\n[White "no tag"]\n} W 61: 13/7\nB doubles')
    assert [(s.span.line, s.span.column) for s in match.games[0].statements] == [(4, 3), (5, 1)]


def test_a_repeated_tag_or_a_tag_after_a_game_starts_a_match():
    matches = parse('[White "A"]\n[Black "B"]\n[white "C"]\nGame 1\n[Black "D"]\n')
    assert [match.names for match in matches] == [("A", "B"), ("C", "Black"), ("White", "D")]


@pytest.mark.parametrize("tags", EVERY_KIND, ids=str)
def test_remembered_words_give_what_the_whole_line_gives(tags, monkeypatch):
    rows = random_match(4, games=1, **tags).split("\n")
    rows += [row.upper().replace(" ", "  ") for row in rows]
    with monkeypatch.context() as patch:
        patch.setattr(lines, "_remembered_turn", lambda text, span: None)
        whole = [lines.parse_line(row) for row in rows]
    assert any(lines._remembered_turn(row, NOWHERE) for row in rows)
    assert [lines.parse_line(row) for row in rows] == whole


@given(st.text("Wé1_", min_size=1), st.text("a #{}[]“:"))
def test_a_tidy_tag_gives_what_the_grammar_gives(name, value):
    # A space at the end sends the whole line through the grammar.
    tidy, whole = (parse_line(f'[{name} "{value}"]{end}') for end in ("", " "))
    assert tidy == whole
    assert tidy.spelling == whole.spelling


@pytest.mark.parametrize("tags", EVERY_KIND, ids=str)
def test_written_text_parses_back_unchanged(tags):
    text = random_match(6, **tags)
    assert write_blot(parse(text)) == text


@given(st.text(st.characters(categories=["L", "N", "P", "S"]), max_size=30))
def test_any_tag_value_survives(value):
    tag = replace(parse_line('[Event ""]'), value=value)
    assert parse_line(statement_text(tag)).value == value


def test_input_past_a_limit_is_refused():
    assert not isinstance(parse_line("W 11:" + " 6/5" * 100), Unreadable)
    assert parse_line("W 11:" + " 6/5" * 101).diagnostic.code == "too-large"
    for text in ("Game 1\nW 11: " + "6/5 " * 3000, "Game 1\n" + "W 11: x\n" * 201):
        with pytest.raises(UnreadableError) as refusal:
            list(parse(text))
        assert refusal.value.diagnostic.code == "too-large"


def test_a_roll_a_play_and_a_hand_parse_by_themselves():
    assert str(lines.parse_roll("5r-2")) == "5r2"
    actions = lines.parse_play("A>13(2), 4@13+2@13/8* low@6")
    assert [*map(str, actions)] == ["a>13(2)", "4@13+2@13/8*", "low@6"]
    assert lines.parse_play("cannot move") == ()
    assert lines.parse_hand("56 1-4") == ((6, 5), (4, 1))
    for parser, text in (
        (lines.parse_roll, "71"),
        (lines.parse_play, "13/"),
        (lines.parse_hand, "6"),
    ):
        with pytest.raises(ValueError, match="expected"):
            parser(text)


def test_json_lines_are_not_a_record_of_annotations():
    with pytest.raises(UnreadableError, match="not a backgammon record"):
        list(parse('{"file": "a.blot", "games": [{"winner": "W"}]}\n' * 3))


def tidied(lines, white="Ana Ruiz", black="Ben Okafor", variant="triple-choice"):
    [match] = parse(f'[White "{white}"]\n[Black "{black}"]\n[Variant "{variant}"]\n{lines}')
    statement = [*match.statements()][-1]
    return statement.diagnostic if isinstance(statement, Unreadable) else statement_text(statement)


@pytest.mark.parametrize(
    ("names", "typed", "tidy"),
    [
        (("Ana Ruiz", "Ben Okafor"), "3. ben: 41 13/8 -> 21", "B 41: 13/8 -> 21"),
        (("Ana Ruiz", "Ben Okafor"), "Okafor takes", "B takes"),
        (("Ana Ruiz", "Ben Okafor"), "cube 2 Ana", "cube 2 W"),
        (("Ana Ruiz", "Ana Lee"), "Ana Lee doubles", "B doubles"),
        (("Ana", "Ana Lee"), "Ana doubles", "W doubles"),
        (("Lee Chan", "Ana Lee"), "Lee doubles", "W doubles"),
        (("José Núñez", "B. Okafor"), "Jose resigns", "W resigns"),
        (("José Núñez", "B. Okafor"), "B. Okafor resigns", "B resigns"),
        (("山田 太郎", "Иван"), "ИВАН holds 63", "B holds 63"),
        (("Black", "W"), "Black doubles", "B doubles"),
    ],
)
def test_a_name_stands_for_its_player(names, typed, tidy):
    assert tidied(typed, *names) == tidy


def test_a_line_that_could_mean_two_things_gives_both():
    shared = tidied("Ana 41: 13/8 -> 21", black="Ana Lee")
    assert "W for Ana Ruiz or B for Ana Lee" in shared.message
    assert {fix.text for fix in shared.fixes} == {"W 41: 13/8 -> 21", "B 41: 13/8 -> 21"}
    last = tidied("W 41: 13/9 6-5")
    assert "the move `6/5` or the re-roll `-> 65`" in last.message
    assert [(f.text, f.safe) for f in last.fixes] == [
        ("W 41: 13/9 6/5", False),
        ("W 41: 13/9 -> 65", False),
    ]


@pytest.mark.parametrize(
    ("typed", "variant", "tidy"),
    [
        ("W 41: 13/9 6-5", "backgammon", "W 41: 13/9 6/5"),
        ("W 41: 13-9 6-5", "single-choice", "W 41: 13/9 6/5"),
        ("W 41: 13/9 6-5 21", "single-choice", "W 41: 13/9 6/5 -> 21"),
        ("W 41: 13/8 6-5", "single-choice", "W 41: 13/8 -> 65"),
        ("W 63: bar-22 5-4", "single-choice", "W 63: bar/22 -> 54"),
    ],
)
def test_a_last_falling_pair_is_a_move_only_where_a_die_is_left_for_it(typed, variant, tidy):
    assert tidied(typed, variant=variant) == tidy


def test_a_misspelt_name_is_not_taken_for_a_player_and_a_fix_keeps_a_good_one():
    unknown = tidied("Benn 41: 13/8 -> 21")
    assert "`Benn` is neither player" in unknown.message
    assert (unknown.fixes[0].text, unknown.fixes[0].safe) == ("B 41: 13/8 -> 21", False)
    assert tidied("Ana Ruiz dubles").fixes[0].text == "Ana Ruiz doubles"
