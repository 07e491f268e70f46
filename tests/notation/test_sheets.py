"""Score sheets as people type them: in one column or two, and with slips that run through them."""

import re

import pytest

from blotbook.analysis.transcribe import as_sheet
from blotbook.notation import parse, read, write_blot
from blotbook.notation.formats.sheet_writer import sheet_texts
from tests.support import CASES, EVERY_KIND, ROOT, course, random_match, replay, replayed, run

SHEETS = CASES / "sheets"
CLEAN = (SHEETS / "clean.blot").read_text("utf-8")
COLUMNS = (SHEETS / "two-columns.txt").read_text("utf-8")


def sheet_of(text):
    return "".join(sheet_texts(as_sheet(replay(match, repair=False)) for match in parse(text)))


def guessed(write, text):
    path = write("m.blot", text)
    run("check", "--fix", "--guess", path)
    return re.sub(r"(?m)^# was: .*\n", "", path.read_text("utf-8"))


def test_a_typed_sheet_is_the_clean_match_and_fmt_tidies_it():
    typed = (SHEETS / "typed.blot").read_text("utf-8")
    assert replayed(typed).diagnostics == []
    assert run("fmt", "-", stdin=typed).stdout == CLEAN + "W wins 1\n"


def test_a_long_sheet_of_names_is_recognised():
    tidy = random_match(1, White="Ana Ruiz", Black="Ben", Variant="double-choice")
    typed = re.sub(r"(?m)^(\d+)\. W (..):", r"\1) Ana \2", tidy).replace(". B ", ") Ben ")
    assert course(replayed(typed.replace("/", "-"))) == course(replayed(tidy))


@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: text,
        lambda text: text.replace("/", "-").replace("-> ", ""),
        lambda text: re.sub(r"(\d\d):", r"\1", text),
        lambda text: re.sub(r"(?<=\S) {3,}", " ", text).replace("1) 55", "1)" + " " * 30 + "55"),
        lambda text: re.sub(r" {6,}", "\t", text).replace("1)\t", "1)\t\t"),
        lambda text: re.sub(r"(?<=\S) {6,}", " | ", text).replace(" : 0", ""),
        lambda text: text.replace('[Variant "triple-choice"]', "; [Variant Triple Choice]"),
        lambda text: '[White "Ana Ruiz"]\n[Black "Ben Okafor"]\n' + text.replace(" Ruiz :", " :"),
        lambda text: text.replace("      Wins", "  6)\n  7)\n      Wins"),
    ],
)
def test_two_columns_are_the_clean_match(retyped):
    sheet = replayed(retyped(COLUMNS))
    assert (sheet.diagnostics, sheet.names) == ([], ("Ana Ruiz", "Ben Okafor"))
    assert course(sheet) == course(replayed(CLEAN))


def test_a_list_in_an_annotation_makes_no_sheet():
    text = '[White "Ana"]\nGame 1\n{Choose:\n1) Double\n2) 61: 13/7 8/7}\nW to play\n'
    assert next(parse(text)).format == "blot"


def test_black_may_have_the_left_column():
    sheet = replayed('[White "Ben Okafor"]\n[Black "Ana Ruiz"]\n' + COLUMNS)
    assert (sheet.diagnostics, sheet.names[sheet.winner], sheet.score) == ([], "Ana Ruiz", (0, 1))


@pytest.mark.parametrize(
    ("old", "new"), [("24/23 13/9", "24/23 13/8"), ("13/7 8/7", "13/7 8\\7"), ("6/3 13", "6/3 l3")]
)
def test_a_typo_in_a_cell_is_one_error_at_its_place(old, new):
    text = COLUMNS.replace(old, new)
    [error] = replayed(text, repair=True).errors
    row = text.split("\n")[error.span.line - 1]
    assert row.index(new) <= error.span.column - 1 < row.index(new) + len(new)
    assert "l3" in new or row.replace(new, old) in [fix.text for fix in error.fixes]


