"""The annotated match as a Markdown article, with a diagram for each key moment."""

from collections.abc import Iterator
from urllib.parse import quote

from blotbook.analysis.review.annotating import tally_text
from blotbook.analysis.review.decisions import Decision, Tally
from blotbook.analysis.review.reasons import verdict
from blotbook.cli.render.frames import played_picture
from blotbook.cli.render.reviews import listed_options, players_table, review_notes
from blotbook.cli.render.story import GameStory, MatchStory, Scene
from blotbook.cli.render.svg import draw_diagram
from blotbook.cli.render.tables import table
from blotbook.cli.render.text import markdown, printable
from blotbook.notation.records import Player

SIGNATURE = "Analysed by blotbook at level"


def _options(decision: Decision) -> str:
    rows = [
        (
            f"{option}{' (played)' * (option is decision.played)}",
            f"{option.equity:+.3f}",
            f"{option.chances.win:.1%}",
        )
        for option in listed_options(decision)
    ]
    heading = "Play" if decision.kind == "play" else "Cube action"
    return table((heading, "Equity", "Wins"), rows, "lrr", form="markdown")


class Article:
    """`diagrams` maps each file name that the text refers to, in `folder`, to its SVG."""

    def __init__(self, stories: list[MatchStory], folder: str) -> None:
        self.folder = folder
        self.diagrams: dict[str, str] = {}
        self.text = "\n\n".join(block for story in stories for block in self._match(story)) + "\n"

    def _match(self, story: MatchStory) -> Iterator[str]:
        yield f"# {markdown(story.title)}"
        yield markdown(story.subtitle)
        yield from map(markdown, story.remarks)
        yield from (f"**{markdown(guess)}**" for guess in story.guesses)
        yield from (
            f"**Line {fault.span.line}:** {markdown(fault.message)}." for fault in story.faults
        )
        if story.games:
            yield table(*players_table(story.review), form="markdown")
            method = (
                f"{SIGNATURE} {story.review.level}. "
                "A rating is 500 times the average "
                "loss of a decision, so lower is better. Arrows show what was played."
            )
            yield markdown(" ".join([method, *review_notes(story.review)]))
        for game in story.games:
            yield from self._game(game, story.names)

    def _game(self, game: GameStory, names: tuple[str, str]) -> Iterator[str]:
        yield f"## {markdown(game.title)}"
        yield markdown(" ".join(tally_text(names[p], Tally.of([game.review], p)) for p in Player))
        # The moves since the last key moment.
        passage: list[str] = []
        for scene in game.scenes:
            if scene.statement:
                number = f"{scene.number}. " if scene.number else ""
                player = "" if scene.player is None else f"{scene.player.letter} "
                passage.append(f"{number}{player}{scene.text} {scene.mark}".rstrip())
            if passage and (scene.is_notable or scene.remarks or not scene.statement):
                yield "\n".join(f"    {printable(line)}" for line in passage)
                passage = []
            if scene.is_notable:
                yield from self._moment(scene, names)
            yield from (f"> {markdown(remark)}" for remark in scene.remarks)

    def _moment(self, scene: Scene, names: tuple[str, str]) -> Iterator[str]:
        yield f"### {markdown(scene.title)}"
        if scene.situation:
            name = f"{scene.anchor}.svg"
            self.diagrams[name] = draw_diagram(played_picture(scene, names), scene.title)
            yield f"![{markdown(scene.title)}]({quote(f'{self.folder}/{name}')})"
        for fault in scene.faults:
            yield f"**Illegal:** {markdown(fault.message)}."
        for decision in filter(scene.is_mistake, scene.decisions):
            yield markdown(verdict(decision, names))
            yield _options(decision)
