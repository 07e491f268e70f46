"""Drives the web pages in headless Chromium, where there is one."""

import re

import pytest

from tests.browser import LANDSCAPE, LAPTOP, PHONE, needs_browser
from tests.support import CASES, POWER, SAMPLES, random_match, record, rows, run

pytestmark = [needs_browser, pytest.mark.slow]
FAST = "--level=fast"
MATCH = random_match(8, games=3, turns=12, Variant="triple-choice", White="Ana", Black="Ben")
TITLE = "texts('h3')[0]"
UNCOVERED = """(each) => {
    const { left, top, right, bottom } = each.getBoundingClientRect();
    const corners = [[left + 6, top + 3], [right - 6, bottom - 3]];
    return corners.every((corner) => each.contains(document.elementFromPoint(...corner)));
}"""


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
    tab = browser.open(page(random_match(8, turns=12, Cube="off")), "#g1-t3")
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
    counted = (r for r in graded if r["game"] == worst["game"] and r["kind"] != "resignation")
    assert shown == pytest.approx(sum(row["loss"] for row in counted), abs=0.01)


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
        visible(".board .arrow:not(.best *)").length,
    ]"""
    body = "W has 3@24 in(14); B has in(15); W 61: a>24(2) in/21 24/23; B 21: in/23 in/24"
    tab = browser.open(page(record(body, **POWER)))
    assert tab(state) == ["Step through it: 3 steps.", "0136", 2]
    tab.press("ArrowDown")
    assert tab(state) == ["1 of 3: a sends 2 pips to the 3 on 24, making it a 5.", "0145", 0]
    tab.click("[data-stage='1']")
    assert tab(state) == ["2 of 3: a enters on 21 as a 4.", "0145", 1]
    tab.press("a")
    assert tab(state)[2] == 0
    tab.press("ArrowDown", "ArrowDown")
    assert tab("location.hash") == "#g1-t2"


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    made = tmp_path_factory.mktemp("sample") / "m.html"
    run("annotate", SAMPLES / "triple-choice.blot", "--game=1,6", "-o", made, "--no-store")
    return made


@pytest.mark.parametrize("level", ["fast", "normal"])
@pytest.mark.parametrize("tags", [{}, {"Variant": "triple-choice"}, POWER], ids=str)
def test_an_unforced_play_has_five_candidates_with_gammons(browser, tmp_path, tags, level):
    text, made = random_match(8, games=1, turns=6, Cube="off", **tags), tmp_path / "m.html"
    run("annotate", "-", "-o", made, f"--level={level}", stdin=text)
    tab = browser.open(made, "#g1-t5")
    cells = tab("visible('button.option').map((row) => [...row.children].map((c) => c.innerText))")
    assert len({row[0].removesuffix(" played") for row in cells}) == len(cells) >= 5
    ranks = [("≈" in row[1], -float(row[1].removeprefix("≈"))) for row in cells]
    assert ranks == sorted(ranks)
    unranked = tab("texts('.unranked ~ .option > :nth-child(2)')")
    assert unranked == [row[1] for row in cells if "≈" in row[1]]
    for _, _, _, wins, won, lost in cells:
        assert 0 < float(won[:-1]) <= float(wins[:-1]) <= 100 - float(lost[:-1]) + 0.1


def test_a_double_and_its_answer_show_three_equities_and_the_offered_cube(browser, sample):
    [hint] = rows("hint", SAMPLES / "triple-choice.blot", "--game=1", "--turn=6")
    advised = [hint["cube"][key] for key in ("no_double", "double_take", "double_pass")]
    for anchor in ("#g1-t6-doubles", "#g1-t6-drops"):
        tab = browser.open(sample, anchor)
        shown = re.findall(r"[-+]\d\.\d+", tab("texts('.outcomes')[0]"))
        assert [*map(float, shown)] == pytest.approx(advised, abs=0.002)
        assert tab("visible('.board .on-cube').map((each) => each.textContent)") == ["2"]


def test_the_board_flips_and_its_words_stay_upright(browser, sample):
    names = """visible('.board .name')
        .sort((a, b) => a.getBoundingClientRect().y - b.getBoundingClientRect().y)
        .map((each) => each.textContent)"""
    upright = "visible('.board text').every((each) => each.getScreenCTM().d > 0)"
    tab = browser.open(sample, "#g1-t5")
    assert tab(names) == ["Bo Blitz", "Ada Anchor"]
    tab.click("[data-view=flipped]")
    tab.press("ArrowRight")
    assert tab(names) == ["Ada Anchor", "Bo Blitz"]
    assert tab(upright)


def test_the_best_play_is_drawn_with_the_played_one_and_either_can_be_seen_made(browser, sample):
    arrows = "[visible('.arrow:not(.best *)').length, visible('.best .arrow').length]"
    pips = "visible('.board .facts').map((each) => each.textContent.match(/(\\d+) pips/)[1]).sort()"
    tab = browser.open(sample, "#g1-t5")
    assert [tab(arrows), tab(pips)] == [[1, 2], ["145", "149"]]
    tab.press("b")
    assert tab(arrows) == [1, 0]
    tab.click("[data-view=after]")
    assert [tab(arrows), tab(pips)] == [[0, 0], ["137", "149"]]
    tab.click("button.is-best")
    assert tab(pips) == ["135", "149"]


def test_the_line_that_refutes_a_play_can_be_stepped_through(browser, sample):
    tab = browser.open(sample, "#g1-t5")
    tab.press("ArrowDown")
    assert tab("texts('.stages [aria-current]')") == ["Bo Blitz hits on the 16-point with 64."]
    assert tab("visible('.board .hit').length") == 1
    tab.click(".stages li:last-child")
    assert "146 pips" in tab("visible('.board .facts').map((each) => each.textContent).join()")


@pytest.mark.parametrize("tags", [{}, {"Variant": "triple-choice"}, POWER], ids=str)
def test_the_copied_position_is_one_that_hint_takes(browser, page, tags):
    text = random_match(8, games=1, turns=6, Cube="off", **tags)
    tab = browser.open(page(text), "#g1-t4")
    tab("navigator.clipboard.writeText = async (text) => { window.copied = text; }")
    tab.click("[data-copy=position]")
    [copied] = rows("hint", tab("copied"), FAST)
    [recorded] = rows("hint", "-", FAST, "--turn=4", stdin=text)
    assert copied["candidates"][0]["play"] == recorded["candidates"][0]["play"]
    tab.click("[data-copy=link]")
    assert tab("copied").endswith("m.html#g1-t4")
    assert tab("texts('.copied')") == ["The link is copied."]


def test_a_missed_double_has_its_own_row_and_link(browser, sample):
    tab = browser.open(sample, "#g6-t5-cube")
    assert tab(TITLE) == "Turn 5: Ada Anchor does not double"
    assert tab("texts('.transcript [aria-current] .words')[0]").startswith("no double ?")
    tab.press("ArrowRight")
    assert tab("[location.hash, visible('.verdict').length]") == ["#g6-t5", 1]
    assert "Doubling" not in tab("texts('.verdict')[0]")


def test_next_worst_goes_down_the_list_and_back_returns_to_it(browser, sample):
    tab = browser.open(sample, size=PHONE)
    tab.click(".tabs a")
    tab.click(".worst a")
    places = []
    while tab("visible('.next-worst').length"):
        tab.click(".next-worst")
        places.append(int(tab("texts('.rank')[0]").split()[1]))
    assert places == [*range(2, len(places) + 2)]
    assert len(places) > 8
    tab("after('hashchange', () => history.back())")
    assert tab("[location.hash, onScreen('.worst [aria-current]')]") == ["#m1-worst", True]
    assert back(tab) == "g1-t1"
    assert tab("onScreen('[data-go]')")
    assert not tab("document.activeElement.closest('.summary')")


def test_on_a_phone_the_board_stays_in_view_when_an_alternative_is_tapped(browser, sample):
    tab = browser.open(sample, "#g1-t5", PHONE)
    for option in ("1", "4", "2"):
        tab.click(f"button.option[data-option='{option}']")
        assert tab("visible('[aria-pressed=true]')[0].dataset.option") == option
        assert tab("onScreen('.board')")


@pytest.mark.parametrize("anchor", ["", "#g1-t5"])
def test_in_landscape_the_whole_board_shows(browser, sample, anchor):
    tab = browser.open(sample, anchor, LANDSCAPE)
    assert tab("['.board', '.verdict', '[data-go]'].every(onScreen)")
    assert tab("visible('.board')[0].getBoundingClientRect().height") > 0.7 * LANDSCAPE[1]


def test_a_fault_is_shown_with_its_repair(browser, page):
    tab = browser.open(page(record("W 31: 8/5 6/5; B 61: 13/7 8/6 # private")), "#g1-t2")
    assert "13/7 8/7" in tab("texts('.panel .repair').join()")
    assert "private" not in tab("document.body.textContent")


def test_the_notes_of_nested_side_lines_are_printed(browser, page):
    inner = "(B 42: 24/20 13/11 {An inner note})"
    body = f"W 31: 8/5 6/5; B 61: 13/7 8/7; (B 42: 8/4 6/4 {{An outer note}}; {inner})"
    printed = browser.open(page(record(body))).as_printed()("texts('.remark')")
    assert printed == ["An outer note", "An inner note"]


def test_enter_goes_down_the_list_of_mistakes_and_stops_at_its_end(browser, sample):
    tab = browser.open(sample)
    tab.click(".tabs a")
    count = tab("visible('.worst')[0].children.length")
    tab.press(*["Enter"] * (count + 2))
    assert tab("texts('.rank')") == [f"Number {count} of Ada Anchor’s {count}, by loss."]


def test_after_back_from_another_page_the_boxes_show_what_is_in_force(browser, sample):
    tab = browser.open(sample, "#g1-t5")
    tab.click("[data-view=flipped]")
    tab.click("[data-view=arrows]")
    tab("$('.whose').value = 'B', $('.whose').dispatchEvent(new Event('change', {bubbles: true}))")
    for leave in ("location.href = 'about:blank'", "history.back()"):
        tab._events.clear()
        tab(f"setTimeout(() => {leave})")
        while "Page.loadEventFired" not in tab._events:
            tab._read()
    boxes = "all('[data-view]').map((box) => [box.dataset.view, box.checked])"
    assert dict(tab(boxes)) == tab("views")
    assert tab("$('.whose').value") == tab("whose")


@pytest.mark.parametrize("size", [PHONE, LANDSCAPE, LAPTOP], ids=str)
def test_the_reply_is_labelled_and_whole(browser, sample, size):
    tab = browser.open(sample, "#g1-t5", size)
    assert tab("texts('.reply p')") == ["The likely reply to this play:"]
    assert tab(f"onScreen('.reply') && visible('.reply li').every({UNCOVERED})")


@pytest.mark.parametrize("size", [LANDSCAPE, (667, 320), (900, 500)], ids=str)
@pytest.mark.parametrize("tags", [{}, POWER], ids=str)
def test_in_landscape_nothing_covers_the_buttons(browser, page, tags, size):
    tab = browser.open(page(random_match(8, games=1, turns=12, **tags)), "#g1-t9", size)
    assert tab("onScreen('.board') && onScreen('.console button')")
    assert tab(f"visible('.console button').every({UNCOVERED})")


def test_a_clicked_play_has_the_colour_of_what_it_is(browser, sample):
    colour = "getComputedStyle(visible('.board %s')[0]).stroke"
    tab = browser.open(sample, "#g1-t5")
    played, best = tab(colour % ".arrow"), tab(colour % ".best .arrow")
    seen = []
    for row in (".is-best", "[data-option='2']", "[data-option=played]"):
        tab.click(f"button{row}")
        seen.append(tab(colour % ".arrow"))
    assert seen[::2] == [best, played]
    assert len(set(seen)) == 3


@pytest.mark.parametrize("tags", [{}, {"Variant": "triple-choice"}], ids=str)
def test_no_arrow_crosses_the_dice_or_the_count_of_checkers_off(browser, page, tags):
    crossed = """all(".step").flatMap((step) => {
        show(step);
        const spots = visible(".board .arrow").flatMap((path) =>
            [...Array(41).keys()].map((n) =>
                path.getPointAtLength(path.getTotalLength() * n / 40)));
        return visible(".board :is(use[href^='#die'], .tray-name)").map((each) => {
            const { x, y, width, height } = each.getBBox();
            const isOn = (p) => p.x > x && p.x < x + width && p.y > y && p.y < y + height;
            return [each.textContent, spots.some(isOn)];
        });
    })"""
    found = browser.open(page(random_match(3, games=1, Cube="off", **tags)))(crossed)
    assert sum(words.endswith(" off") for words, _ in found) > 3
    assert [words for words, hit in found if hit] == []


def test_print_has_the_hands_and_the_side_lines_whatever_is_on_screen(browser, page):
    made = page((SAMPLES / "article.blot").read_text("utf-8"))
    marks = """visible(".board *, .option, .stages li").map((each) => {
        const { stroke, background, transform } = getComputedStyle(each);
        return [each.tagName, each.getAttribute("d"), stroke, background, transform];
    })"""
    tab = browser.open(made, "#g1-t7").as_printed()
    assert tab("texts('.setup')") == ["W holds 51 41 63 · B holds 64 66 32"]
    assert tab("visible('#g1-t7-s1-t7 .board').length") == 1
    expected = tab(marks)
    tab = browser.open(made, "#g1-t7")
    tab.click("button.option:last-child")
    for keys in ("", "v", "abf"):
        tab.press(*keys)
        assert tab.as_printed()(marks) == expected
