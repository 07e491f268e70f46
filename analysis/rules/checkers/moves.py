"""How checkers move: single moves, the legal plays of a roll, and their notation."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from blotbook.analysis.rules.position import HOME, Hop, Play, Position, Side
from blotbook.notation.actions import BAR, IN, OFF, Action, Leg, Move, Piece, Roll

Counts = tuple[int, ...]


@lru_cache(maxsize=256)
def dice_of(roll: Roll) -> tuple[int, ...]:
    """The moves that a roll gives, highest first. A blank gives none."""
    high, low = roll.pair
    if high == low:
        return (high,) * 4 if high else ()
    return (high, low) if low else (high,)


def landing(us: Sequence[int], them: Sequence[int], source: int, die: int) -> int | None:
    """Where a die takes a checker from `source`, or None if that move is illegal."""
    if not us[source] or (us[BAR] and source != BAR):
        return None
    target = (source if source < BAR else BAR) - die
    if target > OFF:
        return target if them[25 - target] < 2 else None
    # An oversized die only takes a checker from the highest point.
    return None if any(us[(HOME if target == OFF else source) + 1 :]) else OFF


def moved(us: Counts, them: Counts, source: int, target: int) -> tuple[Counts, Counts]:
    """Both sides after one checker's move, unchecked."""
    ours = list(us)
    ours[source] -= 1
    ours[target] += 1
    return tuple(ours), after_hit(them, target) if target and them[25 - target] else them


def after_hit(them: Counts, point: int) -> Counts:
    """The other side, with its checkers on one of our points sent to the bar."""
    theirs = list(them)
    theirs[BAR] += theirs[25 - point]
    theirs[25 - point] = 0
    return tuple(theirs)


def _moves(us: Counts, them: Counts, die: int, start: int) -> Iterator[tuple[int, int]]:
    """The legal moves of a die from `start` down. Any legal play can be made in that order."""
    for source in (BAR,) if us[BAR] else range(start, OFF, -1):
        if us[source] and (target := landing(us, them, source, die)) is not None:
            yield source, target


def _depth(us: Counts, them: Counts, dice: tuple[int, ...], start: int) -> int:
    most = 0
    for index, die in enumerate(dice):
        if index and die == dice[0]:
            break
        rest = dice[:index] + dice[index + 1 :]
        for source, target in _moves(us, them, die, start):
            after = moved(us, them, source, target)
            most = max(most, 1 + _depth(*after, rest, IN if source == BAR else source))
            if most == len(dice):
                return most
    return most


def playable(position: Position, dice: tuple[int, ...]) -> int:
    """How many of these dice can be played, and therefore must be."""
    return _depth(position.us.counts, position.them.counts, dice, IN)


def next_hops(position: Position, dice: tuple[int, ...]) -> Iterator[tuple[Hop, tuple[int, ...]]]:
    """Each move that a legal play of these dice can start with, and the dice that it leaves.

    Where two dice could bear a checker off, the smaller comes first.
    """
    us, them, count = position.us.counts, position.them.counts, playable(position, dice)
    must_be_higher = count == 1 and playable(position, dice[:1])
    for die in dice[:1] if must_be_higher else sorted({*dice}):
        index = dice.index(die)
        rest = dice[:index] + dice[index + 1 :]
        for source, target in _moves(us, them, die, IN):
            if 1 + _depth(*moved(us, them, source, target), rest, IN) == count:
                yield Hop(source, target), rest


def after_hop(position: Position, hop: Hop) -> Position:
    """Unchecked."""
    us, them = moved(position.us.counts, position.them.counts, hop.source, hop.target)
    return Position(Side(us), Side(them))


def _sequences(
    us: Counts, them: Counts, dice: tuple[int, ...], start: int
) -> Iterator[tuple[tuple[Hop, ...], Counts, Counts]]:
    if not dice:
        yield (), us, them
        return
    for source, target in _moves(us, them, dice[0], start):
        after = moved(us, them, source, target)
        for hops, ours, theirs in _sequences(*after, dice[1:], IN if source == BAR else source):
            yield (Hop(source, target), *hops), ours, theirs


def legal_plays(position: Position, roll: Roll) -> Iterator[Play]:
    """One play for each position that the roll can lead to. A dance is a play of no steps."""
    dice = dice_of(roll)
    if not (count := playable(position, dice)):
        yield Play(roll, (), position)
        return
    if count == 1 and len(dice) == 2 and not playable(position, dice[:1]):
        dice = dice[1:]
    dice = dice[:count]
    seen = set()
    for order in dict.fromkeys((dice, dice[::-1])):
        for hops, us, them in _sequences(position.us.counts, position.them.counts, order, IN):
            if (us, them) not in seen:
                seen.add((us, them))
                yield Play(roll, hops, Position(Side(us), Side(them)))


def notate(position: Position, play: Play) -> tuple[Move, ...]:
    """A play as players write it: one path for each checker, with repeats counted."""
    paths: list[list[Leg]] = []
    hops = [step for step in play.steps if isinstance(step, Hop)]
    blots = {hop.target for hop in hops if hop.target and position.them.counts[25 - hop.target]}
    for hop in sorted(hops, key=lambda hop: (hop.source == BAR, hop.source), reverse=True):
        leg = Leg(hop.target, hop.target in blots)
        blots.discard(hop.target)
        arrived = [path for path in paths if path[-1].to == hop.source]
        # Leave the hitter where it is if another checker can go on instead.
        path = min(arrived, key=lambda path: path[-1].hit, default=None)
        if path is None or (path[-1].hit and position.us.counts[hop.source]):
            paths.append([Leg(hop.source), leg])
        else:
            path[-1:] = [path[-1], leg] if path[-1].hit else [leg]
    hit = {leg.to for path in paths for leg in path if leg.hit}
    routes, moves = [[leg.to for leg in path] for path in paths], []
    for source, *stops in dict.fromkeys(map(tuple, routes)):
        legs = tuple([Leg(to, to in hit) for to in stops])
        moves.append(Move(Piece(source), legs, routes.count([source, *stops])))
        hit -= set(stops)
    return tuple(moves)


def moves_between(before: Position, after: Position) -> tuple[Action, ...]:
    """The simplest moves that take our checkers from one position to the other."""
    places = range(BAR, OFF - 1, -1)
    gain = {place: after.us.counts[place] - before.us.counts[place] for place in places}
    sources = [place for place in places for _ in range(-gain[place])]
    targets = [place for place in places for _ in range(gain[place])]
    hit = set(before.points_hit_in(after))
    moves = []
    for source, target in zip(sources, targets, strict=False):
        stops = [*sorted((p for p in hit if target < p < source), reverse=True), target]
        if source != OFF and target != BAR:
            moves.append(Move(Piece(source), tuple(Leg(stop, stop in hit) for stop in stops)))
        hit -= set(stops)
    return tuple(moves)
