"""Plays for another installed release: reads records that end in `to play`, and prints plays.

It runs under that release's Python, so it uses only the documented API.
"""

import json
import sys
from functools import cache

from blotbook.analysis.engine.engine import Engine
from blotbook.analysis.referee import replay
from blotbook.notation import parse
from blotbook.notation.actions import Roll

engine_for = cache(Engine)

for line in sys.stdin:
    text, dice, level = json.loads(line)
    situation = replay(next(parse(text)), repair=False).games[0].end
    engine = engine_for(situation.rules.variant, level)
    play = engine.rank(situation, dice and Roll(tuple(dice))).candidates[0].play
    print(f"{play.roll}: {situation.rules.play_text(situation.position, play)}", flush=True)
