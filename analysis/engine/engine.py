"""The engine: ranks plays, advises on the cube and measures luck, in any variant."""

from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np

from blotbook.analysis.engine.advice import Candidate, Chances, CubeAdvice, Ranking
from blotbook.analysis.engine.checkers.tree import CheckersTree
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import (
    THEM,
    US,
    cubeful_equity,
    cubeless_equity,
    slot,
    take_point,
)
from blotbook.analysis.engine.lookahead import Lookahead
from blotbook.analysis.engine.match_equity import CubeModel, cube_info_of, cube_model
from blotbook.analysis.engine.nets.file import USUAL_SETUPS, WEIGHTS, NetFile
from blotbook.analysis.engine.nets.forward import CHANCES, WIN, Net, cubeless_points
from blotbook.analysis.engine.power.tree import PowerTree
from blotbook.analysis.engine.rollout import roll_out
from blotbook.analysis.engine.root_search import RootSearch, Wanted
from blotbook.analysis.engine.tree import Depth, Level, Tree
from blotbook.analysis.rules.checkers.family import CHECKERS
from blotbook.analysis.rules.dealing import deal_opening
from blotbook.analysis.rules.dice import Holdings
from blotbook.analysis.rules.family import Family
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.power.family import POWER
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.variants import Rules, Variant
from blotbook.notation.actions import Pair, Roll
from blotbook.notation.records import Player, Score

# Plays that differ by less than this are all one to a player, as they are to XG.
_ALL_ONE = 0.001
# A cube that is this far from a double at 1-ply is not searched deeper.
_NO_CUBE = 0.12
# A double or an answer that gains less than this over the other choice is worth a rollout.
_CLOSE_CUBE = 0.06
_OPENING_DEALS = 24
# How many plays an ending may take to solve. Somebody who asks for a list of plays can wait.
_SOLVER_BUDGETS = {
    Level.FAST: (0, 0),
    Level.NORMAL: (30_000, 600_000),
    Level.DEEP: (300_000, 2_500_000),
}


_TREES: dict[Family, Callable[[Net, Variant], Tree]] = {CHECKERS: CheckersTree, POWER: PowerTree}


def new_tree(variant: Variant, weights: Path | None = None) -> Tree:
    """A tree for one thread, with the shipped net unless another is named."""
    net = Net.of(NetFile.load(weights or WEIGHTS / f"{variant.name}.npz", variant).layers)
    return _TREES[variant.family](net, variant)


