"""Drives the web pages in headless Chromium, where there is one."""

import pytest

from tests.browser import LAPTOP, PHONE, needs_browser
from tests.support import CASES, POWER, random_match, record, rows, run

pytestmark = needs_browser
FAST = "--level=fast"
MATCH = random_match(8, games=3, turns=12, Variant="triple-choice", White="Ana", Black="Ben")
TITLE = "texts('h3')[0]"


@pytest.fixture
def page(tmp_path):
    def page(text):
        run("annotate", "-", "-o", tmp_path / "m.html", FAST, stdin=text)
        return tmp_path / "m.html"

    return page


def back(tab, by=-1):
    tab(f"after('hashchange', () => history.go({by}))")
    return tab("$('.step.current').id")


def test_stepping_by_link_key_and_click(browser, page):
    tab = browser.open(page(MATCH), "#g1-t3")
    drawn = "visible('[aria-pressed=true]')[0].dataset.option"
    state = f"[location.hash, visible('.board').length, {drawn}]"
    assert tab(state) == ["#g1-t3", 1, "played"]
    tab.press("ArrowRight")
    assert tab(state) == ["#g1-t4", 1, "played"]
    tab.click("button.option[aria-pressed=false]")
    assert tab(state)[2] != "played"
    tab.click(".transcript a[href='#g1-t1']")
    tab.click("[data-go=next]")
    assert tab(state) == ["#g1-t2", 1, "played"]


def test_history_follows_jumps_and_not_steps(browser, page):
    tab = browser.open(page(MATCH))
    tab.click(".tabs a[href='#g2']")
    tab.press("ArrowRight", "ArrowRight")
    tab.click(".tabs a[href='#g3']")
    tab("after('hashchange', () => { location.hash = '#g1-t7'; })")
    assert tab(TITLE).startswith("Turn 7")
    assert [back(tab), back(tab), back(tab), back(tab, 1)] == ["g3-t1", "g2-t3", "g1-t1", "g2-t3"]


def test_a_turn_of_cube_actions_has_a_link_and_a_bad_link_says_so(browser, page):
    made = page(record("W 31: 8/5 6/5; B resigns; Game 2; W 42: 8/4 6/4; B doubles; W drops"))
    seen = f"[$('.game.current').id, {TITLE}, texts('[role=alert]')]"
    for link in ("#g2-t2", "#g2-t2-doubles", "#m1-G2-t2"):
        assert browser.open(made, link)(seen) == ["g2", "Turn 2: Black doubles", []]
    alert = "There is no #g2-t9 on this page. This is game 2."
    assert browser.open(made, "#g2-t9")(seen) == ["g2", "Turn 1: White plays 42", [alert]]
    browser.press("ArrowRight")
    assert browser("texts('[role=alert]')") == []


def test_the_worst_mistake_is_two_clicks_away(browser, page):
    graded = [row for row in rows("analyze", "-", FAST, stdin=MATCH) if row["name"] == "Ben"]
    losses = sorted((row["loss"] for row in graded if row["loss"] >= 0.02), reverse=True)
    worst = max(graded, key=lambda row: row["loss"])
    tab, bens = browser.open(page(MATCH), size=PHONE), ".summary section:nth-child(2)"
    tab.click(".tabs a")
    listed = [*map(float, tab(f"texts('{bens} .loss')"))]
    assert listed == pytest.approx(losses, abs=0.001)
    tab.click(f"{bens} a")
    assert tab(TITLE).startswith(f"Turn {worst['turn']}: Ben")
    assert tab("[$('.game.current').id, onScreen('.board')]") == [f"g{worst['game']}", True]
    shown = float(tab("texts('.tabs a[aria-current] small > span')[1]"))
    assert shown == pytest.approx(
        sum(r["loss"] for r in graded if r["game"] == worst["game"]), abs=0.01
    )


def test_n_in_either_case_goes_to_the_chosen_players_next_mistake(browser, page):
    tab, titles = browser.open(page(MATCH)), []
    tab(
        "($('.whose').value = 'B', $('.whose').dispatchEvent(new Event('change', {bubbles: true})))"
    )
    for key in "nNnN":
        tab.press(key)
        titles.append(tab(f"location.hash + {TITLE}"))
    assert len(set(titles)) == 4
    assert all(": Ben " in title for title in titles)


