"""The engine: ranks plays, advises on the cube and measures luck, in any variant."""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from blotbook.analysis.engine.advice import Candidate, Chances, CubeAdvice, Ranking
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import THEM, US, dead_equity, equity, slot, take_point
from blotbook.analysis.engine.lookahead import Lookahead
from blotbook.analysis.engine.match_equity import CubeModel, cube_model, stakes_of
from blotbook.analysis.engine.nets.file import WEIGHTS, NetFile
from blotbook.analysis.engine.nets.forward import CHANCES, WIN, Net, cubeless_points
from blotbook.analysis.engine.rollout import roll_out
from blotbook.analysis.engine.sifting import Sifter
from blotbook.analysis.engine.tree import Level, Sieve, Tree
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.variants import Variant
from blotbook.notation.actions import Pair, Roll

_SOLVED_PLAYS = 100
# Plays that differ by less than this are all one to a player, as they are to XG.
_ALL_ONE = 0.001
# Without a search, these few are still compared as a player would.
_TIES = Sieve(4, 0.01)
# A cube that is this far from a double one turn ahead stays so.
_NO_CUBE = 0.12
# How many plays an ending may take to solve. Somebody who asks for a list of plays can wait.
_SOLVER_BUDGETS = {Level.FAST: (0, 0), Level.NORMAL: (2000, 300_000), Level.DEEP: (8000, 1_500_000)}


def new_tree(variant: Variant, weights: Path | None = None) -> Tree:
    """A tree for one thread, with the shipped net unless another is named.

    In plain backgammon that is the net of the standard setup and Nackgammon.
    """
    net = Net.of(NetFile.load(weights or WEIGHTS / f"{variant.name}.npz", variant).layers)
    tree: Tree = variant.family.module("blotbook.analysis.engine.{}.tree").tree_for(net, variant)
    return tree


