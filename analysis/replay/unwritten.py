"""Plays that a foreign format leaves blank, or gives only by the position that they lead to."""

from itertools import islice

from blotbook.analysis.rules.checkers.moves import moves_between
from blotbook.analysis.rules.position import Position, Side
from blotbook.analysis.rules.rulings import Foul, Ruling
from blotbook.analysis.rules.variants import Rules
from blotbook.notation.actions import OFF, Roll
from blotbook.notation.boards import mirrored
from blotbook.notation.diagnostics import Code


def judge_blank(rules: Rules, position: Position, roll: Roll) -> Ruling:
    play, *others = islice(rules.legal_plays(position, roll), 2)
    if others:
        message = f"no moves are recorded, but {{us}} has more than one way to play {roll}"
        return Ruling(None, None, Foul(Code.UNPLAYED_DIE, message))
    if not play.steps:
        return Ruling(play, play.after)
    message = f"no moves are recorded; the only legal play is {rules.play_text(position, play)}"
    return Ruling(play, play.after, None, (Foul(Code.OMITTED_PLAY, message),))


def _position(rules: Rules, board: tuple[int, ...]) -> Position:
    def side(counts: tuple[int, ...]) -> Side:
        placed = [max(count, 0) for count in counts[1:]]
        return Side((rules.piece_count - sum(placed), *placed, 0))

    return Position(side(board), side(mirrored(board)))


def judge_outcome(rules: Rules, position: Position, roll: Roll, board: tuple[int, ...]) -> Ruling:
    def distance(other: Position) -> int:
        theirs, ours = (each.us.counts + each.them.counts for each in (other, position))
        return sum(abs(a - b) for a, b in zip(theirs, ours, strict=True))

    # Programs disagree on whose side the board is seen from, but a turn changes little of it.
    after = min(_position(rules, board), _position(rules, mirrored(board)), key=distance)
    if min(side.counts[OFF] for side in after) < 0:
        return Ruling(None, None, Foul(Code.BAD_POSITION, "this position has too many checkers"))
    for play in rules.legal_plays(position, roll):
        if play.after == after:
            return Ruling(play, after)
    moves = moves_between(position, after)
    foul = rules.judge(position, roll, moves).foul
    message = f"no legal play of {roll} leads to the recorded position"
    if moves and foul:
        message += f": {foul.message}"
    return Ruling(None, after, Foul(Code.ILLEGAL_PLAY, message))
