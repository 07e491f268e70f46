"""The samples and the examples in the docs do what they say."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click import Option

from blotbook.cli.main import COMMANDS, main
from blotbook.notation import parse
from blotbook.notation.explanations import reference_page, rulebook
from tests.support import ROOT, SAMPLES, replay, rows, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TEXTS = [*PAGES, ROOT / "CHANGELOG.md", SAMPLES / "README.md"]


def blocks(language):
    texts = (page.read_text("utf-8") for page in PAGES)
    return [
        block for text in texts for block in re.findall(rf"```{language}\n(.*?)```", text, re.S)
    ]


@pytest.fixture
def checkout(tmp_path, tmp_path_factory, monkeypatch):
    """Many examples analyse the same samples, so they share one store, even between workers."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    monkeypatch.setenv("BLOTBOOK_STORE", str(shared / "docs.sqlite"))
    shutil.copytree(SAMPLES, tmp_path / "samples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [line for block in blocks("sh") for line in block.splitlines() if line.startswith("blotbook ")],
)
def test_commands(line, checkout):
    assert run(*shlex.split(line)[1:], stdin="").exit_code == ("samples/tournament" in line)


def output_of(command):
    name, *words = shlex.split(command)
    if name == "cp":
        shutil.copy(*words)
        return ""
    if name == "cat":
        return Path(*words).read_text("utf-8")
    return re.sub(r"(?<=\w)\\(?=\w)", "/", run(*words).output)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if "```console" in page.read_text("utf-8")],
    ids=lambda p: p.name,
)
def test_the_output_that_is_shown_is_what_the_commands_print(page, checkout):
    shown = "".join(re.findall(r"```console\n(.*?)```", page.read_text("utf-8"), re.S))
    for command, lines in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", shown):
        # It starts as the real output does, and a line of dots stands for any lines.
        pattern = "(?:.*\n)*".join(map(re.escape, lines.split("...\n")))
        printed = output_of(command)
        assert re.match(pattern, printed), printed


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.split()[1])
def test_python(code, checkout):
    exec(code, {})


@pytest.mark.parametrize("text", blocks("blot"), ids=lambda text: text.split("\n")[0])
def test_notation(text):
    assert {d.code for match in parse(text) for d in replay(match).diagnostics} <= {"unfinished"}


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text("utf-8"))


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", prose(page).lower())
    return [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", TEXTS, ids=name_of)
def test_links(page):
    for name, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            assert anchors(target).count(anchor) == 1, f"{name}#{anchor}"


@pytest.mark.parametrize("page", TEXTS, ids=name_of)
def test_prose_is_wrapped(page):
    assert [line for line in prose(page).splitlines() if len(line) > 120 and line[0] != "|"] == []


def test_the_readme_leads_to_every_page_of_a_short_manual():
    readme = (ROOT / "README.md").read_text("utf-8")
    table = re.findall(r"(?m)^\| \[.*?\]\((.*?)\)", readme)
    assert sorted(table) == sorted(map(name_of, (ROOT / "docs").glob("*.md")))
    assert len(table) <= 14
    assert [page for page in PAGES[1:] if f"({name_of(page)})" not in readme] == []


def test_the_pages_that_the_source_names_exist():
    named = {
        name
        for folder in ("analysis", "cli", "notation", "samples", "tests")
        for suffix in ("py", "toml", "md", "html", "blot")
        for path in (ROOT / folder).rglob(f"*.{suffix}")
        for name in re.findall(rb"\bdocs/[\w/-]+\.md", path.read_bytes())
    }
    assert named
    assert [name for name in named if not (ROOT / name.decode()).exists()] == []


def test_what_is_typed_at_the_prompt_gives_the_record_that_is_shown(checkout):
    page = (ROOT / "docs" / "recording.md").read_text("utf-8")
    command, dialogue, saved, *_ = re.findall(r"(?ms)^```\w*\n(.*?)^```$", page)
    typed = "".join(re.findall(r"> (.*\n)", dialogue))
    assert run(*shlex.split(command)[1:], stdin=typed).exit_code == 0
    assert Path("final.blot").read_text("utf-8").endswith(saved)


def test_the_rules_page_has_the_rules_that_explain_gives():
    page = (ROOT / "docs" / "rules.md").read_text("utf-8")
    rules = re.findall(r"(?m)^\| ([CP]\d+) \| (.*?) \| (.*?) \|$", page)
    assert {number: texts for number, *texts in rules} == rulebook()
    assert rulebook()["P14"][0][:30] in run("explain", "p14").stdout
    assert "P1 to P30" in run("explain", "P31").stderr


def test_the_diagnostics_page_is_current():
    assert (ROOT / "docs" / "diagnostics.md").read_text("utf-8") == reference_page()


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_a_place_in_the_docs(command):
    assert run(command, "--help").exit_code == 0
    options = [each for each in main.get_command(None, command).params if isinstance(each, Option)]
    assert [each.name for each in options if not (each.help or each.hidden)] == []
    assert f"`{command}`" in (ROOT / "docs" / "commands.md").read_text("utf-8")


@pytest.mark.parametrize(
    "path", sorted([*SAMPLES.glob("*.blot"), *SAMPLES.glob("*.mat")]), ids=lambda path: path.name
)
def test_samples_are_clean(path):
    assert rows("check", path)[0]["diagnostics"] == []


def test_each_of_the_sample_tournaments_typos_has_a_repair():
    errors = [
        d
        for row in rows("check", SAMPLES / "tournament")
        for d in row["diagnostics"]
        if d["severity"] == "error"
    ]
    assert [bool(error["fixes"]) for error in errors] == [True] * 3
