"""Replays cube actions, resignations and stated results."""

from dataclasses import replace

from blotbook.analysis.replay.results import Event
from blotbook.analysis.replay.state import GameState
from blotbook.analysis.rules.rulings import Foul
from blotbook.analysis.rules.scoring import Result
from blotbook.notation.diagnostics import Code
from blotbook.notation.records import THE_MATCH, Call, CubeAction, Player, Resigns, Wins
from blotbook.notation.wording import counted, listed


def replay_cube_action(state: GameState, action: CubeAction) -> None:
    player, call, betting = action.player, action.call, state.situation.betting
    after = betting.after(player, call)
    checked = state.recovery.checks_stakes
    try:
        if checked and call is Call.DOUBLES:
            _check_double(state, player)
        elif checked:
            betting.check_answer(state.rules, player, call)
        turns_cube = call not in (Call.TAKES, Call.DROPS)
        if checked and turns_cube and action.value not in (None, after.stake):
            message = f"this turns the cube to {after.stake}, not {action.value}"
            raise Foul(Code.WRONG_CUBE, message + _hint(state, after.stake, action.value or 0))
    except Foul as foul:
        state.report(foul, action, player)
        state.recovery.stakes_unknown = True
    if not state.recovery.lost:
        if call is Call.DOUBLES and state.unsaid.player and not state.situation.first_turn:
            state.situation, state.unsaid.player = state.situation.seen_by(player), False
        doubler = player if call is Call.DOUBLES else betting.doubler
        before = state.situation if doubler is None else state.situation.seen_by(doubler)
        sound = not state.recovery.stakes_unknown
        state.log.events.append(Event(action, before, state.turns + 1, sound=sound))
    state.situation = state.situation.with_betting(after)
    if call is Call.DROPS and betting.doubler is not None:
        state.result = Result(betting.doubler, betting.cube.value, ending="drop")


def _hint(state: GameState, replayed: int, written: int) -> str:
    """Points to the cube, if turning it once or twice more would give the written figure."""
    possible = state.rules.cube and not state.situation.crawford and state.turns > 1
    return _doubt_the_cube(state) if possible and written in (2 * replayed, 4 * replayed) else ""


def _doubt_the_cube(state: GameState) -> str:
    state.recovery.cube_may_be_missing = True
    return "; a double and its take may be missing"


def _check_double(state: GameState, player: Player) -> None:
    cube, doubler, _ = state.situation.betting
    if doubler is not None:
        answering = "{them}" if doubler is player else "{us}"
        raise Foul(Code.CUBE_RESPONSE, f"{answering} has yet to take or drop the last double")
    if why := state.situation.seen_by(player).why_no_double():
        if cube.owner is player.opponent and state.turns > 3:
            why += _doubt_the_cube(state)
        raise Foul(Code.CUBE_UNAVAILABLE, why)
    if not state.unsaid.player and state.situation.player is not player:
        raise Foul(Code.WRONG_TURN, "it is {them}'s turn: {us} may only double before rolling")


def _needed(state: GameState, player: Player) -> list[int]:
    """The points that would win the match, by each reading of the score."""
    length = state.rules.length
    return [length - score[player] for score in state.scores if score[player] < length]


def replay_resignation(state: GameState, resigns: Resigns) -> None:
    winner, multiple = resigns.player.opponent, resigns.multiple
    if multiple != THE_MATCH:
        points = state.situation.cube.worth(state.rules, multiple)
    elif needed := _needed(state, winner):
        points = needed[0]
    else:
        state.report(Foul(Code.WRONG_RESULT, "there is no match to resign"), resigns)
        state.recovery.stakes_unknown = True
        return
    state.result = Result(winner, points, multiple, "resignation")


def replay_wins(state: GameState, wins: Wins) -> None:
    if not wins.has_points:
        points = state.result.points if state.result else state.situation.cube.value
        wins = replace(wins, points=points)
    claimed, result = Result(wins.player, wins.points), state.result
    # Who dropped is as doubtful as the cube, but who resigned or bore off is not.
    witnessed = result and not (state.recovery.stakes_unknown and result.ending in ("drop", ""))
    try:
        if result and witnessed and result.winner is not wins.player:
            state.recovery.disputed = True
            raise Foul(Code.WRONG_RESULT, _contradiction(result))
        if state.recovery.stakes_unknown or (state.recovery.lost and not result):
            state.result = claimed
        elif result:
            _check_points(state, result, wins)
        elif wins.settled:
            state.result = claimed._replace(ending="settlement")
        elif state.native:
            raise Foul(Code.WRONG_RESULT, _not_over(state, wins))
        else:
            state.result = _implied_resignation(state, wins)
    except Foul as foul:
        state.recovery.doubtful = state.recovery.doubtful and not state.recovery.disputed
        state.report(foul, wins, wins.player)
        state.recovery.claimed = claimed
        state.result = state.result or claimed


def _contradiction(result: Result) -> str:
    facts = {
        "resignation": "{us} resigned",
        "drop": "{us} dropped",
        "played out": "{them} bore off",
    }
    fact = facts.get(result.ending, "{them} has the points already")
    return f"the record contradicts itself about who won: {fact}, yet this line has {{us}} win"


def _not_over(state: GameState, wins: Wins) -> str:
    loser, doubler = wins.player.opponent.letter, state.situation.doubler
    if doubler is wins.player:
        return f"the double has no answer: if {{them}} refused it, `{loser} drops` is missing"
    message = f"the game is not over: if {{them}} gave up, write `{loser} resigns` first"
    now = state.situation
    if now.player is not wins.player:
        return message
    if now.position.us.all_home and sum(now.position.us.counts[1:]) <= 4:
        return f"{message}; or the last turn is missing"
    if now.may_double and wins.points == now.cube.value:
        return f"{message}; or a double and its drop are missing"
    return message


def _closes_match(state: GameState, wins: Wins) -> bool:
    """Whether the points are a way of saying that the match is won."""
    needed = _needed(state, wins.player)
    if state.native:
        return wins.points in needed
    return bool(needed) and wins.points in (*needed, state.rules.length)


def _check_points(state: GameState, result: Result, wins: Wins) -> None:
    if wins.points == result.points:
        return
    enough = any(result.points >= needed for needed in _needed(state, wins.player))
    if enough and _closes_match(state, wins):
        return
    # A site that calls a money game a match credits no more than that match's length.
    if wins.and_match and not state.rules.length and result.points > wins.points:
        return
    cube = state.situation.cube.value
    how = [result.manner or "a single game"]
    if cube > 1:
        how.append(f"cube at {cube}")
    if result.points < cube * result.multiple:
        how.append("Jacoby rule")
    message = f"{{us}} wins {counted(result.points, 'point')} ({', '.join(how)}), not {wins.points}"
    raise Foul(Code.WRONG_RESULT, message + _hint(state, result.points, wins.points))


def _implied_resignation(state: GameState, wins: Wins) -> Result:
    cube = state.situation.cube
    worth = {cube.worth(state.rules, multiple): multiple for multiple in (3, 2, 1)}
    needed = _needed(state, wins.player)
    enough = bool(needed) and wins.points >= min(needed)
    conceded = bool(needed) and wins.and_match and not enough
    if wins.points in worth and not conceded:
        return Result(wins.player, wins.points, worth[wins.points], "resignation")
    if enough or conceded:
        return Result(wins.player, needed[0], THE_MATCH, "resignation")
    message = f"with the cube at {cube.value}, {{them}} can resign {listed(sorted(worth), 'or')}"
    raise Foul(Code.WRONG_RESULT, f"{message}, not {wins.points}")
