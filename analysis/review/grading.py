"""Grades each decision of a game against its alternatives."""

from collections.abc import Iterator
from itertools import islice

from blotbook.analysis.engine.advice import Candidate, Chances, CubeAdvice, Ranking
from blotbook.analysis.engine.engine import Engine, engine_for
from blotbook.analysis.replay.results import Event, GameReplay, MatchReplay, Situation
from blotbook.analysis.review.decisions import Decision, GameReview, MatchReview, Option
from blotbook.analysis.rules.position import Play, Shift
from blotbook.notation.actions import Charge
from blotbook.notation.records import Call, CubeAction, Turn

_LISTED_PLAYS = 3
# Not doubling is a decision only when doubling would have cost less than this.
_CLOSE_CUBE = 0.2
_ANSWERS = {Call.TAKES: "take", Call.DROPS: "pass", Call.BEAVERS: "beaver"}


def with_pairs_revealed(events: list[Event]) -> list[Event]:
    """The events with each missed re-roll filled in from the turn that later played it."""
    events = list(events)
    for index, event in enumerate(events):
        turn, player = event.statement, event.before.player
        if not isinstance(turn, Turn) or turn.roll.pair in event.before.hand:
            continue
        for earlier in range(index, -1, -1):
            before = events[earlier].before
            hand = list(before.holdings.hands[player])
            if None not in hand:
                break
            hand[hand.index(None)] = turn.roll.pair
            holdings = before.holdings.with_hand(player, tuple(hand))
            events[earlier] = events[earlier]._replace(before=before._replace(holdings=holdings))
    return events


def _same_moves(first: Play, second: Play) -> bool:
    return all(a.counts == b.counts for a, b in zip(first.after, second.after, strict=True))


def _same_but_charges(first: Play, second: Play) -> bool:
    same_dice = all(a.faces == b.faces for a, b in zip(first.after, second.after, strict=True))
    return same_dice and sorted(first.after.us.charges) == sorted(second.after.us.charges)


def split_loss(situation: Situation, ranking: Ranking) -> dict[str, float]:
    """Each part is what mending that much more of the play would have gained."""
    played = ranking.played
    assert played is not None

    def best_of(candidates: Iterator[Candidate]) -> float:
        return max([played.equity, *(candidate.equity for candidate in candidates)])

    everything, ours = ranking.candidates, played.play
    best = best_of(iter(everything))
    if situation.rules.variant.pieces.have_faces:
        charged = best_of(c for c in everything if _same_but_charges(c.play, ours))
        moved = best_of(c for c in everything if _same_moves(c.play, ours))
        return {
            "transfer": moved - charged,
            "move": best - moved,
            "charge": charged - played.equity,
        }
    with_pair = best_of(c for c in everything if c.play.roll.pair == ours.roll.pair)
    return {"pair": best - with_pair, "play": with_pair - played.equity}


def _shown(situation: Situation, ranking: Ranking) -> list[Candidate]:
    candidates = ranking.candidates
    if ranking.played and ranking.played.equity >= candidates[0].equity - 1e-9:
        candidates = [ranking.played, *(c for c in candidates if c is not ranking.played)]
    if situation.rules.variant.pairs > 1:
        pairs = [candidate.play.roll.pair for candidate in candidates]
        return [c for i, c in enumerate(candidates) if pairs.index(pairs[i]) == i]
    if not situation.rules.variant.pieces.have_faces:
        return candidates[:_LISTED_PLAYS]
    return distinct_turns(candidates)


def distinct_turns(candidates: list[Candidate], count: int = 2) -> list[Candidate]:
    """The best power-transfer turns that move differently, and the best without each extra."""
    chosen: list[Candidate] = []
    for candidate in candidates:
        if len(chosen) < count and not any(_same_moves(candidate.play, c.play) for c in chosen):
            chosen.append(candidate)
    for kind in (Shift, Charge):
        plain = (c for c in candidates if not any(isinstance(s, kind) for s in c.play.steps))
        chosen += islice(plain, 1)
    return [candidate for candidate in candidates if any(candidate is c for c in chosen)]


