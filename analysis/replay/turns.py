"""Replays a turn: whose it is, the roll, the play and the re-roll."""

from math import inf

from blotbook.analysis.replay.results import Event
from blotbook.analysis.replay.state import GameState
from blotbook.analysis.replay.unwritten import judge_blank, judge_outcome
from blotbook.analysis.rules.dice import Holdings, check_dice, totals
from blotbook.analysis.rules.position import Position
from blotbook.analysis.rules.rulings import Foul, Ruling
from blotbook.analysis.rules.scoring import Result
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import OFF, new_tuple
from blotbook.notation.diagnostics import Code, Trait
from blotbook.notation.records import Blank, ToPlay, Turn
from blotbook.notation.wording import listed


def replay_turn(state: GameState, turn: Turn) -> None:
    player = turn.player
    _close_previous(state, turn)
    log, recovery = state.log, state.recovery
    errors, logged = log.errors, len(log.diagnostics)
    if not recovery.lost:
        _check_start(state, turn)
    if recovery.lost:
        state.turns += 1
        recovery.unchecked += log.faulted is not turn
        state.lose_position()
        return

    before = state.situation.seen_by(player)
    play, after, foul, warnings = _judge(before, turn)
    if (foul or warnings) and _is_cut_short(state, turn, foul):
        log.events.append(Event(ToPlay(turn.span, player, turn.roll), before, state.turns + 1))
        return
    if foul and turn.moves and not turn.stands and state.deadlocked:
        state.report_deadlock(turn)
        return
    state.turns += 1
    holdings = before.holdings
    if before.rules.variant.pairs:
        holdings = _next_pairs(state, turn)
    elif turn.reroll or turn.missed:
        message = f"{state.rules.variant.title} has no re-rolls: is the Variant tag missing?"
        state.report(Foul(Code.BAD_HOLDING, message), turn, player)
        state.lose_position()
    if foul:
        state.report(_explained(foul, turn, state), turn, player)
    for warning in warnings:
        # After a guess, the hit may exist only in that guess.
        checks_marks = state.native and turn.span.line < (recovery.guessed_from or inf)
        if checks_marks or not warning.code.has(Trait.HIT_MARK):
            state.report(warning, turn, player)
    event = new_tuple(Event, (turn, before, state.turns, play, after, log.faulted is not turn))
    log.events.append(event)
    error = log.diagnostics[logged] if log.errors > errors else None
    if error:
        log.scenes[error.span] = event

    if after is None:
        state.lose_position()
    elif not recovery.lost:
        _move(state, before, after, holdings)
        if error and turn.stands:
            log.let_stand(logged)
        elif error and error.code.has(Trait.OUT_OF_TURN):
            recovery.doubtful, recovery.out_of_turn = True, error.span


def _is_cut_short(state: GameState, turn: Turn, foul: Foul | None) -> bool:
    """Whether a resignation came before the play was finished. Reports a half-made one."""
    if foul and foul.code is Code.UNPLAYED_DIE and turn.is_last and turn.moves and not turn.stands:
        message = f"{{us}}'s {turn.roll} is half played when the game is resigned, and is left out"
        state.report(Foul(Code.HALF_PLAY, message), turn, turn.player)
        return True
    return turn.blank is Blank.LAST


def replay_to_play(state: GameState, question: ToPlay) -> None:
    _close_previous(state, question)
    if state.recovery.lost:
        return
    _check_start(state, question)
    if state.recovery.lost:
        return
    player = question.player
    if question.roll and state.rules.variant.pairs:
        try:
            state.situation.holdings.picked(player, question.roll.pair)
        except Foul as foul:
            state.report(foul, question, player)
    sound = state.log.faulted is not question
    before = state.situation.seen_by(player)
    state.log.events.append(Event(question, before, state.turns + 1, sound=sound))
    if not state.situation.first_turn:
        state.situation, state.unsaid.player = before, False


