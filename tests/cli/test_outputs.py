"""An output option replaces only the same command's own, untouched work."""

import os
import shutil

import pytest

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


@pytest.mark.parametrize("command", COMMANDS)
def test_only_the_commands_own_untouched_file_is_replaced(command, write):
    output = write(command.split()[-1], "Three weeks of thoughts.\n")
    assert is_refused(command, output)
    assert run(*command.split(), "--force").exit_code == 0
    assert run(*command.split()).exit_code == 0
    write("IN2", OURS)
    assert is_refused(command.replace("IN", "IN2"), output)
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
    for text in (OTHER, start):
        write("IN", text)
        assert is_refused("convert IN -o out.mat", tmp_path / "out.mat")


def test_more_files_may_join_the_inputs(write, tmp_path):
    write("IN2", OTHER)
    assert run("standings", "IN", "-o", "t.md").exit_code == 0
    assert run("standings", "IN", "IN2", "-o", "t.md").exit_code == 0
    assert is_refused("standings IN2 -o t.md", tmp_path / "t.md")


def test_a_pipe_is_the_same_input_only_if_it_gives_the_same_file(tmp_path):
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
    from blotbook.cli.runtime import engines

    path, review_all = write("m.blot", OURS), engines.review_all

    def edit_and_review(*arguments):
        path.write_text(OURS + "# Meanwhile\n")
        return review_all(*arguments)

    monkeypatch.setattr(engines, "review_all", edit_and_review)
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


def test_what_blotbook_publishes_is_never_read_back(tmp_path):
    shutil.copytree(CASES / "events" / "record-and-row", "club")
    shutil.copy("IN", "club/n.blot")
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
