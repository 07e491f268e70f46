"""The engine as a player: what it does next, as statements for the referee."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from blotbook.analysis.engine.engine import Engine
from blotbook.analysis.play.recording import DEADLOCK_NOTE
from blotbook.analysis.replay.game import GameReferee
from blotbook.analysis.replay.match import MatchReferee
from blotbook.analysis.rules.dealing import deal_opening, reroll, roll_dice
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.scoring import match_winner
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.records import (
    ANSWERS,
    NOWHERE,
    Aside,
    Call,
    CubeAction,
    Game,
    Heading,
    Holds,
    Match,
    Player,
    Remark,
    Statement,
    Turn,
    Wins,
)

Actor = Callable[[Situation, Random], Turn | CubeAction]


def holds_lines(opening: Situation) -> list[Statement]:
    hands = zip(Player, opening.holdings.hands, strict=True)
    return [Holds(NOWHERE, player, tuple(filter(None, hand))) for player, hand in hands if hand]


def turn_of(situation: Situation, play: Play, rng: Random) -> Turn:
    """A play as a statement, with its re-roll made."""
    actions = situation.rules.notate(situation.position, play)
    turn = Turn(NOWHERE, situation.player, play.roll, actions)
    if situation.hand and not play.after.us.all_off:
        turn.reroll = reroll(situation, play.roll.pair, rng)
    return turn


def answer_double(engine: Engine, situation: Situation) -> CubeAction:
    """The answer to a double by the player on turn. A double that breaks the rules is taken."""
    advice = engine.cube(situation)
    call = ANSWERS[advice.answer] if advice else Call.TAKES
    return CubeAction(NOWHERE, situation.player.opponent, call)


def take_turn(engine: Engine, situation: Situation, rng: Random) -> Turn | CubeAction:
    """A double or a play."""
    ranking = engine.best(situation) if situation.hand else None
    advice = ranking.cube if ranking else engine.cube(situation, unless_clear=True)
    if advice and advice.should_double:
        return CubeAction(NOWHERE, situation.player, Call.DOUBLES)
    ranking = ranking or engine.best(situation, roll_dice(situation, rng))
    return turn_of(situation, ranking.candidates[0].play, rng)


def next_action(engine: Engine, situation: Situation, rng: Random) -> Turn | CubeAction:
    if situation.doubler is not None:
        return answer_double(engine, situation)
    return take_turn(engine, situation, rng)


def play_game(act: Actor, referee: GameReferee, rng: Random, max_turns: int) -> Iterator[Statement]:
    """The statements of one game, each of which has passed the referee."""
    opening = deal_opening(referee.rules, rng)
    pending = holds_lines(opening)
    while pending or not (referee.is_over or referee.turns >= max_turns):
        situation = referee.situation
        situation = situation.seen_by(opening.player) if situation.first_turn else situation
        statement = pending.pop(0) if pending else act(situation, rng)
        referee.feed(statement)
        if referee.log.errors:
            raise AssertionError(f"the engine broke a rule: {referee.log.diagnostics[-1].message}")
        yield statement
    if referee.result:
        yield Wins(NOWHERE, referee.result.winner, referee.result.points)
    elif referee.deadlocked:
        yield DEADLOCK_NOTE
    else:
        yield Aside(NOWHERE, remarks=(Remark(f" Stopped at the cap of {max_turns} turns."),))


def play_match(
    engine: Engine, match: Match, games: int, seed: int, max_turns: int
) -> Iterator[Game]:
    """Plays under a match's tags, until it is won or the games run out."""
    referee, act = MatchReferee(match), partial(next_action, engine)
    for number in range(1, games + 1):
        if match_winner(referee.rules, referee.scores[0]) is not None:
            return
        game = Game(Heading(NOWHERE, number, referee.scores[0]))
        played = referee.begin(game.heading)
        game.statements += play_game(act, played, Random(f"{seed} {number}"), max_turns)
        referee.end(played, game)
        referee.replay.games.clear()
        yield game
        # A match cannot go on from a game that was cut short.
        if referee.rules.length and not played.is_over:
            return
