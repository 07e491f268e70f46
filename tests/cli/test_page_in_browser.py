"""Drives the web page in headless Chromium, where there is one."""

from tests.browser import drive, needs_browser
from tests.support import POWER, random_match, record, run

pytestmark = needs_browser


def page_of(text, folder):
    run("annotate", "-", "-o", folder / "m.html", "--level=fast", stdin=text)
    return folder / "m.html"


def test_stepping_by_link_key_and_click(tmp_path):
    script = """
    const note = () => seen.push([
      location.hash,
      visible(".board").length,
      $(".step.current [aria-pressed=true]").dataset.option === "played",
    ]);
    note();
    press("ArrowRight"); note();
    $(".step.current button.option[aria-pressed=false]").click(); note();
    $(".transcript a[href='#g1-t1']").click(); note();
    $("[data-go=next]").click(); note();
    seen.push(document.documentElement.scrollWidth <= innerWidth);
    """
    page = page_of(random_match(8, turns=9, Variant="triple-choice", Cube="off"), tmp_path)
    assert drive(page, script, "#g1-t3") == [
        ["#g1-t3", 1, True],
        ["#g1-t4", 1, True],
        ["#g1-t4", 1, False],
        ["#g1-t1", 1, True],
        ["#g1-t2", 1, True],
        True,
    ]


def test_a_power_turn_goes_an_action_at_a_time_and_its_arrows_can_be_hidden(tmp_path):
    script = """
    const faces = () => visible(".current .board use.W[href^='#die']")
      .map((die) => die.getAttribute("href").slice(-1)).sort().join("");
    const arrows = () => visible(".board .arrow").length;
    const note = () => seen.push([$(".told").textContent, faces(), arrows()]);
    note();
    press("ArrowDown"); note();
    $("[data-stage='1']").click(); note();
    press("a"); note();
    press("ArrowDown"); press("ArrowDown"); seen.push(location.hash);
    """
    body = "W has 3@24 in(14); B has in(15); W 61: a>24(2) in/21 24/23; B 21: in/23 in/24"
    assert drive(page_of(record(body, **POWER), tmp_path), script) == [
        ["The whole turn: 3 actions.", "0136", 2],
        ["1 of 3: a sends 2 pips to the 3 on 24, making it a 5.", "0145", 0],
        ["2 of 3: a enters on 21 as a 4.", "0145", 1],
        ["2 of 3: a enters on 21 as a 4.", "0145", 0],
        "#g1-t2",
    ]
