"""Publishing a whole evening, and how its pages print and fit a phone."""

import re
import shutil

import pytest

from tests.browser import A4, LETTER, PHONE, needs_browser
from tests.support import SAMPLES, random_match, record, run

pytestmark = pytest.mark.slow

FAST = "--level=fast"
NAMES = [f"Fictional Playername {number}" for number in range(1, 33)]


@pytest.fixture
def evening(tmp_path):
    return shutil.copytree(SAMPLES / "tournament", tmp_path / "private folder")


def links_in(page):
    return re.findall(r'<a href="([^"#]+)">(.*?)</a>', page.read_text("utf-8"), re.S)


def test_each_result_with_a_transcript_leads_to_its_match(evening, tmp_path):
    site = tmp_path / "site"
    assert run("standings", evening, "--site", site, FAST).exit_code == 1
    links = links_in(site / "index.html")
    assert len(links) == 10
    assert {name for name, _ in links} | {"index.html"} == {path.name for path in site.iterdir()}
    for name, _ in links:
        title = re.search("<title>(.*?)</title>", (site / name).read_text("utf-8"))[1]
        assert "-".join(re.findall("[a-z]+", title.lower())) == name[8:-5].replace("-v-", "-")
        assert links_in(site / name) == [("index.html", "Standings")]


def test_a_player_has_one_name_on_every_page(evening, tmp_path):
    site = tmp_path / "site"
    run("standings", evening, "--site", site, FAST, "--alias", "C. Checker=Cleo Checker")
    assert (site / "round-2-ada-anchor-v-cleo-checker.html").exists()
    assert not any("C. Checker" in page.read_text("utf-8") for page in site.iterdir())


def test_no_public_page_has_a_path(evening, tmp_path):
    shutil.copy(evening / "round1-ada-bo.mat", evening / "copy.mat")
    (evening / "broken.xg").write_bytes(b"\0\1")
    done = run("standings", evening, "--site", tmp_path / "site", FAST)
    texts = [page.read_text("utf-8") for page in (tmp_path / "site").iterdir()]
    texts += [run("standings", evening, "--format", form).stdout for form in ("html", "markdown")]
    for text in texts:
        assert not re.search(r"private folder|\.(blot|mat|sgf|xg)\b|--alias", text)
    assert all(
        "is counted once" in text and "A record is not counted" in text for text in texts[-2:]
    )
    assert "broken.xg is not counted" in done.stderr
    assert len(texts) == 8


def test_a_row_of_results_leads_to_its_transcript_and_a_rematch_has_its_own_page(write, tmp_path):
    names = {"White": "Ana", "Black": "Ben", "Length": 1}
    write("a.blot", record("W 31: 8/5 6/5; B resigns", Round=1, **names))
    write("results.csv", "round,white,black,score\n1,Ana,Ben,1-0\n")
    for name, opening in (("b", "42: 8/4 6/4"), ("c", "61: 13/7 8/7")):
        write(f"{name}.blot", record(f"W {opening}; W resigns", **names))
    run("standings", tmp_path, "--site", tmp_path / "site", FAST)
    pages = {name for name, _ in links_in(tmp_path / "site" / "index.html")}
    assert pages == {"round-1-ana-v-ben.html", "ana-v-ben.html", "ana-v-ben_2.html"}


def test_a_site_is_written_again_but_never_over_anything_else(evening):
    site = evening / "site"
    first = run("standings", evening, "--site", site, FAST)
    index = (site / "index.html").read_text("utf-8")
    assert run("standings", evening, "--site", site, FAST).exit_code == first.exit_code
    assert (site / "index.html").read_text("utf-8") == index
    page = next(site.glob("round-3*"))
    page.write_text("My own words")
    assert run("standings", evening, "--site", site, FAST).exit_code == 2
    assert page.read_text() == "My own words"
    assert run("standings", evening, "--site", site, "-o", "x.html").exit_code == 2


def short_match(white, black, opening="31: 8/5 6/5"):
    return record(f"W {opening}; B resigns", White=white, Black=black, Length=1)


def test_a_site_holds_only_its_event_and_the_users_own_files(write, tmp_path):
    site, command = tmp_path / "site", ("standings", tmp_path / "night", FAST, "--site")
    write("night/a.blot", short_match("Ada", "Bo"))
    withdrawn = [write(f"night/{n}.blot", short_match(n, "Dov")) for n in ("Cleo", "Eda")]
    run(*command, site)
    shutil.copy(site / "cleo-v-dov.html", site / "kept.html")
    (site / "eda-v-dov.html").write_text("My own words")
    for path in withdrawn:
        path.unlink()
    done = run(*command, site, "--alias", "Bo=Bo Builder")
    assert "Removed ada-v-bo.html and cleo-v-dov.html" in done.stderr
    left = {path.stem for path in site.iterdir()}
    assert left == {"index", "ada-v-bo-builder", "kept", "eda-v-dov"}


def test_another_event_changes_nothing_in_a_site(write, tmp_path):
    site = tmp_path / "site"
    run("standings", write("a.blot", short_match("Ada", "Bo")), FAST, "--site", site)
    before = {path: path.read_bytes() for path in site.iterdir()}
    done = run("standings", write("a.blot", short_match("Cy", "Dov")), FAST, "--site", site)
    assert done.exit_code == 2
    assert {path: path.read_bytes() for path in site.iterdir()} == before


