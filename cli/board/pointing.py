"""What the board says and offers while the pieces of a turn are being moved."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from blotbook.analysis.play.midway import Midway, Way
from blotbook.analysis.rules.position import Hop, Lift, Shift
from blotbook.analysis.rules.power.steps import LETTERS
from blotbook.cli.board.entry import Entry, place_of
from blotbook.cli.board.panel import Offer
from blotbook.notation.actions import BAR, IN, Charge, Piece, place_name, play_text
from blotbook.notation.wording import listed

_FITTING = {"high": "High: 4 5 6", "low": "Low: 1 2 3", "even": "Even: 2 4 6", "odd": "Odd: 1 3 5"}


def _meaning(way: Way) -> str:
    turn, step = way.after, way.after.step
    if isinstance(step, Charge):
        return _FITTING[step.button]
    if isinstance(step, Lift):
        return "Declare the button answered"
    if isinstance(step, Shift) and isinstance(way.target, Piece):
        return f"Give the {way.target.face} a pip"
    if turn.state and isinstance(step, Hop):
        return f"Enter as a {step.face}"
    assert turn.before
    return play_text(turn.actions[len(turn.before.actions) :])


def _ways(entry: Entry, ways: list[Way]) -> list[Offer]:
    return [
        Offer(f"way-{way.after.actions[-1]}-{n}", _meaning(way), partial(entry.go_to, way.after))
        for n, way in enumerate(ways)
    ]


def _thrown(entry: Entry, turn: Midway) -> Iterator[Offer]:
    """Larger than on the board, where a finger could miss them."""
    for letter, die in zip(LETTERS, turn.state.dice if turn.state else (), strict=False):
        if die.sets:
            style, point = "die on" if entry.held == letter else "die", partial(entry.point, letter)
            is_red = die.red or not turn.situation.position.us.counts[IN]
            style += " red-die" if is_red else ""
            yield Offer(f"thrown-{letter}", letter, point, letter, style, (die.value,))


def _faces(entry: Entry, turn: Midway, held: Piece) -> Iterator[Offer]:
    """The other dice of a stack, which may be too small to point at."""
    faces = sorted({*turn.position.us.faces[held.place]}, reverse=True)
    if len(faces) > 1:
        for face in faces:
            hold = partial(entry.hold, Piece(held.place, face))
            style = "die on" if face == held.face else "die"
            yield Offer(
                f"face-{face}", f"on {place_name(held.place)}", hold, str(face), style, (face,)
            )


def _amendments(entry: Entry, turn: Midway) -> Iterator[Offer]:
    """Other ways to take the last step of power-transfer, and a way to repeat it."""
    step, before = turn.step, turn.before
    if isinstance(step, Shift):
        giver, taker = (
            LETTERS[end] if isinstance(end, int) else Piece(end.place, end.face + change)
            for end, change in zip(step, (-1, 1), strict=True)
        )
        for way in entry.ways:
            if (way.source, way.target) == (giver, taker):
                yield Offer("again", "One more pip", partial(entry.go_to, way.after), "+")
    if not (isinstance(step, Hop) and before and before.state) or entry.script is not None:
        return
    carried, state = Counter(step.pickups), before.state
    for n, piece in enumerate(before.passed(step)):
        is_carried = carried[piece] > 0
        carried[piece] -= 1
        pickups = [*step.pickups, piece]
        if is_carried:
            pickups = [*step.pickups]
            pickups.remove(piece)
        hop = step._replace(pickups=tuple(pickups))
        if is_carried or state.allows(hop):
            label = f"Pick up the {piece.face} on {piece.place}"
            yield Offer(
                f"pickup-{n}", label, partial(entry.amend, hop), "", "on" if is_carried else ""
            )
    other = step._replace(die=1 - step.die)
    if (
        len({*state.dice}) > 1
        and other._replace(pickups=()) in state.plain_hops()
        and state.allows(other)
    ):
        yield Offer("payer", f"Use die {LETTERS[other.die]} instead", partial(entry.amend, other))


def _while_holding(entry: Entry, turn: Midway) -> str:
    held, ways = entry.held, [way for way in entry.ways if way.source == entry.held]
    moves = any(isinstance(way.after.step, Hop) for way in ways)
    partners = any(isinstance(way.after.step, Shift) for way in ways)
    if entry.by_hand or not turn.state:
        return "Point at where it goes."
    sentences = []
    if moves:
        sentences.append(f"To {'enter' if isinstance(held, str) else 'move'} it, point at a dot.")
    if partners:
        sentences.append("To give a pip away, point at a die with a blue ring.")
    return " ".join(sentences) or "This die cannot move."


def what_next(entry: Entry, turn: Midway, name: str) -> str:
    if entry.choices:
        is_charge = isinstance(entry.choices[0].after.step, Charge)
        return "Which charge? The stack is stuck until all its dice fit." if is_charge else "Which?"
    if entry.held:
        return _while_holding(entry, turn)
    if entry.by_hand:
        return "Move the pieces as they were moved, whatever the dice allow."
    if turn.ruling.play:
        return "Confirm the turn." if turn.actions else "Nothing can move. Confirm to pass."
    if not turn.state:
        must = "enter from the bar" if turn.position.us.counts[BAR] else "move"
        return f"{name}{must} {listed(turn.dice)}."
    if not any(way.source for way in entry.ways):
        return "A die that has passed pips must be played, and this one cannot be: take back."
    if turn.position.us.counts[BAR]:
        return f"{name}enter from the bar first. Point at a die there, or at a thrown die."
    may_charge = any(isinstance(way.after.step, Charge) for way in entry.ways)
    charging = " To charge an opposing stack, point at it." if may_charge else ""
    return f"{name}point at a thrown die, or at one of your own.{charging}"


def choices(entry: Entry, turn: Midway) -> list[Offer]:
    if entry.choices:
        return _ways(entry, entry.choices)
    thrown, held = [*_thrown(entry, turn)], entry.held
    if held is None:
        return [*thrown, *_amendments(entry, turn)]
    if not (turn.state and isinstance(held, Piece)) or held.place == IN:
        return thrown
    answers = [w for w in entry.ways if w.source is None and place_of(w.target) == held.place]
    return [*thrown, *_faces(entry, turn, held), *_ways(entry, answers)]