@pytest.mark.parametrize("tags", EVERY_KIND, ids=str)
def test_every_variant_goes_to_a_sheet_and_back(tags):
    text = random_match(5, turns=80, White=r"A \"#1\" {x}: 2", **tags)
    copy = replayed(sheet_of(text))
    assert (copy.match.format, copy.errors) == ("sheet", [])
    assert (copy.names, course(copy)) == (replayed(text).names, course(replayed(text)))


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests" / "frozen").glob("format-*/*.blot")), ids=lambda path: path.name
)
def test_a_sheet_holds_every_kind_of_statement_and_remark(path):
    def said(matches):
        return [
            (type(s).__name__, [*map(str, s.remarks)])
            for m in matches
            for g in m.games
            for s in g.statements
        ]

    originals = read(path)
    copies = [*parse(sheet_of(write_blot(originals)))]
    assert said(copies) == said(originals)
    assert [course(replay(m)) for m in copies] == [course(replay(m)) for m in originals]


def test_a_game_without_rerolls_has_one_warning_and_its_first_picks_are_checked():
    text = re.sub(" -> ..", "", CLEAN)
    assert [(d.code, d.is_error) for d in replayed(text).diagnostics] == [("no-rerolls", False)]
    wrong = replayed(text.replace("W 61: 13/7 8/7", "W 62: 13/7 8/6"))
    assert wrong.errors[0].code == "roll-not-held"


def _other_end(text, letter):
    def turn(found):
        return found[1] + re.sub(r"(?<![(\d])\d+", lambda n: str(25 - int(n[0])), found[2])

    return re.sub(rf"(?m)^(\d+\. {letter} \d\d:)([^-\n]*)", turn, text)


def _swapped(text):
    return re.sub(r"W holds (.*)\nB holds (.*)", r"W holds \2\nB holds \1", text)


LONG = random_match(2, games=3, Variant="triple-choice", Cube="off")
TILES = random_match(2, games=1, Variant="double-choice", Dice="dominoes", Setup="nackgammon")


@pytest.mark.parametrize(
    ("clean", "slip", "cause"),
    [
        (CLEAN, _swapped, "the `holds` lines are swapped"),
        (LONG, _swapped, "the `holds` lines are swapped"),
        (CLEAN, lambda text: _other_end(text, "B"), "Ben Okafor's points are numbered from the"),
        (LONG, lambda text: _other_end(text, "W"), "White's points are numbered from the other"),
        (LONG, lambda text: text.replace("B ", "Benji "), "`Benji` is neither player"),
        (LONG, lambda text: text.replace("triple", "double"), "legal as Triple-Choice"),
        (TILES, lambda text: text.replace("dominoes", "dice"), 'legal with [Dice "dominoes"]'),
        (TILES, lambda text: text.replace("nackgammon", "standard"), "from the Nackgammon setup"),
    ],
    ids=range(8),
)
def test_a_slip_through_a_whole_sheet_is_one_error_with_a_repair(write, clean, slip, cause):
    text = slip(clean)
    faulty = replayed(text, repair=True)
    [error] = faulty.errors
    assert cause in error.message
    assert course(faulty) == course(replayed(clean))
    assert run("fmt", "-", stdin=text).stdout == text
    assert guessed(write, text) == clean


@pytest.mark.parametrize("tag", ["Variant", "Dice", "Setup"])
def test_a_missing_tag_is_one_error_with_a_repair(write, tag):
    text = re.sub(rf"\[{tag} .*\n", "", TILES)
    assert len(replayed(text, repair=True).errors) == 1
    assert sorted(guessed(write, text).split("\n")) == sorted(TILES.split("\n"))


def test_such_slips_are_mended_in_two_columns_too(write):
    swapped = COLUMNS.replace("63 44 61", "x").replace("55 52 41", "63 44 61")
    assert guessed(write, swapped.replace("x", "55 52 41")) == COLUMNS
    assert guessed(write, COLUMNS.replace("triple", "single")) == COLUMNS


def test_a_blank_sheet_has_the_players_as_text_and_a_two_line_guide():
    page = run("sheet", "--variant", "double-choice", "--white", "<b>Ana").stdout
    assert "&lt;b&gt;Ana" in page
    assert re.search('class="guide">(.*?)</div>', page, re.S)[1].count("<p>") == 2
    assert "holds 44 61" in page


@pytest.mark.parametrize(("game", "turns"), [(1, [3]), (2, [2, 1])])
def test_a_second_sheet_of_the_same_game_carries_it_on(game, turns):
    header = "Backgammon Game {} Sheet {}\nMatch to 3\nWhite Ada   Score   Black Bo   Score\n"
    first = header.format(1, 1) + "1) 31 8/5 6/5      42 8/4 6/4\n"
    replay = replayed(first + header.format(game, 2) + "1) 21 13/10      resign\n")
    assert [each.turns for each in replay.games] == turns


def winner(text):
    sheet = replayed(text)
    assert sheet.diagnostics == []
    return sheet.names[sheet.winner]


@pytest.mark.parametrize("name", ["pipes.sheet", "tabs.sheet"])
def test_a_lone_cell_lies_in_the_column_that_the_other_rows_show(name):
    assert winner((SHEETS / name).read_text()) == "Ben"


GRID = [
    ["Club night", "March"],
    [],
    ['[White "Ana"]'],
    ['[Black "Ben"]'],
    ["Match to 1"],
    ["Game 1"],
    ["", "Ana", "Ben"],
    ["1)", "", "31: 8/5 6/5"],
    ["2)", "21: 13/11 6/5", "21: 13/11 6/5"],
    ["", "", ""],
]


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize("label", [")", ""])
@pytest.mark.parametrize("separator", ["\t", "|", " | ", ",", ";"])
@pytest.mark.parametrize(("last", "won"), [(["Resigns", ""], "ben"), (["", "Resigns"], "ana")])
def test_a_sheet_reads_the_same_however_it_is_saved(case, label, separator, last, won):
    text = "\n".join(separator.join(row) for row in (*GRID, ["3)", *last]))
    assert winner(case(text.replace(")", label))).lower() == won


NICKNAMES = (SHEETS / "nickname-head.sheet").read_text()


def test_a_heading_may_shorten_a_name_but_not_contradict_the_tags():
    assert winner(NICKNAMES) == "Ana Ruiz"
    for strangers in (NICKNAMES.replace("Ben :", "Cy  :"), NICKNAMES.replace("Anita", "Dov")):
        sheet = replayed(strangers)
        assert ([error.code for error in sheet.errors], sheet.winner) == (["wrong-names"], None)


def test_players_called_after_the_other_colour_keep_their_columns():
    assert replayed(sheet_of((SHEETS / "surname-white.blot").read_text())).score == (1, 0)


def test_an_apostrophe_may_be_curly():
    assert replayed((SHEETS / "apostrophe.blot").read_text("utf-8")).errors == []


def test_a_header_as_on_paper_is_read_as_tags():
    sheet = replayed((SHEETS / "paper-header.txt").read_text(), repair=True)
    assert {tag.name: tag.value for tag in sheet.match.tags.values()} == {
        **{"Event": "Thursday Triple", "Round": "1", "Variant": "Triple-Choice", "Length": "1"},
        **{"White": "Marta Kowal", "Black": "Tom Reed"},
    }
    assert (sheet.score, len(sheet.errors)) == ((0, 1), 3)


def test_so_is_that_of_a_sheet_in_one_column():
    text = "White: Black\nBlack: Ben\nTable: 4\n\nGame 1\nW 31: 8/5 6/5\nBlack: dubles\n"
    [match] = parse(text)
    assert (match.names, match.tag("Table")) == (("Black", "Ben"), "4")
    assert [error.span.line for error in replay(match).errors] == [7]


BLANK = """\
Double-Choice Backgammon (nackgammon)
Event{c} Club night   Round{c} 2   Date{c} 3.1.2026   Match to{c} 3   Game{c} {game}
White{c} Ana Ruiz   Score{c} {score}   Black{c} Ben Li   Score{c} 0
   | Pair | White’s play | Re-roll | Pair | Black’s play | Re-roll
   | holds 63 31 | | | holds 42 21 | |
1) | 31 | 8/5 6/5 | → 52 | 42 | 8/4 6/4 | → 11
Winner{c} Ana   Points{c} {points}   Signed{c} AR, BL
"""


@pytest.mark.parametrize("colon", [":", ""])
def test_our_own_blank_sheets_are_read_as_they_are_filled_in(colon):
    pages = (BLANK.format(c=colon, game=n + 1, score=n, points=n + 1) for n in range(2))
    sheet = replayed("\n".join(pages))
    assert sheet.diagnostics == []
    assert (sheet.names, sheet.score, sheet.rules.setup) == (
        ("Ana Ruiz", "Ben Li"),
        (3, 0),
        "nackgammon",
    )
    assert [sheet.match.tag(name) for name in ("Event", "Round", "Date")] == [
        "Club night",
        "2",
        "3.1.2026",
    ]


def test_a_wrong_variant_in_a_paper_header_is_mended_in_place(write):
    right = COLUMNS.replace('[Variant "triple-choice"]', "triple-choice, Round 1")
    assert guessed(write, right.replace("triple", "single")) == right


@pytest.mark.parametrize(
    "text",
    [
        "Black: Ben    White: Ana\n1) 31: 8/5 6/5     42: 8/4 6/4\n2) 61: 13/7 8/7    resigns",
        "White: Ben\nBlack: Ana\n31: 8/5 6/5     42: 8/4 6/4\n61: 13/7 8/7    resigns",
        "White,Ben,Score,0,Black,Ana,Score,0\n1),31: 8/5 6/5,42: 8/4 6/4\n2),double,drop",
        "Turn,Ben,Ana\n1,31: 8/5 6/5,42: 8/4 6/4\n2,double,drop",
        "White Ben Score 0 Black Ana Score 0\n1) 31: 8/5 6/5   42: 8/4 6/4\n"
        "Winner Ben Points 1 Signed",
    ],
    ids=range(5),
)
def test_more_ways_to_head_a_sheet(text):
    sheet = replayed(text)
    assert (sheet.diagnostics, sheet.names[sheet.games[0].result.winner]) == ([], "Ben")
