"""One match at the board: what is on the table, and what each action does to it."""

from collections.abc import Callable
from copy import copy
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from blotbook.analysis.play.dealt_session import DealtSession
from blotbook.analysis.play.engine_session import EngineSession
from blotbook.analysis.play.midway import Midway
from blotbook.analysis.play.session import Control, InputError, Session, Stage, Taken
from blotbook.analysis.play.tutor import blunders, missed_double
from blotbook.analysis.replay.results import Event
from blotbook.analysis.review.gradable import gradable
from blotbook.analysis.running.failures import Failure
from blotbook.cli.board.coach import Advice, Grades, advise, tutor_on
from blotbook.cli.board.entry import Entry
from blotbook.cli.interactive.open_record import OpenRecord
from blotbook.notation.actions import Roll
from blotbook.notation.records import Player, Turn

_STEPS = count(1)


class Job(NamedTuple):
    """`work` runs beside the clicks, so it must change nothing. `then` gets its result."""

    work: Callable[[], Any]
    then: Callable[[Any], None]


class Sitting:
    def __init__(self, session: Session, file: OpenRecord | None) -> None:
        self.session, self.recording, self.file = session, session.recording, file
        self.has_tutor = session.engine_side is not None
        self.is_engine_ready = False
        self.bottom = self.people[0]
        # A game has ended, and its report is shown until the next is asked for.
        self.is_resting = self.recording.finished is not None
        self.grades = Grades(session.level, session.names)
        # What has happened since a person last decided anything, each with a rising number.
        self.film: list[tuple[int, Event]] = [(0, e) for _, e in self.recording.events[-1:]]
        self.refresh()

    def refresh(self) -> None:
        """Sets the table for what comes next."""
        # A click that was made before this is not for this table.
        self.step = next(_STEPS)
        self.advice: Advice | None = None
        # The action that the tutor has spoken up about.
        self.doubted: Callable[[], None] | None = None
        self.asked: Job | None = None
        # An action has been taken, and waits for the engine's word on it.
        self.is_waiting = False
        # The earlier action that is being looked at, by its place among the events.
        self.viewed: int | None = None
        self.entry = self.new_entry()

    def new_entry(self) -> Entry:
        session, entry = self.session, Entry(self.session.situation)
        if self.is_persons_turn and session.stage is Stage.TURN:
            if session.roll:
                entry.begin(session.roll)
            elif len({*entry.table.hand}) == 1 and (pair := entry.table.hand[0]):
                entry.begin(Roll(pair))
        return entry

    @property
    def people(self) -> list[Player]:
        return [player for player in Player if player is not self.session.engine_side]

    @property
    def is_persons_turn(self) -> bool:
        is_idle = self.is_resting or self.is_waiting
        return not is_idle and self.session.speaker is not self.session.engine_side

    @property
    def takes_pointing(self) -> bool:
        is_turn = self.is_persons_turn and self.session.stage is Stage.TURN
        return bool(self.entry.corrects or is_turn) and self.viewed is None and not self.doubted

    @property
    def shows_whole_turn(self) -> bool:
        """Whether the turn is drawn as arrows on the position before it, beside the best."""
        return bool(self.doubted)

    @property
    def numbered_for(self) -> Player | None:
        """Whose numbers the points have, unless they are the mover's."""
        return None if self.session.engine_side is None else self.people[0]

    def change(self, act: Callable[[], Any]) -> Any:
        """Changes the record and saves it, or else leaves both as they were."""
        session, text = copy(self.session), self.recording.text
        result = act()
        try:
            if self.file:
                self.file.save(self.recording.text)
        except Failure:
            self.recording.reset(text)
            self.session = session
            raise
        return result

    def keep(self, act: Callable[[], Taken | None], *, is_decision: bool = False) -> None:
        """A person has just made a decision themselves, so it is not played back to them."""
        taken = self.change(act)
        if is_decision:
            self.film = [(0, taken.event)] if taken.event else []
        elif taken.event:
            self.film.append((next(_STEPS), taken.event))
        self.is_resting = taken.ended is not None
        self.refresh()

    @property
    def _is_automatic(self) -> bool:
        """Whether the turn needs nothing from anybody."""
        session, table = self.session, self.entry.table
        has_choice = len({*table.hand}) > 1 or table.is_cube_alive or not session.is_dealt
        is_open = self.entry.corrects or (table.hand and has_choice)
        return session.is_played and not is_open and self.entry.is_forced

    def settle(self) -> None:
        """Does all that is no decision."""
        while not self.is_resting:
            if isinstance(self.session, DealtSession) and self.session.stage is Stage.DEALING:
                self.keep(self.session.deal)
            elif self._is_automatic:
                self.keep(partial(self.session.take, self.entry.line))
            else:
                return

    def play(self, line: str) -> None:
        self.keep(partial(self.session.take, line), is_decision=True)
        self.settle()

    def wait_for(self, job: Job) -> None:
        self.asked, self.is_waiting = job, True

    def _ask_tutor(self, ask: Callable[[], Advice | None], act: Callable[[], None]) -> None:
        def hear(advice: Advice | None) -> None:
            if advice:
                self.advice, self.doubted, self.step = advice, act, next(_STEPS)
            else:
                act()

        if self.has_tutor and self.is_engine_ready:
            self.wait_for(Job(ask, hear))
        else:
            act()

    def commit(self, line: str) -> None:
        """A turn or a cube action, once the tutor has seen it."""
        if (old := self.entry.corrects) and isinstance(turn := old.statement, Turn):
            self.change(partial(self.recording.correct, turn, old.turn, line))
            self._reload()
            return
        session, events = self.session, self.session.events_of(line)
        self._ask_tutor(
            lambda: tutor_on(blunders(session, events), session.names), partial(self.play, line)
        )

    def confirm(self, reroll: str = "") -> None:
        self.commit(f"{self.entry.line} -> {reroll}" if reroll else self.entry.line)

    def heed_tutor(self) -> None:
        self.session.note_hint()
        advice, roll = self.advice, self.entry.turn and self.entry.turn.roll
        self.refresh()
        self.advice = advice
        if roll and not self.entry.turn:
            self.entry.begin(roll)

    def go_on(self) -> None:
        self.session.take(Control.GO_ON)
        self.is_resting = False
        self.refresh()
        self.settle()

    def next_game(self) -> None:
        self.film = []
        self.go_on()

    def roll(self) -> None:
        table, level = self.entry.table, self.session.level

        def ask() -> Advice | None:
            loss = missed_double(table, level)
            return None if loss is None else Advice(f"Doubling is better by {loss:.3f}.")

        self._ask_tutor(ask, self.go_on)

    def pick(self, roll: Roll) -> None:
        try:
            self.entry.table.rolls(roll, self.session.names)
        except ValueError as error:
            raise InputError(f"Refused: {error}.") from error
        self.entry.begin(roll)
        self.settle()

    def enter_die(self, face: int) -> None:
        """For people's own dice: the opening pairs, a roll or a re-roll."""
        entry, table = self.entry, self.entry.table
        digits, is_dealing = [*entry.digits, face], self.recording.is_dealing and not entry.corrects
        wanted = 1 if table.first_turn and table.rules.variant.white_opens else 2
        wanted *= table.rules.variant.pairs if is_dealing else 1
        entry.digits = digits if len(digits) < wanted else []
        pairs = " ".join(f"{a}{b}" for a, b in zip(digits[::2], digits[1::2], strict=False))
        if entry.digits:
            return
        if is_dealing:
            self.play(f"{self.session.speaker.letter} holds {pairs}")
        elif entry.turn:
            self.confirm(pairs)
        else:
            self.pick(Roll(tuple(digits)))

    def change_starter(self) -> None:
        table = self.entry.table
        self.entry = Entry(table.seen_by(table.player.opponent))

    def resign(self, what: str) -> None:
        """The engine may have to weigh it, and only one thread may use the engine."""
        side = self.session.engine_side
        player = self.session.speaker if side is None else side.opponent
        act = partial(self.play, f"{player.letter} resigns {what}")
        if side is None:
            act()
        else:
            self.wait_for(Job(lambda: None, lambda _: act()))

    def _reload(self) -> None:
        self.is_resting, self.film = self.recording.finished is not None, []
        self.refresh()

    def undo(self) -> None:
        """Goes back to the last decision, since a turn that is none would be played again."""

        def go_back() -> None:
            while self.session.take(Control.UNDO).lines:
                self._reload()
                if not self._is_automatic:
                    return

        try:
            self.change(go_back)
        finally:
            self._reload()
        self.settle()

    def view(self, index: int | None) -> None:
        self.viewed = index

    def correct(self, event: Event) -> None:
        assert isinstance(event.statement, Turn)
        self.refresh()
        self.entry = Entry(event.before, event)
        self.entry.go_to(Midway.start(event.before, event.statement.roll))

    def note(self, text: str) -> None:
        if not (text.strip() and self.recording.events):
            raise InputError("A note needs some words, and a turn to go with.")
        _, event = self.recording.events[-1 if self.viewed is None else self.viewed]
        self.change(partial(self.recording.annotate, event.statement, text))

    def ask_hint(self) -> None:
        table, turn, session = self.entry.table, self.entry.turn, self.session
        roll = turn.roll if turn and not table.hand else None

        def show(advice: Advice) -> None:
            self.session.note_hint()
            self.advice = advice
            if advice.play:
                self.entry.go_to(Midway.start(table, advice.play.roll))

        self.asked = Job(partial(advise, table, roll, session.level, session.names), show)

    @property
    def game_number(self) -> int:
        """Of the game that is on the board."""
        return self.recording.heading.number - self.is_resting

    @property
    def own_events(self) -> list[Event]:
        """The people's actions in that game."""
        events = [event for game, event in self.recording.events if game == self.game_number]
        return gradable(events, self.people)

    @property
    def needs_engine(self) -> bool:
        is_opponent = isinstance(self.session, EngineSession)
        return bool(is_opponent or self.has_tutor or self.asked or self.is_resting)

    def job(self) -> Job | None:
        """The engine's most urgent work."""
        step = self.step

        def reply(line: str) -> None:
            if self.step == step:
                self.keep(partial(self.session.write, line))
                self.settle()

        def answer(job: Job, result: Any) -> None:
            if self.asked is job:
                self.asked, self.is_waiting = None, False
                job.then(result)

        if self.asked:
            return Job(self.asked.work, partial(answer, self.asked))
        if (
            isinstance(self.session, EngineSession)
            and not self.is_resting
            and (think := self.session.thought())
        ):
            return Job(think, reply)
        event = next(iter(self.grades.missing(self.own_events)), None)
        return event and Job(partial(self.grades.work_out, event), partial(self.grades.add, event))