def _close_previous(state: GameState, statement: Turn | ToPlay) -> None:
    """Reports what should have been written before this roll."""
    if state.unsaid.reroll:
        state.report_unrolled()
    doubler = state.situation.doubler
    if doubler is not None:
        if state.recovery.checks_stakes:
            message = "{us} doubled, and {them} has not taken or dropped"
            state.report(Foul(Code.CUBE_RESPONSE, message), statement, doubler)
        state.change(cube=state.situation.cube.turned(doubler.opponent), doubler=None)
        state.recovery.stakes_unknown = True
    elif state.situation.raiser is not None:
        state.change(raiser=None)


def _check_start(state: GameState, statement: Turn | ToPlay) -> None:
    player = statement.player
    if state.unsaid.player:
        _check_first_turn(state, statement)
    elif player is not state.situation.player:
        state.report(Foul(Code.WRONG_TURN, "it is {them}'s turn, not {us}'s"), statement, player)
    roll = statement.roll
    if roll and (state.situation.first_turn or roll.red or len(roll.dice) != 2 or 0 in roll.dice):
        try:
            check_dice(state.rules.variant, roll, first_turn=state.situation.first_turn)
        except Foul as foul:
            state.report(foul, statement, player)
            if not (roll.is_double and roll.dice[0]):
                state.lose_position()


def _check_first_turn(state: GameState, statement: Turn | ToPlay) -> None:
    variant, player = state.rules.variant, statement.player
    if variant.pairs and state.unsaid.pairs:
        missing = player if player in state.unsaid.pairs else player.opponent
        message = (
            f"{{us}}'s pairs are missing: write `{missing.letter} holds` before the first turn"
        )
        state.report(Foul(Code.BAD_HOLDING, message), statement, missing)
        state.unsaid.pairs = frozenset()
    if not state.situation.first_turn or state.situation.starter is player:
        return
    if variant.white_opens:
        message = "White starts, so the first turn is {them}'s"
    elif not (variant.pairs and state.situation.holdings.known):
        return
    elif state.situation.starter is None:
        message = "every pair total ties, so both players roll their pairs again"
    else:
        hands = state.situation.holdings.hands
        ours, theirs = listed(totals(hands[player])), listed(totals(hands[player.opponent]))
        message = f"{{them}} starts, with {theirs} against {{us}}'s {ours}"
    state.report(Foul(Code.WRONG_STARTER, message), statement, player)


def _judge(before: Situation, turn: Turn) -> Ruling:
    if turn.blank:
        return judge_blank(before.rules, before.position, turn.roll)
    if turn.outcome:
        return judge_outcome(before.rules, before.position, turn.roll, turn.outcome)
    return before.rules.judge(before.position, turn.roll, turn.actions)


def _explained(foul: Foul, turn: Turn, state: GameState) -> Foul:
    """Some programs write a game's last play in both columns."""
    previous = state.log.events[-1].statement if state.log.events else None
    if not (isinstance(previous, Turn) and previous.player is not turn.player and turn.actions):
        return foul
    if (previous.roll, previous.actions) == (turn.roll, turn.actions):
        return Foul(foul.code, f"{foul.message}; this repeats {{them}}'s last play", foul.action)
    return foul


def _next_pairs(state: GameState, turn: Turn) -> Holdings:
    rules, player, pair = state.rules, turn.player, turn.roll.pair
    holdings = state.situation.holdings
    try:
        holdings = holdings.picked(player, pair).put_back(rules, pair)
    except Foul as foul:
        state.report(foul, turn, player)
        # Any of the held pairs may have been the one that was played.
        unknown = (None,) * (rules.variant.pairs - 1)
        holdings = holdings.with_hand(player, unknown)._replace(aside=None)
    if not (turn.reroll or turn.missed or state.unsaid.no_rerolls):
        state.unsaid.reroll = turn
    try:
        return holdings.drawn(rules, player, turn.reroll)
    except Foul as foul:
        state.report(foul, turn, player)
        return holdings.drawn(rules, player, None)


def _move(state: GameState, before: Situation, after: Position, holdings: Holdings) -> None:
    us, them = after
    state.situation = before.next_turn(after, holdings)
    state.unsaid.player = False
    if us.counts[OFF] and us.all_off:
        multiple = them.loss_multiple()
        points = before.cube.worth(before.rules, multiple)
        state.result = Result(before.player, points, multiple, "played out")
        state.unsaid.reroll = None
