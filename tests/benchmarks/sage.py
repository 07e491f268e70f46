"""Open Sage (bgsage) as a peer: its move generator, and its classic net as a player."""

from functools import cache
from typing import NamedTuple

import bgsage

from blotbook.notation.actions import BAR, Roll


def board_of(position):
    us, them = position.us.counts, position.them.counts
    return [them[BAR], *(us[point] - them[25 - point] for point in range(1, BAR)), us[BAR]]


@cache
def _net():
    return bgsage.create_analyzer("1ply", cubeful=False)._analyzer._strategy_1ply


def _equity(after, before):
    """Its 1-ply cubeless equity for the player who has just moved."""
    return bgsage.check_game_over(after) or _net().evaluate_board(after, before)["equity"]


def _best_reply(situation, after):
    theirs = after.flipped()
    before, boards = board_of(theirs), []
    for pair in set(situation.holdings.hands[situation.player.opponent]):
        if pair[1]:
            boards += bgsage.possible_moves(before, *pair) or [before]
        else:
            boards += [board_of(p.after) for p in situation.rules.legal_plays(theirs, Roll(pair))]
    return max(_equity(board, before) for board in boards)


class SagePlayer(NamedTuple):
    """Takes its best classic play over the held pairs.

    With `searched`, that many of its best plays, and the best of each pair, are valued by the
    opponent's best reply from the pairs that they hold.
    """

    searched: int = 0

    def __call__(self, situation, roll, rng):
        position, before = situation.position, board_of(situation.position)
        rolls = [roll] if roll else situation.possible_rolls()
        plays = [play for each in rolls for play in situation.rules.legal_plays(position, each)]
        plays.sort(key=lambda play: -_equity(board_of(play.after), before))
        if not self.searched or plays[0].after.us.all_off:
            return plays[0]
        best_of_pairs = {play.roll: play for play in reversed(plays)}
        candidates = dict.fromkeys([*plays[: self.searched], *best_of_pairs.values()])
        return min(candidates, key=lambda play: _best_reply(situation, play.after))
