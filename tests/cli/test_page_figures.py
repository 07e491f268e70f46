"""The annotated page's tables agree with the record and with each other."""

import re
import shlex
from html import unescape
from xml.etree import ElementTree

import pytest

from blotbook.analysis.hints.positions import load_moments
from blotbook.notation.records import CubeAction
from tests.support import EVERY_KIND, POWER, SAMPLES, random_match, record, replayed, rows, run

FAST = "--level=fast"
OPENING = "W 31: 8/5 6/5; B 42: 8/4 6/4"
SINGLE = {"Variant": "single-choice"}


@pytest.fixture
def steps(tmp_path):
    def steps(text, *options):
        """The HTML of each step, by its anchor."""
        run("annotate", "-", "-o", tmp_path / "m.html", *options, stdin=text)
        page = (tmp_path / "m.html").read_text("utf-8")
        found = re.split(r'<div class="step[^"]*" id="(.*?)"', re.sub(r"<svg.*?</svg>", "", page))
        return dict(zip(found[1::2], found[2::2], strict=True))

    return steps


def words(html):
    return " ".join(unescape(re.sub("<.*?>", " ", html)).split())


def table(step):
    """Each row's words, equity and loss."""
    found = re.findall(r'class="option[^>]*><span>(.*?)</span>' + "<span>(.*?)</span>" * 2, step)
    return [(words(name), equity, loss) for name, equity, loss in found]


def copied(step):
    return unescape(re.search(r'data-position="(.*?)"', step)[1])


@pytest.mark.parametrize(
    ("answer", "name"), [("takes", "Take"), ("drops", "Pass"), ("beavers", "Beaver")]
)
@pytest.mark.parametrize("ours", ["6 5", "6(5) 5(5) 4(5)"], ids=["ahead", "beaver"])
def test_a_cube_table_has_what_was_played_and_adds_up(steps, ours, answer, name):
    text = record(f"W has {ours}; B has 6(2) 5(2); W doubles; B {answer}")
    page, graded = steps(text, FAST), rows("analyze", "-", FAST, stdin=text)
    for call, action, row in zip(("doubles", answer), ("Double", name), graded, strict=True):
        shown = table(page[f"g1-t1-{call}"])
        [(played, equity, loss)] = [each for each in shown if each[0].endswith("played")]
        assert played in (f"{action} played", f"{action} best and played")
        assert float(equity) == pytest.approx(row["played"]["equity"], abs=0.001)
        assert float(loss or 0) == pytest.approx(row["loss"], abs=0.001)
        assert float(shown[0][1]) - float(equity) == pytest.approx(row["loss"], abs=0.0011)


def test_a_small_cube_loss_is_not_the_plays(steps):
    text = record("W has 6; B has 1; W 65: 6/off")
    [cube, play] = rows("analyze", "-", FAST, stdin=text)
    assert play["loss"] == 0 < cube["loss"]
    page = steps(text, FAST, "--min-loss=5")
    assert f"Forced. Not doubling loses {cube['loss']:.3f}," in words(page["g1-t1"])
    assert f"65: 6/off no double {cube['loss']:.3f} " in words(page["g1-end"])


ARTICLE = (SAMPLES / "article.blot").read_text("utf-8")
HELD = "W holds 65; B holds 42; W 65: 24/13 -> {}; B 42: 8/4 6/4 -> 31"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "anchor"),
    [
        (ARTICLE, "g1-t7"),
        (ARTICLE.replace("66\n9.", "66\n(\n8. W 21: 7/5* 6/5\n)\n9."), "g1-t8"),
        (record(f"{OPENING}; W 43: 24/20 13/10; (W 34: 13/9 13/10); (W 43: 8/1)"), "g1-t3"),
        (record(HELD.format("xx") + "; (B 42: 24/18); W 21: 13/10 -> 11", **SINGLE), "g1-t2"),
        (record("W 6: in/19; B 21: in/23 in/24; (B 21: in/23 23/22)", **POWER), "g1-t2"),
    ],
    ids=["the best", "a worse one", "two lines", "a pair shown later", "power"],
)
def test_a_play_has_one_equity_in_a_side_line_and_in_the_tables(steps, text, anchor):
    page = steps(text)
    lines = re.findall(r'Instead:</span> <a href="#(.*?)">.*?equity (.*?)<', page[anchor])
    firsts = [(line, equity) for line, equity in lines if line.count("-s") == 1]
    assert firsts
    for line, equity in firsts:
        assert next(row[1] for row in table(page[line]) if "this line" in row[0]) == equity
        assert sorted(r[1] for r in table(page[line])) == sorted(r[1] for r in table(page[anchor]))


