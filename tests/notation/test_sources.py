import os
import subprocess
import sys
import zipfile

import pytest

from blotbook.notation import UnreadableError, limits, parse, read
from blotbook.notation.sources import find_sources
from tests.support import course, random_match, replay, replayed, run

TEXT = random_match(1, games=1, White="Zoë Müller")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_as_editors_save_it_reads_the_same(write, encoding, line_end):
    [match] = read(write("m.txt", TEXT.replace("\n", line_end).encode(encoding)))
    assert match.names[0] == "Zoë Müller"
    assert course(replay(match)) == course(replayed(TEXT))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"\x89PNG\0\0\1", "binary"),
        (b"Dear all,\nsee you on Sunday.", "not a backgammon record"),
        (b"(;GM[1];B[dd])", "other game"),
        (b"(;GM[6];W[31hefe", "cut short"),
        (b"RGMH" + bytes(9000), "cut short"),
    ],
)
def test_an_unreadable_file_names_the_cause(write, content, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(write("m.blot", content))


def test_a_long_log_is_cut_between_matches_and_keeps_its_line_numbers(write):
    one = TEXT + '{quoted:\nGame 1\n[White "not a tag"]\n}\n'
    path = write("log.blot", one * 800)
    assert len(list(next(find_sources(path)).parts())) > 2
    assert [match.span.line for match in read(path)] == [
        1 + n * one.count("\n") for n in range(800)
    ]


def test_a_match_past_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr(limits, "MATCH_BYTES", 100_000)
    with pytest.raises(UnreadableError, match="at most"):
        read(write("m.blot", TEXT + "# padding\n" * 20_000))


def test_folders_and_archives_are_walked_in_natural_order(write, tmp_path):
    for name in ("round10.blot", "round2.blot", ".hidden/x.blot"):
        write(name, TEXT)
    with zipfile.ZipFile(tmp_path / "z.zip", "w") as archive:
        for name in ("a.blot", "__MACOSX/._a.blot"):
            archive.writestr(name, TEXT)
    names = [source.name.removeprefix(f"{tmp_path}/") for source in find_sources(tmp_path)]
    assert names == ["round2.blot", "round10.blot", "z.zip/a.blot"]


@pytest.mark.parametrize("to", ["blot", "mat", "sgf"])
def test_the_limit_on_lines_is_for_each_match_and_not_for_the_log(monkeypatch, to):
    one = run("convert", "-", "--to", to, stdin=TEXT).stdout
    monkeypatch.setattr(limits, "MATCH_LINES", 2 * one.count("\n"))
    assert len(list(parse(one * 5))) == 5
    monkeypatch.setattr(limits, "MATCH_LINES", one.count("\n") // 2)
    with pytest.raises(UnreadableError, match="BLOTBOOK_MATCH_LINES"):
        list(parse(one))


def test_a_longer_session_opens_whole_once_the_limit_is_raised(write):
    path = write("m.blot", TEXT + "#\n" * limits.MATCH_LINES)
    command = [sys.executable, "-m", "blotbook.cli", "check", path]
    environment = os.environ | {"BLOTBOOK_MATCH_LINES": "1000000"}
    assert subprocess.run(command, env=environment, capture_output=True).returncode == 0
