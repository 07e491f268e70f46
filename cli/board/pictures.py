"""The boards that the page shows: a turn under way, an earlier one, and the opponent's in steps."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from blotbook.analysis.play.midway import Midway
from blotbook.analysis.replay.results import Event
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.power.plays import stages
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.render.narration import Narrator
from blotbook.cli.render.svg.board import Picture, draw_position
from blotbook.cli.render.svg.layout import BAR_X, HEIGHT, MIDDLE, WIDTH, slot
from blotbook.cli.render.svg.plays import draw_play, draw_question, draw_statement, drawing
from blotbook.cli.render.svg.power import thrown_dice
from blotbook.cli.render.svg.shapes import use
from blotbook.notation.actions import IN, OFF, Action, Roll, pair_name
from blotbook.notation.records import CubeAction, Player, Turn
from blotbook.notation.wording import listed

Names = tuple[str, str]


def _pieces(table: Situation) -> Iterator[tuple[str, int, int, float, float]]:
    """Each with its colour, its place, its face and where it lies, for the page to slide it."""
    for player, side in zip(Player, table.sides, strict=True):
        for place, count in enumerate(side.counts):
            has_faces = bool(side.faces) and OFF < place < IN
            for index in range(count):
                face = side.faces[place][-1 - index] if has_faces else 0
                yield player.letter, place, face, *slot(place, player, index, count, dice=has_faces)


class Artist(NamedTuple):
    names: Names
    bottom: Player
    # Against the engine, the points keep this player's numbers.
    numbered_for: Player | None

    def svg(self, picture: Picture, table: Situation, title: str = "The board") -> str:
        if self.numbered_for is not None:
            picture.table[1] = f'<use href="#numbers-{self.numbered_for.letter}"/>'
        pieces = json.dumps([*_pieces(table)], separators=(",", ":"))
        return (
            f'<svg class="board{" flipped" if self.bottom else ""}" viewBox="0 0 {WIDTH} {HEIGHT}" '
            f'role="group" aria-label="{title}" data-pieces=\'{pieces}\'>{picture}</svg>'
        )

    def marks(self, table: Situation, roll: Roll, actions: tuple[Action, ...], style: str) -> str:
        _, under, _, over = draw_play(table, self.names, roll, actions)
        return f'<g class="{style}">{"".join(under + over)}</g>'

    def advised(self, table: Situation, play: Play) -> str:
        return self.marks(table, play.roll, table.rules.notate(table.position, play), "best")

    def turn(self, turn: Midway, *, dice_left: bool = True) -> Picture:
        table = turn.situation.with_position(turn.position)
        if turn.state:
            picture = draw_position(table, self.names)
            picture.pieces.extend(thrown_dice(turn.situation, turn.state))
            return picture
        picture = draw_play(table, self.names, turn.roll, ())
        if dice_left and not turn.is_illegal:
            left = BAR_X + (-154 if table.player else 154) - 21 * (len(turn.dice) - 1)
            for index, die in enumerate(turn.dice):
                picture.table.append(
                    use(f"die{die}", left + 42 * index, MIDDLE, table.player.letter)
                )
        return picture

    def narrator(self, table: Situation) -> Narrator:
        return Narrator(turned=self.numbered_for not in (None, table.player), die="die")

    def sentences(self, table: Situation, play: Play) -> list[str]:
        """Only a turn of power-transfer needs telling."""
        if not table.rules.family.has_transfers:
            return []
        return [
            *map(self.narrator(table).sentence, stages(table.position, play, table.rules.house))
        ]

    def headline(self, event: Event) -> str:
        said, name = event.statement, self.names[event.statement.player]
        if isinstance(said, CubeAction):
            return f"{name} {said.call}."
        if not isinstance(said, Turn):
            return f"{name} is to play."
        # The notation would have the mover's numbers, which need not be those on the board.
        deeds = [f"{'picks' if event.before.hand else 'rolls'} {said.roll}"]
        if not said.moves:
            deeds.append("cannot move")
        elif event.after and event.before.position.points_hit_in(event.after):
            deeds.append("hits")
        if said.reroll:
            deeds.append(f"rolls that pair again for {pair_name(said.reroll)}")
        return f"{name} {listed(deeds)}."

    def frames(self, event: Event) -> Iterator[tuple[str, str]]:
        """Each step of an action, as a board and its caption."""
        table, said, play, headline = (
            event.before,
            event.statement,
            event.play,
            self.headline(event),
        )
        if not (isinstance(said, Turn) and play):
            yield self.svg(draw_statement(table, self.names, said), table), headline
        elif table.rules.family.has_transfers:
            yield self.svg(draw_question(table, self.names, play.roll), table), headline
            drawn = drawing(table).draw_stages(table, self.names, play)
            steps = stages(table.position, play, table.rules.house)
            for (picture, *_), stage in zip(drawn, steps, strict=True):
                after = table.with_position(stage.after.position)
                yield self.svg(picture, after), self.narrator(table).sentence(stage)
        else:
            for count in range(len(play.steps) + 1):
                turn = Midway.of(table, play._replace(steps=play.steps[:count]))
                yield self.svg(self.turn(turn), table.with_position(turn.position)), headline
