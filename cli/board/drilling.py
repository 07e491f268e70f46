"""A drill on the board: the pieces are moved as in a match, but a confirmed turn is an answer."""

from functools import partial

from blotbook.analysis.drills.drill import Drill
from blotbook.analysis.drills.marking import Answer, Marked, mark
from blotbook.analysis.drills.typed import cube_actions, recording_of
from blotbook.analysis.play.midway import Midway
from blotbook.analysis.play.session import Session
from blotbook.analysis.replay.results import Event
from blotbook.analysis.rules.position import Play
from blotbook.cli.board import pointing
from blotbook.cli.board.coach import Advice
from blotbook.cli.board.entry import Entry
from blotbook.cli.board.offers import pairs
from blotbook.cli.board.panel import Offer, Panel
from blotbook.cli.board.sitting import Job, Sitting
from blotbook.cli.render import drills as words
from blotbook.notation.records import Player

_KEYS = {"double": "d", "no double": "n", "take": "t", "pass": "p"}


class Drilling(Sitting):
    needs_engine = True

    def __init__(self, drill: Drill) -> None:
        self._drill, self._number = drill, 0
        self._go_on()

    def _go_on(self) -> None:
        self._number += 1
        self._outcome = ""
        if self._number > len(self._drill.asked):
            self.refresh()
            return
        self._question = question = self._drill.asked[self._number - 1]
        super().__init__(Session(recording_of(question), self._drill.level), None)
        self.bottom, self.film = question.player, []

    def new_entry(self) -> Entry:
        question, entry = self._question, Entry(self._question.table)
        rolls = question.table.rolls(question.roll) if question.kind == "play" else []
        if len(rolls) == 1:
            entry.go_to(Midway.start(question.table, rolls[0]))
        return entry

    @property
    def own_events(self) -> list[Event]:
        return []

    @property
    def _is_open(self) -> bool:
        return self._number <= len(self._drill.asked) and not (self._outcome or self.is_waiting)

    @property
    def takes_pointing(self) -> bool:
        return self._is_open and self._question.kind == "play"

    @property
    def shows_whole_turn(self) -> bool:
        return bool(self._outcome)

    @property
    def numbered_for(self) -> Player:
        return self._question.player

    def _answer(self, answer: Answer) -> None:
        def work() -> tuple[Marked, str]:
            marked = mark(self._question, answer, self._drill.level)
            return marked, f"{words.best_text(marked)} {words.source_text(self._question)}"

        def show(found: tuple[Marked, str]) -> None:
            (marked, text), turn, table = found, self.entry.turn, self._question.table
            self._drill.keep(marked)
            self.refresh()
            if isinstance(answer, Play):
                self.entry.go_to(turn)
            self._outcome = words.outcome_text(marked)
            self.advice = Advice(text, marked.best.play_in(table) if marked.best.roll else None)

        self.wait_for(Job(work, show))

    def confirm(self, reroll: str = "") -> None:
        self._answer(self.entry.play)

    def panel(self, leave: Offer) -> Panel:
        """There is no other game to leave for."""
        drill, question = self._drill, self._question
        if self._number > len(drill.asked):
            return Panel(f"{words.ending_text(drill)} You can close this page.")
        if self._outcome:
            label = "Next question" if self._number < len(drill.asked) else "Finish"
            return Panel(self._outcome, [Offer("next", label, self._go_on, "Enter", "first")])
        if self.is_waiting:
            return Panel("One moment.")
        main = [
            Offer(
                action.replace(" ", "-"),
                action.capitalize(),
                partial(self._answer, action),
                _KEYS.get(action, ""),
            )
            for action in cube_actions(question)
        ]
        prompt, choices = (
            f"{words.progress_text(drill, self._number)} {words.task_text(question)}",
            [],
        )
        if question.kind == "play":
            entry, turn = self.entry, self.entry.turn
            choices = [
                *(pairs(self) if len({*question.table.hand}) > 1 else ()),
                *(pointing.choices(entry, turn) if turn else ()),
            ]
            if turn and (entry.has_moved or entry.held or entry.choices):
                prompt = pointing.what_next(entry, turn, "Now ")
            if turn and turn.before:
                main.append(
                    Offer("back", "Take back", partial(entry.go_to, turn.before), "Backspace")
                )
            if turn:
                main.append(
                    Offer(
                        "confirm",
                        "Confirm",
                        self.confirm,
                        "Enter",
                        "first" if turn.ruling.play else "",
                    )
                )
        tools = [
            Offer("give-up", "Show the answer", partial(self._answer, None), "?"),
            Offer("skip", "Skip", self._go_on),
        ]
        return Panel(prompt, main, choices, tools)
