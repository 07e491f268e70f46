"""Power-transfer as the search sees it."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import (
    US,
    CubeInfo,
    cubeful_equity,
    fill_equities,
    new_value,
)
from blotbook.analysis.engine.game import Depth, Level, MoveFilter, MoveList, Replies, ShortRollout
from blotbook.analysis.engine.nets.file import Nets
from blotbook.analysis.engine.nets.forward import CHANCES, Net
from blotbook.analysis.engine.power import state as layout
from blotbook.analysis.engine.power.arrays import after_state, code_of, codes_of, play_of, replayed
from blotbook.analysis.engine.power.charges import add_charges
from blotbook.analysis.engine.power.exhaustive import could_win, find_win
from blotbook.analysis.engine.power.features import is_deadlock
from blotbook.analysis.engine.power.kinds import KINDS, kind_of
from blotbook.analysis.engine.power.local_search import improve_transfers
from blotbook.analysis.engine.power.replies import ReplySearch, dealt, is_over, weights_of
from blotbook.analysis.engine.power.search import (
    MEDIUM,
    MOVES_ONLY,
    NARROW,
    WIDE,
    WIDE_DOUBLE,
    bounded_effort,
    search,
    wide_effort,
)
from blotbook.analysis.engine.power.shortlist import (
    Effort,
    Evaluator,
    Workspace,
    equity_of,
    priority_of,
    stalls,
)
from blotbook.analysis.engine.power.state import CHARGE, COUNT, SHIFT, SIDE, SIZE, position_key
from blotbook.analysis.engine.power.steps import lift_all, points_won, take
from blotbook.analysis.engine.power.tidying import tidiest
from blotbook.analysis.engine.trials import Trial
from blotbook.analysis.rules.position import Hop, Play
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import IN, OFF, Roll

_FILTERS = {
    Level.FAST: (),
    Level.NORMAL: (MoveFilter(Depth.ONE_PLY, 3, 0.06, group_margin=0.06, reported=0.06),),
    Level.DEEP: (MoveFilter(Depth.ONE_PLY, 12, 0.2, group_margin=0.2),),
}
_ERRORS = {
    Depth.STATIC: 0.5,
    Depth.NARROW_ONE_PLY: 0.15,
    Depth.ONE_PLY: 0.07,
    Depth.TWO_PLY: 0.12,
    Depth.THREE_PLY: 0.05,
}


def _effort(state: Array, level: Level) -> Effort:
    if level is Level.FAST:
        return MEDIUM
    return bounded_effort(state) if level is Level.NORMAL else wide_effort(state)


def _occupancy(turn: Array) -> bytes:
    """Where the dice are, whatever they show."""
    ours, theirs = turn[COUNT : COUNT + IN + 1], turn[SIDE + COUNT : SIDE + COUNT + IN + 1]
    return ours.tobytes() + theirs.tobytes()


def _without_stalls(turns: list[Array], evaluator: Evaluator) -> list[Array]:
    """Drops stalling turns, since a 1-ply search has no penalty for them and would pick one."""
    if not any(turn[layout.IDLE] for turn in turns):
        return turns
    best = max(turns, key=lambda turn: priority_of(turn, evaluator))
    return [turn for turn in turns if turn is best or not stalls(turn, equity_of(turn, evaluator))]


@lru_cache(maxsize=32)
def _tidy_play(root: bytes, turn: bytes) -> Play:
    """Ranking asks for a turn more than once, and tidying it is slow."""
    state, after = (np.frombuffer(each, np.int16).copy() for each in (root, turn))
    return play_of(state, tidiest(state, after))


class PowerGame:
    sees_dice = False
    filters: Mapping[Level, tuple[MoveFilter, ...]] = _FILTERS
    errors: Mapping[Depth, float] = _ERRORS
    simpler_within = 0.035
    horizon = 12
    kinds: tuple[str, ...] = KINDS
    certain_points = staticmethod(points_won)
    kind = staticmethod(kind_of)
    weights = staticmethod(weights_of)
    dealt = staticmethod(dealt)

    def __init__(self, nets: Nets) -> None:
        self.net = Net.of(nets.full.layers, cached=1 << 16)
        # Benchmarks turn these off, to measure what each is worth.
        self.transfers = self.charges = True
        # One search runs at a time, so all share the largest of their arrays.
        self._queue = np.zeros((WIDE.states, SIZE), np.int16)
        self._seen = np.zeros(WIDE_DOUBLE.table_size, np.int64)
        self._workspace = cache(self._new_workspace)
        self._replies = ReplySearch(self.net, self._workspace)
        self.short_rollout: ShortRollout | None = self._replies

    def _new_workspace(self, effort: Effort) -> Workspace:
        queue, seen = self._queue[: effort.states], self._seen[: effort.table_size]
        return Workspace.new(effort)._replace(queue=queue, seen=seen)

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

    def _search(
        self, state: Array, evaluator: Evaluator, effort: Effort
    ) -> tuple[list[Array], bool]:
        space = self._workspace(effort)
        exhaustive = search(state.copy(), evaluator, space)
        turns, priorities = space.results.states, space.results.priorities
        worst_first = priorities.argsort(kind="stable").tolist()
        # Of the turns with the same moves, the best stands for all.
        rows = {_occupancy(turns[row]): row for row in worst_first if priorities[row] > -np.inf}
        return list(turns[[*rows.values()]]), exhaustive

    def _valued(self, turns: list[Array], evaluator: Evaluator) -> tuple[Array, Array, Array]:
        equities, chances = np.empty(len(turns)), np.empty((len(turns), CHANCES))
        for row, turn in enumerate(turns):
            equities[row], chances[row] = priority_of(turn, evaluator), self.net.work["chances"]
        best = int(equities.argmax())
        if points_won(turns[best]):
            # No turn may rank above a win, even if the net expects a gammon from playing on.
            sign, cube_info = 1 if evaluator.mover == US else -1, evaluator.cube_info
            cubeful = np.array(
                [
                    cubeful_equity(row, kind_of(turn), cube_info, 0, cube_info.owner)
                    for turn, row in zip(turns, chances, strict=True)
                ]
            )
            chances[sign * cubeful > sign * cubeful[best]] = chances[best]
        return np.array(turns), equities, chances

    def move_list(self, state: Array, cube_info: CubeInfo, mover: int) -> MoveList:
        evaluator = Evaluator(self.net, cube_info, mover)
        turns, _ = self._search(state, evaluator, NARROW)
        return MoveList(*self._valued(turns, evaluator), exhaustive=False)

    def root_moves(
        self, state: Array, cube_info: CubeInfo, level: Level, *, played: Play | None
    ) -> MoveList:
        evaluator = Evaluator(self.net, cube_info, US)
        turns, exhaustive = self._search(state, evaluator, _effort(state, level))
        if stalls(state, 0.0) and not exhaustive:
            # The staged search could miss the only move for ever. Without charges all can be seen.
            bare = state.copy()
            bare[layout.NO_CHARGES] = True
            turns += self._search(bare, evaluator, wide_effort(state))[0]
        if not any(map(points_won, turns)):
            turns += self._win(state)
        restricted = state.copy()
        restricted[layout.NO_TRANSFERS] = True
        effort = MEDIUM if level is Level.FAST else MOVES_ONLY
        turns += self._search(restricted, evaluator, effort)[0]
        turns += [self._uncharged(state, turn) for turn in turns]
        own = self._own_turns(state, played, evaluator) if played else []
        turns = [*own, *_without_stalls(turns, evaluator)]
        states, equities, chances = self._valued(turns, evaluator)

        kinds = [{code[0] for code in codes_of(turn)} for turn in states]
        moves = [_occupancy(turn) for turn in states]
        groups = [[kind not in used for used in kinds] for kind in (SHIFT, CHARGE)]
        if played:
            groups.append([each == moves[0] for each in moves])
            groups.append([row < 2 for row in range(len(states))])
        # Keep the best turn for each set of moves, and also the best turn of each group.
        rows = [np.flatnonzero(group) for group in groups]
        kept = {moves[row]: row for row in equities.argsort(kind="stable").tolist()}
        leaders = [int(group[equities[group].argmax()]) for group in rows if len(group)]
        order = list(dict.fromkeys([*([0] if played else []), *leaders, *kept.values()]))
        singles = tuple(np.array([order.index(row)]) for row in leaders)
        found = MoveList(states[order], equities[order], chances[order], exhaustive, singles)
        if not played:
            return found
        alike = tuple(place for place, row in enumerate(order) if moves[row] == moves[0])
        return found._replace(played=0, like_played=alike)

    def _win(self, state: Array) -> list[Array]:
        if not could_win(state):
            return []
        root = state.copy()
        lift_all(root)
        turn, trial = np.zeros((2, SIZE), np.int16)
        return [turn] if find_win(root, self._queue, self._seen, turn, trial) else []

    @staticmethod
    def _uncharged(state: Array, turn: Array) -> Array:
        bare = replayed(state, [code for code in codes_of(turn) if code[0] != CHARGE])
        assert bare is not None
        return bare

    def _own_turns(self, root: Array, played: Play, evaluator: Evaluator) -> list[Array]:
        """The turn as played, then with the best charges, then with the best transfers as well."""
        turn = root.copy()
        if not all(take(turn, *code_of(turn, step)) for step in played.steps):
            raise ValueError("`played` is not a legal play here")
        space = self._workspace(MOVES_ONLY)
        space.seen[:] = 0
        recharged, improved = self._uncharged(root, turn), self._uncharged(root, turn)
        add_charges(recharged, priority_of(recharged, evaluator), evaluator, space)
        priority = priority_of(improved, evaluator)
        priority = improve_transfers(root, improved, priority, WIDE.patience, evaluator, space)
        add_charges(improved, priority, evaluator, space)
        return [turn, recharged, improved]

    def play(self, state: Array, after: Array) -> Play:
        return _tidy_play(state.tobytes(), after.tobytes())

    def key(self, after: Array) -> object:
        return position_key(after)

    def outcome(self, after: Array, roll: Roll) -> int:
        if len(roll.dice) == 1:
            return 7 * roll.dice[0]
        if after[SIDE + COUNT + IN] != 1:
            a, b = roll.pair
        else:
            a, b = roll.dice[::-1] if roll.red == (0,) else roll.dice
        return 7 * a + b

    def static(self, after: Array, chances: Array, cube_info: CubeInfo, mover: int) -> Array:
        value = new_value(chances)
        if not is_deadlock(after):
            fill_equities(value, kind_of(after), cube_info)
        return value

    def replies(
        self, after: Array, cube_info: CubeInfo, replier: int, depth: Depth = Depth.ONE_PLY
    ) -> Replies:
        effort = NARROW if depth == Depth.NARROW_ONE_PLY else MEDIUM
        return self._replies.replies(after, cube_info, replier, effort)

    def error_scale(self, state: Array, chances: Array, cube_info: CubeInfo) -> float:
        return 1.0

    def is_exact(self, after: Array, cube_info: CubeInfo) -> bool:
        return is_over(after)

    def borne_off(self, after: Array) -> int:
        return int(after[COUNT + OFF])

    def solver(self, situation: Situation, cube_info: CubeInfo, budget: int) -> None:
        return None

    def trial_player(self, after: Array, cube_info: CubeInfo, mover: int) -> Callable[[Trial], int]:
        return self._replies.trial_player(after, cube_info, mover)
