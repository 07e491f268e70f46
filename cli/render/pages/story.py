"""A review told game by game, for the web page and the article."""

from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from blotbook.analysis.decisions import Decision, GameReview, MatchReview, Tally
from blotbook.analysis.identity.summary import summarize
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.review.candidates import with_runners_up
from blotbook.analysis.review.side_lines import grade_side_lines, reconciled
from blotbook.analysis.transcribe import as_blot
from blotbook.cli.render.figures import AVERAGED, ROUGH
from blotbook.cli.render.pages.scenes import Scene, every_scene
from blotbook.cli.render.pages.telling import Teller, asks_for_diagram, is_fault, paragraphs
from blotbook.cli.render.reviews import review_notes
from blotbook.cli.render.summaries import outcome_text, result_text
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.diagnostics import Diagnostic
from blotbook.notation.records import CubeAction, CubeAt, Discards, Game, Has, Holds, Player, Turn


class GameStory(NamedTuple):
    number: int
    anchor: str
    title: str
    scenes: list[Scene]
    review: GameReview
    # The lines before the first turn that set out the pairs, the pieces or the cube.
    setup: list[str]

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
        decisions = [decision for scene in scenes for decision in scene.decisions]
        notes = review_notes(self.review)
        if any(option.is_rough for decision in decisions for option in decision.candidates):
            notes.append(ROUGH)
        if any(decision.averaged for decision in decisions):
            notes.append(AVERAGED)
        return notes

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


def _setup(game: Game) -> list[str]:
    opening = takewhile(lambda each: not isinstance(each, Turn | CubeAction), game.statements)
    said = (each for each in opening if isinstance(each, Holds | Has | Discards | CubeAt))
    return [statement_text(replace(each, remarks=())) for each in said]


def _decisions(review: MatchReview, only: Container[int] | None) -> Iterator[Decision]:
    """With their runners-up, and with those of the side lines."""
    games = zip(review.replay.games, review.games, strict=True)
    for number, (game, graded) in enumerate(games, 1):
        if review.level and (only is None or number in only):
            decisions = *graded.decisions, *grade_side_lines(game, review.level)
            yield from reconciled(with_runners_up(each, review.level) for each in decisions)


def tell(
    review: MatchReview, number: int, min_loss: float, only: Container[int] | None = None
) -> MatchStory:
    """`number` is the match's place on its page, and `only` has those of the games to tell."""
    replay, match, names = review.replay, as_blot(review.replay), review.replay.names
    teller = Teller(replay, _decisions(review, only), min_loss)
    prefix = f"m{number}-" if number > 1 else ""
    games: list[GameStory] = []
    for index, (game, replayed, graded) in enumerate(
        zip(match.games, replay.games, review.games, strict=True), 1
    ):
        if only is None or index in only:
            anchor, (white, black) = f"{prefix}g{index}", replayed.score
            title = f"Game {index} ({white}–{black}): {result_text(replayed, names)}"
            scenes = teller.scenes(game, replayed, anchor)
            if resigned := graded.resignation:
                teller.add_resignation(scenes[-1], resigned)
            games.append(GameStory(index, anchor, title, scenes, graded, _setup(game)))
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
