"""Power-transfer as the search sees it."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import US, VALUE_SIZE, Stakes, equity, new_value, spread
from blotbook.analysis.engine.nets.forward import CHANCES, Net
from blotbook.analysis.engine.power import state as layout
from blotbook.analysis.engine.power.arrays import after_state, code_of, codes_of, play_of, replayed
from blotbook.analysis.engine.power.exhaustive import could_win, find_win
from blotbook.analysis.engine.power.features import is_deadlock
from blotbook.analysis.engine.power.polish import add_charges, move_pips
from blotbook.analysis.engine.power.search import (
    MEDIUM,
    MOVES_ONLY,
    NARROW,
    WIDE,
    WIDE_DOUBLE,
    search,
    wide_effort,
)
from blotbook.analysis.engine.power.shortlist import (
    ANY_KIND,
    Effort,
    Judge,
    Workspace,
    best_row,
    score_turn,
    stalls,
    worth,
)
from blotbook.analysis.engine.power.state import CHARGE, COUNT, SHIFT, SIDE, SIZE, position_key
from blotbook.analysis.engine.power.steps import lift_all, points_won, take
from blotbook.analysis.engine.power.tidying import tidiest
from blotbook.analysis.engine.tree import Depth, Level, Sieve, Survey
from blotbook.analysis.engine.trials import Trial, note_turn
from blotbook.analysis.rules.position import Hop, Play
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.variants import Variant
from blotbook.notation.actions import IN, OFF, Roll

# An outcome is 7a + b, where b is 0 on the first turn. With one die in the boneyard, b is red.
_OUTCOMES = 49
_SIEVES = {
    Level.FAST: (),
    Level.NORMAL: (Sieve(Depth.ONE_TURN, 3, 0.06, reported=0.06),),
    Level.DEEP: (Sieve(Depth.ONE_TURN, 12, 0.2),),
}


def _occupancy(turn: Array) -> bytes:
    """Where the dice are, whatever they show."""
    return (
        turn[COUNT : COUNT + IN + 1].tobytes()
        + turn[SIDE + COUNT : SIDE + COUNT + IN + 1].tobytes()
    )


def _without_stalls(turns: list[Array], judge: Judge) -> list[Array]:
    """A search of the reply would bring back the pass that the mover has decided against."""
    if not any(turn[layout.IDLE] for turn in turns):
        return turns
    best = max(turns, key=lambda turn: score_turn(turn, judge))
    return [turn for turn in turns if turn is best or not stalls(turn, worth(turn, judge))]


class PowerTree:
    sees_dice = False
    sieves: Mapping[Level, tuple[Sieve, ...]] = _SIEVES
    reach = 1
    horizon = 10
    kinds = ("any",)

    def __init__(self, net: Net, variant: Variant) -> None:
        self.net = net
        # Benchmarks turn these off, to measure what each is worth.
        self.transfers = self.charges = True
        # One search runs at a time, so all share the largest of their arrays.
        self._queue = np.zeros((WIDE.states, SIZE), np.int16)
        self._workspace = cache(
            lambda effort: Workspace.new(effort)._replace(queue=self._queue[: effort.states])
        )

    def on_turn(self, situation: Situation, roll: Roll | None) -> Array:
        assert roll is not None
        state = np.zeros(SIZE, np.int16)
        a, b = (*roll.dice, 0)[:2]
        layout.throw(self.before_roll(situation), a, b, roll.red[0] if roll.red else 1, state)
        state[layout.NO_TRANSFERS], state[layout.NO_CHARGES] = not self.transfers, not self.charges
        return state

    def before_roll(self, situation: Situation) -> Array:
        position, house = situation.position.flipped(), situation.rules.house
        return after_state(position, house, situation.idle, opening=situation.first_turn)

    def after(self, situation: Situation, play: Play) -> Array:
        idle = 0 if Hop in map(type, play.steps) else situation.idle + 1
        return after_state(play.after, situation.rules.house, idle)

    def _search(self, state: Array, judge: Judge, effort: Effort) -> tuple[list[Array], bool]:
        space = self._workspace(effort)
        exhaustive = search(state.copy(), judge, space)
        turns, scores = space.results.states, space.results.scores
        rows = (row for row in scores.argsort(kind="stable").tolist() if scores[row] > -np.inf)
        # Of the turns with the same moves, the best stands for all.
        return list(turns[[*{_occupancy(turns[row]): row for row in rows}.values()]]), exhaustive

    def _valued(self, turns: list[Array], judge: Judge) -> tuple[Array, Array, Array]:
        merits, chances = np.empty(len(turns)), np.empty((len(turns), CHANCES))
        for row, turn in enumerate(turns):
            merits[row], chances[row] = score_turn(turn, judge), self.net.chances
        best = int(merits.argmax())
        if points_won(turns[best]):
            # Whatever the net hopes for from playing on, nothing is to rank above the win.
            sign, stakes = 1 if judge.mover == US else -1, judge.stakes
            hopes = np.array([equity(row, ANY_KIND, stakes, 0, stakes.owner) for row in chances])
            chances[sign * hopes > sign * hopes[best]] = chances[best]
        return np.array(turns), merits, chances

    def options(self, state: Array, stakes: Stakes, mover: int) -> Survey:
        judge = Judge(self.net, stakes, mover)
        return Survey(*self._valued(self._search(state, judge, NARROW)[0], judge), exhaustive=False)

    def survey(
        self, state: Array, stakes: Stakes, level: Level, *, varied: bool, played: Play | None
    ) -> Survey:
        judge = Judge(self.net, stakes, US)
        effort = MEDIUM if level is Level.FAST else wide_effort(state)
        turns, exhaustive = self._search(state, judge, effort)
        if stalls(state, 0.0) and not exhaustive:
            # The staged search could miss the only move for ever. Without charges all can be seen.
            bare = state.copy()
            bare[layout.NO_CHARGES] = True
            turns += self._search(bare, judge, wide_effort(state))[0]
        if not any(map(points_won, turns)):
            turns += self._win(state)
        if not varied:
            return Survey(*self._valued(_without_stalls(turns, judge), judge), exhaustive)

        restricted = state.copy()
        restricted[layout.NO_TRANSFERS] = True
        turns += self._search(restricted, judge, MEDIUM if level is Level.FAST else MOVES_ONLY)[0]
        turns += [self._uncharged(state, turn) for turn in turns]
        own = self._own_turns(state, played, judge) if played else []
        states, merits, chances = self._valued([*own, *_without_stalls(turns, judge)], judge)

        kinds = [{code[0] for code in codes_of(turn)} for turn in states]
        moves = [_occupancy(turn) for turn in states]
        groups = [[kind not in used for used in kinds] for kind in (SHIFT, CHARGE)]
        if played:
            groups += [
                [each == moves[0] for each in moves],
                [row < 2 for row in range(len(states))],
            ]
        # A group may need another turn than the best with its moves.
        rows = [np.flatnonzero(group) for group in groups]
        kept = {moves[row]: row for row in merits.argsort(kind="stable").tolist()}
        leaders = [int(group[merits[group].argmax()]) for group in rows if len(group)]
        order = list(dict.fromkeys([*([0] if played else []), *leaders, *kept.values()]))
        singles = tuple(np.array([order.index(row)]) for row in leaders)
        return Survey(
            states[order], merits[order], chances[order], exhaustive, singles, 0 if played else None
        )

    def _win(self, state: Array) -> list[Array]:
        if not could_win(state):
            return []
        root = state.copy()
        lift_all(root)
        stack, seen = self._queue, self._workspace(WIDE_DOUBLE).seen
        turn, trial = np.zeros((2, SIZE), np.int16)
        return [turn] if find_win(root, stack, seen, turn, trial) else []

    @staticmethod
    def _uncharged(state: Array, turn: Array) -> Array:
        bare = replayed(state, [code for code in codes_of(turn) if code[0] != CHARGE])
        assert bare is not None
        return bare

    def _own_turns(self, root: Array, played: Play, judge: Judge) -> list[Array]:
        """The turn as played, then with the best charges, then with the best transfers as well."""
        turn = root.copy()
        if not all(take(turn, *code_of(turn, step)) for step in played.steps):
            raise ValueError("`played` is not a legal play here")
        space = self._workspace(WIDE)
        space.seen[:] = 0
        recharged, polished = self._uncharged(root, turn), self._uncharged(root, turn)
        add_charges(recharged, score_turn(recharged, judge), judge, space)
        score = move_pips(root, polished, score_turn(polished, judge), WIDE.patience, judge, space)
        add_charges(polished, score, judge, space)
        return [turn, recharged, polished]

    def play(self, state: Array, after: Array) -> Play:
        return play_of(state, tidiest(state, after))

    def key(self, after: Array) -> object:
        return position_key(after)

    def weights(self, after: Array) -> Array:
        weights = np.zeros((7, 7))
        if after[layout.OPENING]:
            weights[1:, 0] = 1
        elif after[SIDE + COUNT + IN] == 1:
            weights[1:, 1:] = 1
        else:
            weights[1:, 1:] = np.tri(6) + np.tri(6, k=-1)
        return weights.ravel()

    def outcome(self, after: Array, roll: Roll) -> int:
        if len(roll.dice) == 1:
            return 7 * roll.dice[0]
        if after[SIDE + COUNT + IN] != 1:
            a, b = roll.pair
        else:
            a, b = roll.dice[::-1] if roll.red == (0,) else roll.dice
        return 7 * a + b

    def dealt(self, after: Array, outcome: int) -> Array:
        state = np.zeros(SIZE, np.int16)
        layout.throw(after, *divmod(int(outcome), 7), 1, state)
        state[layout.NO_TRANSFERS] = state[layout.NO_CHARGES] = False
        return state

    def static(self, after: Array, chances: Array, stakes: Stakes, mover: int) -> Array:
        value = new_value(chances)
        if not is_deadlock(after):
            spread(value, ANY_KIND, stakes)
        return value

    def _replies(
        self, after: Array, stakes: Stakes, replier: int, effort: Effort
    ) -> tuple[Array, Array, dict[int, Array]]:
        weights, values, turns = self.weights(after), np.zeros((_OUTCOMES, VALUE_SIZE)), {}
        judge, space = Judge(self.net, stakes, replier), self._workspace(effort)
        for outcome in weights.nonzero()[0].tolist():
            search(self.dealt(after, outcome), judge, space)
            turns[outcome] = turn = space.results.states[best_row(space.results)].copy()
            worth(turn, judge)
            values[outcome] = self.static(turn, self.net.chances, stakes, replier)
        return weights, values, turns

    def replies(
        self, after: Array, stakes: Stakes, replier: int, depth: int = 1
    ) -> tuple[Array, Array]:
        return self._replies(after, stakes, replier, MEDIUM if depth else NARROW)[:2]

    def is_exact(self, after: Array, stakes: Stakes) -> bool:
        return bool(points_won(after)) or is_deadlock(after)

    def kind(self, after: Array) -> float:
        return ANY_KIND

    def borne_off(self, after: Array) -> int:
        return int(after[COUNT + OFF])

    def certain_points(self, after: Array) -> int:
        return points_won(after)

    def solver(self, stakes: Stakes, budget: int) -> None:
        return None

    def play_on(self, after: Array, stakes: Stakes, mover: int, trial: Trial) -> int:
        for turn in range(len(trial.dice)):
            mover = 1 - mover
            weights, values, turns = self._replies(after, stakes, mover, NARROW)
            after = turns[note_turn(trial, turn, weights, values, stakes, mover)]
            if self.is_exact(after, stakes):
                break
        return turn + 1


tree_for = PowerTree