def _chances(value: Array) -> Chances:
    return Chances(*value[:CHANCES].tolist())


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
        self.tree = new_tree(variant, weights)
        self.sieves = self.tree.sieves[self.level]
        self.model = model or cube_model(variant.name)
        self._rolls = lru_cache(maxsize=2)(self._value_rolls)

    def __repr__(self) -> str:
        return f"<Engine {self.variant.name}, {self.level}>"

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
        return Lookahead(self.tree, stakes_of(situation, self.model), budget)

    def _rank(
        self,
        situation: Situation,
        roll: Roll | None,
        played: Play | None,
        count: int,
        *,
        varied: bool,
    ) -> Ranking:
        search, tree = self._search(situation, listing=count > 1), self.tree
        if any(side.all_off for side in situation.sides):
            raise ValueError("the game is over")
        state = tree.on_turn(situation, self._roll(situation, roll))
        options = tree.survey(state, search.stakes, self.level, varied=varied, played=played)
        sifter = Sifter(tree, options, count, every_group=varied)
        needs_cube = tree.sees_dice and situation.may_double
        values, exact = self._deepen(search, sifter, needs_value=varied or needs_cube)

        def standing(row: int) -> tuple[float, ...]:
            """Of equal plays, a player makes the one that would be best without the cube."""
            value, off = values[row], tree.borne_off(options.states[row])
            points = cubeless_points(value)
            return round(value[search.now], 6), round(points, 2), off, points, -row

        rows = sorted(values, key=standing, reverse=True)
        found = {}
        for row in rows if varied else rows[:1]:
            play = (
                played
                if played and row == options.played
                else tree.play(state, options.states[row])
            )
            found[row] = Candidate(
                play, float(values[row][search.now]), _chances(values[row]), row in exact
            )
        cube = (
            self._cube_advice(situation, search.best([*values.values()], US), search)
            if needs_cube
            else None
        )
        forced = options.exhaustive and len(set(map(tree.key, options.states[:4]))) == 1
        spreads = np.ptp(options.merits), np.ptp([each.equity for each in found.values()])
        all_equal = options.exhaustive and bool(max(spreads) < _ALL_ONE)
        ours = None if options.played is None else found[options.played]
        return Ranking(list(found.values()), ours, forced, options.exhaustive, cube, all_equal)

    def _deepen(
        self, search: Lookahead, sifter: Sifter, *, needs_value: bool
    ) -> tuple[dict[int, Array], set[int]]:
        """The values of the rows that survive to the full depth, and which of them are exact."""
        tree, options, stakes = self.tree, sifter.options, search.stakes
        first = self.sieves[0] if self.sieves else _TIES
        rows = sifter.keep(options.merits, first)
        leader = options.states[options.merits.argmax()]
        if tree.is_exact(leader, stakes) or (self.sieves and search.solve(leader) is not None):
            # The ending is short, and in it the net is no judge of which plays to leave out.
            rows = sifter._replace(least=_SOLVED_PLAYS).keep(options.merits, first)
        values = {r: tree.static(options.states[r], options.chances[r], stakes, US) for r in rows}
        exact = {row for row in rows if tree.is_exact(options.states[row], stakes)}
        for depth, sieve in enumerate(self.sieves, 1):
            if depth > 1:
                merits = np.full(len(options.merits), -np.inf)
                merits[rows] = [values[row][search.now] for row in rows]
                rows = sifter.keep(merits, sieve)
            # A play with no rival needs no proof. Where dice are in view, the cube rests on it.
            if len(rows) == 1 and not (needs_value and (depth == 1 or tree.sees_dice)):
                break
            for row in (row for row in rows if row not in exact):
                after, chances = options.states[row], options.chances[row]
                solved = search.solve(after) if depth == 1 else None
                values[row] = search.value(after, chances, US, depth) if solved is None else solved
                exact |= set() if solved is None else {row}
        return {row: values[row] for row in rows}, exact

    @staticmethod
    def _cube_advice(situation: Situation, value: Array, search: Lookahead) -> CubeAdvice | None:
        if not situation.may_double:
            return None
        stakes = search.stakes
        taken = value[slot(1, THEM)] if stakes.alive[0].any() else equity(value, stakes, 1, THEM)
        dropped = stakes.results[0, US, 0]
        cubeless = dead_equity(value, stakes)
        figures = (float(value[search.now]), float(taken), float(dropped))
        return CubeAdvice(*figures, _chances(value), situation.rules.beavers, cubeless)

    def _value_rolls(self, situation: Situation, depth: int) -> tuple[Array, Array, Array]:
        """Where dice are not held: the state before the roll, and each roll's weight and value."""
        search, waiting = self._search(situation), self.tree.before_roll(situation)
        return waiting, *search.outcomes(waiting, THEM, depth)

    def cube(self, situation: Situation, *, unless_clear: bool = False) -> CubeAdvice | None:
        """Advice for the player on turn and for the other's answer, if a double is allowed.

        `unless_clear` leaves the figures rougher where a double is out of the question.
        """
        self._check(situation)
        if not situation.may_double:
            return None
        if self.tree.sees_dice:
            return self.best(situation).cube
        search, deepest = self._search(situation), max(len(self.sieves), 1)
        waiting = self.tree.before_roll(situation)
        known = self.tree.is_exact(waiting, search.stakes)
        solved = None if known else search.solve_outcomes(waiting, THEM)
        for depth in (1, deepest) if unless_clear else (deepest,):
            weights, values = solved or self._rolls(situation, 1 if known else depth)[1:]
            advice = self._cube_advice(situation, weights @ values / weights.sum(), search)
            if advice and advice.no_double - advice.double > _NO_CUBE and not advice.too_good:
                break
        return advice

    def is_cube_alive(self, situation: Situation) -> bool:
        """Whether the player on turn could gain anything by a double, at this score."""
        self._check(situation)
        return situation.may_double and bool(stakes_of(situation, self.model).alive[0, US])

    def roll_luck(self, situation: Situation, roll: Roll) -> float:
        """What a roll was worth to the player on turn, above the average roll."""
        waiting, weights, values = self._rolls(situation, 1)
        equities = values[:, self._search(situation).now]
        rolled = float(equities[self.tree.outcome(waiting, roll)])
        # Before the opening roll either player may start, so the game is even.
        even = situation.first_turn and not situation.rules.variant.white_opens
        return rolled if even else rolled - float(weights @ equities / weights.sum())

    def reroll_luck(self, situation: Situation, play: Play, pair: Pair) -> float:
        """What a re-roll was worth to the player who made it, above the average one."""
        search = self._search(situation)
        after = self.tree.after(situation, play)
        if self.tree.certain_points(after):
            return 0.0
        weights, values = search.outcomes(after, US, 1)
        mean = search.mean(weights, values, THEM)
        outcome = self.tree.outcome(after, Roll(pair))
        return float(values[outcome, search.now] - mean[search.now]) if weights[outcome] else 0.0

    def roll_out(
        self, situation: Situation, candidate: Candidate, trials: int, seed: int
    ) -> Candidate:
        """The candidate with the figures of a rollout instead. A solved ending needs none."""
        self._check(situation)
        if candidate.exact:
            return candidate._replace(errors=(0.0, 0.0))
        after, stakes = self.tree.after(situation, candidate.play), stakes_of(situation, self.model)
        trial = roll_out(self.tree, after, np.array(candidate.chances), stakes, US, trials, seed)
        now = slot(0, stakes.owner)
        errors = (float(trial.errors[now]), float(trial.errors[WIN]))
        return Candidate(
            candidate.play, float(trial.mean[now]), _chances(trial.mean), errors=errors
        )

    def roll_out_cube(self, situation: Situation, trials: int, seed: int) -> CubeAdvice | None:
        """Like `cube`, from a rollout."""
        search = self._search(situation)
        if not situation.may_double:
            return None
        # Before a roll the chances are never read, since every trial plays a turn.
        after, mover, chances = self.tree.before_roll(situation), THEM, np.zeros(CHANCES)
        if self.tree.sees_dice:
            best = self.best(situation).candidates[0]
            after, mover = self.tree.after(situation, best.play), US
            chances = np.array(best.chances)
        elif self.tree.is_exact(after, search.stakes):
            advice = self.cube(situation)
            return advice and advice._replace(errors=(0.0, 0.0))
        trial = roll_out(self.tree, after, chances, search.stakes, mover, trials, seed)
        rolled = self._cube_advice(situation, trial.mean, search)
        assert rolled is not None
        held, taken = trial.errors[[search.now, slot(1, THEM)]].tolist()
        return rolled._replace(errors=(held, taken))

    def take_point(self, situation: Situation, advice: CubeAdvice) -> float:
        """The least winning chance with which a double can be taken, at this rate of gammons."""
        stakes = stakes_of(situation, self.model)
        share = self.tree.cube_share(self.tree.before_roll(situation))
        return take_point(
            np.array(advice.chances),
            advice.take,
            stakes._replace(efficiency=share * stakes.efficiency),
        )

    def worth(self, situation: Situation, roll: Roll | None = None) -> float:
        """The equity of the player on turn, who does not double first."""
        if situation.hand or roll:
            return self.rank(situation, roll).candidates[0].equity
        _, weights, values = self._rolls(situation, 1)
        return float(weights @ values[:, self._search(situation).now] / weights.sum())


@cache
def engine_for(variant: Variant, level: str) -> Engine:
    """One engine a process, so that each net is loaded once."""
    return Engine(variant, level)