def test_a_page_keeps_its_name_and_never_passes_it_on(write, tmp_path):
    site = tmp_path / "site"

    def pages():
        assert run("standings", tmp_path / "night", FAST, "--site", site).exit_code == 0
        texts = {path.name: path.read_text("utf-8") for path in site.glob("v*")}
        return {name: re.search(r"<title>(\w+)", text)[1] for name, text in texts.items()}

    first = write("night/c.blot", short_match("Κλειώ", "Δίων"))
    assert pages() == {"v.html": "Κλειώ"}
    write("night/b.blot", short_match("Άννα", "Βίων"))
    assert pages() == {"v.html": "Κλειώ", "v_2.html": "Άννα"}
    first.unlink()
    write("night/a.blot", short_match("Ζωή", "Ήρα"))
    assert pages() == {"v_2.html": "Άννα", "v_3.html": "Ζωή"}


@pytest.mark.parametrize("kind", ["html", "md", "blot"])
def test_annotate_fills_a_folder(evening, tmp_path, kind):
    done = run("annotate", evening, "-o", tmp_path / "out", FAST, "--to", kind)
    assert done.exit_code == 1
    made = {path.stem for path in (tmp_path / "out").glob(f"*.{kind}")}
    assert made == {path.stem for path in evening.iterdir()}


def test_annotate_puts_several_files_on_one_page(write, tmp_path):
    paths = [write(f"{n}.blot", random_match(n, games=1, turns=4)) for n in (1, 2)]
    assert run("annotate", *paths, "-o", tmp_path / "both.html", FAST).exit_code == 0
    assert 'id="m2-g1-t1"' in (tmp_path / "both.html").read_text("utf-8")
    before = paths[0].read_text()
    assert run("annotate", *paths, "-o", paths[0], "--force").exit_code == 2
    assert run("annotate", *paths, "--game=1").exit_code == 2
    assert paths[0].read_text() == before


def test_an_article_has_the_opening_pairs_and_a_faults_repair(tmp_path):
    body = "W holds 65 31; B holds 21 42; W 31: 8/5 6/4 -> 66"
    text, made = record(body, Variant="double-choice"), tmp_path / "m.md"
    run("annotate", "-", "-o", made, "--no-engine", stdin=text)
    assert "    W holds 65 31\n    B holds 21 42\n    1. W 31" in made.read_text("utf-8")
    assert "Repair line 5: " in made.read_text("utf-8")


@pytest.fixture
def table(write, tmp_path):
    def table(players, *options):
        lines = ["round,white,black,score"]
        for stage in range(1, 6):
            order = NAMES[:1] + NAMES[stage:players] + NAMES[1:stage]
            lines += (f"{stage},{order[n]},{order[-1 - n]},5-{n % 5}" for n in range(players // 2))
        run("standings", write("r.csv", "\n".join(lines)), "-o", tmp_path / "t.html", *options)
        return tmp_path / "t.html"

    return table


@needs_browser
@pytest.mark.parametrize("options", [(), ("--crosstable",)], ids=str)
@pytest.mark.parametrize("players", [30, 32])
def test_thirty_players_print_on_one_sheet(browser, table, players, options):
    tab = browser.open(table(players, *options))
    assert tab("visible('.ranking tbody tr').length") == players
    assert [tab.sheets_of(A4), tab.sheets_of(LETTER)] == [1, 1]


@needs_browser
def test_five_players_with_a_crosstable_and_an_audit_print_on_one_sheet(browser, tmp_path):
    run("standings", SAMPLES / "tournament", "--crosstable", "-o", tmp_path / "t.html")
    assert browser.open(tmp_path / "t.html").sheets_of(LETTER) == 1


@needs_browser
def test_on_a_phone_the_names_stay_in_view(browser, table):
    tab = browser.open(table(6, "--crosstable"), size=PHONE)
    assert tab("($('.scroll').scrollLeft = 9999, $('.scroll').scrollLeft)") > 200
    assert tab("onScreen('.ranking tbody th')")


@needs_browser
def test_on_a_phone_a_finger_can_hit_each_link(browser, evening, tmp_path):
    run("standings", evening, "--site", tmp_path / "site", "--elo", FAST)
    tab = browser.open(tmp_path / "site" / "index.html", size=PHONE, touch=True)
    assert tab("Math.min(...visible('a').flatMap((a) => [a.offsetHeight, a.offsetWidth]))") >= 44


@needs_browser
def test_a_score_sheet_shows_every_tag_unbroken_and_has_a_box_for_its_number(browser, tmp_path):
    options = "--round=Consolation semi-final", "--site=Fictional Arms", "--tag=Table=<b>4"
    run("sheet", *options, "--event=Spring Open", "--cube=off", "-o", tmp_path / "s.html")
    tab = browser.open(tmp_path / "s.html")
    shown = {" ".join(text.split()) for text in tab("texts('.field, .number')")}
    assert shown >= {"Site: Fictional Arms", "Table: <b>4", "Cube: off", "Sheet"}
    assert tab("Math.max(...visible('.field span').map((each) => each.offsetHeight))") < 25


@needs_browser
@pytest.mark.parametrize("variant", ["backgammon", "triple-choice", "power-transfer"])
def test_a_score_sheet_with_long_names_prints_on_one_sheet(browser, tmp_path, variant):
    long = "Wolfeschlegel-Steinhausen of the Fictional Backgammon Society"
    tags = (f"--{tag}={long}" for tag in ("white", "black", "event", "round", "site"))
    run("sheet", f"--variant={variant}", *tags, "-o", tmp_path / "s.html")
    tab = browser.open(tmp_path / "s.html")
    assert [tab.sheets_of(A4), tab.sheets_of(LETTER)] == [1, 1]