def test_enter_on_next_goes_on_through_a_new_game_and_a_new_match(browser, page):
    game = "W 31: 8/5 6/5; B resigns"
    tab = browser.open(page(record(f"{game}; Game 2; {game}", White="A") + record(game, White="C")))
    tab.click("[data-go=next]")
    tab.press(*["Enter"] * 4)
    assert tab("[location.hash, document.activeElement.dataset.go]") == ["#m2-g1-end", "next"]


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=str)
@pytest.mark.parametrize("tags", [{"Variant": "triple-choice"}, {"Setup": "race"}, POWER], ids=str)
def test_board_play_reroll_and_verdict_share_a_screen(browser, page, size, tags):
    tab = browser.open(page(random_match(8, games=3, turns=10, Cube="off", **tags)), size=size)
    together = "['.board', '.played', '.verdict', '[data-go]'].every(onScreen)"
    assert tab(together)
    for turn in (9, 4, 7):
        tab("scrollTo(0, 9999)")
        tab.click(f".transcript a[href='#g1-t{turn}']")
        assert tab(together)
        assert tab("onScreen('.reroll')") == ("choice" in str(tags))
    boxes = "[document.documentElement, ...visible('.scroll')]"
    assert tab(f"{boxes}.every((box) => box.scrollWidth <= box.clientWidth)")
    font = "parseFloat(getComputedStyle($('#numbers-W text')).fontSize)"
    assert tab(f"{font} * visible('.board')[0].getScreenCTM().a") >= 12


def test_a_side_line_is_stepped_through_and_left(browser, page):
    tab = browser.open(page((CASES / "writer" / "variation.blot").read_text("utf-8")), "#g1-t4")
    tab.click(".branch a")
    seen = [tab("texts('.played')[0]")[:9]]
    for _ in range(3):
        tab.press("ArrowRight")
        seen.append(tab("texts('.played')[0]")[:9])
    assert seen == ["63: 24/15", "33: 13/10", "44: 24/20", "33: 9/6 6"]


def test_a_power_turn_goes_an_action_at_a_time_and_its_arrows_can_be_hidden(browser, page):
    state = """[
        $(".told").textContent,
        visible(".current .board use.W[href^='#die']")
          .map((die) => die.getAttribute("href").slice(-1)).sort().join(""),
        visible(".board .arrow").length,
    ]"""
    body = "W has 3@24 in(14); B has in(15); W 61: a>24(2) in/21 24/23; B 21: in/23 in/24"
    tab = browser.open(page(record(body, **POWER)))
    assert tab(state) == ["The whole turn: 3 actions.", "0136", 2]
    tab.press("ArrowDown")
    assert tab(state) == ["1 of 3: a sends 2 pips to the 3 on 24, making it a 5.", "0145", 0]
    tab.click("[data-stage='1']")
    assert tab(state) == ["2 of 3: a enters on 21 as a 4.", "0145", 1]
    tab.press("a")
    assert tab(state)[2] == 0
    tab.press("ArrowDown", "ArrowDown")
    assert tab("location.hash") == "#g1-t2"


def test_the_quiz_shows_the_board_then_the_choices_then_the_answer(browser, tmp_path):
    made = tmp_path / "study.html"
    [study] = rows("study", "-", FAST, "--player=Ana", "--top=1", "-o", made, stdin=MATCH)
    [worst] = study["worst"]
    tab = browser.open(made, size=PHONE)
    shown = "['.board', '.board .arrow', '.choice', '.verdict'].map((s) => visible(s).length > 0)"
    assert tab(shown) == [True, False, False, False]
    tab.click(".choices > summary")
    assert tab(shown) == [True, False, True, False]
    tab.click(".choice[data-option=played]")
    assert tab(shown) == [True, worst["kind"] == "play", False, True]
    assert tab("texts('.outcome')[0]").startswith("Wrong")
    assert tab("texts('.score')") == ["0 of 1 right"]
    assert tab("document.documentElement.scrollWidth <= innerWidth")
