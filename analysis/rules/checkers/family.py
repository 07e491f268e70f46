"""The family of backgammon and the choice variants."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from blotbook.analysis.rules.checkers import judge, moves
from blotbook.analysis.rules.family import Actions, Family
from blotbook.analysis.rules.position import POINTS, Hop, Play, Position, Side, opposite
from blotbook.analysis.rules.power.house import House
from blotbook.analysis.rules.rulings import Foul, Ruling
from blotbook.notation.actions import Action, Leg, Move, Piece, Roll
from blotbook.notation.diagnostics import Code
from blotbook.notation.records import Has

_MOST_REWRITES = 300


def _unstarred(action: Action) -> Action:
    if not isinstance(action, Move):
        return action
    return action._replace(legs=tuple(Leg(leg.to) for leg in action.legs))


class _Checkers(Family):
    name = pieces = "checkers"
    waiting = "waiting"
    has_ids = True
    compared, runners_up = 3, 4
    loss_parts = ("pair", "play")
    nearest_first = (("play", lambda a, b: a.roll.pair == b.roll.pair), ("pair", lambda a, b: True))

    def side(self, counts: tuple[int, ...], has: Has) -> Side:
        if any(piece.face for piece, _ in has.pieces) or has.charges or has.buttons != (None, None):
            message = 'faces, charges and buttons need [Variant "power-transfer"]'
            raise Foul(Code.BAD_POSITION, message)
        return Side(counts)

    def plain_roll(self, roll: Roll) -> Roll:
        return Roll(roll.pair)

    def may_be_stuck(self, position: Position) -> bool:
        return not all(moves.playable(position, (die,)) for die in range(1, 7))

    def judge(self, position: Position, roll: Roll, actions: Actions, house: House) -> Ruling:
        return judge.judge(position, roll, actions)

    def legal_plays(self, position: Position, roll: Roll, house: House) -> Iterator[Play]:
        return moves.legal_plays(position, roll)

    def notate(self, position: Position, play: Play, house: House) -> Actions:
        return moves.notate(position, play)

    def next_moves(
        self, position: Position, roll: Roll, begun: Actions, house: House
    ) -> Iterator[Move]:
        given = Counter(map(_unstarred, begun))
        held = {point for point in POINTS if position.them.counts[opposite(point)]}
        for play in moves.legal_plays(position, roll):
            hops = (step for step in play.steps if isinstance(step, Hop))
            singles = [Move(Piece(h.source), (Leg(h.target, h.target in held),)) for h in hops]
            for spelling in (moves.notate(position, play), singles):
                bare = Counter(map(_unstarred, spelling))
                if given <= bare:
                    yield from (move for move in spelling if (bare - given)[_unstarred(move)])

    def rewrites(
        self, position: Position, roll: Roll, written: Actions, house: House
    ) -> Iterator[Actions]:
        if len(roll.dice) != 2:
            return
        standing = judge.judge(position, roll, written).after
        for play in islice(moves.legal_plays(position, roll), _MOST_REWRITES):
            on = moves.moves_between(standing, play.after) if standing else ()
            lacking = standing and len(on) == 1 and standing.us.pips > play.after.us.pips
            yield (*written, *on) if lacking else moves.notate(position, play)

    def worth_listing(self, ranked: Sequence[Play], count: int) -> list[int]:
        pairs = [play.roll.pair for play in ranked]
        return [i for i, pair in enumerate(pairs) if i < count or pairs.index(pair) == i]


CHECKERS = _Checkers()
