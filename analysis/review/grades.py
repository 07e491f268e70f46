"""Grades each decision of a game against its alternatives."""

from blotbook.analysis.decisions import (
    CANDIDATES,
    LEAST_LOSS,
    Decision,
    Option,
    Stakes,
    cube_decision,
)
from blotbook.analysis.engine.advice import NO_LOSS, Candidate, CubeAdvice, Ranking
from blotbook.analysis.engine.engine import Engine
from blotbook.analysis.engine.game import Level
from blotbook.analysis.engine.match_equity import worth_of
from blotbook.analysis.replay.results import Event
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.records import (
    ANSWERS,
    THE_MATCH,
    WIN_NAMES,
    Call,
    CubeAction,
    Player,
    Resigns,
    Turn,
)

# Not doubling is a decision only when doubling would have cost less than this.
_CLOSE_CUBE = 0.2
_ANSWERS = {call: answer for answer, call in ANSWERS.items()}


def split_loss(
    situation: Situation, ranked: list[Candidate], played: Candidate
) -> dict[str, float]:
    """Each part is what mending that much more of the play would have gained."""
    family, reached, losses = situation.rules.family, played.equity, {}
    for part, is_near in family.nearest_first:
        near = (c.comparable_equity for c in ranked if is_near(c.play, played.play))
        best = min(max([played.equity, *near]), ranked[0].equity)
        losses[part], reached = best - reached, best
    return {part: losses[part] for part in family.loss_parts}


def worth_listing(situation: Situation, ranked: list[Candidate], count: int) -> list[Candidate]:
    chosen = situation.rules.family.worth_listing([candidate.play for candidate in ranked], count)
    return [ranked[index] for index in chosen]


def _shown(situation: Situation, ranking: Ranking) -> list[Candidate]:
    rules = situation.rules
    count = 1 if rules.variant.pairs > 1 else rules.family.compared
    return worth_listing(situation, ranking.candidates, count)


def _runners_up(situation: Situation, ranking: Ranking, shown: list[Candidate]) -> list[Candidate]:
    listed = {each.play for each in (*shown, ranking.played) if each}
    ranked = sorted([*ranking.candidates, *ranking.runners_up], key=lambda each: -each.equity)
    unlike = worth_listing(situation, ranked, CANDIDATES)
    # Power-transfer turns that only trade pips otherwise come last.
    others = {each.play: each for each in (*unlike, *ranked) if each.play not in listed}
    return [*others.values()][: max(CANDIDATES - len(listed), 0)]


def grade_play(
    engine: Engine, event: Event, *, runners_up: bool = False
) -> tuple[Decision, CubeAdvice | None]:
    """A legal turn's grade, with the cube advice from the same search where pairs are held."""
    situation, play, turn = event.before, event.play, event.statement
    assert play is not None
    assert isinstance(turn, Turn)
    roll, more = None if situation.hand else play.roll, situation.rules.family.runners_up
    ranking = engine.rank(situation, roll, played=play, runners_up=more if runners_up else 0)
    assert ranking.played is not None
    if not situation.hand:
        luck = engine.roll_luck(situation, play.roll)
    else:
        luck = engine.reroll_luck(situation, play, turn.reroll) if turn.reroll else 0.0
        if situation.first_turn:
            # The deal is luck too.
            luck += ranking.candidates[0].equity - engine.opening_equity(situation)
    played = Option.of(ranking.played, situation)
    shown = _shown(situation, ranking)
    options = (played if c is ranking.played else Option.of(c, situation) for c in shown)
    others = _runners_up(situation, ranking, shown) if runners_up else ()
    decision = Decision(
        event,
        situation.player,
        played,
        tuple(options),
        split_loss(situation, ranking.candidates, ranking.played),
        not (ranking.forced or ranking.all_equal),
        luck,
        ranking.exhaustive,
        ranking.forced,
        error=ranking.error,
        runners_up=tuple(Option.of(each, situation) for each in others),
    )
    return decision, ranking.cube


def grade_double(event: Event, advice: CubeAdvice, *, doubled: bool) -> Decision:
    decision = cube_decision(event, "double" if doubled else "no double", advice, answering=False)
    cost = advice.no_double - advice.double
    close = cost < _CLOSE_CUBE and abs(cost) > 1e-6
    return decision._replace(counts=doubled or decision.loss > 1e-6 or close)


def _stakes(engine: Engine, situation: Situation, player: Player) -> Stakes:
    table, cube = situation.seen_by(player), situation.cube.value
    return Stakes(worth_of(table, engine.model, cube), worth_of(table, engine.model, -cube))


def _grade_resignation(engine: Engine, event: Event, resigns: Resigns) -> list[Decision]:
    """It is the resigner's decision, unless the other player lost by accepting it."""
    table, player, rules = event.before, resigns.player, event.before.rules
    stakes = _stakes(engine, table, player)
    if table.raiser is not None or not stakes.unit:
        return []
    equity, chances, error = engine.outlook(table)
    if player is not table.player:
        equity, chances = -equity, chances.flipped()
    is_whole = resigns.multiple == THE_MATCH
    points = rules.length if is_whole else table.cube.worth(rules, resigns.multiple)
    left = worth_of(table.seen_by(player), engine.model, -points)
    given_up = (left - stakes.lost) / stakes.unit - 1
    size = f"{'the' if is_whole else 'a'} {WIN_NAMES[resigns.multiple]}"
    own, other = Option(f"resign {size}", given_up, chances), Option("play on", equity, chances)
    loss = abs(equity - given_up)
    # Only a solved ending can show so small a loss.
    if loss < (NO_LOSS if error else LEAST_LOSS):
        loss = 0.0
    elif given_up > equity:
        player, chances = player.opponent, chances.flipped()
        own, other = (
            Option(f"accept {size}", -given_up, chances),
            Option("play on", -equity, chances),
        )
    options = (other, own) if loss else (own, other._replace(equity=given_up))
    return [Decision(event, player, own, options, {"resignation": loss}, False, error=error)]


def grade_event(engine: Engine, event: Event) -> list[Decision]:
    """The decisions in one legal action: a turn may also be a decision not to double."""
    decisions = _decisions(engine, event)
    return [each._replace(stakes=_stakes(engine, event.before, each.player)) for each in decisions]


def _decisions(engine: Engine, event: Event) -> list[Decision]:
    statement, situation = event.statement, event.before
    if isinstance(statement, Resigns):
        return _grade_resignation(engine, event, statement)
    if isinstance(statement, CubeAction):
        advice = engine.cube(situation)
        if advice is None:
            return []
        if statement.call is Call.DOUBLES:
            return [grade_double(event, advice, doubled=True)]
        if statement.call in _ANSWERS and statement.player is not situation.player:
            return [cube_decision(event, _ANSWERS[statement.call], advice, answering=True)]
        return []
    if event.play is None:
        return []
    # At `fast`, writing out the runners-up would be a large part of the work.
    decision, advice = grade_play(engine, event, runners_up=engine.level is not Level.FAST)
    alive = situation.is_cube_alive
    if not situation.hand:
        advice = engine.cube(situation, unless_clear=True) if alive else None
    if not (advice and alive):
        return [decision]
    no_double = grade_double(event, advice, doubled=False)
    return [no_double, decision] if no_double.counts else [decision]
