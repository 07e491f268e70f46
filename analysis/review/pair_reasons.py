"""What the held pairs have to do with a play or a cube decision. Every claim is computed."""

from collections.abc import Iterator

from blotbook.analysis.review.prospects import (
    can_move,
    feats,
    has_contact,
    hits,
    key_points,
    pips_of,
    results,
)
from blotbook.analysis.rules.position import Play, Position, opposite
from blotbook.analysis.rules.rulings import the_points
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import BAR, Pair, pair_name
from blotbook.notation.wording import counted

# An average roll moves 8 pips.
_SMALL, _LARGE = 5, 10


def _theirs(situation: Situation) -> list[Pair]:
    return [*dict.fromkeys(filter(None, situation.holdings.hands[situation.player.opponent]))]


def _left(situation: Situation, play: Play) -> list[Pair]:
    """The pairs that stay in hand."""
    left = situation.holdings.picked(situation.player, play.roll.pair).hands[situation.player]
    return [*filter(None, left)]


def _first_step(position: Position) -> str:
    return "enter" if position.us.counts[BAR] else "move"


def _after_hits(situation: Situation, after: Position) -> list[Position]:
    """The board after each reply that hits us, with us on turn again."""
    replies = (each for pair in _theirs(situation) for each in results(after.flipped(), pair))
    return [reply.flipped() for reply in replies if reply.them.counts[BAR] > after.us.counts[BAR]]


def _uses(after: Position, was_hit: list[Position], pair: Pair, opponent: str) -> Iterator[str]:
    """What a kept pair is good for. The reply comes first, so it can only threaten."""
    if was_hit:
        if all(hits(position, pair) for position in was_hit):
            yield f"can hit in return if {opponent} hits"
        if all(can_move(position, pair) for position in was_hit):
            yield f"enters if {opponent} hits"
    for feat in feats(after, pair):
        yield f"threatens to {feat}" if has_contact(after) else f"can then {feat}"


def kept(situation: Situation, play: Play, other: Play, opponent: str) -> Iterator[str]:
    """What a play gains by its choice of pair, that no pair gives after the other."""
    spent, pair, elsewhere = play.roll.pair, other.roll.pair, _left(situation, other)
    if spent == pair:
        return
    the = "another" if pair in elsewhere else "the"
    ours, theirs = (_after_hits(situation, each.after) for each in (play, other))
    anyway = {use for each in elsewhere for use in _uses(other.after, theirs, each, opponent)}
    uses = (use for use in _uses(play.after, ours, pair, opponent) if use not in anyway)
    if use := next(uses, None):
        yield f"keeps {the} {pair_name(pair)} (which {use})"
    elif pips_of(pair) >= max(_LARGE, pips_of(spent) + 2) and can_move(play.after, pair):
        yield f"keeps {the} {pair_name(pair)} ({pips_of(pair)} pips)"
    if pips_of(spent) <= _SMALL < pips_of(pair):
        yield f"trades the small {pair_name(spent)} for a new pair"


def blocked(situation: Situation, play: Play, other: Play, opponent: str) -> Iterator[str]:
    """Which of the opponent's pairs a play stops."""
    ours, theirs, pairs = play.after.flipped(), other.after.flipped(), _theirs(situation)
    stopped = [pair for pair in pairs if not can_move(ours, pair)]
    if newly := [pair for pair in stopped if can_move(theirs, pair)]:
        if len(stopped) == len(pairs) > 1:
            yield f"leaves {opponent} no pair that can {_first_step(ours)}"
        elif ours.us.counts[BAR]:
            yield f"keeps {opponent}'s {pair_name(newly[0])} from entering"
        else:
            yield f"blocks {opponent}'s {pair_name(newly[0])}"


def replies(situation: Situation, play: Play, other: Play, opponent: str) -> Iterator[str]:
    """What the opponent's pairs can do after a play, and cannot after the other."""
    ours, theirs, pairs = play.after.flipped(), other.after.flipped(), _theirs(situation)
    anyway = {point for pair in pairs for point in hits(theirs, pair)}
    shots = [(point, pair) for pair in pairs for point in hits(ours, pair) if point not in anyway]
    if shots:
        point, pair = max(shots)
        blot = the_points([opposite(point)])
        yield f"leaves a blot on {blot} that {opponent}'s {pair_name(pair)} hits"
    anyway = {point for pair in pairs for point in key_points(theirs, pair)}
    for pair in pairs if has_contact(ours) else ():
        if points := [point for point in key_points(ours, pair) if point not in anyway]:
            yield f"lets {opponent}'s {pair_name(pair)} make {opponent}'s {points[0]}-point"


def stuck(situation: Situation, play: Play, other: Play) -> Iterator[str]:
    """The pairs that a play leaves us holding with no move, as the board stands."""
    elsewhere = _left(situation, other)
    for pair in _left(situation, play):
        also = pair in elsewhere and not can_move(other.after, pair)
        if not (also or can_move(play.after, pair)):
            yield f"is left holding the {pair_name(pair)}, which cannot {_first_step(play.after)}"


def _nature(position: Position, pair: Pair, *, good: bool) -> str:
    if good and (feat := next(feats(position, pair), None)):
        return f"can {feat}"
    if not can_move(position, pair):
        return f"cannot {_first_step(position)}"
    only = "only " * (not good and pips_of(pair) <= _SMALL)
    return f"is worth {only}{counted(pips_of(pair), 'pip')}"


def deciding_pair(situation: Situation, for_doubler: bool, names: tuple[str, str]) -> Iterator[str]:
    """The pair, in either hand, that does most for one side against an average pair."""
    from blotbook.analysis.engine.engine import engine_for

    worths = engine_for(situation.rules.variant, "fast").pair_values(situation)
    helped = situation.player if for_doubler else situation.player.opponent
    gains = {held: worth if held[0] is helped else -worth for held, worth in worths.items()}
    (holder, pair), gain = max(gains.items(), key=lambda item: item[1])
    if gain >= 0.01:
        good = holder is helped
        yield (
            f"The pair that tells most is {names[holder]}'s {pair_name(pair)}, which "
            f"{_nature(situation.seen_by(holder).position, pair, good=good)}: "
            f"{names[holder]} wins {gain:.0%} {'more' if good else 'fewer'} games with it "
            "than with an average pair."
        )
