"""The board in headless Chromium, with real clicks, drags, touches and keys."""

import json
from contextlib import ExitStack
from random import Random

import pytest

from tests.boards import Page, Server
from tests.browser import LANDSCAPE, LAPTOP, PHONE, needs_browser
from tests.support import POWER, record, replayed

pytestmark = [needs_browser, pytest.mark.slow]
PLAIN = record("", Variant="backgammon")
HOSTILE = "<img src=x onerror=document.title=1>&amp;"


@pytest.fixture
def opened(browser, path):
    with ExitStack() as servers:

        def opened(text, *arguments, size=LAPTOP):
            if text:
                path.write_text(text)
            browser.server = servers.enter_context(Server(path, "--seed=3", *arguments))
            browser.open(browser.server.link, size=size, touch=size != LAPTOP)
            browser.until("$('#start form') || $('#prompt').innerText")
            return browser

        yield opened


def answered(tab, act, *arguments):
    """Does something, and waits for the page to show the server's answer."""
    version = tab("document.body.dataset.version")
    act(*arguments)
    tab.until(f"document.body.dataset.version != {version} && !$('.showing')")


def click(tab, *names):
    for name in names:
        # A finger that lands on one spot twice in a moment has made a double click.
        tab("new Promise((done) => setTimeout(done, navigator.maxTouchPoints * 400))")
        answered(tab, tab.click, name if name[0] in "#.[" else f"#do-{name}")


def says(tab, words):
    tab.until(f"$('.side').innerText.includes({words!r})")


def test_the_first_move_against_the_engine_is_four_clicks_away(opened, path):
    tab = opened("")
    click(tab, "start")
    says(tab, "pick a pair")
    click(tab, "#choices button", "#at-13")
    assert tab("visible('.landing').length") > 0
    click(tab, ".target.lands")
    assert tab("texts('#main button')").count("Take back") == 1
    assert "1. B " in path.read_text()


@pytest.mark.parametrize("size", [LAPTOP, PHONE, LANDSCAPE])
def test_clicking_and_dragging_with_everything_in_sight(opened, path, size):
    text = record("W holds 31 66 52; B holds 62 43 21", Variant="triple-choice", Length=5)
    tab = opened(text, size=size)
    click(tab, "[data-act=pair-31]", "#at-8", "#at-5")
    tab.drag("#at-6", "#at-1")
    says(tab, "Refused")
    tab.drag("#at-6", "#at-5")
    says(tab, "Enter the re-roll")
    assert tab("onScreen('.board, #prompt, #choices button, #main button')")
    assert tab("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [
        *size
    ]
    click(tab, "die-4", "die-1")
    assert path.read_text() == text + "1. W 31: 8/5 6/5 -> 41\n"


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_power_transfer_by_pointing_with_black_at_the_bottom(opened, path, size):
    start = "W has 4@17 3@15 in(13); B has 5@17 3@13(2) in(12); W to play"
    tab = opened(record(start, **POWER), size=size)
    click(tab, "die-6", "die-1")
    answered(tab, tab.press, "f")
    tab.drag("#at-a", "#at-b")
    says(tab, "Die a sends 1 pip to die b")
    tab.drag('[data-point="4@17"]', "#at-12")
    says(tab, "picking up the 3 on 15")
    click(tab, "thrown-b", "#at-23", "#at-8", "[id^=do-way-low]", "confirm")
    assert path.read_text().splitlines()[-1] == "1. W 61: a>b 17+15/12* in/23 low@8"


def test_a_whole_turn_by_keyboard_alone(opened, path):
    tab = opened(PLAIN)
    for key in ("3", "1"):
        answered(tab, tab.press, key)
    assert tab("document.activeElement.ariaLabel") == "Point 24, 2 own pieces"
    tab.press("ArrowRight", "ArrowRight")
    for key in (" ", "Escape"):
        answered(tab, tab.press, key)
    assert tab("[visible('.held').length, document.activeElement.id]") == [0, "at-8"]
    answered(tab, tab.press, " ")
    tab.press("ArrowRight")
    for key in (" ", "Backspace"):
        answered(tab, tab.press, key)
    says(tab, "move 3 and 1")
    for key in (" ", " ", " ", " ", "Enter"):
        answered(tab, tab.press, key)
    assert path.read_text() == PLAIN.rstrip() + "\n1. W 31: 8/7 8/5\n"


