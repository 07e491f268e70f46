"""Head to head against an earlier release, whose Python is named by --release."""

import json
import os
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

from blotbook.notation.actions import pair_name, repeated
from blotbook.notation.records import Player
from tests.benchmarks.duels import EnginePlayer, margin_text, rules_of, title_of


@cache
def _process(python, _owner):
    script, pipes = Path(__file__).with_name("release_player.py"), subprocess.PIPE
    return subprocess.Popen([python, "-I", script], stdin=pipes, stdout=pipes, text=True)


def _record(situation):
    rules = situation.rules
    tags = {"Variant": rules.variant.name, "Setup": rules.setup, "Dice": rules.dice, "Cube": "off"}
    lines = [*(f'[{name} "{value}"]' for name, value in tags.items()), "Game 1"]
    for player, side in zip(Player, situation.sides, strict=True):
        lines.append(f"{player.letter} has {' '.join(repeated(*each) for each in side.pieces())}")
    for player, hand in zip(Player, situation.holdings.hands, strict=True):
        if hand:
            lines.append(f"{player.letter} holds {' '.join(map(pair_name, hand))}")
    return "\n".join([*lines, f"{situation.player.letter} to play"])


class ReleasePlayer(NamedTuple):
    python: Path
    level: str

    def __call__(self, situation, roll, rng):
        process = _process(self.python, os.getpid())
        question = json.dumps([_record(situation), roll and roll.dice, self.level])
        print(question, file=process.stdin, flush=True)
        return situation.parse_play(process.stdout.readline())


def _against_release(options, *duels):
    if not options.release:
        yield "skipped: it needs --release"
        return
    for rules, level, games in duels:
        players = EnginePlayer(level), ReleasePlayer(options.release, level)
        yield f"{title_of(rules)} at {level}: {margin_text(rules, *players, games, options)}"


def plain_against_release(options):
    setups = ("nackgammon", "hypergammon", "longgammon", "race")
    return _against_release(options, *((rules_of("backgammon", s), "fast", 600) for s in setups))


def choice_against_release(options):
    return _against_release(
        options,
        (rules_of("triple-choice"), "normal", 800),
        (rules_of("double-choice"), "normal", 400),
        (rules_of("single-choice"), "normal", 400),
        (rules_of("triple-choice", "nackgammon"), "normal", 150),
        (rules_of("triple-choice", "hypergammon"), "normal", 600),
        (rules_of("triple-choice", dice="dominoes"), "normal", 150),
    )


BENCHMARKS = (plain_against_release, choice_against_release)
