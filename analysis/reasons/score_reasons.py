"""Says so where the score decides, which is where a money game would call for something else."""

from blotbook.analysis.decisions import ERROR, Decision
from blotbook.analysis.engine.advice import Chances
from blotbook.analysis.themes.kinds import aways_of, table_for

_CLEARLY = 0.01


def _money_equity(chances: Chances) -> float:
    win, gammon, backgammon, lose_gammon, lose_backgammon = chances
    return 2 * win - 1 + gammon + backgammon - lose_gammon - lose_backgammon


def for_a_play(decision: Decision, name: str) -> str:
    table, best, played = table_for(decision.event), decision.best.chances, decision.played.chances
    aways = aways_of(table)
    if not aways or _money_equity(played) < _money_equity(best) + ERROR / 4:
        return ""
    (ours, theirs), cube = aways, table.cube.value
    at = f"At {ours}-away {theirs}-away"
    if best.win > played.win and ours <= cube and theirs <= cube:
        return f"{at} only wins count, and gammons do not."
    if best.win > played.win and ours <= cube and played.win_gammon > best.win_gammon:
        return f"{at} {name} has no use for a gammon."
    if best.win > played.win and theirs <= cube and played.lose_gammon < best.lose_gammon:
        return f"{at} losing a gammon costs {name} no more than losing the game."
    # A gammon is worth most where it just wins the match, or where a loss loses the match.
    wins_more = best.win < played.win and best.win_gammon > played.win_gammon + _CLEARLY
    if wins_more and ours > cube and (ours == 2 * cube or theirs <= cube):
        return f"{at} a gammon is worth more to {name} than it is for money."
    loses_fewer = best.win < played.win and best.lose_gammon < played.lose_gammon - _CLEARLY
    if loses_fewer and theirs > cube and (theirs == 2 * cube or ours <= cube):
        return f"{at} losing a gammon costs {name} more than it does for money."
    return ""


def is_free_double(decision: Decision) -> bool:
    """Whether losing this game loses the match at any cube, as it does after the Crawford game."""
    table = decision.event.before
    aways = aways_of(table)
    return decision.best.text == "double" and aways is not None and aways[1] <= table.cube.value


def for_the_cube(decision: Decision, names: tuple[str, str]) -> str:
    from blotbook.analysis.engine.engine import engine_for

    table, name = decision.event.before, names[decision.player]
    if not (aways := aways_of(table_for(decision.event))):
        return ""
    if is_free_double(decision):
        when = "The Crawford game is over, and losing" if table.cube.value == 1 else "Losing"
        return f"{when} this game loses the match anyway, so doubling costs {name} nothing."
    best, played = decision.best.text, decision.played.text
    # Both are judged at one level, so that only the score can make the difference.
    engine = engine_for(table.rules.variant, "fast")
    gains = []
    for each in (table, table.at_score(0, 0)):
        advice = engine.cube(each)
        choices = advice.choices(answering=decision.player is not table.player) if advice else {}
        gains.append(choices.get(best, 0.0) - choices.get(played, 0.0))
    if gains[1] > -2 * ERROR or gains[0] < gains[1] + 2 * ERROR + decision.loss / 2:
        return ""
    action = {"no double": "no double", "double": "a double"}.get(played, f"a {played}")
    return "For money this would be {}, but the score is {}-away {}-away.".format(action, *aways)


def needed_to_take(decision: Decision) -> str:
    """A clause with the take point, for a choice between a take and a pass that it explains."""
    from blotbook.analysis.engine.engine import engine_for

    if {decision.best.text, decision.played.text} != {"take", "pass"}:
        return ""
    table, chances = decision.event.before, decision.played.chances
    engine, (_, taken, _) = engine_for(table.rules.variant, "fast"), decision.cube_equities
    needed = round(100 * engine.take_point(table, chances.flipped(), taken))
    wins = round(100 * chances.win)
    if wins == needed or (wins > needed) != (decision.best.text == "take"):
        return ""
    aways = aways_of(table_for(decision.event))
    score = " at {}-away {}-away".format(*aways) if aways else ""
    return f", and needs about {needed}% to take{score}"
