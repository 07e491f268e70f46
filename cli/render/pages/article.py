"""The annotated match as a Markdown article, with a diagram for each key moment."""

from collections.abc import Iterable, Iterator
from urllib.parse import quote

from blotbook.analysis.annotating import tally_text
from blotbook.analysis.decisions import Decision
from blotbook.analysis.reasons.wording import verdict
from blotbook.cli.render.figures import LEGEND
from blotbook.cli.render.pages.scenes import Branch, Scene, repairs_text
from blotbook.cli.render.pages.story import GameStory, MatchStory
from blotbook.cli.render.reviews import played_equity_text, players_table, stakes_text
from blotbook.cli.render.svg.diagram import Look, draw_diagram
from blotbook.cli.render.tables import table
from blotbook.cli.render.text import markdown, printable

# `is_published` knows an article by this, in its last part.
_ARROWS = "Arrows show what was played."


def _options(decision: Decision) -> str:
    notes = {str(option): " (not ranked)" for option in decision.listed if option.is_rough}
    notes[str(decision.played)] = " (played)"
    rows = [
        (
            f"{option}{notes.get(str(option), '')}",
            option.equity_text,
            f"{option.chances.win:.1%}",
        )
        for option in decision.listed
    ]
    heading = "Cube action" if decision.kind == "cube" else decision.kind.title()
    return table((heading, "Equity", "Wins"), rows, "lrr", form="markdown")


def _move(scene: Scene) -> str:
    """As a line of a transcript."""
    words = (
        scene.player is not None and scene.is_turn and f"{scene.turn}.",
        scene.player is not None and scene.player.letter,
        scene.text,
        scene.mark,
        scene.reroll and f"→ {scene.reroll}",
    )
    return " ".join(word for word in words if word)


def _equity(scene: Scene) -> str:
    return "".join(f" (equity {played_equity_text(decision)})" for decision in scene.decisions[-1:])


def _quoted(blocks: Iterable[str]) -> str:
    return "\n".join(f"> {line}".rstrip() for line in "\n\n".join(blocks).split("\n"))


class Article:
    """`diagrams` maps each file name that the text refers to, in `folder`, to its SVG."""

    def __init__(self, stories: list[MatchStory], folder: str, look: Look) -> None:
        self.folder, self.look = folder, look
        self.diagrams: dict[str, str] = {}
        self.text = "\n\n".join(block for story in stories for block in self._match(story) if block)
        self.text += "\n"

    def _match(self, story: MatchStory) -> Iterator[str]:
        yield f"# {markdown(story.title)}"
        yield markdown(story.subtitle)
        yield from map(markdown, story.remarks)
        for fault, _ in story.faults:
            guess = f" The replay goes on from a guess: {fault.guess}." if fault.guess else ""
            text = " ".join([f"{fault.message}.{guess}", *repairs_text(fault)])
            yield f"**Line {fault.span.line}:** {markdown(text)}"
        if story.games and story.review.level:
            yield table(*players_table(story.review), form="markdown")
            yield markdown(stakes_text(story.review))
        for game in story.games:
            yield from self._game(game, story.names)
        if story.games:
            yield "---"
            yield from map(markdown, self._method(story))

    def _method(self, story: MatchStory) -> Iterator[str]:
        if not (level := story.review.level):
            yield _ARROWS
            return
        yield " ".join([f"Analysed by blotbook at level {level}.", _ARROWS, *story.notes])
        yield " ".join(f"{term} is {meaning}" for term, meaning in LEGEND.items())

    def _game(self, game: GameStory, names: tuple[str, str]) -> Iterator[str]:
        yield f"## {markdown(game.title)}"
        if game.review.decisions:
            yield markdown(" ".join(map(tally_text, names, game.tallies)))
        yield from self._line(game.scenes, names, game.setup, main=True)

    def _line(
        self, scenes: list[Scene], names: tuple[str, str], setup: list[str], *, main: bool
    ) -> Iterator[str]:
        """In a side line the author chooses the key moments, and each move has its equity."""
        # The moves since the last key moment.
        passage = [*setup]
        for scene in scenes:
            is_key = scene.wants_diagram or (scene.is_notable if main else bool(scene.faults))
            if scene.statement:
                passage.append(_move(scene) if main else _move(scene) + _equity(scene))
            told = [*scene.remarks, scene.aid_note] if scene.aid_note else scene.remarks
            stops = is_key or told or scene.branches or scene is scenes[-1]
            if passage and stops:
                yield "\n".join(f"    {printable(line)}" for line in passage)
                passage = []
            if is_key:
                if main:
                    yield f"### {markdown(scene.title)}"
                yield self._diagram(scene, names)
                if scene.caution:
                    yield f"*{markdown(scene.caution)}*"
            yield from (f"**{scene.mark.title()}:** {markdown(f.message)}." for f in scene.faults)
            yield from map(markdown, told)
            if is_key and main:
                yield from self._verdicts(scene, names)
            for branch in scene.branches:
                yield _quoted(filter(None, self._branch(branch, scene, names)))
                yield from map(markdown, branch.afterword)

    def _diagram(self, scene: Scene, names: tuple[str, str]) -> str:
        if scene.situation is None:
            return ""
        name = f"{scene.anchor}.svg"
        self.diagrams[name] = draw_diagram(
            scene.situation, names, scene.drawn, scene.title, self.look
        )
        return f"![{markdown(scene.title)}]({quote(f'{self.folder}/{name}')})"

    def _verdicts(self, scene: Scene, names: tuple[str, str]) -> Iterator[str]:
        for decision in scene.mistakes:
            yield f"**Engine:** {markdown(verdict(decision, names))}"
            yield _options(decision)
        if not scene.mistakes:
            yield from map(_options, scene.decisions[-1:])

    def _branch(self, branch: Branch, parent: Scene, names: tuple[str, str]) -> Iterator[str]:
        replaced = _move(parent) + _equity(parent) if parent.statement else parent.title.lower()
        yield f"**Instead of {markdown(replaced)}:**"
        yield from map(markdown, branch.foreword)
        yield from self._line(branch.scenes, names, [], main=False)
