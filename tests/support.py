"""Short ways to write positions, records and commands in tests."""

import json
from pathlib import Path
from random import Random

from click.testing import CliRunner

from blotbook.analysis.play.selfplay import holds_lines, turn_of
from blotbook.analysis.referee import replay
from blotbook.analysis.replay.match import MatchReferee
from blotbook.analysis.rules.dealing import deal_opening, roll_dice
from blotbook.cli.main import main
from blotbook.notation import parse, write_blot
from blotbook.notation.blot.lines import parse_roll
from blotbook.notation.records import NOWHERE, Call, CubeAction, Game, Heading, Resigns, Wins
from tests.power_players import random_player

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "samples"
CASES = ROOT / "tests" / "cases"
POWER = {"Variant": "power-transfer"}


def record(body, **tags):
    """A .blot text. In the body, a semicolon starts a new line."""
    header = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
    lines = "\n".join(line.strip() for line in body.split(";"))
    return f"{header}{'' if lines.startswith('Game') else 'Game 1' + chr(10)}{lines}\n"


def replayed(text, *, repair=False):
    [match] = parse(text)
    return replay(match, repair=repair)


def codes(body, **tags):
    """What is reported about a record, apart from its being unfinished."""
    found = replayed(record(body, **tags)).diagnostics
    return [diagnostic.code for diagnostic in found if diagnostic.code != "unfinished"]


def result(body, **tags):
    """The winner's letter and points in the last game, which must be legal."""
    replay = replayed(record(body, **tags))
    assert not replay.errors
    outcome = replay.games[-1].result
    return outcome and (outcome.winner.letter, outcome.points)


def situation(body, **tags):
    replay = replayed(record(body, **tags))
    assert not replay.errors
    return replay.games[-1].end


def plays(white, black, roll, **tags):
    """White's legal plays. Each side is in its own numbering."""
    table = situation(f"W has {white}; B has {black}; W to play", **tags)
    legal = table.rules.legal_plays(table.position, parse_roll(roll))
    return {table.rules.play_text(table.position, play) for play in legal}


def random_play(table, rng):
    if table.rules.family.name == "power":
        return random_player(table, roll_dice(table, rng), rng)
    roll = rng.choice(table.possible_rolls()) if table.hand else roll_dice(table, rng)
    return rng.choice(list(table.rules.legal_plays(table.position, roll)))


def random_match(seed, games=2, turns=400, **tags):
    """The text of a legal match of random plays and cube actions. A long game is resigned."""
    rng = Random(seed)
    [match] = parse(record("", **tags))
    match.games.clear()
    referee = MatchReferee(match)
    for number in range(1, games + 1):
        if referee.rules.length and max(referee.scores[0]) >= referee.rules.length:
            break
        game = Game(Heading(NOWHERE, number, referee.scores[0]))
        table, opening = referee.begin(game.heading), deal_opening(referee.rules, rng)
        pending = holds_lines(opening)
        while pending or not table.is_over:
            now = (
                table.situation.seen_by(opening.player)
                if table.situation.first_turn
                else table.situation
            )
            if not pending and table.turns >= turns:
                pending = [Resigns(NOWHERE, now.player, rng.randint(1, 3))]
            elif not pending and now.may_double and rng.random() < 0.02:
                answers = [Call.TAKES] * 3 + [Call.DROPS]
                if now.rules.beavers:
                    answers.append(Call.BEAVERS)
                answer = CubeAction(NOWHERE, now.player.opponent, rng.choice(answers))
                pending = [CubeAction(NOWHERE, now.player, Call.DOUBLES), answer]
            game.statements.append(
                pending.pop(0) if pending else turn_of(now, random_play(now, rng), rng)
            )
            table.feed(game.statements[-1])
        if table.result:
            game.statements.append(Wins(NOWHERE, table.result.winner, table.result.points))
        referee.end(table, game)
        match.games.append(game)
    return write_blot([match])


EVERY_KIND = [
    {},
    {"Length": 5, "Setup": "nackgammon"},
    {"Setup": "hypergammon", "Jacoby": "on"},
    {"Setup": "race"},
    {"Variant": "single-choice", "Setup": "longgammon"},
    {"Variant": "double-choice", "Dice": "dominoes", "Length": 3},
    {"Variant": "triple-choice", "Dice": "dominoes-no-blanks", "Stock": "discard"},
    {"Variant": "triple-choice", "Setup": "race"},
    POWER,
    {**POWER, "House": "last-pip, free-tandem, free-pass", "Length": 3},
    {**POWER, "House": "enter-24, declared-answers"},
]


def course(replay):
    """Everything that two records of one match must agree on."""
    return replay.score, [
        (
            game.result and game.result[:2],
            [(e.before.player, e.before.cube, e.after) for e in game.events if e.after],
        )
        for game in replay.games
    ]


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def rows(*arguments, stdin=None):
    output = run(*arguments, "--format", "jsonl", stdin=stdin).stdout
    return [json.loads(line) for line in output.splitlines()]
