"""Replays the lines that state a position: `has`, `holds`, `discards` and `cube`.

Before the first turn, or after the position was lost, they set it. Otherwise they are checkpoints.
"""

from collections import Counter

from blotbook.analysis.replay.state import GameState
from blotbook.analysis.rules.cube import Betting, Cube, past_limit
from blotbook.analysis.rules.dice import Holdings
from blotbook.analysis.rules.has_lines import Sides, has_line, join, read_side
from blotbook.analysis.rules.rulings import Foul
from blotbook.notation import limits
from blotbook.notation.actions import OFF, pair_name
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.diagnostics import Code
from blotbook.notation.records import BLACK, WHITE, CubeAt, Discards, Has, Holds, Player
from blotbook.notation.wording import counted, listed


def replay_has(state: GameState, has: Has) -> None:
    if any(earlier.player is has.player for earlier, _ in state.unsaid.position):
        settle_position(state)
    try:
        side = read_side(state.rules, has)
    except Foul as foul:
        state.report(foul, has, has.player)
        state.lose_position()
        return
    if state.rules.family.forgets_waiting(side, has):
        off = counted(side.counts[OFF], "die", "dice")
        message = f"{{us}} has dice outside home and {off} unlisted, which count as borne off"
        state.report(Foul(Code.MISSING_BONEYARD, f"{message}: is in(n) missing?"), has, has.player)
    state.unsaid.position += ((has, side),)
    if len(state.unsaid.position) == 2:
        settle_position(state)


def settle_position(state: GameState) -> None:
    """Puts the waiting `has` lines on the board."""
    lines, state.unsaid.position = state.unsaid.position, ()
    fresh = state.recovery.lost or state.situation.first_turn
    last = lines[-1][0]
    if fresh and len(lines) < 2:
        if not state.recovery.lost:
            message = "{us} has a `has` line, so {them} needs one too"
            state.report(Foul(Code.BAD_POSITION, message), last, last.player)
            state.lose_position()
        return
    stated = {has.player: (has, side) for has, side in lines}
    placed = {
        player: has_line(state.rules, state.situation.sides, player).charges for player in Player
    }
    sides = list(state.situation.sides)
    for player, (has, side) in stated.items():
        sides[player], placed[player] = side, has.charges
    try:
        for player in (last.player, last.player.opponent):
            other = player.opponent
            sides[other] = join(state.rules, sides[player], sides[other], placed[player])
    except Foul as foul:
        if fresh or len(lines) == 2:
            state.report(foul, stated[player][0], player)
        else:
            _report_difference(state, last)
        state.lose_position()
        return
    if fresh:
        state.change(player=WHITE, first_turn=False)
        state.unsaid.player, state.recovery.lost = True, False
        if state.turns:
            state.unsaid.pairs = frozenset()
    else:
        old, new = state.situation.sides, (sides[WHITE], sides[BLACK])
        differing = (has for has, _ in lines if _key(state, has, new) != _key(state, has, old))
        if first := next(differing, None):
            _report_difference(state, first)
    state.change(sides=(sides[WHITE], sides[BLACK]))


def _key(state: GameState, has: Has, sides: Sides) -> object:
    line = has_line(state.rules, sides, has.player)
    return line.pieces, sorted(line.charges), line.buttons


def _report_difference(state: GameState, has: Has) -> None:
    replayed = statement_text(has_line(state.rules, state.situation.sides, has.player))
    state.report(Foul(Code.CHECKPOINT, f"by the replay, {replayed}"), has, has.player)


def replay_holds(state: GameState, holds: Holds) -> None:
    rules, player = state.rules, holds.player
    if not rules.variant.pairs:
        if not state.recovery.lost:
            message = f"nobody holds pairs in {rules.variant.title}: is the Variant tag missing?"
            state.report(Foul(Code.BAD_HOLDING, message), holds, player)
        state.lose_position()
        return
    holdings, first_turn = state.situation.holdings, state.situation.first_turn
    differs = bool(Counter(filter(None, holdings.hands[player])) - Counter(holds.pairs))
    if first_turn and not state.recovery.lost and player not in state.unsaid.pairs:
        tied = not holdings.known or (not state.unsaid.pairs and holdings.starter() is None)
        if differs and not tied:
            message = "{us} already has pairs, and they are rolled again only after a full tie"
            state.report(Foul(Code.BAD_HOLDING, message), holds, player)
        if differs or tied:
            holdings, state.unsaid.pairs = Holdings.unknown(rules), frozenset(Player)
    elif differs and len(holds.pairs) == rules.variant.pairs:
        held = listed(map(pair_name, holdings.hands[player]))
        state.report(Foul(Code.CHECKPOINT, f"by the replay, {{us}} holds {held}"), holds, player)
        state.change(holdings=holdings.with_hand(player, holds.pairs)._replace(aside=None))
        return
    state.unsaid.pairs -= {player}
    try:
        holdings = holdings.dealt(rules, player, holds.pairs)
    except Foul as foul:
        state.report(foul, holds, player)
        holdings = holdings.with_hand(player, (None,) * rules.variant.pairs)
    state.change(holdings=holdings)
    if first_turn:
        state.change(player=state.situation.starter or WHITE)


def replay_discards(state: GameState, line: Discards) -> None:
    holdings = state.situation.holdings
    try:
        stated = holdings.discarded(state.rules, line.tiles)
    except Foul as foul:
        state.report(foul, line)
        state.change(holdings=holdings._replace(aside=None))
        return
    if state.turns and holdings.aside is not None and {*holdings.aside} != {*line.tiles}:
        replayed = " ".join(map(pair_name, holdings.aside)) or "none"
        state.report(Foul(Code.CHECKPOINT, f"by the replay, the discards are {replayed}"), line)
    state.change(holdings=stated)


def replay_cube(state: GameState, line: CubeAt) -> None:
    cube, replayed = Cube(line.value, line.owner), state.situation.cube
    if line.value.bit_count() != 1 or line.value > limits.CUBE_VALUE:
        state.report(Foul(Code.BAD_POSITION, "the cube shows 1, 2, 4, 8 and so on"), line)
        state.recovery.stakes_unknown = True
        return
    if cube != Cube() and not state.rules.cube:
        state.report(Foul(Code.CUBE_UNAVAILABLE, "this match is played without the cube"), line)
    elif why := past_limit(state.rules, line.value):
        state.report(Foul(Code.CUBE_UNAVAILABLE, why), line)
    elif line.value == 1 and line.owner is not None:
        state.report(Foul(Code.BAD_POSITION, "nobody owns a cube that shows 1"), line)
    elif line.value > 1 and line.owner is None and state.rules.length and state.unsaid.player:
        message = f"a match has no centred cube at {line.value}, as it has no automatic doubles"
        state.report(Foul(Code.CENTRED_CUBE, message), line)
    elif cube != replayed and state.recovery.checks_stakes and not state.unsaid.player:
        owner = "centred" if replayed.owner is None else "{us}'s"
        message = f"by the replay, the cube is {owner}, at {replayed.value}"
        state.report(Foul(Code.CHECKPOINT, message), line, replayed.owner or WHITE)
    state.situation = state.situation.with_betting(Betting(cube))
