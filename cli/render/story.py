"""A review told game by game, for the web page and the article."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from blotbook.analysis.identity.summary import summarize
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.review.decisions import Decision, GameReview, MatchReview, Tally
from blotbook.analysis.transcribe import as_blot
from blotbook.cli.render.figures import AVERAGED
from blotbook.cli.render.reviews import review_notes
from blotbook.cli.render.scenes import Scene, every_scene
from blotbook.cli.render.summaries import outcome_text, result_text
from blotbook.cli.render.telling import Teller, asks_for_diagram, is_fault, paragraphs
from blotbook.notation.diagnostics import Diagnostic
from blotbook.notation.records import Player


class GameStory(NamedTuple):
    number: int
    anchor: str
    title: str
    scenes: list[Scene]
    review: GameReview

    @property
    def tallies(self) -> list[Tally]:
        return [Tally.of([self.review], player) for player in Player]


class Mistake(NamedTuple):
    game: GameStory
    scene: Scene
    decision: Decision


class MatchStory(NamedTuple):
    review: MatchReview
    anchor: str
    names: tuple[str, str]
    title: str
    subtitle: str
    remarks: list[str]
    # Each with its scene's anchor, if it has one.
    faults: list[tuple[Diagnostic, str]]
    games: list[GameStory]

    @property
    def notes(self) -> list[str]:
        """What a reader should know of the engine's figures."""
        scenes = every_scene(scene for game in self.games for scene in game.scenes)
        averaged = any(decision.averaged for scene in scenes for decision in scene.decisions)
        return [*review_notes(self.review), *[AVERAGED] * averaged]

    def worst(self, player: Player) -> list[Mistake]:
        scenes = ((game, scene) for game in self.games for scene in game.scenes)
        found = (Mistake(*at, d) for at in scenes for d in at[1].mistakes if d.player is player)
        return sorted(found, key=lambda mistake: -mistake.decision.loss)


def _subtitle(replay: MatchReplay) -> str:
    match, stage = replay.match, replay.match.round
    facts = (
        # A bare result does not say what was played.
        replay.rules.describe() if replay.games or replay.rules.length else "",
        match.tag("Event"),
        f"round {stage}" if stage.isdigit() else stage,
        match.tag("Site"),
        match.tag("Date"),
    )
    return " · ".join(filter(None, facts))


def tell(
    review: MatchReview,
    number: int,
    min_loss: float,
    *,
    side_lines: Iterable[Decision] = (),
    only: Container[int] | None = None,
) -> MatchStory:
    """`number` is the match's place in its file, and `only` has those of the games to tell."""
    replay, match, names = review.replay, as_blot(review.replay), review.replay.names
    decisions = [*(d for game in review.games for d in game.decisions), *side_lines]
    teller, prefix = Teller(replay, decisions, min_loss), f"m{number}-" * (number > 1)
    games: list[GameStory] = []
    for index, (game, replayed, graded) in enumerate(
        zip(match.games, replay.games, review.games, strict=True), 1
    ):
        if only is None or index in only:
            anchor, (white, black) = f"{prefix}g{index}", replayed.score
            title = f"Game {index} ({white}–{black}): {result_text(replayed, names)}"
            scenes = teller.scenes(game, replayed, anchor)
            games.append(GameStory(index, anchor, title, scenes, graded))
    if games and any(map(asks_for_diagram, match.header)):
        games[0].scenes[0].wants_diagram = True
    scenes = [*every_scene(scene for game in games for scene in game.scenes)]
    anchors = {fault: scene.anchor for scene in scenes for fault in scene.faults}
    untold = (game for index, game in enumerate(replay.games, 1) if only and index not in only)
    elsewhere = {d for g in untold for line in (g, *g.every_side_line()) for d in line.diagnostics}
    faults = (fault for fault in replay.diagnostics if is_fault(fault) and fault not in elsewhere)
    return MatchStory(
        review,
        f"m{number}",
        names,
        outcome_text(summarize("", replay), "–"),
        _subtitle(replay),
        [text for statement in match.header for text in paragraphs(statement)],
        [(fault, anchors.get(fault, "")) for fault in faults],
        games,
    )