def _chances(value: Array) -> Chances:
    return Chances(*value[:CHANCES].clip(0, 1).tolist())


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
        model: CubeModel | None = None,
    ) -> None:
        self.variant = variant = Variant.named(variant)
        self.level = Level(level)
        self.tree, self._shipped = new_tree(variant, weights), weights is None
        self.filters = self.tree.filters[self.level]
        self.model = model or cube_model(variant.name)
        self._starter_equity = cache(self._mean_starter_equity)
        self._rolls = lru_cache(maxsize=2)(self._value_rolls)

    def __repr__(self) -> str:
        return f"<Engine {self.variant.name}, {self.level}>"

    @cached_property
    def _other_tree(self) -> Tree:
        other = WEIGHTS / f"{self.variant.name}-other.npz"
        return new_tree(self.variant, other) if self._shipped and other.exists() else self.tree

    def _tree(self, situation: Situation) -> Tree:
        """A net that also had to know the other setups would judge the usual ones less well."""
        return self.tree if situation.rules.setup in USUAL_SETUPS else self._other_tree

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

    def rank(
        self,
        situation: Situation,
        roll: Roll | None = None,
        *,
        played: Play | None = None,
        count: int = 1,
    ) -> Ranking:
        """The best plays, `count` or more where there are enough, and the best of each pair."""
        return self._rank(situation, roll, played, count, varied=True)

    def best(self, situation: Situation, roll: Roll | None = None) -> Ranking:
        """Like `rank`, but spends nothing on plays that cannot be the best."""
        return self._rank(situation, roll, None, 1, varied=False)

    def _search(self, situation: Situation, *, listing: bool = False) -> Lookahead:
        self._check(situation)
        budget = _SOLVER_BUDGETS[self.level][listing]
        return Lookahead(self._tree(situation), cube_info_of(situation, self.model), budget)

    def _rank(
        self,
        situation: Situation,
        roll: Roll | None,
        played: Play | None,
        count: int,
        *,
        varied: bool,
    ) -> Ranking:
        search = self._search(situation, listing=count > 1)
        tree = search.tree
        if any(side.all_off for side in situation.sides):
            raise ValueError("the game is over")
        state = tree.on_turn(situation, self._roll(situation, roll))
        move_list = tree.root_moves(
            state, search.cube_info, self.level, varied=varied, played=played
        )
        needs_cube = tree.sees_dice and situation.may_double
        root = RootSearch(search, move_list, Wanted(count, varied, needs_cube))
        root.run(self.filters)
        values = root.values

        def standing(row: int) -> tuple[float, ...]:
            """Of equal plays, a player makes the one that would be best without the cube."""
            value, off = values[row], tree.borne_off(move_list.states[row])
            points = cubeless_points(value)
            return (
                round(value[search.now], 6),
                row == move_list.played,
                row in root.contenders,
                round(points, 2),
                off,
                points,
                -row,
            )

        rows = sorted(values, key=standing, reverse=True)
        found = {}
        for row in rows if varied else rows[:1]:
            play = (
                played
                if played and row == move_list.played
                else tree.play(state, move_list.states[row])
            )
            found[row] = Candidate(
                play, float(values[row][search.now]), _chances(values[row]), row in root.exact
            )
        cube = (
            self._cube_advice(situation, search.best([values[row] for row in rows]))
            if needs_cube
            else None
        )
        forced = move_list.exhaustive and len(set(map(tree.key, move_list.states[:4]))) == 1
        spreads = np.ptp(move_list.equities), np.ptp([each.equity for each in found.values()])
        all_equal = move_list.exhaustive and bool(max(spreads) < _ALL_ONE)
        ours = None if move_list.played is None else found[move_list.played]
        return Ranking(list(found.values()), ours, forced, move_list.exhaustive, cube, all_equal)

    def _cube_advice(self, situation: Situation, value: Array) -> CubeAdvice:
        cube_info = cube_info_of(situation, self.model)
        taken = value[slot(1, THEM)]
        if not cube_info.alive[0].any():
            taken = cubeful_equity(value, 0.0, cube_info, 1, THEM)
        figures = (value[slot(0, cube_info.owner)], taken, cube_info.results[0, US, 0])
        no_double, taken, dropped = map(float, figures)
        cubeless = cubeless_equity(value, cube_info)
        return CubeAdvice(
            no_double, taken, dropped, _chances(value), situation.rules.beavers, cubeless
        )

    def _value_rolls(self, situation: Situation, depth: int) -> tuple[Array, Array, Array]:
        """Where dice are not held: the state before the roll, and each roll's weight and value."""
        search = self._search(situation)
        waiting = search.tree.before_roll(situation)
        depth = depth if self.filters else Depth.NARROW_ONE_PLY
        return waiting, *search.tree.replies(waiting, search.cube_info, US, depth)

    def cube(self, situation: Situation, *, unless_clear: bool = False) -> CubeAdvice | None:
        """Advice for the player on turn and for the other's answer, if a double is allowed.

        `unless_clear` leaves the figures rougher where a double is out of the question.
        """
        self._check(situation)
        if not situation.may_double:
            return None
        if situation.hand:
            return self.best(situation).cube
        search = self._search(situation)
        waiting = search.tree.before_roll(situation)
        known = search.tree.is_exact(waiting, search.cube_info)
        solved = None if known else search.solve_outcomes(waiting, THEM)
        deepest = 1 if known or solved else max(len(self.filters), 1)
        for depth in (1,) * unless_clear + (min(deepest, search.tree.reach),):
            weights, values = solved or self._rolls(situation, depth)[1:]
            value = weights @ values / weights.sum()
            advice = self._cube_advice(situation, value)
            if advice.no_double - advice.double > _NO_CUBE and not advice.too_good:
                return advice
        if deepest > search.tree.reach and search.is_close_cube(value, _CLOSE_CUBE):
            return self._cube_advice(situation, value + search.truncated_rollout(waiting, THEM))
        return advice

    def is_cube_alive(self, situation: Situation) -> bool:
        """Whether the player on turn could gain anything by a double, at this score."""
        self._check(situation)
        return situation.may_double and bool(cube_info_of(situation, self.model).alive[0, US])

    def roll_luck(self, situation: Situation, roll: Roll) -> float:
        """What a roll was worth to the player on turn, above the average roll."""
        waiting, weights, values = self._rolls(situation, 1)
        search = self._search(situation)
        equities = values[:, search.now]
        rolled = float(equities[search.tree.outcome(waiting, roll)])
        if situation.first_turn and not situation.rules.variant.white_opens:
            return rolled - self.opening_equity(situation)
        return rolled - float(weights @ equities / weights.sum())

    def opening_equity(self, situation: Situation) -> float:
        """The equity of the player on turn before the first roll or deal, when either may start."""
        if not situation.rules.length or situation.score[0] == situation.score[1]:
            return 0.0
        ours, theirs = (
            self._starter_equity(situation.rules, situation.score, situation.crawford, player)
            for player in (situation.player, situation.player.opponent)
        )
        return (ours - theirs) / 2

    def _mean_starter_equity(
        self, rules: Rules, score: Score, crawford: bool, starter: Player
    ) -> float:
        opening = Situation.opening(rules)._replace(score=score, crawford=crawford).seen_by(starter)
        search = Lookahead(self._tree(opening), cube_info_of(opening, self.model))
        if not rules.variant.pairs:
            waiting = search.tree.before_roll(opening)
            values = search.tree.replies(waiting, search.cube_info, US)[1]
            rolls = (Roll((high, low)) for high in range(1, 7) for low in range(1, high))
            return fmean(values[search.tree.outcome(waiting, roll), search.now] for roll in rolls)
        # Both starters get the same deals, so most of the sampling error cancels.
        rng, equities = Random(0), []
        for _ in range(_OPENING_DEALS):
            deal = deal_opening(rules, rng)
            hands = deal.holdings.hands[:: 1 if deal.player is starter else -1]
            dealt = opening._replace(holdings=deal.holdings._replace(hands=(hands[0], hands[1])))
            move_list = search.tree.move_list(
                search.tree.on_turn(dealt, None), search.cube_info, US
            )
            best = move_list.equities.argmax()
            equities.append(search.value(move_list.states[best].copy(), Depth.ONE_PLY)[search.now])
        return fmean(equities)

    def reroll_luck(self, situation: Situation, play: Play, pair: Pair) -> float:
        """What a re-roll was worth to the player who made it, above the average one."""
        search = self._search(situation)
        after = search.tree.after(situation, play)
        if search.tree.certain_points(after):
            return 0.0
        weights, values = search.tree.replies(after, search.cube_info, THEM)
        mean = search.mean(weights, values, THEM)
        outcome = search.tree.outcome(after, Roll(pair))
        return float(values[outcome, search.now] - mean[search.now]) if weights[outcome] else 0.0

    def pair_values(self, situation: Situation) -> dict[tuple[Player, Pair], float]:
        """What each held pair adds to its holder's wins, against a new one in its place."""
        search, rules, values = self._search(situation), situation.rules, {}

        def wins(holdings: Holdings) -> float:
            state = search.tree.on_turn(situation._replace(holdings=holdings), None)
            move_list = search.tree.move_list(state, search.cube_info, US)
            return float(move_list.chances[move_list.equities.argmax(), WIN])

        current = wins(situation.holdings)
        for player in Player:
            for pair in filter(None, situation.holdings.hands[player]):
                rest = situation.holdings.picked(player, pair)
                pairs, weights = zip(*rest.draws(rules).items(), strict=True)
                instead = [wins(rest.drawn(rules, player, new)) for new in pairs]
                gain = current - float(np.average(instead, weights=weights))
                values[player, pair] = gain if player is situation.player else -gain
        return values

    def roll_out(
        self, situation: Situation, candidate: Candidate, trials: int, seed: int
    ) -> Candidate:
        """The candidate with the figures of a rollout instead. A solved ending needs none."""
        search = self._search(situation)
        if candidate.exact:
            return candidate._replace(errors=(0.0, 0.0))
        after, now = search.tree.after(situation, candidate.play), search.now
        trial = roll_out(search.tree, after, search.cube_info, US, trials, seed)
        errors = (float(trial.errors[now]), float(trial.errors[WIN]))
        return Candidate(
            candidate.play, float(trial.mean[now]), _chances(trial.mean), errors=errors
        )

    def roll_out_cube(self, situation: Situation, trials: int, seed: int) -> CubeAdvice | None:
        """Like `cube`, from a rollout."""
        search = self._search(situation)
        if not situation.may_double:
            return None
        after, mover = search.tree.before_roll(situation), THEM
        if search.tree.sees_dice:
            after, mover = search.tree.after(situation, self.best(situation).candidates[0].play), US
        if search.tree.is_exact(after, search.cube_info):
            advice = self.cube(situation)
            return advice and advice._replace(errors=(0.0, 0.0))
        trial = roll_out(search.tree, after, search.cube_info, mover, trials, seed)
        rolled = self._cube_advice(situation, trial.mean)
        no_double, taken = trial.errors[[search.now, slot(1, THEM)]].tolist()
        return rolled._replace(errors=(no_double, taken))

    def take_point(self, situation: Situation, advice: CubeAdvice) -> float:
        """The least winning chance with which a double can be taken, at this rate of gammons."""
        search = self._search(situation)
        kind = search.tree.kind(search.tree.before_roll(situation))
        return take_point(np.array(advice.chances), kind, advice.take, search.cube_info)

    def equity_on_turn(self, situation: Situation, roll: Roll | None = None) -> float:
        """The equity of the player on turn, who does not double first."""
        if situation.hand or roll:
            return self.rank(situation, roll).candidates[0].equity
        _, weights, values = self._rolls(situation, 1)
        return float(weights @ values[:, self._search(situation).now] / weights.sum())


@cache
def engine_for(variant: Variant, level: str) -> Engine:
    """One engine a process, so that each net is loaded once."""
    return Engine(variant, level)
