"""The engine: ranks plays, advises on the cube and measures luck, in any variant."""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from blotbook.analysis.engine.advice import Candidate, Chances, CubeAdvice, Ranking
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import THEM, US, equity, slot
from blotbook.analysis.engine.lookahead import Lookahead
from blotbook.analysis.engine.match_equity import CubeModel, cube_model, stakes_of
from blotbook.analysis.engine.net import CHANCES, WEIGHTS, Net, load_layers
from blotbook.analysis.engine.rollout import roll_out
from blotbook.analysis.engine.tree import Level, Options, Tree
from blotbook.analysis.replay.results import Situation
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.variants import Variant
from blotbook.notation.actions import Pair, Roll

# Going one turn deeper, a play is kept if it is among this many and this close to the best.
_FILTERS = ((6, 0.12), (3, 0.05))
_SOLVER_BUDGETS = {Level.FAST: 0, Level.NORMAL: 250, Level.DEEP: 2500}


def new_tree(variant: Variant, weights: Path | None = None) -> Tree:
    """A tree for one thread, with the shipped net unless another is named."""
    net = Net.of(load_layers(weights or WEIGHTS / f"{variant.name}.npz"))
    if variant.pieces.have_faces:
        from blotbook.analysis.engine.power.tree import PowerTree

        return PowerTree(net)
    from blotbook.analysis.engine.checkers.tree import CheckersTree

    return CheckersTree(net, sees_dice=variant.pairs > 0)


def _chances(value: Array) -> Chances:
    return Chances(*value[:CHANCES].tolist())


