"""The quiz of `study` and `find`, in headless Chromium."""

import re

import pytest

from tests.browser import A4, LANDSCAPE, PHONE, needs_browser
from tests.support import SAMPLES, random_match, record, rows, run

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
    tab.click(".choice[data-best]")
    assert tab("texts('.outcome')[0]").startswith("Right")
    assert tab("visible('.question :is(.blunder, .error, .wrong)').length") == 0
    assert tab("texts('.verdict')[0]").startswith("In the match Ana chose")


@pytest.mark.parametrize(("player", "other"), [("Ana", "Ben"), ("Ben", "Ana")])
def test_the_quizzed_player_is_at_the_bottom(browser, quiz, player, other):
    heights = "visible('.name').map((each) => [each.textContent, each.getBoundingClientRect().y])"
    found = dict(browser.open(quiz(player)[0])(heights))
    assert found[player] > found[other]


def test_a_play_has_one_right_choice_and_three_that_analyze_would_mark(browser, quiz):
    text = record("W 31: 6/2; B 42: 8/4 6/4; W 61: 8/2 6/5; B resigns", White="Ana", Cube="off")
    made, worst = quiz("Ana", text, top=2)
    listed = "[...$('#p1-q%d').querySelectorAll('.choice')].map((c) => c.dataset.words)"
    tab = browser.open(made)
    for number, row in enumerate(worst, 1):
        said = (re.fullmatch(r"\w+: (.*) loses (.*)\.", each) for each in tab(listed % number))
        choices = {
            play: float(loss.replace("nothing", "0")) for play, loss in map(re.Match.groups, said)
        }
        assert sorted(loss >= 0.02 for loss in choices.values()) == [False, True, True, True]
        for play, loss in choices.items():
            [hint] = rows("hint", "-", FAST, f"--play={play}", stdin=row["position"])
            assert hint["loss"] == pytest.approx(loss, abs=0.002)


def test_the_quiz_names_no_folder(write, tmp_path):
    run("study", write("m.blot", MATCH), FAST, "-o", tmp_path / "s.html")
    text = (tmp_path / "s.html").read_text("utf-8")
    assert "m.blot:" in text
    assert str(tmp_path) not in text


@pytest.mark.parametrize("size", [PHONE, (360, 560), LANDSCAPE])
def test_the_verdict_is_in_sight_after_the_last_choice(browser, quiz, size):
    tab = browser.open(quiz("Ana", top=3)[0], size=size)
    tab.click("#p1-q2 .choices > summary")
    tab("$('#p1-q2 .answer').scrollIntoView({ block: 'center' })")
    tab.click("#p1-q2 .choice:last-of-type")
    on_top = """(() => {
        const box = $('#p1-q2 .outcome').getBoundingClientRect();
        return document.elementFromPoint(box.x + 5, box.y + 5)?.className;
    })()"""
    assert tab(on_top).startswith("outcome")


def test_answers_outlast_a_reload_and_end_in_a_score(browser, quiz):
    text = record("W 31: 6/2; B 42: 8/4 6/4; W 61: 8/2 6/5; B resigns", White="Ana", Cube="off")
    made, _ = quiz("Ana", text, top=2)
    tab = browser.open(made)
    for selector in ("1 .choices > summary", "1 [data-best]", "2 .choices > summary"):
        tab.click(f"#p1-q{selector}")
    assert tab("texts('.total span')") == ["So far you have 1 of 1 right, with 1 to go."]
    tab.click("#p1-q2 .answer > summary")
    for _ in range(2):
        assert tab("texts('.total span')") == ["Your final score is 1 of 2 right."]
        assert tab("visible('#p1-q2 .arrow').length") > 0
        assert tab("$('#p1-q2').dataset.shows") == "best"
        tab = browser.open(made)
    tab.click(".again")
    assert browser.open(made)("visible('.outcome, .total, .arrow').length") == 0


def test_a_play_that_is_only_doubtful_is_not_called_wrong(browser, tmp_path):
    made = tmp_path / "q.html"
    found = rows("find", SAMPLES / "backgammon.mat", FAST, "--min-loss=0.02")
    line = next(row for row in found if row["mark"] == "?!" and row["kind"] == "play")
    text = (
        line["position"].rpartition("to play")[0]
        + f"{line['played']['roll']}: {line['played']['play']}"
    )
    run("find", "-", FAST, "-o", made, stdin=text)
    tab = browser.open(made)
    tab.click(".choices > summary")
    tab.click(".choice[data-option=played]")
    assert tab("texts('.outcome')[0]").startswith("Doubtful")
    assert tab("texts('.score')") == ["0 of 1 right, and 1 doubtful"]


def test_print_has_the_choices_and_then_the_answers_whatever_is_on_screen(browser, quiz):
    text = record("W 31: 6/2; B resigns", White="Ana", Cube="off")
    tab = browser.open(quiz("Ana", text)[0])
    tab.click(".choices > summary")
    tab.click("[data-best]")
    tab.as_printed()
    choices = tab("texts('ol.on-paper li')")
    letter = "abcd"[choices.index("31: 8/5 6/5")]
    assert (len(choices), tab("visible('.arrow, .outcome').length")) == (4, 0)
    assert tab("texts('.answers b')") == [f"1. The best is {letter}, 31: 8/5 6/5."]
    assert tab.sheets_of(A4) > 1
