"""The state of a game under replay, and the faults found in it so far."""

from typing import Self

from blotbook.analysis.replay.results import Event, Situation
from blotbook.analysis.rules.cube import Betting
from blotbook.analysis.rules.dice import Holdings
from blotbook.analysis.rules.has_lines import Sides
from blotbook.analysis.rules.position import Side
from blotbook.analysis.rules.rulings import Foul
from blotbook.analysis.rules.scoring import Result
from blotbook.analysis.rules.variants import Rules
from blotbook.notation.diagnostics import Code, Diagnostic, Span
from blotbook.notation.records import WHITE, Has, Player, Score, Statement, Turn
from blotbook.notation.wording import counted


class Table:
    """Apart from its logs it holds only immutable values, so a fork is cheap."""

    def __init__(
        self,
        rules: Rules,
        names: tuple[str, str],
        scores: tuple[Score, ...],
        *,
        crawford: bool,
        native: bool,
    ) -> None:
        self.rules = rules
        self.names = names
        # The score before this game. After a bookkeeping error it has a second reading.
        self.scores = scores
        self.crawford = crawford
        # Only `.blot` files must mark their hits and write their resignations.
        self.native = native

        side = rules.starting_side()
        self.sides: Sides = (side, side)
        # None until the record shows who is on turn.
        self.player: Player | None = None
        self.holdings = Holdings.unknown(rules)
        self.betting = Betting()
        self.opening = True
        self.turns = 0
        self.result: Result | None = None
        # A different result that the record claims, which later scores may follow.
        self.claimed: Result | None = None
        # The record contradicts itself about who won.
        self.disputed = False

        # `has` lines that wait for the other side's.
        self.position_lines: tuple[tuple[Has, Side], ...] = ()
        # Who has had a `holds` line in the current deal.
        self.dealt: frozenset[Player] = frozenset()
        # A turn without its re-roll, which is fine if it proves to be the last.
        self.unrolled: Turn | None = None

        # The position is unknown, so plays go unchecked.
        self.lost = False
        self.unchecked = 0
        # The position rests on a guess, so the next error would only be its trail.
        self.shaky = False
        self.out_of_turn: Span | None = None
        # The cube or the end of the game may have been missed, so results are taken as given.
        self.stakes_unknown = False
        # The line from which the replay rests on a guess.
        self.guessed_from: int | None = None

        self.events: list[Event] = []
        self.diagnostics: list[Diagnostic] = []
        # For each fault in a play, by its span, the turn that it was found in.
        self.scenes: dict[Span, Event] = {}
        self.errors = 0
        self._faulted: Statement | None = None
        self._lost_at = -1

    def fork(self) -> Self:
        """A copy with empty logs, to try a continuation on."""
        fork = object.__new__(type(self))
        fork.__dict__.update(self.__dict__)
        fork.events, fork.diagnostics, fork.scenes = [], [], {}
        fork.errors, fork._faulted = 0, None
        return fork

    def situation(self, player: Player | None = None) -> Situation:
        if player is None:
            player = self.on_turn
        return Situation(
            self.rules,
            self.scores[0],
            self.crawford,
            self.sides,
            player,
            self.holdings,
            self.betting.cube,
            self.opening,
        )

    @property
    def starter(self) -> Player | None:
        """Who must play the first turn, where the rules say."""
        if self.rules.variant.white_opens:
            return WHITE
        return self.holdings.starter() if self.holdings.known else None

    @property
    def on_turn(self) -> Player:
        """Who is to play, or White where that is still open."""
        player = self.starter if self.opening else self.player
        return WHITE if player is None else player

    def report(self, foul: Foul, statement: Statement, player: Player = WHITE) -> None:
        """Logs a foul by a player. A statement gets one error at most."""
        message = foul.worded(self.names, player)
        words = statement.words if isinstance(statement, Turn) else ()
        span = words[foul.action] if words and foul.action is not None else statement.span
        self.log(Diagnostic(foul.code, span, message), statement)

    def log(self, diagnostic: Diagnostic, statement: Statement) -> None:
        if diagnostic.is_error:
            if self._faulted is statement:
                return
            self._faulted = statement
            if self.shaky:
                self.lose_position()
                self.stakes_unknown = True
                return
            self.errors += 1
        self.diagnostics.append(diagnostic)

    def report_unrolled(self) -> None:
        """Reports the turn without a re-roll, now that the game goes on after it."""
        if turn := self.unrolled:
            self.unrolled = None
            message = f"{{us}} must re-roll the {turn.roll}: write `-> xx` if it was missed"
            self.report(Foul(Code.MISSING_REROLL, message), turn, turn.player)

    def faulted(self, statement: Statement) -> bool:
        return self._faulted is statement

    def let_stand(self, index: int) -> None:
        """Turns a logged error into a warning."""
        self.diagnostics[index] = self.diagnostics[index]._replace(stands=True)
        self.errors, self._faulted = self.errors - 1, None

    def note_guess(self) -> None:
        """Says, on a turn out of order, that later ones were checked as if nothing were missing."""
        span = self.out_of_turn
        if span and self.events[-1].statement.span.line > span.line:
            self.guessed_from = min(span.line, self.guessed_from or span.line)
            self.diagnostics[:] = [
                d.supposing("no move is missing here") if d.span == span and d.is_error else d
                for d in self.diagnostics
            ]

    def lose_position(self) -> None:
        if not self.lost:
            self._lost_at = len(self.diagnostics) - 1
        self.lost, self.shaky, self.unrolled, self.position_lines = True, False, None, ()
        self.holdings = Holdings.unknown(self.rules)._replace(aside=None)

    def note_unchecked(self) -> None:
        """Says, on the error that lost the position, how much went unchecked."""
        errors = [i for i, diagnostic in enumerate(self.diagnostics) if diagnostic.is_error]
        if self.unchecked and errors:
            note = f"the position is lost, so {counted(self.unchecked, 'later turn')} of this game"
            index = self._lost_at if self._lost_at in errors else errors[-1]
            self.diagnostics[index] = self.diagnostics[index].with_note(f"{note} went unchecked")
