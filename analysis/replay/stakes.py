"""Replays cube actions, resignations and stated results."""

from blotbook.analysis.replay.results import Event
from blotbook.analysis.replay.table import Table
from blotbook.analysis.rules.cube import why_no_double
from blotbook.analysis.rules.rulings import Foul
from blotbook.analysis.rules.scoring import Result
from blotbook.notation.diagnostics import Code
from blotbook.notation.records import THE_MATCH, Call, CubeAction, Player, Resigns, Wins
from blotbook.notation.wording import counted, listed

MISSING_CUBE = "a double and its take may be missing"


def replay_cube_action(table: Table, action: CubeAction) -> None:
    player, call, betting = action.player, action.call, table.betting
    after = betting.after(player, call)
    checked = not (table.lost or table.stakes_unknown)
    try:
        if checked and call is Call.DOUBLES:
            _check_double(table, player)
        elif checked:
            betting.check_answer(table.rules, player, call)
        if (
            checked
            and action.value not in (None, after.stake)
            and call not in (Call.TAKES, Call.DROPS)
        ):
            message = f"this turns the cube to {after.stake}, not {action.value}"
            raise Foul(Code.WRONG_CUBE, message + _hint(table, after.stake, action.value or 0))
    except Foul as foul:
        table.report(foul, action, player)
        table.stakes_unknown = True
    if not table.lost:
        if call is Call.DOUBLES and table.player is None and not table.opening:
            table.player = player
        before = table.situation(player if call is Call.DOUBLES else betting.doubler)
        table.events.append(Event(action, before, table.turns + 1, sound=not table.stakes_unknown))
    table.betting = after
    if call is Call.DROPS and betting.doubler is not None:
        table.result = Result(betting.doubler, betting.cube.value, ending="drop")


def _hint(table: Table, replayed: int, written: int) -> str:
    """Points to the cube, if turning it once or twice more would give the written figure."""
    possible = table.rules.cube and not table.crawford and table.turns > 1
    return f"; {MISSING_CUBE}" if possible and written in (2 * replayed, 4 * replayed) else ""


def _check_double(table: Table, player: Player) -> None:
    cube, doubler, _ = table.betting
    if doubler is not None:
        answering = "{them}" if doubler is player else "{us}"
        raise Foul(Code.CUBE_RESPONSE, f"{answering} has yet to take or drop the last double")
    if why := why_no_double(
        table.rules, cube, player, crawford=table.crawford, opening=table.opening
    ):
        redouble = f"; {MISSING_CUBE}" if cube.owner is player.opponent and table.turns > 3 else ""
        raise Foul(Code.CUBE_UNAVAILABLE, why + redouble)
    if table.player is player.opponent:
        raise Foul(Code.WRONG_TURN, "it is {them}'s turn: {us} may only double before rolling")


def _needed(table: Table, player: Player) -> list[int]:
    """The points that would win the match, by each reading of the score."""
    length = table.rules.length
    return [length - score[player] for score in table.scores if score[player] < length]


def replay_resignation(table: Table, resigns: Resigns) -> None:
    winner, multiple = resigns.player.opponent, resigns.multiple
    if multiple != THE_MATCH:
        points = table.betting.cube.worth(table.rules, multiple)
    elif needed := _needed(table, winner):
        points = needed[0]
    else:
        table.report(Foul(Code.WRONG_RESULT, "there is no match to resign"), resigns)
        table.stakes_unknown = True
        return
    table.result = Result(winner, points, multiple, "resignation")


def replay_wins(table: Table, wins: Wins) -> None:
    claimed, result = Result(wins.player, wins.points), table.result
    # Who dropped is as doubtful as the cube, but who resigned or bore off is not.
    witnessed = result and not (table.stakes_unknown and result.ending in ("drop", ""))
    try:
        if result and witnessed and result.winner is not wins.player:
            table.disputed = True
            raise Foul(Code.WRONG_RESULT, _contradiction(result))
        if table.stakes_unknown or (table.lost and not result):
            table.result = claimed
        elif result:
            _check_points(table, result, wins)
        elif wins.settled:
            table.result = claimed._replace(ending="settlement")
        elif table.native:
            raise Foul(Code.WRONG_RESULT, _not_over(table, wins))
        else:
            table.result = _implied_resignation(table, wins)
    except Foul as foul:
        table.shaky = table.shaky and not table.disputed
        table.report(foul, wins, wins.player)
        table.claimed = claimed
        table.result = table.result or claimed


def _contradiction(result: Result) -> str:
    facts = {
        "resignation": "{us} resigned",
        "drop": "{us} dropped",
        "played out": "{them} bore off",
    }
    fact = facts.get(result.ending, "{them} has the points already")
    return f"the record contradicts itself about who won: {fact}, yet this line has {{us}} win"


def _not_over(table: Table, wins: Wins) -> str:
    loser, doubler = wins.player.opponent.letter, table.betting.doubler
    if doubler is wins.player:
        return f"the double has no answer: if {{them}} refused it, `{loser} drops` is missing"
    message = f"the game is not over: if {{them}} gave up, write `{loser} resigns` first"
    now = table.situation()
    if now.player is not wins.player:
        return message
    if now.position.us.all_home and sum(now.position.us.counts[1:]) <= 4:
        return f"{message}; or the last turn is missing"
    if now.may_double and wins.points == now.cube.value:
        return f"{message}; or a double and its drop are missing"
    return message


def _closes_match(table: Table, wins: Wins) -> bool:
    """Whether the points are a way of saying that the match is won."""
    needed = _needed(table, wins.player)
    if table.native:
        return wins.points in needed
    return bool(needed) and wins.points in (*needed, table.rules.length)


def _check_points(table: Table, result: Result, wins: Wins) -> None:
    if wins.points == result.points:
        return
    enough = any(result.points >= needed for needed in _needed(table, wins.player))
    if enough and _closes_match(table, wins):
        return
    # A site that calls a money game a match credits no more than that match's length.
    if wins.and_match and not table.rules.length and result.points > wins.points:
        return
    cube = table.betting.cube.value
    how = [result.manner or "a single game", *([f"cube at {cube}"] if cube > 1 else [])]
    if result.points < cube * result.multiple:
        how.append("Jacoby rule")
    message = f"{{us}} wins {counted(result.points, 'point')} ({', '.join(how)}), not {wins.points}"
    raise Foul(Code.WRONG_RESULT, message + _hint(table, result.points, wins.points))


def _implied_resignation(table: Table, wins: Wins) -> Result:
    cube = table.betting.cube
    worth = {cube.worth(table.rules, multiple): multiple for multiple in (3, 2, 1)}
    needed = _needed(table, wins.player)
    enough = bool(needed) and wins.points >= min(needed)
    conceded = bool(needed) and wins.and_match and not enough
    if wins.points in worth and not conceded:
        return Result(wins.player, wins.points, worth[wins.points], "resignation")
    if enough or conceded:
        return Result(wins.player, needed[0], THE_MATCH, "resignation")
    message = f"with the cube at {cube.value}, {{them}} can resign {listed(sorted(worth), 'or')}"
    raise Foul(Code.WRONG_RESULT, f"{message}, not {wins.points}")
