"""The cube, doubles and their answers."""

from typing import NamedTuple

from blotbook.analysis.rules.rulings import Foul
from blotbook.analysis.rules.variants import Rules
from blotbook.notation import limits
from blotbook.notation.diagnostics import Code
from blotbook.notation.records import Call, Player


class Cube(NamedTuple):
    value: int = 1
    owner: Player | None = None

    def turned(self, owner: Player) -> "Cube":
        return Cube(2 * self.value, owner)

    def worth(self, rules: Rules, multiple: int) -> int:
        """The points for a single game, gammon or backgammon at this cube."""
        unturned = self.value == 1 or self.owner is None
        return self.value * (1 if rules.jacoby and unturned else multiple)


def past_limit(rules: Rules, value: int) -> str:
    """Why the cube cannot show a value, or nothing if it can."""
    return f"the cube's limit is {rules.cube_limit:,}" if value > rules.cube_limit else ""


class Betting(NamedTuple):
    cube: Cube = Cube()
    # Who has doubled and awaits an answer.
    doubler: Player | None = None
    # Who has just beavered or raccooned, and may be raccooned in turn.
    raiser: Player | None = None

    def check_answer(self, rules: Rules, player: Player, call: Call) -> None:
        if call in (Call.BEAVERS, Call.RACCOONS) and not rules.beavers:
            why = "only money sessions have beavers" if rules.length else "beavers are off"
            raise Foul(Code.CUBE_UNAVAILABLE, why)
        raised = {Call.BEAVERS: 4, Call.RACCOONS: 2}.get(call, 0) * self.cube.value
        if why := past_limit(rules, raised):
            raise Foul(Code.CUBE_UNAVAILABLE, why)
        if self.raiser is player.opponent and call in (Call.RACCOONS, Call.TAKES):
            return
        if self.raiser is player.opponent and call is Call.DROPS:
            refused = "a beaver" if self.cube.owner is player.opponent else "a raccoon"
            raise Foul(Code.CUBE_RESPONSE, f"{refused} cannot be dropped: {{us}} can only resign")
        if call is Call.RACCOONS:
            raise Foul(Code.CUBE_RESPONSE, "a raccoon answers a beaver, and {them} made none")
        if self.doubler is player:
            raise Foul(Code.CUBE_RESPONSE, "{us} doubled, so it is for {them} to answer")
        if self.doubler is None:
            raise Foul(Code.CUBE_RESPONSE, f"{{us}} {call}, but {{them}} has not doubled")

    def after(self, player: Player, call: Call) -> "Betting":
        """The state after a call, unchecked. An answer to nothing changes nothing."""
        if call is Call.DOUBLES:
            return Betting(self.cube, doubler=player)
        if call is Call.RACCOONS and self.raiser is not None:
            doubled = min(2 * self.cube.value, limits.CUBE_VALUE)
            return Betting(Cube(doubled, self.cube.owner), raiser=player)
        if self.doubler is None or call is Call.DROPS:
            return Betting(self.cube)
        taker = self.doubler.opponent
        if call is Call.BEAVERS:
            return Betting(self.cube.turned(taker).turned(taker), raiser=taker)
        return Betting(self.cube.turned(taker))

    @property
    def stake(self) -> int:
        """The value that the last call put on the table."""
        return self.cube.value * (1 if self.doubler is None else 2)
