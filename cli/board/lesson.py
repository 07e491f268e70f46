"""The guided games. Each is a record whose annotations say what White is to do next.

A line of White's has an annotation for each thing that the person does: picking a pair, each
action, and confirming. Black's lines play themselves.
"""

from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path

from blotbook.analysis.play.dealer import Dealer
from blotbook.analysis.play.dealt_session import DealtSession
from blotbook.analysis.play.recording import Recording
from blotbook.analysis.play.session import Control, Stage
from blotbook.cli.board.entry import Entry
from blotbook.cli.board.offers import next_step
from blotbook.cli.board.panel import Offer, Panel
from blotbook.cli.board.pointing import choices
from blotbook.cli.board.sitting import Sitting
from blotbook.notation import read, write_blot
from blotbook.notation.actions import Action, Pair, Roll, pair_name
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.records import BLACK, Aside, CubeAction, Game, Match, Statement, ToPlay, Turn

LESSONS = {"triple-choice": "Learn Triple-Choice", "power-transfer": "Learn power-transfer"}


class _Script(Dealer):
    """The dice are those of the record."""

    def __init__(self, scene: Match) -> None:
        [game] = scene.games
        setup = [*takewhile(lambda each: not isinstance(each, Turn | CubeAction), game.statements)]
        super().__init__(
            Recording(write_blot([Match(scene.header, [Game(game.heading, setup)])])), ""
        )
        self._lines: list[Statement] = []
        for each in game.statements[len(setup) :]:
            # After a blank line, an annotation ends the scene.
            if isinstance(each, Aside) and not each.spaced:
                self._lines[-1].remarks += each.remarks
            else:
                self._lines.append(each)

    @property
    def line(self) -> Statement | None:
        """The next to be played."""
        played = sum(not isinstance(e.statement, ToPlay) for _, e in self.recording.events)
        return next(iter(self._lines[played:]), None)

    @property
    def roll(self) -> Roll:
        return self.line.roll if isinstance(self.line, Turn) else Roll(())

    def reroll(self, played: Pair) -> Pair:
        assert isinstance(self.line, Turn)
        return self.line.reroll or played


class Lesson(Sitting):
    needs_engine = False

    def __init__(self, name: str) -> None:
        self._scenes = read(Path(__file__).with_name("lessons") / f"{name}.blot")
        self.next_scene()

    def next_scene(self) -> None:
        self._script = _Script(self._scenes.pop(0))
        session = DealtSession(self._script.recording, "fast", self._script)
        session.engine_side = BLACK
        super().__init__(session, None)
        self.has_tutor, self.film = False, []
        self.settle()

    def new_entry(self) -> Entry:
        entry, line = Entry(self.session.situation), self._script.line
        entry.script = line.actions if isinstance(line, Turn) else ()
        if isinstance(line, Turn) and self.is_persons_turn and self.session.roll:
            entry.begin(line.roll)
        return entry

    def settle(self) -> None:
        while isinstance(line := self._script.line, Turn | CubeAction):
            if line.player is BLACK:
                self.keep(partial(self.session.write, statement_text(replace(line, remarks=()))))
            elif isinstance(line, Turn) and self.session.stage is Stage.BEFORE_ROLL:
                self.session.take(Control.GO_ON)
                self.refresh()
            else:
                return

    @property
    def wanted(self) -> tuple[str, str, Action | None]:
        """What to say, the button that is to be used, and else the action that is to be made."""
        line, turn = self._script.line, self.entry.turn
        assert line
        words = [" ".join(remark.text.split()) for remark in line.remarks]
        if isinstance(line, CubeAction):
            return words[0], line.call, None
        if not isinstance(line, Turn):
            return words[0], "", None
        if turn is None:
            return words[0], f"pair-{pair_name(line.roll.pair)}", None
        done = len(turn.actions)
        said = words[done + bool(turn.situation.hand)]
        return (said, "", line.actions[done]) if line.actions[done:] else (said, "confirm", None)

    def panel(self, leave: Offer) -> Panel:
        """Only what the guide asks for."""
        (words, name, action), tools = self.wanted, [leave._replace(label="Leave")]
        if not isinstance(self._script.line, Turn | CubeAction):
            onward = Offer("scene", "Go on", self.next_scene)
            last = onward if self._scenes else leave._replace(label="Play a game")
            return Panel(words, [last._replace(key="Enter", style="first")])
        usual = next_step(self)
        main = [each._replace(style="first") for each in usual.main if each.name == name]
        others = [each for each in usual.choices if each.name == name]
        if action and self.entry.turn:
            others = choices(self.entry, self.entry.turn)
        return Panel(words, main, others, tools)
