"""Text is read as it was written, and a rewrite keeps its bytes."""

import io

import pytest

from blotbook.notation import UnreadableError, read
from blotbook.notation.encoding import decoded_lines
from tests.support import CASES, record, rows, run

UNTIDY = '[White "{}"]\ngame 1\nw 31:  8/5 6/5 # {}\nB resigns\n'


@pytest.mark.parametrize(
    ("file", "names"),
    [
        ("enc-cp1252.blot", ("José Müller", "Søren “Ø” Å")),
        ("enc-cp1251.blot", ("Иван Петров", "Ольга")),
        ("enc-cp1250.mat", ("Šťastný", "Bob")),
        ("enc-shift_jis.mat", ("山田　太郎", "Bob")),
        ("ca-cp1251.sgf", ("Иван", "Bob")),
    ],
)
def test_names_are_read_in_the_files_encoding(file, names):
    assert read(CASES / "text" / file)[0].names == names


@pytest.mark.parametrize("name", ["Hélène", "Anaïs", "Benoît", "£50", "2×", "O’Brien"])
def test_a_lone_western_letter_is_not_taken_for_another_script(write, name):
    assert read(write("m.blot", record("", White=name).encode("cp1252")))[0].names[0] == name


def test_valid_utf8_is_utf8(case, write):
    assert rows("check", CASES / "text/utf8-arrow.blot")[0]["diagnostics"] == []
    path = case("text/utf8-euro.blot")
    run("fmt", path)
    assert '"50€"]\n\nGame 1\n1. W 31: 8/5 6/5 {nice roll🎲}' in path.read_text("utf-8")
    assert read(write("m.sgf", "(;GM[6]CA[cp1251]PW[Иван];W[31hefe])"))[0].names[0] == "Иван"


def test_a_guessed_encoding_is_named_and_a_known_one_is_not():
    assert "windows-1251" in run("check", CASES / "text/enc-cp1251.blot").stderr
    assert run("check", CASES / "text/ca-cp1251.sgf", CASES / "text/utf8-euro.blot").stderr == ""


def test_standings_reads_a_folder_and_an_alias_list_in_any_encoding(write):
    aliases = write("aliases.txt", "山田　太郎 = Taro\n".encode("cp932"))
    table = rows("standings", CASES / "text/sjis-folder", "--aliases", aliases)
    assert {row["player"]: row["wins"] for row in table} == {
        "Taro": 1,
        "Ada Anchor": 1,
        "Bo Blitz": 0,
    }


@pytest.mark.parametrize(
    "data",
    [
        record("W 31: 8/5 6/5", White="Ana").encode("utf-16-le"),
        record("W 31: 8/5 6/5", White="Ana").encode("utf-32"),
        b"\xef\xbb\xbf" + record("W 31: 8/5 6/5", White="Zoë").encode("cp1252"),
        b"(;GM[6]CA[UTF-8]PW[Zo\xeb];W[31hefe])",
        b"(;GM[6]CA[cp1251]PW[\xc8])(;GM[6]CA[cp1252]PW[Zo\xeb];W[31hefe])",
        b"(;GM[6]CA[klingon]PW[Zo\xeb];W[31hefe])",
    ],
    ids=["unmarked UTF-16", "UTF-32", "false mark", "false CA", "two CAs", "unknown CA"],
)
def test_a_record_that_cannot_be_decoded_is_reported_as_that(write, tmp_path, data):
    with pytest.raises(UnreadableError, match="encoding"):
        read(write("r1.txt", data))
    assert "r1.txt is not counted" in run("standings", tmp_path).stderr


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *(("Zoë", e) for e in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        ("山田　太郎", "cp932"),
        # These are too short to be recognised. The second ends in the byte of a backslash.
        ("Иван", "cp1251"),
        ("ソa", "cp932"),
    ],
)
def test_fmt_and_fix_keep_the_bytes_of_text_whatever_the_guess(write, name, encoding, line_end):
    def saved(text):
        return text.format(name, name).replace("\n", line_end).encode(encoding)

    path = write("m.blot", saved(UNTIDY.replace("8/5", "8\\5")))
    assert (run("check", "--fix", path).exit_code, path.read_bytes()) == (0, saved(UNTIDY))
    run("fmt", path)
    assert path.read_bytes() == saved('[White "{}"]\n\nGame 1\n1. W 31: 8/5 6/5 # {}\nB resigns\n')
    assert run("fmt", "--check", path).exit_code == 0


def test_a_file_that_cannot_be_written_back_exactly_is_left_alone(write):
    # Windows and Python choose different codes for the first character.
    data = UNTIDY.format("X橋　太郎", "").encode("cp932").replace(b"X", b"\xfb\xfc")
    done = run("fmt", path := write("m.blot", data))
    assert (done.exit_code, path.read_bytes(), "UTF-8" in done.stderr) == (2, data, True)


def test_record_reads_a_pipe_as_it_would_the_file(tmp_path):
    run("record", path := tmp_path / "m.blot", stdin=(CASES / "text/enc-cp1252.blot").read_bytes())
    assert '[White "José Müller"]' in path.read_text("utf-8")


def test_record_keeps_a_files_encoding_and_refuses_what_it_cannot_hold(write):
    old = record("W 31: 8/5 6/5", White="Zoë").replace("\n", "\r\n").encode("cp1252")
    done = run("record", path := write("m.blot", old), stdin="# Иван\n# café\n")
    assert (done.exit_code, path.read_bytes()) == (1, old + b"# caf\xe9\r\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_pipe_may_break_anywhere(encoding):
    class Trickle(io.BytesIO):
        def read1(self, size):
            return self.read(1)

    stream = Trickle("one\r\nZoë €\r\nlast".encode(encoding))
    assert list(decoded_lines(stream, print)) == ["one", "Zoë €", "last"]


@pytest.mark.parametrize(
    ("declared", "codec", "name"),
    [
        ("ISO-8859-1", "cp1252", "O’Neil"),
        ("", "cp1252", "José"),
        ("ISO-2022-JP", "iso2022_jp", "山田"),
    ],
)
def test_a_declared_encoding_is_read_as_programs_mean_it(write, declared, codec, name):
    data = f"(;GM[6]CA[{declared}]PW[{name}];W[31hefe])".encode(codec)
    assert read(write("m.sgf", data))[0].names[0] == name


def test_a_guess_is_named_for_a_pipe_and_an_alias_list_too(write, tmp_path):
    assert "windows-1252" in run("record", tmp_path / "m.blot", stdin=b'[White "Zo\xeb"]\n').stderr
    aliases = write("aliases.txt", b"Zo\xeb = Zoe\n")
    assert "windows-1252" in run("standings", tmp_path / "m.blot", "--aliases", aliases).stderr


@pytest.mark.parametrize("name", ["Bodø", "Niccolò", "Forlì", "Cantù", "Tromsø", "Zoë"])
def test_a_name_with_a_single_accent_is_western(write, name):
    text = (CASES / "formats/one-accent.mat").read_text("cp1252").replace("Bodø", name)
    assert read(write("m.mat", text.encode("cp1252")))[0].names[0] == name