class Engine:
    """Not for sharing between threads. `roll` is ignored wherever pairs are held."""

    def __init__(
        self,
        variant: Variant,
        level: Level | str = Level.NORMAL,
        *,
        weights: Path | None = None,
        model: CubeModel | None = None,
    ) -> None:
        self.level = Level(level)
        self.tree = new_tree(variant, weights)
        self.depth = self.tree.depths[self.level]
        self.model = model or cube_model(variant.name)
        self._rolls = lru_cache(maxsize=1)(self._value_rolls)

    def rank(
        self,
        situation: Situation,
        roll: Roll | None = None,
        *,
        played: Play | None = None,
        count: int = 1,
    ) -> Ranking:
        """The best plays, `count` or more if there are that many, with the best of each held pair."""
        return self._rank(situation, roll, played, count, varied=True)

    def best(self, situation: Situation, roll: Roll | None = None) -> Ranking:
        """Like `rank`, but spends nothing on plays that cannot be the best."""
        return self._rank(situation, roll, None, 1, varied=False)

    def _search(self, situation: Situation) -> Lookahead:
        return Lookahead(self.tree, stakes_of(situation, self.model), _SOLVER_BUDGETS[self.level])

    def _rank(
        self,
        situation: Situation,
        roll: Roll | None,
        played: Play | None,
        count: int,
        *,
        varied: bool,
    ) -> Ranking:
        search = self._search(situation)
        state = self.tree.on_turn(situation, roll)
        options = self.tree.survey(state, search.stakes, self.level, varied=varied, played=played)
        rows = self._shortlist(options, dict(enumerate(options.merits.tolist())), count, 0)
        decided = (
            len(rows) == 1 and not varied and not (self.tree.sees_dice and situation.may_double)
        )
        values: dict[int, Array] = {}
        exact: set[int] = set()
        for depth in range(1, self.depth + 1) if self.depth and not decided else (0,):
            if depth > 1:
                rows = self._shortlist(options, {r: values[r][search.now] for r in rows}, count, 1)
            for row in rows:
                after, chances = options.states[row], options.chances[row]
                if row not in values and (solved := search.solve(after, chances)) is not None:
                    values[row] = solved
                    exact.add(row)
                elif row not in exact:
                    values[row] = search.value(after, chances, US, depth)
        rows.sort(key=lambda row: (-round(values[row][search.now], 9), -options.merits[row]))
        found = {
            row: Candidate(
                played
                if played and row == options.played
                else self.tree.play(state, options.states[row]),
                float(values[row][search.now]),
                _chances(values[row]),
                row in exact,
            )
            for row in (rows if varied else rows[:1])
        }
        cube = None
        if self.tree.sees_dice:
            cube = self._cube_advice(
                situation, search.best([values[row] for row in rows], US), search
            )
        forced = len({self.tree.key(s) for s in options.states[:4]}) == 1 and options.exhaustive
        ours = None if options.played is None else found[options.played]
        return Ranking(list(found.values()), ours, forced, options.exhaustive, cube)

    def _shortlist(
        self, options: Options, merits: dict[int, float], count: int, stage: int
    ) -> list[int]:
        """The rows that are worth a deeper look, without two that come to the same."""
        most, margin = _FILTERS[stage] if self.depth else (1, 0.0)
        ranked = sorted(merits, key=merits.__getitem__, reverse=True)
        kept: dict[object, int] = {}
        if options.played is not None:
            kept[self.tree.key(options.states[options.played])] = options.played
        leaders: set[object] = set()
        for row in ranked:
            close = len(leaders) < most and merits[row] >= merits[ranked[0]] - margin
            if not close and len(leaders) >= count:
                break
            key = self.tree.key(options.states[row])
            leaders.add(key)
            kept.setdefault(key, row)
        for group in options.groups:
            members = sorted(
                (r for r in group.tolist() if r in merits), key=merits.__getitem__, reverse=True
            )
            for row in members[: 2 if self.depth > stage == 0 else 1]:
                if merits[row] >= merits[members[0]] - margin / 3:
                    kept.setdefault(self.tree.key(options.states[row]), row)
        return list(kept.values())

    @staticmethod
    def _cube_advice(situation: Situation, value: Array, search: Lookahead) -> CubeAdvice | None:
        if not situation.may_double:
            return None
        stakes = search.stakes
        taken = value[slot(1, THEM)] if stakes.alive[0].any() else equity(value, stakes, 1, THEM)
        dropped = stakes.results[0, US, 0]
        figures = (float(value[search.now]), float(taken), float(dropped))
        return CubeAdvice(*figures, _chances(value), situation.rules.beavers)

    def _value_rolls(self, situation: Situation, depth: int) -> tuple[Array, Array, Array]:
        """Where dice are not held: the state before the roll, and each roll's weight and value."""
        search, waiting = self._search(situation), self.tree.before_roll(situation)
        return waiting, *search.outcomes(waiting, THEM, depth)

    def cube(self, situation: Situation) -> CubeAdvice | None:
        """Advice for the player on turn and for the other's answer, if a double is allowed."""
        if not situation.may_double:
            return None
        if self.tree.sees_dice:
            return self.best(situation).cube
        search = self._search(situation)
        waiting, weights, values = self._rolls(situation, max(self.depth, 1))
        weights, values = search.solve_outcomes(waiting, THEM) or (weights, values)
        return self._cube_advice(situation, weights @ values / weights.sum(), search)

    def is_cube_alive(self, situation: Situation) -> bool:
        """Whether the player on turn could gain anything by a double, at this score."""
        return situation.may_double and bool(stakes_of(situation, self.model).alive[0, US])

    def roll_luck(self, situation: Situation, roll: Roll) -> float:
        """What a roll was worth to the player on turn, above the average roll."""
        waiting, weights, values = self._rolls(situation, 1)
        equities = values[:, self._search(situation).now]
        rolled = float(equities[self.tree.outcome(waiting, roll)])
        # Before the opening roll either player may start, so the game is even.
        even = situation.opening and not situation.rules.variant.white_opens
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
        if candidate.exact:
            return candidate._replace(errors=(0.0, 0.0))
        after, stakes = self.tree.after(situation, candidate.play), stakes_of(situation, self.model)
        found = roll_out(self.tree, after, np.array(candidate.chances), stakes, trials, seed)
        errors = (found.equity_error, found.win_error)
        return Candidate(candidate.play, found.equity, _chances(found.chances), errors=errors)


@cache
def engine_for(variant: Variant, level: str) -> Engine:
    """One engine a process, so that each net is loaded once."""
    return Engine(variant, level)
