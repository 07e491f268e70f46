"""Replays a turn: whose it is, the roll, the play and the re-roll."""

from blotbook.analysis.replay.results import Event
from blotbook.analysis.replay.rolls import check_dice
from blotbook.analysis.replay.table import Table
from blotbook.analysis.replay.unwritten import judge_blank, judge_outcome
from blotbook.analysis.rules.cube import Betting
from blotbook.analysis.rules.dice import totals
from blotbook.analysis.rules.position import Position
from blotbook.analysis.rules.rulings import Foul, Ruling
from blotbook.analysis.rules.scoring import Result
from blotbook.notation.actions import OFF
from blotbook.notation.diagnostics import Code
from blotbook.notation.records import Blank, Call, Player, ToPlay, Turn
from blotbook.notation.wording import listed

_MARK_WARNINGS = (Code.UNMARKED_HIT, Code.FALSE_HIT)
_OUT_OF_TURN = (Code.WRONG_TURN, Code.WRONG_STARTER)


def replay_turn(table: Table, turn: Turn) -> None:
    player = turn.player
    _close_previous(table, turn)
    errors, logged = table.errors, len(table.diagnostics)
    if not table.lost:
        _check_start(table, turn)
    if table.lost:
        table.turns += 1
        table.unchecked += not table.faulted(turn)
        table.lose_position()
        return

    before = table.situation(player)
    ruling = _judge(table, turn, before.position)
    if turn.blank is Blank.LAST and (ruling.foul or ruling.warnings):
        table.events.append(Event(ToPlay(turn.span, player, turn.roll), before, table.turns + 1))
        return
    table.turns += 1
    if table.rules.variant.pairs:
        _change_pairs(table, turn)
    elif turn.reroll or turn.missed:
        message = f"{table.rules.variant.title} has no re-rolls: is the Variant tag missing?"
        table.report(Foul(Code.BAD_HOLDING, message), turn, player)
        table.lose_position()
    if ruling.foul:
        table.report(_explained(ruling.foul, turn, table), turn, player)
    for warning in ruling.warnings:
        if table.native or warning.code not in _MARK_WARNINGS:
            table.report(warning, turn, player)
    sound = not table.faulted(turn)
    table.events.append(Event(turn, before, table.turns, ruling.play, ruling.after, sound))
    if table.errors > errors:
        table.scenes[table.diagnostics[logged].span] = table.events[-1]

    if ruling.after is None:
        table.lose_position()
    elif not table.lost:
        _move(table, player, ruling.after)
        if table.errors > errors and turn.stands:
            table.let_stand(logged)
        elif table.errors > errors and table.diagnostics[logged].code in _OUT_OF_TURN:
            table.shaky, table.out_of_turn = True, table.diagnostics[logged].span


def replay_to_play(table: Table, question: ToPlay) -> None:
    _close_previous(table, question)
    if table.lost:
        return
    _check_start(table, question)
    if table.lost:
        return
    player = question.player
    if question.roll and table.rules.variant.pairs:
        try:
            table.holdings.picked(player, question.roll.pair)
        except Foul as foul:
            table.report(foul, question, player)
    sound = not table.faulted(question)
    table.events.append(Event(question, table.situation(player), table.turns + 1, sound=sound))
    if not table.opening:
        table.player = player


def _close_previous(table: Table, statement: Turn | ToPlay) -> None:
    """Reports what should have been written before this roll."""
    if table.unrolled:
        table.report_unrolled()
    cube, doubler, raiser = table.betting
    if doubler is not None:
        if not (table.lost or table.stakes_unknown):
            message = "{us} doubled, and {them} has not taken or dropped"
            table.report(Foul(Code.CUBE_RESPONSE, message), statement, doubler)
        table.betting = table.betting.after(doubler.opponent, Call.TAKES)
        table.stakes_unknown = True
    elif raiser is not None:
        table.betting = Betting(cube)


def _check_start(table: Table, statement: Turn | ToPlay) -> None:
    player = statement.player
    if table.player is None:
        _check_first_turn(table, statement)
    elif player is not table.player:
        table.report(Foul(Code.WRONG_TURN, "it is {them}'s turn, not {us}'s"), statement, player)
    roll = statement.roll
    if roll and (table.opening or roll.red or len(roll.dice) != 2 or 0 in roll.dice):
        try:
            check_dice(table.rules.variant, roll, opening=table.opening)
        except Foul as foul:
            table.report(foul, statement, player)
            if not (roll.is_double and roll.dice[0]):
                table.lose_position()


def _check_first_turn(table: Table, statement: Turn | ToPlay) -> None:
    variant, player = table.rules.variant, statement.player
    if variant.pairs and len(table.dealt) < 2:
        missing = player.opponent if player in table.dealt else player
        message = (
            f"{{us}}'s pairs are missing: write `{missing.letter} holds` before the first turn"
        )
        table.report(Foul(Code.BAD_HOLDING, message), statement, missing)
        table.dealt = frozenset(Player)
    if not table.opening or table.starter is player:
        return
    if variant.white_opens:
        message = "White starts, so the first turn is {them}'s"
    elif not (variant.pairs and table.holdings.known):
        return
    elif table.starter is None:
        message = "every pair total ties, so both players roll their pairs again"
    else:
        ours, theirs = (listed(totals(table.holdings.hands[p])) for p in (player, player.opponent))
        message = f"{{them}} starts, with {theirs} against {{us}}'s {ours}"
    table.report(Foul(Code.WRONG_STARTER, message), statement, player)


def _judge(table: Table, turn: Turn, position: Position) -> Ruling:
    if turn.blank:
        return judge_blank(table.rules, position, turn.roll)
    if turn.outcome:
        return judge_outcome(table.rules, position, turn.roll, turn.outcome)
    return table.rules.judge(position, turn.roll, turn.actions)


def _explained(foul: Foul, turn: Turn, table: Table) -> Foul:
    """Some programs write a game's last play in both columns."""
    previous = table.events[-1].statement if table.events else None
    if not (isinstance(previous, Turn) and previous.player is not turn.player and turn.actions):
        return foul
    if (previous.roll, previous.actions) == (turn.roll, turn.actions):
        return Foul(foul.code, f"{foul.message}; this repeats {{them}}'s last play", foul.action)
    return foul


def _change_pairs(table: Table, turn: Turn) -> None:
    rules, player, pair = table.rules, turn.player, turn.roll.pair
    try:
        holdings = table.holdings.picked(player, pair).put_back(rules, pair)
    except Foul as foul:
        table.report(foul, turn, player)
        # Any of the held pairs may have been the one that was played.
        unknown = (None,) * (rules.variant.pairs - 1)
        holdings = table.holdings.with_hand(player, unknown)._replace(aside=None)
    try:
        table.holdings = holdings.drawn(rules, player, turn.reroll)
    except Foul as foul:
        table.report(foul, turn, player)
        table.holdings = holdings.drawn(rules, player, None)
    if not (turn.reroll or turn.missed):
        table.unrolled = turn


def _move(table: Table, player: Player, after: Position) -> None:
    us, them = after
    table.sides = (them, us) if player else (us, them)
    table.player, table.opening = player.opponent, False
    if us.counts[OFF] and us.all_off:
        multiple = them.loss_multiple()
        points = table.betting.cube.worth(table.rules, multiple)
        table.result, table.unrolled = Result(player, points, multiple, "played out"), None
