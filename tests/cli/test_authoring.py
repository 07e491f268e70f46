"""What an author decides about an article, a page and a diagram."""

import re
from xml.etree import ElementTree

import pytest

from tests.support import CASES, SAMPLES, random_match, record, rows, run

ARTICLE = (CASES / "writer" / "variation.blot").read_text("utf-8")
FAST, ALONE = "--level=fast", "--no-engine"
OPENING = "1. W 31: 8/5 6/5; 2. B 42: 8/4 6/4; 3. W 61: 13/7 8/7; 4. B 53: 8/3 6/3; 5. W 21: 13/10"


@pytest.fixture
def made(tmp_path):
    def made(text, name, *options):
        run("annotate", "-", "-o", tmp_path / name, *options, stdin=text)
        return (tmp_path / name).read_text("utf-8")

    return made


def words(page):
    body = re.sub(r"<(style|script|svg)\b.*?</\1>", "", page, flags=re.S)
    return " ".join(re.sub("<.*?>", " ", body).split())


def test_without_the_engine_the_author_alone_speaks(made):
    engines = run("annotate", "-", FAST, stdin=ARTICLE).stdout
    article = made(engines, "a.md", ALONE)
    assert re.findall(r"a-diagrams/(.*)\.svg", article) == ["g1-t2", "g1-t4"]
    assert "\n\nThis month's game was over in nine turns.\n\nWatch the held fours.\n\n" in article
    assert ">     4. W 63: 24/15\n>\n> Running walks into the threes." in article
    for text in (article, words(made(engines, "a.html", ALONE))):
        assert not re.search(r"(?i)equity|rating|better by|\?\?|%diagram|ask Ana", text)
    assert run("annotate", "-", ALONE, stdin=engines).stdout == ARTICLE


def test_a_diagram_may_be_asked_for_anywhere(made):
    body = (
        "{The start. [%diagram]}; W 31: 8/5 6/5 !?; (; W 31: 24/20 {[%Diagram]}; ); B 42: 8/4 6/4; "
    )
    article = made(record(body + "{[%diagram]}; W resigns {[%diagram] Why?}"), "a.md", ALONE)
    found = re.findall(r"a-diagrams/g1-(.*)\.svg", article)
    assert found == ["start", "t1-s1-t1", "t2", "end"]


def test_a_side_line_has_the_equity_that_hint_gives_it(made):
    [hint] = rows("hint", "-", "--turn=4", "--play=63: 24/15", FAST, stdin=ARTICLE)
    for text in (made(ARTICLE, "a.md", FAST), words(made(ARTICLE, "a.html", FAST))):
        first = re.search(r"63: 24/15 \S*? ?\(?equity (\S{6})", text)[1]
        assert float(first) == pytest.approx(hint["played"]["equity"], abs=0.001)


def test_an_unwritten_reroll_in_a_side_line_is_averaged_over(made):
    equities = []
    for high, low in ((high, low) for high in range(1, 7) for low in range(1, 7)):
        text = ARTICLE.replace("24/15", f"24/15 -> {high}{low}")
        [hint] = rows("hint", "-", "--line=18", "--play=33: 13/10*(2) 6/3(2)", FAST, stdin=text)
        equities.append(hint["played"]["equity"])
    shown = re.search(r"≈([-+.\d]+)\)", made(ARTICLE, "a.md", FAST))[1]
    assert float(shown) == pytest.approx(sum(equities) / 36, abs=0.002)


def test_games_are_picked(made):
    text = random_match(3, games=5, turns=6, Length=99, Result="W")
    assert re.findall(r"## Game (\d)", made(text, "a.md", FAST, "--game=2,4-5")) == [*"245"]
    assert re.findall(r'"game" id="(.*?)"', made(text, "a.html", FAST, "--game=3")) == ["g3"]
    excerpt = made(text, "a.blot", FAST, "--game=2", "--game=4-5")
    assert re.findall(r"^Game (\d)", excerpt, re.M) == [*"245"]
    assert run("check", "-", stdin=excerpt).exit_code == 0
    assert [run("annotate", "-", f"--game={n}", stdin=text).exit_code for n in (6, 0, "x")] == [
        2
    ] * 3


