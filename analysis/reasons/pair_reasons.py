"""What the held pairs have to do with a play or a cube decision."""

from collections.abc import Iterator

from blotbook.analysis.reasons.replies import Line, effects
from blotbook.analysis.rules.position import POINTS, Play, Position
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.themes.prospects import Threat, can_move, has_escaped, pips_of, threats
from blotbook.notation.actions import BAR, Pair, pair_name
from blotbook.notation.wording import counted, listed

# A reason names a reply only if the engine makes it after this share of the re-rolls.
_MOSTLY = 0.65
# An average roll moves 8 pips.
_SMALL, _LARGE = 5, 10
_ANYWHERE = {"hit": "hit", "make": "make a key point"}


def _left(situation: Situation, play: Play) -> list[Pair]:
    """The pairs that stay in hand."""
    left = situation.holdings.picked(situation.player, play.roll.pair).hands[situation.player]
    return [*dict.fromkeys(filter(None, left))]


def _first_step(position: Position) -> str:
    return "enter" if position.us.counts[BAR] else "move"


def _cannot_move(holder: str, pairs: list[Pair], position: Position) -> str:
    """A clause, if none of these pairs has a move."""
    if not pairs or any(can_move(position, pair) for pair in pairs):
        return ""
    return f"{holder}'s {listed(map(pair_name, pairs))} cannot {_first_step(position)}"


def _next_turn(situation: Situation, line: Line) -> list[tuple[Pair, Threat]]:
    """What the kept pairs can do after the likeliest reply."""
    reached = line.reached
    return [(pair, each) for pair in _left(situation, line.play) for each in threats(reached, pair)]


def _only_after(situation: Situation, better: Line, poor: Line) -> list[tuple[Pair, Threat]]:
    """What a kept pair can do next turn after the better play, and none can after the other."""
    reached, theirs = poor.reached, {threat for _, threat in _next_turn(situation, poor)}
    # It is no gain if the other play has achieved the same by then, or does not need to.
    theirs |= {Threat("make", point) for point in POINTS if reached.us.counts[point] > 1}
    if has_escaped(poor.play.after):
        theirs.add(Threat("escape"))
    if not reached.us.counts[BAR]:
        theirs.add(Threat("enter"))
    # Any hit is like any other.
    if any(threat.kind == "hit" for threat in theirs):
        theirs |= {Threat("hit", point) for point in POINTS}
    return [(pair, each) for pair, each in _next_turn(situation, better) if each not in theirs]


def _when(line: Line, opponent: str) -> str:
    is_hit = line.reached.us.counts[BAR] > line.play.after.us.counts[BAR]
    return f"if {opponent} hits" if is_hit else "next turn"


def kept(situation: Situation, better: Line, poor: Line, opponent: str) -> Iterator[str]:
    """What the better play gains by its choice of pair."""
    spent, pair = better.play.roll.pair, poor.play.roll.pair
    if spent == pair:
        return
    name = f"{'another' if pair in _left(situation, poor.play) else 'the'} {pair_name(pair)}"
    uses = [threat for user, threat in _only_after(situation, better, poor) if user == pair]
    if uses:
        yield f"keeps {name} to {uses[0]} {_when(better, opponent)}"
    elif pips_of(pair) >= max(_LARGE, pips_of(spent) + 2) and can_move(better.reached, pair):
        yield f"saves {name} for later"
    elif pips_of(spent) <= _SMALL < pips_of(pair):
        yield f"trades the small {pair_name(spent)} for a new pair"


def prepared(situation: Situation, better: Line, poor: Line, opponent: str) -> Iterator[str]:
    """What the better play prepares for a pair that both plays keep."""
    for pair, threat in _only_after(situation, better, poor):
        if better.replies and pair in _left(situation, poor.play):
            yield f"lets the {pair_name(pair)} {threat} {_when(better, opponent)}"


def shut_out(situation: Situation, better: Line, poor: Line, opponent: str) -> str:
    """A clause, if only the better play leaves the opponent no pair to play."""
    pairs = [*dict.fromkeys(filter(None, situation.holdings.hands[situation.player.opponent]))]
    if _cannot_move(opponent, pairs, poor.faced):
        return ""
    return _cannot_move(opponent, pairs, better.faced)


def refutation(
    situation: Situation, better: Line, poor: Line, name: str, opponent: str
) -> tuple[str, Play | None]:
    """What follows the poor play and not the better one, with the reply that it tells of."""
    reply, stuck = poor.likeliest, ""
    if reply is None:
        return "", None
    if any(can_move(better.reached, pair) for pair in _left(situation, better.play)):
        stuck = _cannot_move(name, _left(situation, poor.play), poor.reached)
    for kind, words in effects(poor.faced, reply).items():
        is_new = kind != "enters" and better.share_of(kind) <= 1 - _MOSTLY
        shuts_out = stuck and kind in ("hits", "attacks")
        if poor.share_of(kind) >= _MOSTLY and (is_new or shuts_out):
            clause = f"{opponent} {words} with {reply.roll}"
            return (f"{clause}, and {stuck}" if stuck else clause), reply
    return stuck, reply if stuck else None


def _nature(position: Position, pair: Pair, *, good: bool) -> str:
    if good and (threat := next(threats(position, pair), None)):
        return f"can {_ANYWHERE.get(threat.kind, threat)}"
    if not can_move(position, pair):
        return f"cannot {_first_step(position)}"
    only = "only " if not good and pips_of(pair) <= _SMALL else ""
    return f"is worth {only}{counted(pips_of(pair), 'pip')}"


def deciding_pair(situation: Situation, for_doubler: bool, names: tuple[str, str]) -> Iterator[str]:
    """The pair, in either hand, that does most for one side against an average pair."""
    from blotbook.analysis.engine.engine import engine_for

    values = engine_for(situation.rules.variant, "fast").pair_values(situation)
    helped = situation.player if for_doubler else situation.player.opponent
    gains = {held: value if held[0] is helped else -value for held, value in values.items()}
    (holder, pair), gain = max(gains.items(), key=lambda item: item[1])
    if gain >= 0.01:
        good = holder is helped
        yield (
            f"The pair that matters most is {names[holder]}'s {pair_name(pair)}, which "
            f"{_nature(situation.seen_by(holder).position, pair, good=good)}: "
            f"{names[holder]} wins about {gain:.0%} {'more' if good else 'fewer'} games "
            "with it than with an average pair."
        )
