"""Replays the lines that state a position: `has`, `holds` and `cube`.

Before the first turn, or after the position was lost, they set it. Otherwise they are checkpoints.
"""

from collections import Counter

from blotbook.analysis.replay.table import Table
from blotbook.analysis.rules.cube import Betting, past_limit
from blotbook.analysis.rules.dice import Holdings
from blotbook.analysis.rules.has_lines import Sides, has_line, join, lacks_boneyard, read_side
from blotbook.analysis.rules.rulings import Foul
from blotbook.analysis.rules.scoring import Cube
from blotbook.notation import limits
from blotbook.notation.actions import OFF, pair_name
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.diagnostics import Code
from blotbook.notation.records import BLACK, WHITE, CubeAt, Has, Holds, Player
from blotbook.notation.wording import counted, listed


def replay_has(table: Table, has: Has) -> None:
    if any(earlier.player is has.player for earlier, _ in table.position_lines):
        settle_position(table)
    try:
        side = read_side(table.rules, has)
    except Foul as foul:
        table.report(foul, has, has.player)
        table.lose_position()
        return
    if lacks_boneyard(side, has):
        off = counted(side.counts[OFF], "die", "dice")
        message = f"{{us}} has dice outside home and {off} unlisted, which count as borne off"
        table.report(Foul(Code.MISSING_BONEYARD, f"{message}: is in(n) missing?"), has, has.player)
    table.position_lines += ((has, side),)
    if len(table.position_lines) == 2:
        settle_position(table)


def settle_position(table: Table) -> None:
    """Puts the waiting `has` lines on the board."""
    lines, table.position_lines = table.position_lines, ()
    fresh = table.lost or table.opening
    last = lines[-1][0]
    if fresh and len(lines) < 2:
        if not table.lost:
            message = "{us} has a `has` line, so {them} needs one too"
            table.report(Foul(Code.BAD_POSITION, message), last, last.player)
            table.lose_position()
        return
    stated = {has.player: (has, side) for has, side in lines}
    placed = {player: has_line(last.span, player, table.sides).charges for player in Player}
    sides = list(table.sides)
    for player, (has, side) in stated.items():
        sides[player], placed[player] = side, has.charges
    try:
        for player in (last.player, last.player.opponent):
            other = player.opponent
            sides[other] = join(table.rules, sides[player], sides[other], placed[player])
    except Foul as foul:
        if fresh or len(lines) == 2:
            table.report(foul, stated[player][0], player)
        else:
            _report_difference(table, last)
        table.lose_position()
        return
    if fresh:
        table.player, table.opening, table.lost = None, False, False
        if table.turns:
            table.dealt = frozenset(Player)
    else:
        new = (sides[WHITE], sides[BLACK])
        differing = (has for has, _ in lines if _key(has, new) != _key(has, table.sides))
        if first := next(differing, None):
            _report_difference(table, first)
    table.sides = (sides[WHITE], sides[BLACK])


def _key(has: Has, sides: Sides) -> object:
    line = has_line(has.span, has.player, sides)
    return line.pieces, sorted(line.charges), line.buttons


def _report_difference(table: Table, has: Has) -> None:
    replayed = statement_text(has_line(has.span, has.player, table.sides))
    table.report(Foul(Code.CHECKPOINT, f"by the replay, {replayed}"), has, has.player)


def replay_holds(table: Table, holds: Holds) -> None:
    rules, player = table.rules, holds.player
    if not rules.variant.pairs:
        if not table.lost:
            message = f"nobody holds pairs in {rules.variant.title}: is the Variant tag missing?"
            table.report(Foul(Code.BAD_HOLDING, message), holds, player)
        table.lose_position()
        return
    tied = len(table.dealt) == 2 and table.holdings.known and table.holdings.starter() is None
    if table.opening and not table.lost and player in table.dealt:
        if tied or not table.holdings.known:
            table.holdings, table.dealt = Holdings.unknown(rules), frozenset()
        elif _differs(table, holds):
            message = "{us} already has pairs, and they are rolled again only after a full tie"
            table.report(Foul(Code.BAD_HOLDING, message), holds, player)
            table.holdings, table.dealt = Holdings.unknown(rules), frozenset()
    elif _differs(table, holds) and len(holds.pairs) == rules.variant.pairs:
        held = listed(map(pair_name, table.holdings.hands[player]))
        table.report(Foul(Code.CHECKPOINT, f"by the replay, {{us}} holds {held}"), holds, player)
        table.holdings = table.holdings.with_hand(player, holds.pairs)._replace(aside=None)
        return
    table.dealt |= {player}
    try:
        table.holdings = table.holdings.dealt(rules, player, holds.pairs)
    except Foul as foul:
        table.report(foul, holds, player)
        table.holdings = table.holdings.with_hand(player, (None,) * rules.variant.pairs)


def _differs(table: Table, holds: Holds) -> bool:
    return bool(Counter(filter(None, table.holdings.hands[holds.player])) - Counter(holds.pairs))


def replay_cube(table: Table, line: CubeAt) -> None:
    cube, replayed = Cube(line.value, line.owner), table.betting.cube
    if line.value.bit_count() != 1 or line.value > limits.CUBE_VALUE:
        table.report(Foul(Code.BAD_POSITION, "the cube shows 1, 2, 4, 8 and so on"), line)
        table.stakes_unknown = True
        return
    if cube != Cube() and not table.rules.cube:
        table.report(Foul(Code.CUBE_UNAVAILABLE, "this match is played without the cube"), line)
    elif why := past_limit(table.rules, line.value):
        table.report(Foul(Code.CUBE_UNAVAILABLE, why), line)
    elif line.value == 1 and line.owner is not None:
        table.report(Foul(Code.BAD_POSITION, "nobody owns a cube that shows 1"), line)
    elif table.player is not None and cube != replayed and not (table.lost or table.stakes_unknown):
        owner = "centred" if replayed.owner is None else "{us}'s"
        message = f"by the replay, the cube is {owner}, at {replayed.value}"
        table.report(Foul(Code.CHECKPOINT, message), line, replayed.owner or WHITE)
    table.betting = Betting(cube)