def test_a_double_click_confirms_one_turn_and_does_not_roll_for_the_next(opened, path):
    tab = opened(record("W 31: 8/5 6/5", Mode="two-players", Seed=1))
    page = Page(tab.server).do("roll")
    while "Confirm the" not in page.text("prompt"):
        page(*page.whim(Random(1)))
    says(tab, "Confirm the turn")
    spot = tab._centre("#do-confirm")
    answered(tab, tab._stroke, [spot], 1)
    assert tab(f"document.elementFromPoint({spot['x']}, {spot['y']}).innerText") == "Roll"
    answered(tab, tab._stroke, [spot], 2)
    assert (tab("texts('#do-roll')"), replayed(path.read_text()).games[0].turns) == (["Roll"], 2)


def test_a_reload_keeps_half_a_turn_and_a_stopped_server_is_told(opened, path):
    tab = opened(PLAIN)
    click(tab, "die-3", "die-1", "#at-8", "#at-5")
    tab.open(tab.server.link)
    says(tab, "move 1")
    assert tab("visible('#gone').length") == 0
    tab.server.kill()
    tab.until("visible('#gone').length")


def test_the_opponents_turn_is_shown_in_steps_and_can_be_replayed(opened):
    tab = opened("")
    click(tab, "learn-power-transfer", "#at-a", "#at-21")
    for button in ("#do-confirm", "#replay"):
        tab.click(button)
        tab.until("texts('#caption')[0] == 'Die a enters on 2 as a 2.'")
        assert tab("visible('#main button').length") == 0
        tab.click("#board")
        says(tab, "From now on")


def test_a_piece_slides_to_where_it_is_sent(opened):
    tab = opened(PLAIN)
    click(tab, "die-3", "die-1", "#at-8")
    tab("(Element.prototype.animate = (frames) => (window.slid = frames.translate), 0)")
    click(tab, "#at-5")
    assert tab("window.slid") == ["-176px -76px", "0 0"]


def test_names_and_notes_stay_text(opened, path):
    tab = opened("", f"--white={HOSTILE}", f"--black=\"'>{HOSTILE}")
    assert tab("$('[name=white]').value") == HOSTILE
    tab.click("[value=backgammon]")
    tab.click("[value=transcribe]")
    click(tab, "start", "die-3", "die-1", "#at-24", "#at-20", "confirm")
    tab.click("#more summary")
    tab.click("#note input")
    tab.type(HOSTILE)
    answered(tab, tab.press, "Enter")
    click(tab, "#turn-0")
    assert tab("texts('.remark')") == [HOSTILE]
    click(tab, "live", "resign-game")
    says(tab, f"{HOSTILE} rates")
    assert tab("[document.title, $('img')]") == ["blotbook", None]


def test_a_drill_is_answered_by_moving_the_pieces(browser, write, tmp_path):
    text = record("B to play 31") + record("W has 6(2); B has 6(4); W doubles", Beavers="off")
    log = tmp_path / "log.jsonl"
    with Server(write("p.blot", text), "--board", "--log", log, command="drill") as server:
        tab = browser.open(server.link)
        says(tab, "Question 1 of 2, new. How should Black play 31?")
        click(tab, "#at-8", "#at-5", "confirm")
        says(tab, "As many dice as possible")
        click(tab, "#at-5", "#at-4", "confirm")
        says(tab, "Wrong: 31: 8/4 loses")
        assert tab("[visible('.best .arrow').length, visible('.target').length]") == [2, 0]
        click(tab, "next", "pass")
        says(tab, "Right: pass")
        click(tab, "next")
        says(tab, "You got 1 of 2 right. The next sitting is tomorrow")
    assert [json.loads(line)["answer"] for line in log.read_text().splitlines()] == [
        "31: 8/4",
        "pass",
    ]
