"""The turn that a person is entering: its dice, the piece in hand, and the moves so far."""

from itertools import islice

from blotbook.analysis.play.midway import End, Midway, Way
from blotbook.analysis.play.session import InputError
from blotbook.analysis.replay.results import Event
from blotbook.analysis.rules.position import POINTS, Hop, Play, opposite
from blotbook.analysis.rules.rulings import Foul
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import BAR, IN, OFF, Action, Charge, Piece, Roll, play_text


def place_of(end: End | None) -> int | str | None:
    return end.place if isinstance(end, Piece) else end


def _is_transfer(*ends: End) -> bool:
    return str in map(type, ends) and IN not in map(place_of, ends)


class Entry:
    """Its methods raise `Foul` or `InputError` for what cannot be done, and then change nothing."""

    def __init__(self, table: Situation, corrects: Event | None = None) -> None:
        self.table, self.corrects = table, corrects
        self.turn: Midway | None = None
        self.ways: list[Way] = []
        self.held: End | None = None
        # What the last pointing could mean, while the person is asked which.
        self.choices: list[Way] = []
        # People's own dice, as far as they have been entered.
        self.digits: list[int] = []
        # Pieces go wherever they are put, for an illegal play that stands.
        self.by_hand = False
        # In a guided game, the only actions that are accepted.
        self.script: tuple[Action, ...] | None = None

    def go_to(self, turn: Midway | None) -> None:
        self.turn, self.held, self.choices, self.digits = turn, None, [], []
        self.ways = turn.ways() if turn else []
        if (script := self.script) is not None:
            self.ways = [w for w in self.ways if w.after.actions == script[: len(w.after.actions)]]

    def begin(self, roll: Roll) -> None:
        """A play that leaves no choice is filled in."""
        self.go_to(Midway.start(self.table, roll))
        if self.script is None and (play := self._only_play()):
            self.go_to(Midway.of(self.table, play))

    def _only_play(self) -> Play | None:
        assert self.turn
        play, *others = islice(self.table.rules.legal_plays(self.table.position, self.turn.roll), 2)
        return None if others else play

    @property
    def is_forced(self) -> bool:
        """Whether the dice leave nothing to decide, not even a charge."""
        may_charge = any(isinstance(way.after.step, Charge) for way in self.ways)
        return bool(self.turn and not may_charge and self.turn.ruling.play and self._only_play())

    @property
    def has_moved(self) -> bool:
        return bool(self.turn and self.turn.actions)

    @property
    def play(self) -> Play:
        """Raises `Foul` if the turn is not over."""
        assert self.turn
        play, _, foul, _ = self.turn.ruling
        if play is None:
            assert foul
            raise foul
        return play

    @property
    def line(self) -> str:
        """Without its re-roll."""
        assert self.turn
        lead = f"{self.table.player.letter} {self.turn.roll}:"
        if self.by_hand and not self.turn.ruling.play:
            return f"{lead} {play_text(self.turn.actions)} stands"
        return f"{lead} {self.table.play_text(self.play)}"

    def _own(self, end: End) -> End | None:
        """The mover's piece or thrown die that is pointed at. Of several faces, the highest."""
        assert self.turn
        us = self.turn.position.us
        if isinstance(end, str):
            return end
        if end.place == OFF or not us.counts[end.place]:
            return None
        faces = us.faces[end.place] if us.faces and end.place != IN else (0,)
        return end if end.face in faces else Piece(end.place, faces[-1])

    def _between(self, source: End | None, target: End) -> list[Way]:
        ways = [
            w for w in self.ways if (w.source, place_of(w.target)) == (source, place_of(target))
        ]
        if isinstance(target, Piece) and target.face:
            return [way for way in ways if way.target in (target, Piece(target.place))] or ways
        return ways

    def _require_dice(self) -> None:
        if self.turn is None:
            raise InputError("Pick a pair first." if self.table.hand else "The dice come first.")

    def point(self, end: End) -> None:
        """Picks a piece up, says where the one in hand goes, or charges a stack."""
        self._require_dice()
        held, own = self.held, self._own(end)
        if held is None or place_of(held) == place_of(end):
            if own is None:
                self._charge(end)
            elif own == held or (held and isinstance(end, Piece) and not end.face):
                self.go_to(self.turn)
            else:
                self.hold(own)
        elif own and not (self._between(held, end) or self.by_hand or _is_transfer(held, end)):
            self.hold(own)
        else:
            self.drop(end)

    def lift(self, end: End) -> None:
        """The start of a drag."""
        self._require_dice()
        self.held = None
        if own := self._own(end):
            self.hold(own)

    def drop(self, end: End) -> None:
        """The end of one."""
        held, turn = self.held, self.turn
        if held is None or turn is None or place_of(held) == place_of(end):
            return
        if ways := self._between(held, end):
            self._choose(ways)
        elif self.by_hand:
            self.go_to(turn.by_hand(self._written(held, end)))
        else:
            raise self._refusal([self._written(held, end)])

    def _written(self, source: End, target: End) -> Action:
        assert self.turn
        if place_of(target) == IN or (place_of(target) == BAR and not isinstance(source, str)):
            raise InputError("Pieces move only forward, from point 24 down to point 1.")
        return self.turn.written(source, target)

    def _choose(self, ways: list[Way]) -> None:
        if len(ways) == 1:
            self.go_to(ways[0].after)
        else:
            self.choices = ways

    def hold(self, end: End) -> None:
        assert self.turn
        # Another die of the same stack may be able to move, or its button to come off.
        near = [w.source for w in self.ways if place_of(w.source) == place_of(end)]
        if not (near or self.by_hand or self._between(None, end)):
            raise self._refusal(self._tries(end))
        self.held = end if end in near or self.by_hand or not near else near[-1]
        self.choices = []

    def _tries(self, end: End) -> list[Action]:
        """The moves that the dice would give a piece, if nothing were in the way."""
        assert self.turn
        if not isinstance(end, Piece):
            return [self.turn.written(end, "b" if end == "a" else "a")]
        if state := self.turn.state:
            targets = {state.target(end.place, die.value) for die in state.dice if die.sets}
        else:
            targets = {min(end.place, BAR) - die for die in self.turn.dice}
        return [self.turn.written(end, Piece(max(target, OFF))) for target in sorted(targets)]

    def _charge(self, end: End) -> None:
        assert self.turn
        assert isinstance(end, Piece)
        is_theirs = end.place in POINTS and self.turn.position.them.counts[opposite(end.place)]
        self.choices = self._between(None, end)
        if is_theirs and self.turn.state and not self.choices:
            raise self._refusal([Charge("high", end.place)])

    def _refusal(self, tries: list[Action]) -> Exception:
        assert self.turn
        if self.script is not None:
            return InputError("That is not the next step of this guided game: follow the arrow.")
        fouls = [*filter(None, map(self.turn.foul_of, tries))]
        if not fouls:
            return InputError(
                "Every die has been played." if not tries else "Move it one die at a time."
            )
        return Foul(fouls[0].code, ", and ".join(dict.fromkeys(foul.message for foul in fouls)))

    def amend(self, hop: Hop) -> None:
        """Makes the last move again, with other pick-ups or the other thrown die."""
        assert self.turn
        assert self.turn.before
        self.go_to(self.turn.before.then(hop))
