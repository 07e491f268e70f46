"""Makes scenes of a game's statements, its replay and its review."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from blotbook.analysis.annotating import authors
from blotbook.analysis.decisions import LEAST_LOSS, Decision
from blotbook.analysis.replay.results import GameReplay, MatchReplay
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.render.pages.scenes import LOST, Branch, Scene
from blotbook.cli.render.summaries import result_text
from blotbook.notation.blot.numbering import counted_turns
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.diagnostics import Diagnostic
from blotbook.notation.records import (
    AIDS,
    Closing,
    CubeAction,
    Game,
    Resigns,
    SideLine,
    Statement,
    ToPlay,
    Turn,
    Unreadable,
    Wins,
)

# A blank line, or the next item of a list.
_BREAK = re.compile(r"\n[ \t]*+(?:\n|(?=(?:[-*•]|\d\d?[.)]) ))")
_DIAGRAM = re.compile(r"[ \t]*\[\s*%diagram\s*\]", re.I)


def _annotations(statement: Statement) -> list[str]:
    """Annotations are for readers, and comments are the author's own."""
    return [remark.text for remark in authors(statement).remarks if remark.braced]


def paragraphs(statement: Statement) -> list[str]:
    texts = (AIDS.sub("", text) for text in _annotations(statement))
    blocks = (block for text in texts for block in _BREAK.split(text))
    return [words for block in blocks if (words := " ".join(_DIAGRAM.sub("", block).split()))]


def asks_for_diagram(statement: Statement) -> bool:
    praised = getattr(statement, "mark", "") in ("!", "!!")
    return praised or any(map(_DIAGRAM.search, _annotations(statement)))


def is_fault(diagnostic: Diagnostic) -> bool:
    return diagnostic.is_error or diagnostic.stands or diagnostic.excused


def _missed_double(turn: Scene, names: tuple[str, str]) -> Iterator[Scene]:
    """Takes it out of its turn's scene, where its mark would read as the play's."""
    cubes = [decision for decision in turn.mistakes if decision.kind == "cube"]
    if cubes and isinstance(turn.statement, Turn):
        turn.decisions = [each for each in turn.decisions if each.kind == "play"]
        turn.mistakes = [each for each in turn.mistakes if each.kind == "play"]
        title = f"Turn {turn.turn}: {names[turn.statement.player]} does not double"
        statement = ToPlay(
            turn.statement.span, turn.statement.player, remarks=turn.statement.remarks
        )
        scene = Scene(f"{turn.anchor}-cube", title, "no double", statement, turn.turn)
        scene.situation, scene.caution = turn.situation, turn.caution
        scene.decisions = scene.mistakes = cubes
        yield scene


class _Boards:
    """Finds the table for each statement of one line of play, in order."""

    def __init__(self, match: MatchReplay, replay: GameReplay, caution: str) -> None:
        self.replay, self.inherited = replay, caution
        # A repaired line starts where the written one does, but may end elsewhere.
        self.events = {event.statement.span[:2]: event for event in replay.events[::-1]}
        self.last_seen, self.lost = iter(replay.last_seen), False
        self.last: Situation | None = None
        guesses = [fault.guess for fault in replay.diagnostics if fault.guess]
        guesses = guesses or [fault.guess for fault in match.guesses]
        self.guessed = f"This board rests on a guess: {'; '.join(guesses[:3])}."

    def place(self, scene: Scene, situation: Situation | None, line: int) -> None:
        # The board at a line that loses the position is still the true one.
        sure = bool(situation) or (not self.lost and bool(scene.faults))
        if situation is None and not self.lost:
            self.last = next(self.last_seen, self.last)
        self.last, self.lost = situation or self.last, situation is None
        guessed = self.guessed if self.replay.rests_on_guess(line - 1) else self.inherited
        scene.situation, scene.caution = self.last, guessed if sure else LOST