def grade_play(engine: Engine, event: Event) -> tuple[Decision, CubeAdvice | None]:
    """A legal turn's grade, with the cube advice from the same search where pairs are held."""
    situation, play, turn = event.before, event.play, event.statement
    assert play is not None
    assert isinstance(turn, Turn)
    ranking = engine.rank(situation, None if situation.hand else play.roll, played=play)
    assert ranking.played is not None
    if not situation.hand:
        luck = engine.roll_luck(situation, play.roll)
    else:
        luck = engine.reroll_luck(situation, play, turn.reroll) if turn.reroll else 0.0
        # The deal is luck too. Before it the game was even.
        luck += ranking.candidates[0].equity * situation.opening
    played = Option.of(ranking.played, situation)
    options = (
        played if c is ranking.played else Option.of(c, situation)
        for c in _shown(situation, ranking)
    )
    decision = Decision(
        event,
        situation.player,
        played,
        tuple(options),
        split_loss(situation, ranking),
        not ranking.forced,
        luck,
        ranking.exhaustive,
    )
    return decision, ranking.cube


def _cube_decision(
    event: Event, chosen: str, equities: dict[str, float], chances: Chances
) -> Decision:
    options = [Option(action, equity, chances) for action, equity in equities.items()]
    options.sort(key=lambda option: (-round(option.equity, 9), option.text != chosen))
    played = next(option for option in options if option.text == chosen)
    loss = max(options[0].equity - played.equity, 0.0)
    return Decision(event, event.statement.player, played, tuple(options), {"cube": loss})


def grade_double(event: Event, advice: CubeAdvice, *, doubled: bool) -> Decision:
    equities = {"no double": advice.no_double, "double": advice.double}
    decision = _cube_decision(event, "double" if doubled else "no double", equities, advice.chances)
    close = (
        advice.no_double - advice.double < _CLOSE_CUBE
        and abs(advice.no_double - advice.double) > 1e-6
    )
    return decision._replace(
        counts=doubled or decision.loss > 1e-6 or (close and advice.chances.win > 0.25)
    )


def grade_answer(event: Event, advice: CubeAdvice, call: Call) -> Decision:
    equities = {"take": -advice.take, "pass": -advice.drop}
    if advice.beavers:
        equities["beaver"] = -advice.beaver
    win, gammon, backgammon, *losses = advice.chances
    chances = Chances(1 - win, losses[0], losses[1], gammon, backgammon)
    return _cube_decision(event, _ANSWERS[call], equities, chances)


def grade_event(engine: Engine, event: Event) -> list[Decision]:
    """The decisions in one legal action: a turn may also be a decision not to double."""
    statement, situation = event.statement, event.before
    if isinstance(statement, CubeAction):
        advice = engine.cube(situation)
        if advice is None:
            return []
        if statement.call is Call.DOUBLES:
            return [grade_double(event, advice, doubled=True)]
        answers = statement.call in _ANSWERS and statement.player is not situation.player
        return [grade_answer(event, advice, statement.call)] if answers else []
    if event.play is None:
        return []
    decision, advice = grade_play(engine, event)
    if not situation.hand:
        advice = engine.cube(situation)
    held = advice and engine.is_cube_alive(situation) and grade_double(event, advice, doubled=False)
    return [held, decision] if held and held.counts else [decision]


def review_game(game: GameReplay, level: str) -> GameReview:
    decisions = []
    for event in with_pairs_revealed(game.events):
        if event.sound and event.before.holdings.known:
            decisions += grade_event(engine_for(event.before.rules.variant, level), event)
    return GameReview(decisions, game.turns - sum(d.kind == "play" for d in decisions))


def review(replay: MatchReplay, level: str = "normal") -> MatchReview:
    return MatchReview(replay, level, [review_game(game, level) for game in replay.games])
