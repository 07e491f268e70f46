"""The engine as its users see it. It checks each question, and hands it to the right search."""

from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from random import Random

import numpy as np

from blotbook.analysis.engine import luck
from blotbook.analysis.engine.advice import Candidate, Chances, CubeAdvice, Ranking, Reply
from blotbook.analysis.engine.checkers.expectimax.game import PlainGame
from blotbook.analysis.engine.checkers.mcts.game import ChoiceGame
from blotbook.analysis.engine.cube import THEM, US, slot, take_point
from blotbook.analysis.engine.doubling import cube_advice, cube_before_rolling
from blotbook.analysis.engine.game import Depth, Game, Level
from blotbook.analysis.engine.lookahead import Lookahead, Recent
from blotbook.analysis.engine.match_equity import cube_info_of, cube_model
from blotbook.analysis.engine.nets.file import USUAL_SETUPS, WEIGHTS, Nets
from blotbook.analysis.engine.nets.forward import WIN
from blotbook.analysis.engine.power.game import PowerGame
from blotbook.analysis.engine.ranking import rank_plays
from blotbook.analysis.engine.rollout import roll_out
from blotbook.analysis.engine.root_search import Wanted
from blotbook.analysis.engine.verifying import verifies
from blotbook.analysis.rules.checkers.family import CHECKERS
from blotbook.analysis.rules.dealing import deal_opening, roll_dice
from blotbook.analysis.rules.family import Family
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.power.family import POWER
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.variants import Rules, Variant
from blotbook.notation.actions import Pair, Roll
from blotbook.notation.records import Player

# How many plays an ending may take to solve. Somebody who asks for a list of plays can wait.
_SOLVER_BUDGETS = {
    Level.FAST: (0, 0),
    Level.NORMAL: (30_000, 600_000),
    Level.DEEP: (300_000, 2_500_000),
}


def _checkers_game(nets: Nets) -> Game:
    return ChoiceGame(nets) if nets.full.variant.pairs else PlainGame(nets)


_GAMES: dict[Family, Callable[[Nets], Game]] = {CHECKERS: _checkers_game, POWER: PowerGame}


def game_of(nets: Nets) -> Game:
    """The result must not be shared between threads."""
    return _GAMES[nets.full.variant.family](nets)


def new_game(variant: Variant, weights: Path | None = None) -> Game:
    """With the shipped net, unless another is named."""
    return game_of(Nets.load(weights or WEIGHTS / f"{variant.name}.npz", variant))