class Teller:
    """Makes the scenes of one match, from its games as `.blot` says them."""

    def __init__(self, replay: MatchReplay, decisions: Iterable[Decision], min_loss: float) -> None:
        self.replay, self.min_loss = replay, max(min_loss, LEAST_LOSS)
        self.decisions: dict[object, list[Decision]] = defaultdict(list)
        # A turn's cube decision comes before its play.
        for decision in sorted(decisions, key=lambda each: each.kind == "play"):
            self.decisions[decision.event.statement.span[:2], decision.player].append(decision)
        self.faults: dict[int, list[Diagnostic]] = defaultdict(list)
        for fault in filter(is_fault, replay.diagnostics):
            self.faults[fault.span.line].append(fault)
        self.as_written = replay.faulty_turns
        self.anchors: Counter[str] = Counter()

    def scenes(self, game: Game, replay: GameReplay, anchor: str) -> list[Scene]:
        """A start is a scene only where the author has something to say there."""
        start = Scene(f"{anchor}-start", "The start")
        end = Scene(f"{anchor}-end", "The end", result_text(replay, self.replay.names))
        start.remarks, start.wants_diagram = (
            paragraphs(game.heading),
            asks_for_diagram(game.heading),
        )
        boards = _Boards(self.replay, replay, "")
        scenes = [*self._line(game.statements, boards, anchor, start, end), end]
        boards.place(end, replay.end, 1 + max([0, *(s.span.line for s in game.statements)]))
        start.situation, start.caution = scenes[0].situation, scenes[0].caution
        return (
            [start, *scenes] if start.remarks or start.wants_diagram or start.branches else scenes
        )

    def add_resignation(self, end: Scene, decision: Decision) -> None:
        end.title = f"The end: {self.replay.names[decision.player]} chose to {decision.played}"
        end.decisions = [decision]
        end.mistakes = [decision] if decision.loss >= self.min_loss else []

    def _line(
        self,
        statements: list[Statement],
        boards: _Boards,
        anchor: str,
        start: Scene,
        end: Scene | None,
    ) -> list[Scene]:
        """Remarks go with the scene before them, which may be the `start` or the `end`."""
        scenes: list[Scene] = []
        current, words, shift = start, start.remarks, 0
        numbers = counted_turns(statements, start.turn or 1)
        for statement, (turn, is_turn) in zip(statements, numbers, strict=True):
            faults = self._faults_in(statement)
            if isinstance(statement, SideLine):
                current.branches.append(self._branch(statement, boards.replay, current))
                words = current.branches[-1].afterword
            elif end and isinstance(statement, Resigns | Wins) and not faults:
                current, words = end, end.remarks
                end.turn = turn + shift
            elif faults or isinstance(statement, Turn | CubeAction | ToPlay | Resigns | Wins):
                event = boards.events.get(statement.span[:2])
                # A repair may have moved or removed a turn, and other commands count as it does.
                if event and not boards.replay.last_seen:
                    shift = event.turn - turn
                current = self._scene(authors(statement), anchor, turn + shift, is_turn=is_turn)
                current.faults, current.in_side_line, words = faults, not end, current.remarks
                self._set(current, statement, boards)
                scenes += (
                    [*_missed_double(current, self.replay.names), current] if end else [current]
                )
            if not isinstance(statement, SideLine | Closing):
                words += paragraphs(statement)
                current.wants_diagram |= asks_for_diagram(statement)
        for scene in scenes:
            plain = f"{anchor}-t{scene.turn}"
            has_turn = scene.is_turn or scene.player is not None
            if has_turn and plain not in self.anchors:
                scene.alias, self.anchors[plain] = plain, 1
        return scenes

    def _faults_in(self, statement: Statement) -> list[Diagnostic]:
        if isinstance(statement, Unreadable):
            at = statement.diagnostic.span
            return [fault for fault in self.faults.get(at.line, ()) if fault.span == at]
        if isinstance(statement, SideLine | Closing):
            return []
        found = self.faults.get(statement.span.line, ())
        return [fault for fault in found if statement.span.has_start_of(fault.span)]

    def _set(self, scene: Scene, statement: Statement, boards: _Boards) -> None:
        scene.decisions = self.decisions.get((statement.span[:2], scene.player), [])
        scene.mistakes = [each for each in scene.decisions if each.loss >= self.min_loss]
        event = self.as_written.get(statement.span) or boards.events.get(statement.span[:2])
        event = scene.decisions[0].event if scene.decisions else event
        scene.play = event.play if event and event.sound else None
        # A line that is no action has no event, but need not have lost the position.
        later = (e.before for e in boards.replay.events if e.statement.span > statement.span)
        idle = not isinstance(statement, Turn | CubeAction | ToPlay | Unreadable)
        situation = event.before if event else next(later, boards.replay.end) if idle else None
        boards.place(scene, situation, statement.span.line)

    def _branch(self, line: SideLine, replay: GameReplay, parent: Scene) -> Branch:
        unplayed = GameReplay.unplayed(replay.game, replay.score, [])
        boards = _Boards(self.replay, replay.side_lines.get(line.span, unplayed), parent.caution)
        boards.last = parent.situation
        start = Scene("", "", turn=parent.turn, remarks=paragraphs(line))
        anchor = f"{parent.anchor}-s{len(parent.branches) + 1}"
        scenes = self._line(line.statements, boards, anchor, start, None)
        closing = [s for s in line.statements[-1:] if isinstance(s, Closing)]
        for scene in scenes[:1]:
            scene.wants_diagram |= start.wants_diagram or asks_for_diagram(line)
        for scene in scenes[-1:]:
            scene.wants_diagram |= any(map(asks_for_diagram, closing))
        return Branch(start.remarks, scenes, [text for s in closing for text in paragraphs(s)])

    def _scene(self, statement: Statement, anchor: str, turn: int, *, is_turn: bool) -> Scene:
        bare, line = replace(statement, remarks=()), statement.span.line
        if isinstance(bare, Turn | CubeAction):
            bare.mark = ""
        if isinstance(bare, Turn):
            bare.reroll, bare.missed = None, False
        # In a line that cannot be read, even a quoted # may start a comment.
        text = statement_text(bare).partition("#")[0].strip()
        name, title = f"line{line}", f"Line {line}"
        if isinstance(bare, Turn | CubeAction | ToPlay | Resigns | Wins):
            text, player = text[2:], self.replay.names[bare.player]
            name, title = f"t{turn}-{text.split()[0]}", f"Turn {turn}: {player} {text}"
            if isinstance(bare, Turn):
                name, title = f"t{turn}", f"Turn {turn}: {player} plays {bare.roll}"
        elif is_turn:
            name, title = f"t{turn}", f"Turn {turn}, on line {line}"
        anchor = f"{anchor}-{name}"
        self.anchors[anchor] += 1
        if self.anchors[anchor] > 1:
            anchor += f"-{self.anchors[anchor]}"
        return Scene(anchor, title, text, statement, turn, is_turn)
