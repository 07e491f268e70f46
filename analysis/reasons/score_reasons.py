"""Finds where the score decides, which is where a money game would call for something else."""

from blotbook.analysis.decisions import ERROR, Decision
from blotbook.analysis.engine.advice import Chances
from blotbook.analysis.reasons.claims import Fact
from blotbook.analysis.themes.kinds import aways_of, table_for

_CLEARLY = 0.01


def _money_equity(chances: Chances) -> float:
    win, gammon, backgammon, lose_gammon, lose_backgammon = chances
    return 2 * win - 1 + gammon + backgammon - lose_gammon - lose_backgammon


def for_a_play(decision: Decision) -> Fact | None:
    table, best, played = table_for(decision.event), decision.best.chances, decision.played.chances
    aways = aways_of(table)
    if not aways or _money_equity(played) < _money_equity(best) + ERROR / 4:
        return None
    (ours, theirs), cube = aways, table.cube.value
    if best.win > played.win and ours <= cube and theirs <= cube:
        return Fact.ONLY_WINS
    if best.win > played.win and ours <= cube and played.win_gammon > best.win_gammon:
        return Fact.NO_USE_FOR_GAMMON
    if best.win > played.win and theirs <= cube and played.lose_gammon < best.lose_gammon:
        return Fact.NO_FEAR_OF_GAMMON
    # A gammon is worth most where it just wins the match, or where a loss loses the match.
    wins_more = best.win < played.win and best.win_gammon > played.win_gammon + _CLEARLY
    if wins_more and ours > cube and (ours == 2 * cube or theirs <= cube):
        return Fact.GAMMON_GO
    loses_fewer = best.win < played.win and best.lose_gammon < played.lose_gammon - _CLEARLY
    if loses_fewer and theirs > cube and (theirs == 2 * cube or ours <= cube):
        return Fact.GAMMON_SAVE
    return None


def is_free_double(decision: Decision) -> bool:
    """Whether losing this game loses the match at any cube, as it does after the Crawford game."""
    table = decision.event.before
    aways = aways_of(table)
    return decision.best.text == "double" and aways is not None and aways[1] <= table.cube.value


def is_unlike_money(decision: Decision) -> bool:
    """Whether the cube action that was made would be right for money."""
    from blotbook.analysis.engine.engine import engine_for

    table, best, played = decision.event.before, decision.best.text, decision.played.text
    if not table.rules.length:
        return False
    # Both are judged at one level, so that only the score can make the difference.
    engine, gains = engine_for(table.rules.variant, "fast"), []
    for each in (table, table.at_score(0, 0)):
        advice = engine.cube(each)
        choices = advice.choices(answering=decision.player is not table.player) if advice else {}
        gains.append(choices.get(best, 0.0) - choices.get(played, 0.0))
    return gains[1] <= -2 * ERROR and gains[0] >= gains[1] + 2 * ERROR + decision.loss / 2


def needed_to_take(decision: Decision) -> float:
    """The take point, for a choice between a take and a pass that it explains. Otherwise 0."""
    from blotbook.analysis.engine.engine import engine_for

    if {decision.best.text, decision.played.text} != {"take", "pass"}:
        return 0.0
    table, chances = decision.event.before, decision.played.chances
    engine, (_, taken, _) = engine_for(table.rules.variant, "fast"), decision.cube_equities
    needed, wins = (
        round(engine.take_point(table, chances.flipped(), taken), 2),
        round(chances.win, 2),
    )
    return 0.0 if wins == needed or (wins > needed) != (decision.best.text == "take") else needed
