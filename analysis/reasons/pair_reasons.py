"""What the held pairs have to do with a play or a cube decision."""

from collections.abc import Iterator

from blotbook.analysis.reasons.claims import Claim, Fact, Gain, Sequel
from blotbook.analysis.reasons.replies import Line, effects
from blotbook.analysis.rules.position import POINTS, Play, Position
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.themes.prospects import (
    Deed,
    Threat,
    can_move,
    has_contact,
    has_escaped,
    pips_of,
    threats,
)
from blotbook.notation.actions import BAR, Pair
from blotbook.notation.records import Player

# A reason names a reply only if the engine makes it after this share of the re-rolls.
_MOSTLY = 0.65
# An average roll moves 8 pips.
_SMALL, _LARGE = 5, 10


def _left(situation: Situation, play: Play) -> tuple[Pair, ...]:
    """The pairs that stay in hand."""
    left = situation.holdings.picked(situation.player, play.roll.pair).hands[situation.player]
    return tuple(dict.fromkeys(filter(None, left)))


def _stuck(kind: Gain | Sequel, pairs: tuple[Pair, ...], position: Position) -> Claim | None:
    """If none of these pairs has a move."""
    if not pairs or any(can_move(position, pair) for pair in pairs):
        return None
    return Claim(kind, pairs=pairs, deed=Deed.ENTER if position.us.counts[BAR] else None)


def _next_turn(situation: Situation, line: Line) -> list[tuple[Pair, Threat]]:
    """What the kept pairs can do after the likeliest reply."""
    reached = line.reached
    return [(pair, each) for pair in _left(situation, line.play) for each in threats(reached, pair)]


def _only_after(kind: Gain, situation: Situation, better: Line, poor: Line) -> Iterator[Claim]:
    """What a kept pair can do next turn after the better play, and none can after the other."""
    reached, theirs = poor.reached, {threat for _, threat in _next_turn(situation, poor)}
    # It is no gain if the other play has achieved the same by then, or does not need to.
    theirs |= {Threat(Deed.MAKE, (point,)) for point in POINTS if reached.us.counts[point] > 1}
    if has_escaped(poor.play.after) or Threat(Deed.ESCAPE) in theirs:
        theirs |= {Threat(Deed.ESCAPE), Threat(Deed.RUN)}
    if not reached.us.counts[BAR]:
        theirs.add(Threat(Deed.ENTER))
    # Any hit is like any other.
    if any(threat.deed is Deed.HIT for threat in theirs):
        theirs |= {Threat(Deed.HIT, (point,)) for point in POINTS}
    is_hit = better.reached.us.counts[BAR] > better.play.after.us.counts[BAR]
    for pair, threat in _next_turn(situation, better):
        if threat not in theirs:
            deed, points, number = threat
            yield Claim(kind, points, number, pairs=(pair,), deed=deed, if_hit=is_hit)


def kept(situation: Situation, better: Line, poor: Line) -> Claim | None:
    """What the better play gains by its choice of pair."""
    spent, pair = better.play.roll.pair, poor.play.roll.pair
    if spent == pair:
        return None
    for claim in _only_after(Gain.KEEPS_PAIR, situation, better, poor):
        if claim.pairs == (pair,):
            return claim
    if pips_of(pair) >= max(_LARGE, pips_of(spent) + 2) and can_move(better.reached, pair):
        return Claim(Gain.SAVES_PAIR, pairs=(pair,))
    if pips_of(spent) <= _SMALL < pips_of(pair):
        return Claim(Gain.TRADES_PAIR, pairs=(spent,))
    return None


def prepared(situation: Situation, better: Line, poor: Line) -> Claim | None:
    """What the better play prepares for a pair that both plays keep."""
    claims = _only_after(Gain.PREPARES, situation, better, poor) if better.replies else ()
    return next((each for each in claims if each.pairs[0] in _left(situation, poor.play)), None)


def shut_out(situation: Situation, better: Line, poor: Line) -> Claim | None:
    """If only the better play leaves the opponent no pair to play."""
    pairs = tuple(dict.fromkeys(filter(None, situation.holdings.hands[situation.player.opponent])))
    if _stuck(Gain.SHUTS_OUT, pairs, poor.faced):
        return None
    return _stuck(Gain.SHUTS_OUT, pairs, better.faced)


def refutation(situation: Situation, better: Line, poor: Line) -> list[Claim]:
    """What follows the poor play's likeliest reply, and not the better play's."""
    reply, stuck = poor.likeliest, None
    if reply is None:
        return []
    if any(can_move(better.reached, pair) for pair in _left(situation, better.play)):
        stuck = _stuck(Sequel.STUCK, _left(situation, poor.play), poor.reached)
    found = [stuck] if stuck else []
    for deed, points in effects(poor.faced, reply).items():
        # A point is nothing to fear if the better play has left contact behind.
        if deed is Deed.MAKE and not has_contact(better.play.after):
            continue
        is_new = deed is not Deed.ENTER and better.share_of(deed) <= 1 - _MOSTLY
        shuts_out = stuck and deed in (Deed.HIT, Deed.ATTACK)
        if poor.share_of(deed) >= _MOSTLY and (is_new or shuts_out):
            return [Claim(Sequel.REPLY, points, pairs=(reply.roll.pair,), deed=deed), *found]
    return found


def _with_its_use(claim: Claim, table: Situation) -> Claim:
    """A good pair's deed or a bad one's lack of a move, or else pips that speak the same way."""
    [pair], position, pips = claim.pairs, table.position, pips_of(claim.pairs[0])
    if claim.share < 0:
        if not can_move(position, pair):
            return claim._replace(deed=Deed.ENTER if position.us.counts[BAR] else Deed.MOVE)
        return claim._replace(against=pips) if pips <= _SMALL else claim
    others = (each for each in table.hand if each and each != pair)
    common = {threat for each in others for threat in threats(position, each)}
    # What another pair in the hand can do as well does not make this one matter.
    for deed, _, number in (each for each in threats(position, pair) if each not in common):
        return claim._replace(deed=deed, number=number)
    return claim._replace(against=pips) if pips >= _LARGE else claim


def deciding_pair(situation: Situation, helped: Player, decider: Player) -> Iterator[Claim]:
    """The pair, in either hand, that does most for one side against an average pair."""
    from blotbook.analysis.engine.engine import engine_for

    values = engine_for(situation.rules.variant, "fast").pair_values(situation)
    gains = {held: value if held[0] is helped else -value for held, value in values.items()}
    holder, pair = held = max(gains, key=gains.__getitem__)
    if gains[held] >= 0.01:
        claim = Claim(Fact.KEY_PAIR, share=values[held], pairs=(pair,), is_theirs=holder != decider)
        yield _with_its_use(claim, situation.seen_by(holder))
