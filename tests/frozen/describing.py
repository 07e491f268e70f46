"""A replay as plain text, through only what every release has."""

from blotbook.analysis.referee import replay
from blotbook.notation import read, write_blot


def _side(side):
    pieces = (f"{piece}x{count}" for piece, count in side.pieces())
    return " ".join(
        [*pieces, *map(str, side.charges), f"buttons {side.buttons}" if any(side.buttons) else ""]
    ).strip()


def _moment(situation):
    value, owner = situation.cube
    us, them = map(_side, situation.position)
    return f"{situation.player.letter} [{us}] [{them}] {situation.hand} cube {value} {owner}"


def described(path):
    lines = []
    for match in read(path):
        result = replay(match, repair=False)
        lines += [
            f"== {result.names}, {result.rules.describe()}: {result.score}, won by {result.winner}"
        ]
        lines += [
            f"   {tag.name} = {tag.value} {[*map(str, tag.remarks)]}" for tag in match.tags.values()
        ]
        tidy = write_blot([match]).split("\n")
        lines += [f"   | {line}" for line in tidy if line and not line.startswith("[")]
        for game in result.games:
            lines += [f"{event.turn:>4} {_moment(event.before)}" for event in game.events]
            outcome = game.result and (game.result.winner.letter, game.result.points)
            lines += [f" end {_moment(game.end)}: {outcome}"]
        lines += [f"{d.span.line:>4} {d.severity} {d.code}" for d in result.diagnostics]
    return "\n".join(lines) + "\n"
