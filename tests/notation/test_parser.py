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
        ("W 61 13/7", 3, "a colon must follow the roll", "W 61: 13/7"),
        ("W 71: 13/6", 3, "a die shows 1 to 6", None),
        ("W 61: 13-7", 7, "a slash", "W 61: 13/7"),
        ("W 61: 13/7 28/22", 12, "does not exist", None),
        ("W 61: 13/7 -> 5", 12, "a re-roll is one pair", None),
        ("W dubles", 3, "doubles, takes", "W doubles"),
        ("W wins", 7, "expected a number, but the line ends", None),
        ("[White Ana]", 11, "in quotes", '[White "Ana"]'),
        ("W 61: 13/7 {open", 12, "never closed", "W 61: 13/7 {open}"),
    ],
)
def test_a_syntax_error_is_in_a_players_words(typed, column, words, fix):
    diagnostic = parse_line(typed).diagnostic
    assert (diagnostic.span.column, words in diagnostic.message) == (column, True)
    assert [found.text for found in diagnostic.fixes] == [fix] * bool(fix)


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
