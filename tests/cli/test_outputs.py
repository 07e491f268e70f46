"""An output option replaces only the same command's own, untouched work."""

import os
import shutil
from pathlib import Path
from random import Random

import pytest

from blotbook.notation import parse
from blotbook.notation.formats.registry import TEXT_FORMATS
from tests.support import CASES, random_match, run

OURS = random_match(1, turns=30, White="Ana", Black="Ben")
OTHER = random_match(2, turns=30, White="Ana", Black="Ben")
COMMANDS = [
    "convert IN -o out.blot",
    "convert IN -o out.mat",
    "convert IN -o out.sgf",
    "convert IN -o out.sheet",
    "annotate IN --level=fast -o out.blot",
    "annotate IN --level=fast -o out.md",
    "annotate IN --level=fast -o out.html",
    "study IN --level=fast -o out.blot",
    "study IN --level=fast -o out.html",
    "standings IN -o out.csv",
    "standings IN -o out.txt",
    "show IN --svg out.svg",
    "sheet --white IN -o out.html",
    "selfplay --white IN --level=fast --max-turns=9 -o out.blot",
]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    write("IN", OURS)


def is_refused(command, path, stdin=None):
    before = path.read_bytes()
    done = run(*command.split(), stdin=stdin)
    return done.exit_code == 2 and "--force" in done.stderr and path.read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_only_the_commands_own_untouched_file_is_replaced(command, write):
    output = write(command.split()[-1], "Three weeks of thoughts.\n")
    assert is_refused(command, output)
    assert run(*command.split(), "--force").exit_code == 0
    assert run(*command.split()).exit_code == 0
    write("IN2", OTHER)
    assert is_refused(command.replace("IN", "IN2") + " --seed=1" * ("self" in command), output)
    output.write_bytes(output.read_bytes() + b"\n")
    assert is_refused(command, output)


def test_another_commands_file_is_refused(tmp_path):
    run("annotate", "IN", "--level=fast", "-o", "out.blot")
    assert is_refused("convert IN -o out.blot", tmp_path / "out.blot")


def test_an_edited_copy_of_the_same_match_is_refused(case):
    case("outputs/draft.blot")
    assert is_refused("convert draft.blot -o edited.blot", case("outputs/edited.blot"))


def test_an_input_may_grow_or_be_mended_but_not_become_another_match(write, tmp_path):
    start = "\n".join(OURS.split("\n")[:20])
    for text in (start, OURS.replace(": 24/", ": 23/", 1), OURS.replace(". ", ") ")):
        write("IN", text)
        assert "--force" not in run("convert", "IN", "-o", "out.mat").stderr
    write("IN", OTHER)
    assert is_refused("convert IN -o out.mat", tmp_path / "out.mat")


def test_files_may_join_and_leave_the_inputs(write, tmp_path):
    write("IN2", OTHER)
    assert run("standings", "IN", "-o", "t.md").exit_code == 0
    assert run("standings", "IN", "IN2", "-o", "t.md").exit_code == 0
    assert run("standings", "IN2", "-o", "t.md").exit_code == 0
    assert is_refused("standings IN -o t.md", tmp_path / "t.md")


def test_a_pipe_is_known_by_its_match(tmp_path):
    for _ in range(2):
        assert run("convert", "-", "-o", "out.mat", stdin=OURS).exit_code == 0
    assert is_refused("convert - -o out.mat", tmp_path / "out.mat", OTHER)


def test_an_edited_diagram_stops_the_whole_article(tmp_path):
    command = "annotate IN --level=fast -o a.md"
    run(*command.split())
    article, diagram = (tmp_path / "a.md").read_text("utf-8"), max(tmp_path.glob("a-diagrams/*"))
    diagram.write_text("<svg/>")
    assert is_refused(f"{command} --bw --min-loss=0.01", diagram)
    assert (tmp_path / "a.md").read_text("utf-8") == article


def test_the_input_is_replaced_only_where_blot_is_rewritten_as_blot(case, write):
    for path, command in (
        (case("formats/variation.sgf"), "convert {0} -o {0}"),
        (case("formats/nack.xg"), "convert {0} --to=blot -o {0}"),
        (write("m.blot", OURS), "show {0} --svg {0}"),
        (write("m.html", OURS), "annotate {0} --level=fast -o {0}"),
    ):
        assert is_refused(command.format(path.name), path)
    assert run("convert", "m.blot", "-o", "m.blot").exit_code == 0


def test_annotating_in_place_keeps_the_notes_of_a_deeper_level(write):
    path, command = write("m.blot", OURS), "annotate m.blot -o m.blot --game=1"
    for level in ("fast", "normal", "normal"):
        assert run(*command.split(), "--level", level).exit_code == 0
    assert is_refused(f"{command} --level=fast", path)
    assert is_refused(f"{command} --no-engine", path)
    assert run(*command.replace("=1", "=2").split(), "--level=fast").exit_code == 0
    assert run(*command.split(), "--level=fast", "--force").exit_code == 0
    assert "Level normal" not in path.read_text()