@pytest.mark.slow
def test_a_double_in_a_side_line_has_the_equity_of_the_missed_double(steps):
    money = ARTICLE.replace('[Length "1"]', "").partition("6. W 64")[0]
    page = steps(f"{money}(\nB doubles\nW takes\n)\n")
    outcomes = re.findall(r'outcomes">(.*?)<', "".join(page[a] for a in page if "t5" in a))
    assert len(outcomes) == 3
    assert len(set(outcomes)) == 1


@pytest.mark.parametrize("tags", EVERY_KIND, ids=str)
def test_a_copied_position_is_one_word_for_the_same_table(steps, tags):
    text = random_match(5, games=1, turns=6, White="O'Neil $x/y=1 (2)", **{"Cube": "on", **tags})
    *before, _, _ = text.splitlines()
    doubler = replayed("\n".join(before)).games[0].end.player
    text = "\n".join([*before, f"{doubler.letter} doubles", f"{doubler.opponent.letter} takes"])
    page = steps(text, "--no-engine")
    for event in replayed(text).games[0].events[1:]:
        call = f"-{event.statement.call}" if isinstance(event.statement, CubeAction) else ""
        word, is_answer = copied(page[f"g1-t{event.turn}{call}"]), call not in ("", "-doubles")
        assert shlex.quote(word) == word
        [moment] = load_moments(word).moments
        if word.startswith("BLOT="):
            assert moment.replay.names[0] == "O'Neil $x/y=1 (2)"
            assert moment.situation == event.before._replace(idle=0)
        assert (moment.situation.sides, moment.is_doubled) == (event.before.sides, is_answer)
    assert "has doubled" in run("show", word).stdout
    assert run("moves", word, "--limit=1").exit_code == 0


def test_hint_takes_a_copied_double_from_an_argument_or_a_text(steps):
    text = record(HELD.format("21") + "; W doubles; B takes", **SINGLE)
    word = copied(steps(text, "--no-engine")["g1-t3-takes"])
    [recorded] = rows("hint", "-", FAST, "--line=8", "--play=take", stdin=text)
    for source, stdin in ((word, None), ("-", word), ("-", f"Is `{word}` a take?")):
        [hint] = rows("hint", source, FAST, "--play=take", stdin=stdin)
        assert (hint["doubled"], hint["cube"]) == (True, recorded["cube"])
    assert "66" in run("show", word, "--holds", "66", "21").stdout
    cut = run("hint", word[:-12])
    assert cut.exit_code == 2
    assert "not a whole BLOT ID" in cut.stderr


@pytest.mark.parametrize("cube", ["", "cube 2 W", "cube 2 B"])
def test_every_discard_is_drawn_in_the_tray_clear_of_the_cube(cube):
    tiles = [f"{high}{low}" for high in range(7) for low in range(high + 1)]
    body = f"W has 6; B has 6; W holds 66; B holds 65; discards {' '.join(tiles[:25])}; {cube}"
    text = record(f"{body}; W to play", Dice="dominoes", Stock="discard", **SINGLE)
    shapes = [*ElementTree.fromstring(run("show", "-", "--svg", stdin=text).stdout)]
    drawn = {each.text: float(each.get("y")) for each in shapes if each.get("x") == "32"}
    heights = [drawn[f"{high}|{low}"] for high, low in tiles[:25]]
    assert 76 < min(heights) < max(heights) < 496
    assert min(abs(y - drawn["2" if cube else "1"]) for y in heights) > 24


@pytest.mark.parametrize(
    ("aid", "note"), [("hint", "had a hint"), ("retry", "was played again after an undo")]
)
def test_a_turn_with_help_says_so_in_words(steps, tmp_path, aid, note):
    text = record(f"W 31: 8/5 6/5 {{[%{aid}] Solid.}}; B 42: 8/4 6/4 {{[%{aid}]}}; W 21: 13/10")
    run("annotate", "-", "-o", tmp_path / "a.md", FAST, stdin=text)
    page = steps(text, FAST)
    for told in ((tmp_path / "a.md").read_text("utf-8"), words("".join(page.values()))):
        assert told.count(f"This turn {note}, so it does not count in the rating.") == 2
        assert "Solid." in told
        assert "[%" not in told
