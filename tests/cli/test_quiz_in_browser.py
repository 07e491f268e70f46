"""The quiz of `study` and `find`, in headless Chromium."""

import pytest

from tests.browser import PHONE, needs_browser
from tests.support import random_match, record, rows, run

pytestmark = [needs_browser, pytest.mark.slow]
FAST = "--level=fast"
MATCH = random_match(8, games=3, turns=12, Variant="triple-choice", White="Ana", Black="Ben")
SHOWN = "['.board', '.board .arrow', '.choice', '.verdict'].map((s) => visible(s).length > 0)"


@pytest.fixture
def quiz(tmp_path):
    def quiz(player, text=MATCH, top=1):
        made, options = tmp_path / "study.html", (FAST, f"--player={player}", f"--top={top}")
        [study] = rows("study", "-", *options, "-o", made, stdin=text)
        return made, study["worst"]

    return quiz


def test_the_quiz_shows_the_board_then_the_choices_then_the_answer(browser, quiz):
    made, [worst] = quiz("Ana")
    tab = browser.open(made, size=PHONE)
    assert tab(SHOWN) == [True, False, False, False]
    tab.click(".choices > summary", times=2)
    assert tab(SHOWN) == [True, False, True, False]
    tab.click(".choice[data-option=played]")
    assert tab(SHOWN) == [True, worst["kind"] == "play", False, True]
    assert tab("texts('.outcome')[0]").startswith("Wrong")
    assert tab("texts('.score')") == ["0 of 1 right"]
    assert tab("document.documentElement.scrollWidth <= innerWidth")


def test_a_right_answer_is_followed_by_nothing_red(browser, quiz):
    tab = browser.open(quiz("Ana")[0])
    tab.click(".choices > summary")
    tab.click(".choice[data-loss='0.000']")
    assert tab("texts('.outcome')[0]").startswith("Right")
    assert tab("visible('.question :is(.blunder, .error)').length") == 0
    assert tab("texts('.verdict')[0]").startswith("In the match Ana chose")


@pytest.mark.parametrize(("player", "other"), [("Ana", "Ben"), ("Ben", "Ana")])
def test_the_quizzed_player_is_at_the_bottom(browser, quiz, player, other):
    heights = "visible('.name').map((each) => [each.textContent, each.getBoundingClientRect().y])"
    found = dict(browser.open(quiz(player)[0])(heights))
    assert found[player] > found[other]


def test_a_play_has_one_right_choice_and_three_that_analyze_would_mark(browser, quiz):
    text = record("W 31: 6/2; B 42: 8/4 6/4; W 61: 8/2 6/5; B resigns", White="Ana", Cube="off")
    made, worst = quiz("Ana", text, top=2)
    listed = (
        "[...$('#p1-q%d').querySelectorAll('.choice')].map((c) => [c.textContent, +c.dataset.loss])"
    )
    tab = browser.open(made)
    for number, row in enumerate(worst, 1):
        choices = dict(tab(listed % number))
        assert sorted(loss >= 0.02 for loss in choices.values()) == [False, True, True, True]
        for play, loss in choices.items():
            [hint] = rows("hint", "-", FAST, f"--play={play}", stdin=row["position"])
            assert hint["loss"] == pytest.approx(loss, abs=0.002)


def test_the_quiz_names_no_folder(write, tmp_path):
    run("study", write("m.blot", MATCH), FAST, "-o", tmp_path / "s.html")
    text = (tmp_path / "s.html").read_text("utf-8")
    assert "m.blot:" in text
    assert str(tmp_path) not in text