def test_an_edit_made_during_the_analysis_is_kept(write, monkeypatch):
    from blotbook.cli.commands import annotate

    path, review_all = write("m.blot", OURS), annotate.review_all

    def edit_and_review(*arguments):
        path.write_text(OURS + "# Meanwhile\n")
        return review_all(*arguments)

    monkeypatch.setattr(annotate, "review_all", edit_and_review)
    assert run("annotate", path, "--level=fast", "-o", path).exit_code == 2
    assert path.read_text() == OURS + "# Meanwhile\n"


@pytest.mark.skipif(
    not hasattr(os, "geteuid") or os.geteuid(), reason="only root may give files away"
)
def test_a_rewrite_keeps_the_owner_and_the_group(write):
    os.chown(path := write("m.blot", OURS.lower()), 1234, 5678)
    run("fmt", path)
    assert path.read_text() != OURS.lower()
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678)


@pytest.mark.slow
def test_what_blotbook_publishes_is_never_read_back(tmp_path):
    shutil.copytree(CASES / "events" / "record-and-row", "club")
    Path("club/n.blot").write_text(OURS.replace("Ana", "Cy").replace("Ben", "Dov"))
    table = run("standings", "club").stdout
    run("annotate", "IN", "--level=fast", "-o", "club/a.md")
    run("annotate", "IN", "--no-engine", "-o", "club/b.md")
    run("annotate", "IN", "--level=fast", "-o", "club/a.html")
    run("study", "IN", "--level=fast", "-o", "club/s.html")
    for suffix in ("txt", "md", "html", "csv", "jsonl"):
        run("standings", "club", "--crosstable", "-o", f"club/t.{suffix}")
    done = run("standings", "club")
    assert (done.exit_code, done.stdout) == (0, table)
    for name in ("a.md", "b.md", "a.html"):
        assert "blotbook wrote" in run("convert", f"club/{name}", "--to=blot").stderr


def test_next_weeks_results_under_the_same_name_are_other_input(write, tmp_path):
    def week(names, score):
        write("r.csv", "white,black,score\n" + "".join(f"{a},{a}x,{score}\n" for a in names))

    for score in ("", "5-3"):
        week("abcdefg", score)
        assert run("standings", "r.csv", "-o", "t.md").exit_code == 0
    week("hijklmn", "5-3")
    assert is_refused("standings r.csv -o t.md", tmp_path / "t.md")


def test_one_alike_result_does_not_make_another_night_the_same(write, tmp_path):
    write("r.csv", "winner,loser\nAna,Ben\nCy,Dov\nAna,Cy\nBen,Dov\n")
    assert run("standings", "r.csv", "-o", "t.md").exit_code == 0
    write("r.csv", "winner,loser\nAna,Ben\nDov,Cy\nDov,Ana\nCy,Ben\n")
    assert is_refused("standings r.csv -o t.md", tmp_path / "t.md")


def test_paths_play_no_part(tmp_path, monkeypatch):
    assert run("convert", "IN", "-o", "m.mat").exit_code == 0
    assert run("sheet", "--length=5", "-o", "blank.html").exit_code == 0
    (moved := tmp_path / "monday").mkdir()
    for name in ("IN", "m.mat"):
        Path(name).rename(moved / f"final-{name}")
    monkeypatch.chdir(moved)
    assert run("convert", "final-IN", "-o", "final-m.mat").exit_code == 0
    assert run("sheet", "--length=5", "-o", "../blank.html").exit_code == 0


def test_an_output_is_not_replaced_by_what_is_made_from_it(tmp_path):
    assert run("convert", "IN", "-o", "m.mat").exit_code == 0
    assert is_refused("convert m.mat --to=sgf -o m.mat", tmp_path / "m.mat")


@pytest.mark.slow
@pytest.mark.parametrize("command", ["convert --to=blot", "standings --crosstable"])
@pytest.mark.parametrize("seed", range(5))
def test_a_file_is_replaced_if_and_only_if_it_is_untouched_and_shares_a_match(
    command, seed, write, tmp_path
):
    """All the matches have the same players, and each run has them in other files and formats."""
    rng, output, held = Random(seed), tmp_path / "out.txt", None
    matches = [
        random_match(f"{seed} {n}", turns=rng.choice((3, 12, 30)), White="Ana", Black="Ben")
        for n in range(5)
    ]
    for step in range(12):
        chosen = {*rng.sample(range(5), rng.randint(1, 2))}
        folder = rng.choice(("night", f"night {step}"))
        shutil.rmtree(folder, ignore_errors=True)
        for place, number in enumerate(chosen):
            suffix = rng.choice(("blot", "mat", "sgf", "sheet"))
            text = "".join(TEXT_FORMATS[suffix].write(parse(matches[number])))
            write(f"{folder}/{place}.{suffix}", text)
        if held and rng.random() < 0.15:
            output.write_bytes(output.read_bytes() + b"My own words\n")
            held = set()
        before = output.read_bytes() if output.exists() else None
        done = run(*command.split(), folder, "-o", output)
        if held is None or held & chosen:
            assert done.exit_code == 0
        elif done.exit_code == 0:
            assert held and output.read_bytes() == before
        else:
            assert output.read_bytes() == before
            assert run(*command.split(), folder, "-o", output, "--force").exit_code == 0
        held = chosen
