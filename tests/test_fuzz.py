"""Damaged input gets a message, never a traceback, and `fmt` loses none of it."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blotbook.analysis.transcribe import as_blot, as_foreign, as_sheet
from blotbook.notation import UnreadableError, parse, write_blot
from blotbook.notation.formats.mat_writer import write_mat
from blotbook.notation.formats.position_ids import read_position_id
from blotbook.notation.formats.sgf_writer import write_sgf
from blotbook.notation.formats.sheet_writer import sheet_texts
from blotbook.notation.records import Format
from tests.support import EVERY_KIND, course, random_match, replay, replayed, run

pytestmark = pytest.mark.slow

BLOTS = [random_match(n, turns=12, **tags) for n, tags in enumerate(EVERY_KIND)]
FOREIGN = [
    write([as_foreign(replayed(text))]) for text in BLOTS[:3] for write in (write_mat, write_sgf)
]
FOREIGN += ["".join(sheet_texts([as_sheet(replayed(text))])) for text in BLOTS[4::2]]
FOREIGN += ["white,black,round,score\nAna,Ben,1,5-3\nCleo,bye,1,\n"]
SCRAPS = [
    *'0123456789/*()@>+:{}[]#";\n -WBabr\\?٣²',
    *(
        "bar",
        "off",
        "in",
        " stands",
        "-> xx",
        "high@5",
        " answer@3",
        "(99)",
        "Wins 3 points",
        "Beavers => 4",
    ),
    *(
        "\nW has 6 bar\n",
        "\nB has 3@4 in(3) low@2\n",
        "\ncube 2 W\n",
        "\nW to play 63r\n",
        "\nB holds 21\n",
    ),
    *(
        *("\n(\n", "\n)\n", "\n(W to play)\n", "\ndiscards 21\n"),
        "\nW doubles\n",
        "\nB raccoons\n",
        "\nB resigns match\n",
        "\nGame 9 (9-9)\n",
        ";AW[a]",
        "Illegal play (1;)",
    ),
]


def damaged(text, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice([*SCRAPS, "", ""]) + text[at + rng.choice((0, 1, 1, 3, 30)) :]
    return text


@pytest.mark.parametrize("seed", range(12))
def test_commands_survive_damaged_records(seed):
    rng = Random(seed)
    for text in (damaged(text, rng) for text in BLOTS + FOREIGN):
        for command in (
            "check",
            "show",
            "show --svg",
            "moves --limit 3 --turn 5",
            "standings",
            "convert --to mat",
            "convert --to sgf",
            "convert --to blot",
        ):
            name, *options = command.split()
            assert run(name, "-", *options, stdin=text).exit_code in (0, 1, 2)


@pytest.mark.parametrize("seed", range(30))
def test_tidying_damaged_text_keeps_its_replay_and_is_stable(seed):
    def tidied(text):
        replays = [replay(match, repair=False) for match in parse(text)]
        facts = [(course(each), [error.code for error in each.errors]) for each in replays]
        return write_blot(map(as_blot, replays)), facts

    rng = Random(seed)
    for text in (damaged(text, rng) for text in BLOTS):
        if next(parse(text)).format is Format.BLOT:
            tidy, facts = tidied(text)
            assert tidied(tidy) == (tidy, facts)


@given(st.binary(max_size=300))
def test_arbitrary_bytes_are_never_a_success(data):
    assert run("check", "-", stdin=data).exit_code in (1, 2)


@given(st.from_regex(r"[A-Za-z0-9+/]{14}:[A-Za-z0-9+/]{12}", fullmatch=True))
def test_arbitrary_position_ids_are_shown_or_refused(text):
    assert run("show", "--", text).exit_code in (0, 2)


def test_a_cut_position_id_is_refused():
    with pytest.raises(UnreadableError):
        read_position_id("XGID=-b----E-C---eE")
