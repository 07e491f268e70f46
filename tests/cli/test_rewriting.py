"""`fmt` and `convert`."""

from tests.support import course, random_match, record, replayed, run

UNTIDY = (
    '# top\n[white "Ana"]\ngame 1\n9. white 3-1: '
    " 8/5,6/5 {good}\nb doubles to 2 # early\n\n\nW accepts\n"
)
TIDY = '# top\n[white "Ana"]\n\nGame 1\n1. W 31: 8/5 6/5 {good}\nB doubles # early\nW takes\n'


def test_check_and_diff_change_nothing_and_then_fmt_tidies(write):
    path = write("m.blot", UNTIDY)
    path.chmod(0o600)
    mode = path.stat().st_mode
    assert run("fmt", "--check", path).exit_code == 1
    assert "+W takes" in run("fmt", "--diff", path).stdout
    assert path.read_text() == UNTIDY
    assert (run("fmt", path).exit_code, path.read_text(), path.stat().st_mode) == (0, TIDY, mode)
    assert run("fmt", "--check", path).exit_code == 0


def test_fmt_keeps_an_unreadable_line_and_a_wrong_cube_value():
    done = run("fmt", "-", stdin="Game 1\nW 31: 8/5 6/5\nB doubles to 8\n  W  taks # ?\n")
    assert (done.exit_code, done.stdout.endswith("B doubles to 8\n  W  taks # ?\n")) == (1, True)


def test_fmt_leaves_other_formats_alone(write, tmp_path):
    mat = run("convert", "-", "--to=mat", stdin=TIDY).stdout
    path = write("m.mat", mat)
    write("m.blot", UNTIDY)
    assert (run("fmt", tmp_path).exit_code, run("fmt", path).exit_code, path.read_text()) == (
        0,
        2,
        mat,
    )


def test_convert_takes_the_format_from_the_suffix(write, tmp_path):
    text = random_match(1, Length=5)
    source = write("m.blot", text)
    for suffix in ("mat", "sgf", "blot"):
        assert run("convert", source, "-o", source := tmp_path / f"out.{suffix}").exit_code == 0
    assert course(replayed(source.read_text())) == course(replayed(text))


def test_a_refused_conversion_gives_its_reason_and_leaves_the_output_alone(write):
    output = write("out.mat", "precious")
    done = run(
        "convert", "-", "-o", output, "--force", stdin=record("W holds 21", Variant="single-choice")
    )
    assert (done.exit_code, "held pairs" in done.stderr, output.read_text()) == (
        2,
        True,
        "precious",
    )


def test_an_output_that_cannot_be_written_is_a_clear_failure(tmp_path):
    done = run("convert", "-", "-o", tmp_path / "no" / "m.mat", stdin=TIDY)
    assert (done.exit_code, "cannot be written" in done.stderr) == (2, True)