def test_picking_games_in_place_loses_none(write):
    path = write("m.blot", random_match(3, games=3, turns=6, White="A") * 2)
    run("annotate", path, "-o", path, FAST, "--game=2")
    games = path.read_text().split("Game ")[1:]
    assert ["{blotbook" in game for game in games] == [False, True, False, False, False, False]


def test_a_guessed_repair_is_announced_at_the_top_and_on_each_board_that_follows_it(made):
    faulty = record(OPENING.replace("42: 8/4 6/4", "42: 7/4 6/4 # private"))
    page = made(faulty, "a.html", ALONE)
    assert words(page).index("has 1 fault, and the replay goes on from a guess") < 200
    assert "private" not in page
    cautioned = ["rests on a guess" in step for step in page.split('<div class="step')[1:]]
    assert cautioned == [False] * 2 + [True] * 4


@pytest.mark.parametrize("numbered", [True, False])
@pytest.mark.parametrize("damage", ["W 61: 13/7 8/?x 9", "smudged"])
def test_an_unreadable_turn_keeps_its_number_and_a_board(made, damage, numbered):
    body = OPENING.replace("W 61: 13/7 8/7", damage)
    page = made(record(body if numbered else re.sub(r"\d\. ", "", body)), "a.html", ALONE)
    steps = page.split('<div class="step')[1:]
    assert [re.search('id="g1-(.*?)"', step)[1] for step in steps] == [
        "t1",
        "t2",
        "t3",
        "t4",
        "t5",
        "end",
    ]
    assert [re.search('class="(board.*?)"', step)[1] for step in steps] == [
        *["board"] * 3,
        *["board lost"] * 3,
    ]
    assert "Turn 4: Black plays 53" in steps[3]


@pytest.mark.parametrize(
    ("tags", "title"),
    [
        ('[White "Ana"]\n[Result "W"]', "Ana has a bye"),
        ('[White "Ana"]\n[Black "Ben"]\n[Result "B"]', "Ana forfeits to Ben"),
        ('[White "Ana"]\n[Black "Ben"]\n[Result "5-3"]', "Ana 5–3 Ben"),
    ],
)
def test_a_match_without_games_says_what_it_was(made, tags, title):
    assert words(made(tags, "a.html", FAST)) == f"{title} {title}"


def diagram(*options, source=SAMPLES / "triple-choice.blot"):
    return run("show", source, "--turn=4", *options, "--svg").stdout


def test_a_diagram_needs_no_styles_or_references():
    drawn = ElementTree.fromstring(diagram("--play", source=SAMPLES / "power-transfer.blot"))
    shapes = [
        e for e in drawn.iter() if e.tag.rpartition("}")[2] not in ("svg", "g", "title", "style")
    ]
    assert {e.tag.rpartition("}")[2] for e in shapes} == {"rect", "path", "circle", "text"}
    assert all(re.fullmatch("#[0-9a-f]+|none", e.get("fill")) for e in shapes)


def test_a_diagram_draws_the_recorded_play_or_another():
    arrows = [
        diagram(*options).count('stroke-width="5"')
        for options in ([], ["--play"], ["--play=64: 24/14"])
    ]
    assert arrows == [0, 2, 1]
    assert "re-roll" in diagram("--play")


def test_either_side_may_be_at_the_bottom_in_its_own_colour():
    def bottom(*options):
        shapes = [*ElementTree.fromstring(diagram(*options))]
        at = next(n for n, e in enumerate(shapes) if (e.get("x"), e.get("y")) == ("40", "544"))
        return shapes[at].text, shapes[at - 1][0].get("fill")

    assert bottom() == ("Ada Anchor", "#fdfaf1")
    assert bottom("--bottom=black") == bottom("--bottom=mover") == ("Bo Blitz", "#22252d")


@pytest.mark.parametrize("sample", ["power-transfer.blot", "dominoes.blot"])
def test_black_and_white_has_only_greys(sample):
    colours = set(re.findall('"#([0-9a-f]+)"', diagram("--play", "--bw", source=SAMPLES / sample)))
    assert len(colours) > 3
    assert all(len(set(colour)) == 1 for colour in colours)
