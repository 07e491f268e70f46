"""Whatever `convert` writes is read back as the same match."""

from random import Random

import pytest

from blotbook.analysis.play.selfplay import turn_of
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.records import SideLine, Turn, with_side_lines
from tests.support import CASES, EVERY_KIND, course, random_match, random_play, replayed, run

PLAIN = [
    {},
    {"Length": 5},
    {"Length": 3, "Crawford": "off"},
    {"Setup": "nackgammon", "Jacoby": "on"},
]
NAMES = ["Ana", "Black", "White", "W", "O’Neil: 2", "Round 1", "7 of 9", "a,1500", "Zoë (x) | y"]
REMARKS = ["", "", "", " {a: b] c}", " # ask Ben", " ?! {two\nlines} # 31: 8/5", " {# no comment}"]


def side_line(rng, situation, depth):
    """Alternatives to the turn at a situation, with others inside them."""
    lines = ["("]
    for _ in range(rng.randint(1, 3)):
        play = random_play(situation, rng)
        if play.after.us.all_off:
            break
        turn = turn_of(situation, play, rng)
        lines.append(statement_text(turn) + rng.choice(REMARKS))
        while depth < 3 and rng.random() < 0.4:
            lines += side_line(rng, situation, depth + 1)
        if situation.hand or situation.rules.family.has_transfers:
            break
        situation = situation.with_position(play.after).seen_by(situation.player.opponent)
    return [*lines, ")"] if lines[1:] else []


def annotated_match(seed, tags):
    rng = Random(seed)
    white, black = rng.sample(NAMES, 2)
    text = random_match(seed, 3, rng.choice((5, 20, 200)), White=white, Black=black, **tags)
    lines = text.split("\n")
    for event in (event for game in replayed(text).games for event in game.events):
        if event.play and event.turn > 1 and rng.random() < 0.15:
            added = side_line(rng, event.before, 1)
            lines[event.statement.span.line - 1] += "\n".join([rng.choice(REMARKS), *added])
    return "\n".join(lines)


def lines_of_play(game):
    boards = [event.after for event in game.events if event.after]
    return boards, [lines_of_play(line) for line in game.side_lines.values()]


def remarks(match, *, side_lines):
    said = (s for game in match.games for s in game.statements)
    said = with_side_lines(said) if side_lines else (s for s in said if type(s) is not SideLine)
    found = []
    for statement in said:
        found += [(row.strip(), r.braced) for r in statement.remarks for row in r.text.split("\n")]
        found += [(statement.mark, None)] if isinstance(statement, Turn) and statement.mark else []
    return sorted(found, key=str)


def assert_survives(text, form):
    done = run("convert", "-", "--to", form, stdin=text)
    original, copy = replayed(text), replayed(done.stdout)
    assert (done.exit_code, copy.errors) == (0, [])
    assert (copy.names, copy.rules, copy.winner) == (
        original.names,
        original.rules,
        original.winner,
    )
    assert course(copy) == course(original)
    kept = form != "mat"
    assert remarks(copy.match, side_lines=True) == remarks(original.match, side_lines=kept)
    if kept:
        assert [*map(lines_of_play, copy.games)] == [*map(lines_of_play, original.games)]
    return done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(24))
def test_a_plain_match_survives_every_format_in_turn(seed):
    text = annotated_match(seed, PLAIN[seed % len(PLAIN)])
    for form in (*Random(seed).sample(["blot", "sheet", "sgf"], 3), "mat", "sgf", "blot"):
        text = assert_survives(text, form)


@pytest.mark.parametrize("seed", range(len(EVERY_KIND)))
def test_every_variant_survives_a_sheet(seed):
    assert_survives(assert_survives(annotated_match(seed, EVERY_KIND[seed]), "sheet"), "blot")


def test_a_side_line_may_fork_at_its_first_move():
    assert_survives((CASES / "formats" / "nested.blot").read_text(), "sgf")
