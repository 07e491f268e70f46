"""A review told as a sequence of scenes, for the web page and the article."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from blotbook.analysis.replay.results import GameReplay, contains
from blotbook.analysis.review.annotating import authors, guess_notes
from blotbook.analysis.review.decisions import Decision, GameReview, MatchReview
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.transcribe import as_blot
from blotbook.cli.render.summaries import result_text
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.diagnostics import Diagnostic, Span
from blotbook.notation.records import (
    BLACK,
    CubeAction,
    Game,
    Player,
    Statement,
    ToPlay,
    Turn,
    Unreadable,
)


@dataclass
class Scene:
    anchor: str
    title: str
    # The statement, without its player and remarks.
    text: str
    min_loss: float
    statement: Statement | None = None
    number: int | None = None
    player: Player | None = None
    # The table before the action, where the replay knows it.
    situation: Situation | None = None
    decisions: list[Decision] = field(default_factory=list)
    faults: list[Diagnostic] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    play: Play | None = None

    def is_mistake(self, decision: Decision) -> bool:
        return decision.loss >= max(self.min_loss, 0.0005)

    @property
    def is_notable(self) -> bool:
        return bool(self.faults) or any(map(self.is_mistake, self.decisions))

    @property
    def mark(self) -> str:
        if self.faults:
            return "illegal"
        marks = [decision.mark for decision in self.decisions if self.is_mistake(decision)]
        return getattr(self.statement, "mark", "") or max(marks, default="")

    @property
    def grade(self) -> str:
        if self.faults:
            return "illegal"
        return "blunder" if any(d.mark == "??" for d in self.decisions) else "error"

    @property
    def white_wins(self) -> float | None:
        if not self.decisions:
            return None
        decision = self.decisions[-1]
        win = decision.played.chances.win
        return 1 - win if decision.player is BLACK else win


class GameStory(NamedTuple):
    anchor: str
    title: str
    scenes: list[Scene]
    review: GameReview


class MatchStory(NamedTuple):
    review: MatchReview
    names: tuple[str, str]
    title: str
    subtitle: str
    remarks: list[str]
    # Errors outside the games' statements.
    faults: list[Diagnostic]
    # What the replay supposes, where the record is at fault.
    guesses: list[str]
    games: list[GameStory]


def _remarks(statement: Statement) -> list[str]:
    """Annotations are for readers, and comments are the author's own."""
    return [text for r in statement.remarks if r.braced and (text := r.text.strip())]


def _is_fault(diagnostic: Diagnostic) -> bool:
    return diagnostic.is_error or diagnostic.stands


def _scene(
    statement: Statement, anchor: str, turn: int, names: tuple[str, str], min_loss: float
) -> Scene:
    if not isinstance(statement, Turn | CubeAction | ToPlay):
        line = statement.span.line
        # In a line that cannot be read, even a quoted # may start a comment.
        text = statement_text(replace(statement, remarks=())).partition("#")[0].rstrip()
        return Scene(f"{anchor}-line{line}", f"Line {line}", text, min_loss, statement)
    bare = replace(statement, remarks=())
    if not isinstance(bare, ToPlay):
        bare.mark = ""
    text, name = statement_text(bare)[2:].replace("->", "→"), names[statement.player]
    scene = Scene(
        f"{anchor}-t{turn}",
        f"Turn {turn}: {name}",
        text,
        min_loss,
        statement,
        player=statement.player,
    )
    if isinstance(statement, Turn):
        scene.number = turn
        scene.title += f" plays {statement.roll}"
    else:
        scene.anchor += f"-{text.split()[0]}"
        scene.title += f" {text}"
    return scene


def _scenes(
    game: Game,
    replay: GameReplay,
    review: MatchReview,
    graded: GameReview,
    anchor: str,
    min_loss: float,
) -> list[Scene]:
    names = review.replay.names
    events = {e.statement.span: e for e in (*replay.events, *review.replay.scenes.values())}
    decisions: dict[object, list[Decision]] = {}
    for decision in graded.decisions:
        decisions.setdefault((decision.event.statement.span, decision.player), []).append(decision)
    faults = [diagnostic for diagnostic in replay.diagnostics if _is_fault(diagnostic)]
    scenes: list[Scene] = []
    waiting, turn = _remarks(game.heading), 1
    for statement in map(authors, game.statements):
        own = [fault for fault in faults if _lies_in(fault.span, statement)]
        if own or isinstance(statement, Turn | CubeAction | ToPlay):
            scene = _scene(statement, anchor, turn, names, min_loss)
            scene.faults, faults = own, [fault for fault in faults if fault not in own]
            scene.decisions = decisions.get((statement.span, scene.player), [])
            event = scene.decisions[0].event if scene.decisions else events.get(statement.span)
            if event:
                scene.situation, scene.play = event.before, event.play if event.sound else None
            scene.remarks, waiting = waiting, []
            if any(scene.anchor == earlier.anchor for earlier in scenes[-8:]):
                scene.anchor += f"-{len(scenes)}"
            scenes.append(scene)
            turn += isinstance(statement, Turn)
        (scenes[-1].remarks if scenes else waiting).extend(_remarks(statement))
    ending = result_text(replay, names)
    return [
        *scenes,
        Scene(
            f"{anchor}-end",
            "The end",
            ending,
            min_loss,
            None,
            None,
            None,
            replay.end,
            [],
            faults,
            waiting,
        ),
    ]


def _lies_in(span: Span, statement: Statement) -> bool:
    if isinstance(statement, Unreadable):
        return span == statement.diagnostic.span
    return contains(statement.span, span)


def tell(review: MatchReview, number: int, min_loss: float) -> MatchStory:
    replay, match = review.replay, as_blot(review.replay)
    (white, black), score = replay.names, replay.score
    games = []
    for index, (game, replayed, graded) in enumerate(
        zip(match.games, replay.games, review.games, strict=True), 1
    ):
        anchor = f"m{number}-g{index}" if number > 1 else f"g{index}"
        title = (
            f"Game {index} ({replayed.score[0]}–{replayed.score[1]}): "
            f"{result_text(replayed, replay.names)}"
        )
        games.append(
            GameStory(
                anchor, title, _scenes(game, replayed, review, graded, anchor, min_loss), graded
            )
        )
    stage = match.round
    facts = (
        match.tag("Event"),
        f"round {stage}" if stage.isdigit() else stage,
        match.tag("Site"),
        match.tag("Date"),
    )
    in_games = {diagnostic for game in replay.games for diagnostic in game.diagnostics}
    return MatchStory(
        review,
        replay.names,
        f"{white} {score[0]}–{score[1]} {black}",
        " · ".join(filter(None, (replay.rules.describe(), *facts))),
        [text for statement in match.header for text in _remarks(statement)],
        [error for error in replay.errors if error not in in_games],
        guess_notes(replay),
        games,
    )
