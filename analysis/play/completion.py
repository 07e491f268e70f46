"""What could legally come next in a half-typed line."""

import re
from collections import Counter
from itertools import islice

from blotbook.analysis.replay.results import Situation
from blotbook.analysis.replay.rolls import check_roll
from blotbook.analysis.rules.position import Hop
from blotbook.analysis.rules.power.judge import completions
from blotbook.analysis.rules.rulings import Foul
from blotbook.notation.actions import Roll, place_name
from blotbook.notation.blot.parser import parse_line
from blotbook.notation.records import Turn


def forced_play(situation: Situation, roll: Roll) -> str | None:
    """The only legal play of a roll, if it has just one."""
    try:
        check_roll(situation, roll)
        play, *others = islice(situation.rules.legal_plays(situation.position, roll), 2)
    except Foul:
        return None
    return None if others else situation.rules.play_text(situation.position, play)


def next_moves(situation: Situation, roll: Roll, typed: str) -> list[str]:
    """The moves that could follow those typed, in a play of this roll."""
    rules, position = situation.rules, situation.position
    if rules.variant.pieces.have_faces:
        turn = parse_line(f"W {roll}: {typed}")
        actions = turn.actions if isinstance(turn, Turn) else None
        moves = () if actions is None else completions(position, roll, actions, rules.house)
        return list(dict.fromkeys(map(str, moves)))
    given = Counter(re.sub(r"\*", "", typed).lower().split())
    offered: dict[str, None] = {}
    for play in rules.legal_plays(position, roll):
        hops = [step for step in play.steps if isinstance(step, Hop)]
        singles = [
            f"{place_name(hop.source)}/{place_name(hop.target)}"
            + "*" * bool(hop.target and position.them.counts[25 - hop.target])
            for hop in hops
        ]
        for words in (rules.play_text(position, play).split(), singles):
            bare = [word.replace("*", "") for word in words]
            if not given - Counter(bare):
                left = Counter(bare) - given
                offered |= dict.fromkeys(w for w, b in zip(words, bare, strict=True) if left[b])
    return list(offered)