class Engine:
    """Not for sharing between threads. `roll` is ignored wherever pairs are held.

    A question that it cannot answer raises `ValueError`: the kernels themselves check nothing.
    """

    def __init__(
        self,
        variant: Variant | str,
        level: Level | str = Level.NORMAL,
        *,
        weights: Path | None = None,
    ) -> None:
        self.variant = variant = Variant.named(variant)
        self.level = Level(level)
        self.game, self._shipped = new_game(variant, weights), weights is None
        self.model = cube_model(variant.name)
        self._recent: Recent = {}
        self._starters_equities: dict[Situation, float] = {}

    def __repr__(self) -> str:
        return f"<Engine {self.variant.name}, {self.level}>"

    @cached_property
    def _other_game(self) -> Game:
        other = WEIGHTS / f"{self.variant.name}-other.npz"
        if self._shipped and other.exists():
            return PlainGame(Nets.load(other, self.variant), other_setups=True)
        return self.game

    def _game(self, situation: Situation) -> Game:
        """The unusual setups have their own net, since one net for all would be weaker."""
        return self.game if situation.rules.setup in USUAL_SETUPS else self._other_game

    def _check(self, situation: Situation) -> None:
        if (theirs := situation.rules.variant) != self.variant:
            raise ValueError(f"this engine plays {self.variant.name}, not {theirs.name}")
        if not situation.holdings.known:
            raise ValueError("the held pairs are not all known")

    def _roll(self, situation: Situation, roll: Roll | None) -> Roll | None:
        """The roll to play, where pairs are not held."""
        if situation.hand:
            return None
        if not (roll := roll or situation.roll):
            raise ValueError(f"{self.variant.name} needs the roll that is to be played")
        return situation.for_roll(roll).rolls(roll)[0]

    def _search(self, situation: Situation, *, listing: bool = False) -> Lookahead:
        self._check(situation)
        cube_info = cube_info_of(situation, self.model)
        usual, for_a_list = _SOLVER_BUDGETS[self.level]
        game = self._game(situation)
        solver = game.solver(situation, cube_info, for_a_list if listing else usual)
        return Lookahead(game, cube_info, self.level, solver, self._recent)

    def _rank(
        self,
        situation: Situation,
        roll: Roll | None,
        played: Play | None,
        wanted: Wanted,
        plies: int | None = None,
    ) -> Ranking:
        search = self._search(situation, listing=wanted.listed > 1 and plies is None)
        search.filters = search.filters[:plies]
        white, black = situation.sides
        if white.all_off or black.all_off:
            raise ValueError("the game is over")
        if search.game.sees_dice and situation.may_double:
            wanted = wanted._replace(cube=True)
        return rank_plays(search, situation, self._roll(situation, roll), played, wanted)

    def rank(
        self,
        situation: Situation,
        roll: Roll | None = None,
        *,
        played: Play | None = None,
        count: int = 1,
        runners_up: int = 0,
    ) -> Ranking:
        """The best plays, `count` or more where there are enough, and the best of each pair."""
        wanted = Wanted(count, report=True, runners_up=runners_up)
        return self._rank(situation, roll, played, wanted)

    def best(self, situation: Situation, roll: Roll | None = None) -> Ranking:
        """Like `rank`, but spends nothing on plays that cannot be the best."""
        return self._rank(situation, roll, None, Wanted())

    def glance(self, situation: Situation, roll: Roll | None, count: int, plies: int) -> Ranking:
        """Like `rank`, but stops after this many of the level's move filters."""
        return self._rank(situation, roll, None, Wanted(count, report=True), plies)

    def static_plays(self, situation: Situation, roll: Roll, count: int) -> list[Play]:
        """The best plays of one roll or held pair at 0-ply."""
        search, plays = self._search(situation), dict[object, Play]()
        state = search.game.on_turn(situation, self._roll(situation, roll))
        moves = search.game.root_moves(state, search.cube_info, Level.FAST, played=None)
        for row in (-moves.equities).argsort(kind="stable").tolist():
            play = search.game.play(state, moves.states[row])
            if play.roll.pair == roll.pair:
                plays.setdefault(play.after, play)
            if len(plays) == count:
                break
        return [*plays.values()]

    def warm_up(self) -> None:
        """Loads or compiles the kernels that grading a turn needs."""
        rng = Random(0)
        situation = deal_opening(Rules.of(self.variant), rng)
        roll = None if situation.hand else roll_dice(situation, rng)
        best = self.best(situation, roll).candidates[0].play
        self.rank(situation, roll, played=best)
        if verifies(search := self._search(situation)):
            roll_out(self.game, self.game.after(situation, best), search.cube_info, US, 2, 0)

    def equity_on_turn(self, situation: Situation, roll: Roll | None = None) -> float:
        """The equity of the player on turn, who does not double first."""
        if situation.hand or roll:
            return self.rank(situation, roll).candidates[0].equity
        return luck.roll_equities(self._search(situation), situation, None)[1]

    def cube(self, situation: Situation, *, unless_clear: bool = False) -> CubeAdvice | None:
        """Advice for the player on turn and for the other's answer, if a double is allowed.

        `unless_clear` leaves the figures rougher where a double is out of the question.
        """
        search = self._search(situation)
        if not situation.may_double:
            return None
        if situation.hand:
            return self.best(situation).cube
        return cube_before_rolling(search, situation, unless_clear=unless_clear)

    def outlook(self, situation: Situation) -> tuple[float, Chances, float]:
        """The equity of the player on turn if both play on well, the chances, and the error."""
        if situation.hand or situation.roll:
            ranking = self.rank(situation)
            best, cube = ranking.candidates[0], ranking.cube
            if not cube or situation.roll:
                return best.equity, best.chances, ranking.error
        else:
            cube = cube_before_rolling(self._search(situation), situation, unless_clear=False)
        is_doubled = situation.doubler is not None or (
            situation.is_cube_alive and cube.should_double
        )
        return cube.double if is_doubled else cube.no_double, cube.chances, cube.error

    def take_point(self, situation: Situation, chances: Chances, taken: float) -> float:
        """The least winning chance with which a double can be taken, at this rate of gammons.

        The chances and the equity after a take are the doubler's.
        """
        search = self._search(situation)
        kind = search.game.kind(search.game.before_roll(situation))
        return take_point(np.array(chances), kind, taken, search.cube_info)

    def roll_luck(self, situation: Situation, roll: Roll) -> float:
        """What a roll was worth to the player on turn, above the average roll."""
        rolled, mean = luck.roll_equities(self._search(situation), situation, roll)
        if situation.first_turn and not situation.rules.variant.white_opens:
            mean = self.opening_equity(situation)
        return rolled - mean

    def reroll_luck(self, situation: Situation, play: Play, pair: Pair) -> float:
        """What a re-roll was worth to the player who made it, above the average one."""
        return luck.reroll_luck(self._search(situation), situation, play, pair)

    def opening_equity(self, situation: Situation) -> float:
        """The equity of the player on turn before the first roll or deal, when either may start."""
        rules, score, known = situation.rules, situation.score, self._starters_equities
        if not rules.length or score[0] == score[1]:
            return 0.0
        start = Situation.opening(rules)._replace(score=score, crawford=situation.crawford)
        ours, theirs = (start.seen_by(p) for p in (situation.player, situation.player.opponent))
        for opening in {ours, theirs} - known.keys():
            search = Lookahead(self._game(opening), cube_info_of(opening, self.model), self.level)
            known[opening] = luck.starters_equity(search, opening)
        return (known[ours] - known[theirs]) / 2

    def replies(self, situation: Situation, play: Play) -> list[Reply]:
        """The best reply to each roll or re-roll, in the same order for every play."""
        if play.after.us.all_off:
            return []
        search, found = self._search(situation), []
        game = search.game
        after = game.after(situation, play)
        for outcome, weight in enumerate(game.weights(after).tolist()):
            if weight:
                state = game.dealt(after, outcome)
                moves = game.move_list(state, search.cube_info, THEM)
                best = game.play(state, moves.best_state)
                found.append(Reply(weight, best, float(moves.equities.max())))
        return found

    def pair_values(self, situation: Situation) -> dict[tuple[Player, Pair], float]:
        """What each held pair adds to its holder's wins, against a new one in its place."""
        return luck.pair_values(self._search(situation), situation)

    def roll_out(
        self, situation: Situation, candidate: Candidate, trials: int, seed: int
    ) -> Candidate:
        """The candidate with the figures of a rollout instead. A solved ending needs none."""
        search = self._search(situation)
        if candidate.exact:
            return candidate._replace(errors=(0.0, 0.0))
        after = search.game.after(situation, candidate.play)
        mean, errors = roll_out(search.game, after, search.cube_info, US, trials, seed)
        standard_errors = float(errors[search.now]), float(errors[WIN])
        equity, chances = float(mean[search.now]), Chances.of(mean)
        return Candidate(candidate.play, equity, chances, errors=standard_errors)

    def roll_out_cube(self, situation: Situation, trials: int, seed: int) -> CubeAdvice | None:
        """Like `cube`, from a rollout."""
        search = self._search(situation)
        if not situation.may_double:
            return None
        after, mover = search.game.before_roll(situation), THEM
        if search.game.sees_dice:
            after, mover = search.game.after(situation, self.best(situation).candidates[0].play), US
        if search.game.is_exact(after, search.cube_info):
            advice = self.cube(situation)
            return advice and advice._replace(errors=(0.0, 0.0))
        mean, errors = roll_out(search.game, after, search.cube_info, mover, trials, seed)
        no_double, taken = errors[[search.now, slot(1, THEM)]].tolist()
        advice = cube_advice(search, situation, mean, Depth.STATIC, (no_double, taken))
        return advice._replace(errors=(no_double, taken))


@cache
def engine_for(variant: Variant, level: str) -> Engine:
    """One engine a process, so that each net is loaded once."""
    return Engine(variant, level)
