"""A power-transfer turn, told and drawn one action at a time."""

import re

import pytest

from blotbook.analysis.rules.power.plays import stages
from blotbook.cli.render.narration import sentence
from blotbook.cli.render.svg.plays import draw_play
from blotbook.notation.blot.lines import parse_draft
from tests.support import POWER, SAMPLES, record, run, situation

TABLE = "W has 3@24 5@22 6@20(2) 2@13 in(10); B has 4@6 6@6 in(13) odd@12"


@pytest.mark.parametrize(
    ("play", "house", "told"),
    [
        (
            "64: a>24(2) in/21 20/16",
            "",
            "a sends 2 pips to the 3 on 24, making it a 5. a enters on 21 as a 4. "
            "b moves the 6 on 20 to 16.",
        ),
        (
            "43: b>a 24+20+20/19* b>13 13/12",
            "",
            "b sends 1 pip to a, making it a 5. a moves the 3 on 24 to 19, picking up two 6s on "
            "20. Its power of 15 against 10 sends 2 dice to the bar. b sends 1 pip to the 2 on "
            "13, making it a 3. That answers the Odd button. b moves the 3 on 13 to 12.",
        ),
        (
            "21: b>a in/22 low@19 even@19",
            "last-pip",
            "b sends 1 pip to a, making it a 3, and has no pip left to move with. a enters on 22 "
            "as a 3. A button showing Low charges the stack on 19. A button showing Even charges "
            "the stack on 19, which already fits it.",
        ),
    ],
)
def test_each_action_has_a_sentence(play, house, told):
    table = situation(f"{TABLE}; W to play", **POWER, House=house)
    found = stages(table.position, table.parse_play(play), table.rules.house)
    assert " ".join(map(sentence, found)) == told


def test_show_draws_the_board_after_each_action():
    text = record(f"{TABLE}; W 64: a>24(2) in/21 20/16", **POWER)
    output = run("show", "-", "--steps", stdin=text).stdout
    assert re.findall(r"(W\d) \|  B Black", output) == ["W3", "W5", "W5", "W5"]
    assert re.findall("^a (?:shows|is).*", output, re.M) == [
        "a shows 6; b shows 4",
        "a shows 4; b shows 4",
        "a is played; b shows 4",
        "a is played; b is played",
    ]


def test_show_says_why_it_has_no_steps():
    illegal = record(f"{TABLE}; W 64: in/21", **POWER)
    assert "not legal as written" in run("show", "-", "--steps", stdin=illegal).stderr
    assert "is for power-transfer" in run("show", SAMPLES / "race.blot", "--steps").stderr


def test_arrows_lie_under_the_dice_and_the_thrown_dice_show_their_own_pips():
    table, draft = situation(f"{TABLE}; W to play", **POWER), parse_draft("63: a>b a>24 in/21(2)")
    picture = draw_play(table, ("Ana", "Ben"), draft.roll, draft.actions)
    drawn, over = str(picture), "".join(picture.over)
    assert drawn.index('class="arrow "') < drawn.index("#die")
    assert re.findall('on-pips">(.*?)<', over) == ["−2", "+1", "+1"]
    assert re.findall('class="arrow (.*?)"', over) == ["thin"]
    assert re.findall('(?:letter|tray-name)">(.*?)<', drawn) == [*["bone", "yard"] * 2, "a", "b"]
